"""Which module reads and writes which files."""

import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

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


def handler(action: str, path: Path) -> Callable[..., Any]:
    """The function that does "read" or "write" for a file. Its module is imported only now."""
    name = format_of(path)
    function: Callable[..., Any] = getattr(
        importlib.import_module(f"wekabridge.io.{name}"), f"{action}_{name}"
    )
    return function
