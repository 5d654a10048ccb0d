"""A table in its two forms: numbers for programs, and text for people."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import pandas as pd

from wekabridge.report.text import figure_text, listed
from wekabridge.runs.record import Form

GUTTER = 3


@dataclass(frozen=True)
class ReportTable:
    """`name` is its file's and its key in `tables`. `numbers` names the columns of `text` that are set flush right."""

    name: str
    title: str
    frame: pd.DataFrame
    text: pd.DataFrame
    numbers: list[str]
    note: str = ""
    unfolded: int = 20  # The rows that a page shows at first.

    @classmethod
    def of(
        cls,
        name: str,
        title: str,
        rows: Any,
        forms: Mapping[str, Form | Callable[[Any], str]] | None = None,
        **more: Any,
    ) -> Self:
        """A table of anything that makes a DataFrame. Without a form, whole numbers are counts and others decimals."""
        frame, text, numbers = pd.DataFrame(rows), {}, []
        for key, column in frame.items():
            is_number = pd.api.types.is_numeric_dtype(column)
            usual = ("count" if column.dtype.kind in "iu" else "decimal") if is_number else _words
            form: Any = (forms or {}).get(str(key), usual)
            text[key] = list(map(form if callable(form) else partial(figure_text, form), column))
            numbers += [str(key)] * is_number
        return cls(name, title, frame, pd.DataFrame(text), numbers, **more)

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
    return listed(value) if isinstance(value, list) else "" if pd.isna(value) else str(value)
