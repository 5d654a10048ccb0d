"""Reading Weka's .model files: a serialised model, then its header."""

import re
from pathlib import Path
from typing import Any

from wekabridge.bridge.backend import JavaException, byte_array, is_instance, java_class, to_list
from wekabridge.bridge.catalogue import package_advice
from wekabridge.bridge.jvm import java_call
from wekabridge.bridge.models import Trained
from wekabridge.bridge.transfer import schema_of
from wekabridge.errors import DataError, WekaError

# Patterns for java.io.ObjectInputFilter; the first that matches decides. Of the rest, only installed packages' pass.
_ALLOWED = (
    # These would read further objects, which the list could not see.
    "!weka.core.SerializedObject", "!weka.classifiers.misc.SerializedClassifier",
    "!weka.core.converters.**", "!weka.core.scripting.**", "!weka.core.packageManagement.**",
    "wekabridge.*", "weka.associations.**", "weka.attributeSelection.**", "weka.classifiers.**",
    "weka.clusterers.**", "weka.core.**", "weka.estimators.**", "weka.filters.**", "weka.experiment.Stats",
    "no.uib.cipr.matrix.**", "java.lang.*", "java.math.*", "java.text.*", "java.util.*",
    "java.util.concurrent.ConcurrentHashMap*", "java.util.concurrent.atomic.*",
    "java.util.concurrent.locks.*", "java.util.regex.Pattern", "java.io.File", "sun.util.calendar.ZoneInfo",
)  # fmt: skip
_CHANGED_CLASS = r"(?:InvalidClassException: |cannot assign .* in instance of )([\w.$]+)"
_LABEL_TYPES = r"(bool|u?int(?:8|16|32|64)|float(?:32|64))"
_TYPED_RELATION = f"data with {_LABEL_TYPES} labels"


def read(path: Path, allow: tuple[str, ...] = ()) -> tuple[Trained, Any]:
    """A classifier or clusterer, and its header or None. `allow` adds patterns to the list of classes."""
    try:
        model, header = _objects(path.read_bytes(), allow)
    except WekaError as error:
        raise DataError(f"{path} can't be loaded: {_cause(str(error), 'a .model file')}") from error
    if not (_is(model, "weka.classifiers.Classifier") or is_clusterer(model)):
        raise DataError(f"{path} holds neither a classifier nor a clusterer.")
    return Trained(model), header if _is_header(header) else None


@java_call
def require_usable(path: Path, trained: Trained, header: Any) -> None:
    """Refuse a model that Java could read, though this Weka can't predict with it."""
    if java_class("wekabridge.ModelFiles").lacksParts(trained.for_use(), header):
        raise DataError(f"{path} can't be loaded: {_other_version(trained.scheme.split()[0])}")


@java_call
def _is_header(header: Any) -> bool:
    """Of an older Weka's header, Java may read no more than an empty shell."""
    try:
        return is_instance(header, "weka.core.Instances") and bool(header.numAttributes() and schema_of(header))
    except (JavaException, WekaError):
        return False


def read_object(content: bytes, class_name: str, what: str, allow: tuple[str, ...] = ()) -> Any:
    """Any other serialised object, of the class given, through the same list. `what` names it in errors."""
    try:
        found = _objects(content, allow)[0]
    except WekaError as error:
        raise DataError(_cause(str(error), what)) from error
    if not _is(found, class_name):
        raise DataError(f"it does not hold {what}")
    return found


@java_call
def _objects(content: bytes, allow: tuple[str, ...]) -> list[Any]:
    compressed, allowed = content.startswith(b"\x1f\x8b"), ";".join([*allow, *_ALLOWED])
    return to_list(java_class("wekabridge.ModelFiles").read(byte_array(content), compressed, allowed))


_is = java_call(is_instance)


def is_clusterer(model: Any) -> bool:
    return _is(model, "weka.clusterers.Clusterer")


@java_call
def relation_and_class(header: Any) -> tuple[str, int]:
    return str(header.relationName()), int(header.classIndex())


@java_call
def with_label_type(header: Any, dtype: str) -> Any:
    """The header, with a note of the NumPy type that its labels had."""
    java_class("wekabridge.ModelFiles").noteLabelType(header, dtype)
    return header


@java_call
def label_type(header: Any) -> str | None:
    """The type that `with_label_type` noted. Version 0.1 had it in the relation's name."""
    noted = java_class("wekabridge.ModelFiles").labelType(header)
    found = re.fullmatch(_LABEL_TYPES, noted) if noted else re.fullmatch(_TYPED_RELATION, header.relationName())
    return found[1] if found else None


def _other_version(changed: str) -> str:
    if changed.startswith(("java.", "javax.")):
        return f"another version of Java wrote it, and {changed} differs in this one. Set JAVA_HOME to that version."
    return (
        f"another version of Weka wrote it, and {changed} has changed since. Train it again, or "
        "select that version's weka.jar."
    )


def _cause(message: str, what: str) -> str:
    if found := re.search(r"refused class (?:\[+L)?([\w.$]+)", message):
        return (
            f"it holds a {found[1]}, which is not on the list of classes that models are made of. "
            f"If you trust the file, load it with allow=[{found[1]!r}]."
        )
    if found := re.search(_CHANGED_CLASS, message):
        return _other_version(found[1])
    if found := re.search(r"(?:Unable to find class '|ClassNotFoundException: )([\w.$]+)", message):
        advice = package_advice(found[1]) or "Add the jar that holds it, or select the weka.jar that wrote it."
        return f"it needs the class {found[1]}. {advice}"
    return f"it is damaged, cut short, or not {what} ({message})"
