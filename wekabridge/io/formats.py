"""Which module reads and writes which files, and what some formats can't hold."""

import importlib
import inspect
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from wekabridge.data import Dataset, columns
from wekabridge.errors import DataError, SettingError

FORMATS = {
    ".arff": "arff", ".xrff": "xrff", ".libsvm": "libsvm", ".svm": "libsvm", ".mat": "matlab",
    ".parquet": "parquet", ".pq": "parquet", ".xlsx": "excel", ".xlsm": "excel", ".xls": "excel",
    ".csv": "csv", ".tsv": "csv", ".txt": "csv", ".data": "csv",
}  # fmt: skip


def extension(path: Path) -> str:
    """The extension in small letters, not counting .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def format_of(path: Path) -> str:
    """Published data sets come as delimited text under all sorts of names, so that is the default."""
    return FORMATS.get(extension(path), "csv")


def require_known(path: Path) -> None:
    """A file to be written must say by its name which format is wanted."""
    if extension(path) not in FORMATS:
        raise SettingError(f"The name {path} gives no format. End it in one of {', '.join(FORMATS)}.")


def handler(action: str, path: Path) -> Callable[..., Any]:
    """The function that does "read" or "write" for a file. Its module is imported only now."""
    name = format_of(path)
    function: Callable[..., Any] = getattr(importlib.import_module(f"wekabridge.io.{name}"), f"{action}_{name}")
    return function


def options_taken(paths: Iterable[Path], options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the options that the reader of any of these files takes."""
    readers = [inspect.getfullargspec(handler("read", path)) for path in paths]
    return {name: value for name, value in options.items() if any(r.varkw or name in r.kwonlyargs for r in readers)}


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
