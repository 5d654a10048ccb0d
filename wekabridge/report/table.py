"""A table in its two forms: numbers for programs, and text for people."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import pandas as pd

from wekabridge.report.text import figure_text, listed

GUTTER = 3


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

    def parts(self, width: int) -> list[pd.DataFrame]:
        """The text, cut into tables of about `width` characters that each repeat the columns of names."""
        widths = {name: max(map(len, [name, *self.text[name]])) + GUTTER for name in self.text.columns}
        # Names can wrap, so they are never allowed more than half.
        room = width - min(sum(widths[name] for name in widths if name not in self.numbers), width // 2)
        groups: list[list[str]] = [[]]
        for name in self.numbers:
            if groups[-1] and sum(widths[each] for each in (*groups[-1], name)) > room:
                groups.append([])
            groups[-1].append(name)
        return [self.text.drop(columns=[name for name in self.numbers if name not in kept]) for kept in groups]


def _words(value: Any) -> str:
    return listed(value) if isinstance(value, list) else str(value)
