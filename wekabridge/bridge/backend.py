"""The one module that knows which Python-to-Java bridge is in use."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import jpype
import numpy as np
from numpy.typing import NDArray

JavaException: type[Exception] = jpype.JException


def is_running() -> bool:
    return bool(jpype.isJVMStarted())


def start(java_home: Path, class_path: Sequence[Path], options: Sequence[str]) -> None:
    library = next(
        path
        for name in ("libjvm.so", "libjvm.dylib", "jvm.dll")
        for path in java_home.glob(f"*/server/{name}")
    )
    jpype.startJVM(
        *options,
        jvmpath=str(library),
        classpath=list(map(str, class_path)),
        convertStrings=True,
        interrupt=False,
    )


def java_class(name: str) -> Any:
    """A class to call: as a constructor, or for its static methods."""
    return jpype.JClass(name)


def is_instance(value: Any, class_name: str) -> bool:
    return isinstance(value, jpype.JClass(class_name))


def doubles(values: NDArray[Any]) -> Any:
    """A double[] of the values, row after row."""
    return jpype.JArray(jpype.JDouble)(np.ascontiguousarray(values, dtype=np.float64).ravel())


def ints(values: NDArray[Any]) -> Any:
    return jpype.JArray(jpype.JInt)(np.ascontiguousarray(values, dtype=np.int32).ravel())


def strings(values: Iterable[str]) -> Any:
    return jpype.JArray(jpype.JString)(list(values))


def to_numpy(array: Any) -> NDArray[Any]:
    """A copy of a one-dimensional Java array of numbers."""
    return np.array(array)


def to_list(array: Any) -> list[Any]:
    """The items of a Java array of objects or strings."""
    return list(array)


def byte_array(content: bytes) -> Any:
    return jpype.JArray(jpype.JByte)(np.frombuffer(content, dtype=np.int8))


def to_bytes(array: Any) -> bytes:
    return bytes(memoryview(array))


def throwable(error: Exception) -> Any:
    """The java.lang.Throwable behind a JavaException."""
    return error
