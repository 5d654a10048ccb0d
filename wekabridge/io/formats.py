"""Which module reads and writes which files, and what some formats can't hold."""

import importlib
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from wekabridge.data import Dataset, columns
from wekabridge.errors import DataError, SettingError
from wekabridge.io.source import companion, open_binary

_WRITTEN = {
    ".arff": "arff", ".xrff": "xrff", ".libsvm": "libsvm", ".svm": "libsvm", ".mat": "matlab",
    ".parquet": "parquet", ".pq": "parquet", ".xlsx": "excel", ".xlsm": "excel", ".xls": "excel",
    ".csv": "csv", ".tsv": "csv", ".txt": "csv", ".data": "csv",
}  # fmt: skip
FORMATS = _WRITTEN | {".json": "json", ".bsi": "bsi", ".names": "c45", ".dat": "csv", ".log": "csv"}

# Formats that are published under the names of plain text, by how they start. The first that matches counts.
_ARFF_START = rb"(?:\s|%.*)*+@relation\b"
_STARTS = {
    "zeek": rb"#separator ",
    "keel": _ARFF_START + rb"(?s:.*?)^[ \t]*@(?:attribute\s.*\b(?:real|integer)\s*\[|inputs?\s|outputs?\s)",
    "arff": _ARFF_START,
    # Comments and rows of only zeros, and then a row with pairs, which the end of what was read may cut short.
    "libsvm": rb"(?:\s|#.*|[-+.\d]++[ \t]*+$)*+"
    rb"(?:\?|[-+]?[.\d]++(?:e[-+]?\d++)?)(?:[ \t]++(?:qid|\d++):[-+.\w]*+)++[ \t]*+(?:#.*)?(?:$|\d*\Z)",
}
_START_BYTES = 1 << 16

_CELL_OPTIONS = ("types", "target", "decimal", "header", "layout", "keep", "needed", "expected", "labelling", "dates")
_OPTIONS = {
    "csv": ("encoding", "delimiter", *_CELL_OPTIONS),
    "excel": ("sheet", *_CELL_OPTIONS),
    "arff": ("encoding", "layout"),
    "libsvm": ("expected",),
    "matlab": ("variables",),
    **dict.fromkeys(("keel", "zeek", "c45"), ("encoding", "types")),
}


def extension(path: Path) -> str:
    """The extension in small letters, not counting .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def format_of(path: Path) -> str:
    """The format by the name. Published data sets come as delimited text under all sorts, so that is the default."""
    return FORMATS.get(extension(path), "csv")


def format_in(path: Path) -> str:
    """The format of a file to read: by its name, or, if that is a name of plain text, by how it starts."""
    if (named := format_of(path)) != "csv" or not path.is_file():
        return named
    with open_binary(path) as stream:
        start = stream.read(_START_BYTES).removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    for name, pattern in _STARTS.items():
        if re.match(pattern, start, re.IGNORECASE | re.MULTILINE):
            return name
    if extension(path) in (".data", ".test") and companion(path, ".names"):
        from wekabridge.io.c45 import declarations

        return "c45" if declarations(path) else named
    return named


def require_known(path: Path) -> None:
    """A file to be written must say by its name which format is wanted."""
    if extension(path) not in _WRITTEN:
        raise SettingError(f"The name {path} gives no format to write. End it in one of {', '.join(_WRITTEN)}.")


def handler(action: str, format_name: str) -> Callable[..., Any]:
    """The function that does "read" or "write" for a format. Its module is imported only now."""
    module = importlib.import_module(f"wekabridge.io.{format_name}")
    function: Callable[..., Any] = getattr(module, f"{action}_{format_name}")
    return function


def options_taken(paths: Iterable[Path], options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the options that the reader of any of these files takes."""
    return {name: value for own in set(map(format_in, paths)) for name, value in options_of(own, options).items()}


def options_of(format_name: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the options that a format's reader takes."""
    return {name: value for name, value in options.items() if name in _OPTIONS.get(format_name, ())}


def relation_of(path: Path) -> str:
    """The relation name for a file that has none."""
    return Path(path.stem if path.suffix.lower() == ".gz" else path).stem


def require_no_bags(data: Dataset, format_name: str) -> None:
    for name, column in data.frame.items():
        if column.dtype == object and columns.kind_of(column) == "relational":
            raise DataError(f"Column {name!r} holds tables, which {format_name} can't. Write ARFF instead.")


def require_flat(data: Dataset, format_name: str) -> None:
    """Refuse what a plain grid of cells would lose."""
    require_no_bags(data, format_name)
    if (data.weights != 1).any():
        raise DataError(
            f"The rows have weights, which {format_name} can't hold. Write ARFF, or write the Dataset's .frame."
        )
