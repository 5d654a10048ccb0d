"""Results go to standard output; progress and notes go to standard error."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def print_notes(notes: Iterable[object]) -> None:
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def print_table(table: pd.DataFrame, title: str | None = None) -> None:
    from wekabridge.report.terminal import show_table

    show_table(table, title)
