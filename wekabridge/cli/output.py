"""Results go to standard output; progress and notes go to standard error. Neither can drive the terminal."""

from __future__ import annotations

import contextlib
import io
import json
import re
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TextIO

from wekabridge.escapes import visible

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.data import Dataset

# Control codes other than tabs and line ends drive a terminal, and bidirectional ones reorder their neighbours.
_ACTIVE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|\r(?!\n)")


class _HarmlessStream:
    """A text stream that shows control codes as escapes."""

    def __init__(self, stream: TextIO) -> None:
        # Rich looks for this name, and writes its own colours and progress bars straight to the stream.
        self.rich_proxied_file = stream

    def write(self, text: str) -> int:
        self.rich_proxied_file.write(_ACTIVE.sub(lambda found: visible(found[0]), text))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.rich_proxied_file, name)


@contextlib.contextmanager
def harmless_output() -> Iterator[None]:
    """Make all output safe, since a file's names may hold terminal escapes, or letters that the encoding lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    with (
        contextlib.redirect_stdout(_HarmlessStream(sys.stdout)),
        contextlib.redirect_stderr(_HarmlessStream(sys.stderr)),
    ):
        yield


def print_notes(notes: Iterable[object]) -> None:
    for note in notes:
        print(f"Note: {visible(str(note))}", file=sys.stderr)


def print_reading_notes(*tables: Dataset) -> None:
    """Each table's notes, under its name if there are several."""
    for data in tables:
        print_notes(f"{data.relation}: {note}" if len(tables) > 1 else note for note in data.notes)


def print_class(data: Dataset, *, named: bool = False) -> None:
    """Say which column is predicted, and if `named`, in which table. A class that is in doubt is asked about."""
    data.require_class()
    names, table = list(data.frame.columns), f" of {data.relation}" if named else ""
    print(f"Class{table}: {data.target!r} (column {names.index(data.target) + 1} of {len(names)})", file=sys.stderr)


def records_of(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """A table's rows for JSON, with None where a cell is missing."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def print_table(table: pd.DataFrame, title: str | None = None) -> None:
    from wekabridge.report.terminal import show_table

    show_table(table, title)
