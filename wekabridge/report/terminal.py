"""Tables for the terminal."""

from collections.abc import Collection

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table

from wekabridge.escapes import visible


def cell_text(value: object) -> str:
    if value is None or value is pd.NA or value != value:
        return ""
    return f"{value:.4f}" if isinstance(value, float) else visible(str(value))


def show_table(frame: pd.DataFrame, title: str | None = None, *, flush_right: Collection[str] = ()) -> None:
    """Print a frame's columns (not its index) on standard output."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, column in frame.items():
        is_number = name in flush_right or pd.api.types.is_numeric_dtype(column)
        table.add_column(visible(str(name)), justify="right" if is_number else "left", overflow="fold")
    for row in frame.itertuples(index=False):
        table.add_row(*map(cell_text, row))
    # Markup is off so that a column named [bold] stays text; a pipe gets lines that are never wrapped.
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 10_000
    if title:
        console.print(visible(title), style="bold")
    console.print(table)
    console.print()
