"""Tables for the terminal."""

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table


def cell_text(value: object) -> str:
    if value is None or value is pd.NA or value != value:
        return ""
    return f"{value:.4f}" if isinstance(value, float) else str(value)


def show_table(frame: pd.DataFrame, title: str | None = None) -> None:
    """Print a frame's columns (not its index) on standard output."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, column in frame.items():
        table.add_column(
            str(name), justify="right" if pd.api.types.is_numeric_dtype(column) else "left", overflow="fold"
        )
    for row in frame.itertuples(index=False):
        table.add_row(*map(cell_text, row))
    # Markup is off so that a column named [bold] stays text; a pipe gets lines that are never wrapped.
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 10_000
    if title:
        console.print(title, style="bold")
    console.print(table)
    console.print()
