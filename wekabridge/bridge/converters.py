"""Files' contents through Weka's own readers and converters."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from wekabridge.bridge import backend, model_files, transfer
from wekabridge.bridge.backend import byte_array, java_class, to_bytes
from wekabridge.bridge.jvm import java_call
from wekabridge.data import Dataset
from wekabridge.errors import DataError

Converter: TypeAlias = Literal["Xrff", "LibSvm", "Json", "Bsi"]


@java_call
def load(converter: Converter, content: bytes) -> Dataset:
    if converter == "Bsi":
        return transfer.dataset_of(model_files.read_object(content, "weka.core.Instances", "Weka's serialised rows"))
    read = getattr(java_class("wekabridge.Converters"), f"read{converter}")
    return transfer.dataset_of(parse_with(read, content))


@java_call
def save(converter: Converter, data: Dataset) -> bytes:
    write = getattr(java_class("wekabridge.Converters"), f"write{converter}")
    return to_bytes(write(transfer.instances_of(data)))


def parse_with(read: Callable[[Any], Any], content: bytes) -> Any:
    """Call a Java method that parses bytes. Whatever exception it throws is the fault of the content."""
    try:
        return read(byte_array(content))
    except backend.JavaException as error:
        thrown = backend.throwable(error)
        if not backend.is_instance(thrown, "java.lang.Exception"):
            raise
        raise DataError((thrown.getMessage() or thrown.toString()).strip()) from None
