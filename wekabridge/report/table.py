"""A table in its two forms: numbers for programs, and text for people."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from wekabridge.report.text import figure_text, listed

MOST_FIGURES = 6  # What fits across a terminal or a printed page.


@dataclass(frozen=True)
class Table:
    """`numbers` names the columns of `text` that are set flush right."""

    title: str
    frame: pd.DataFrame
    text: pd.DataFrame
    numbers: list[str]
    note: str = ""

    @classmethod
    def of(
        cls, title: str, rows: Any, formats: Mapping[str, Callable[[Any], str]] | None = None, note: str = ""
    ) -> Self:
        """A table of anything that makes a DataFrame. Without a format, a column's name decides its form."""
        frame = pd.DataFrame(rows)
        numbers = [name for name in frame.columns if pd.api.types.is_numeric_dtype(frame[name])]
        chosen = {name: partial(figure_text, name) for name in numbers} | dict(formats or {})
        text = {name: [chosen.get(name, _words)(value) for value in frame[name]] for name in frame.columns}
        return cls(title, frame, pd.DataFrame(text), numbers, note)

    def parts(self) -> list[pd.DataFrame]:
        """The text, cut into narrower tables that each repeat the columns of names."""
        return [
            self.text.drop(columns=[name for name in self.numbers if name not in kept])
            for kept in evenly(self.numbers, MOST_FIGURES)
        ]


def evenly(names: list[str], most: int) -> list[list[str]]:
    """The fewest groups of at most `most` names, as alike in size as can be.

    >>> evenly(list("abcd"), 3)
    [['a', 'b'], ['c', 'd']]
    """
    groups = max(1, -(-len(names) // most))
    return [group.tolist() for group in np.array_split(np.array(names, dtype=object), groups)]


def _words(value: Any) -> str:
    return listed(value) if isinstance(value, list) else str(value)
