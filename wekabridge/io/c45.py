"""C4.5's pair of files: the classes and columns in NAME.names, and the rows in NAME.data or NAME.test."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from wekabridge.data import Attribute, Dataset
from wekabridge.errors import DataError
from wekabridge.io.class_column import naming_its_class
from wekabridge.io.source import companion, whole_content

# A row may end in a full stop, and | starts a comment.
_NOT_DATA = re.compile(r"\.?[ \t]*(?:\|.*)?$", re.MULTILINE)
_COLUMN = re.compile(r"((?:[^:\\]|\\.)+):((?:[^:\\]|\\.)+)")
_ENTRY_END = re.compile(r"(?<!\\)\.(?=\s|\Z)|(?<![,:\s])[ \t]*\n")


def read_c45(path: Path, *, encoding: str = "utf-8", types: Mapping[str, str] | None = None) -> Dataset:
    from wekabridge.io.declared import read_declared
    from wekabridge.io.delimited.rows import Dialect

    rows = companion(path, ".data") if ".names" in map(str.lower, path.suffixes) else path
    if rows is None:
        raise DataError("A .names file only declares columns. Its rows must be beside it, in a .data file.")
    if not (found := declarations(rows, encoding)):
        raise DataError(
            "This is not a C4.5 declaration, with the classes first and then a line such as 'age: continuous.' "
            f"for each column. If it only describes the data, read {rows.name}."
        )
    attributes, target, ignored = found
    try:
        data = read_declared(rows, encoding, Dialect(tidy=partial(_NOT_DATA.sub, "")), attributes, types)
    except DataError as error:
        remedy = "The .names file beside it declares the columns; without that, the rows are read as CSV."
        raise DataError(f"{rows}, {error} {remedy}") from None
    return naming_its_class(data.with_target(target).without(ignored))


def declarations(rows: Path, encoding: str = "utf-8") -> tuple[list[Attribute], str, list[str]] | None:
    """The columns that are declared for these rows, the class, and those to ignore. None if .names is just prose."""
    if not (path := companion(rows, ".names")) or not path.stat().st_size:
        return None
    text = whole_content(path).decode(encoding, "replace").removeprefix("\ufeff").replace("\r", "")
    entries = [entry.strip() for entry in _ENTRY_END.split(re.sub(r"(?<!\\)\|.*", "", text)) if entry.strip()]
    columns = [found for entry in entries[1:] if (found := _COLUMN.fullmatch(entry))]
    if not columns or len(columns) < len(entries) - 1 or _COLUMN.fullmatch(entries[0]):
        return None
    attributes, ignored = [], []
    for found in columns:
        name, values = _unescaped(found[1]), _listed(found[2])
        kind = values[0].lower() if len(values) == 1 else ""
        if kind == "symbolic":  # KDD Cup 99's own notation. Its rows are known by their layout.
            return None
        if kind == "continuous":
            attributes.append(Attribute(name, "numeric"))
        else:
            open_ended = kind == "ignore" or re.fullmatch(r"discrete \d+", kind)
            attributes.append(Attribute(name, "nominal", () if open_ended else values))
            ignored += [name] * (kind == "ignore")
    if entries[0] in [attribute.name for attribute in attributes]:  # C5.0 may name the class in place of its labels.
        return attributes, entries[0], ignored
    return [*attributes, Attribute("Class", "nominal", _listed(entries[0]))], "Class", ignored


def _listed(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_unescaped, re.split(r"(?<!\\),", text))))


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text.strip())
