"""The table that new rows go with, which names their columns if they don't."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wekabridge.data.classes import some_labels
from wekabridge.errors import DataError


def numbered(width: int) -> list[str]:
    """The names that the columns of a file without a header get."""
    return [f"column{position}" for position in range(1, width + 1)]


@dataclass(frozen=True)
class Expected:
    """The names of a training table's columns, in its file's order, and which of them is the class.

    `is_saved` says that they come from a model or a run, which an earlier version may have written.
    """

    columns: Sequence[str]
    target: str | None = None
    is_saved: bool = False

    @property
    def is_numbered(self) -> bool:
        """Whether the training file had no header."""
        return all(re.fullmatch(r"column\d+", name) for name in self.columns)

    def names_for(self, width: int) -> list[str]:
        """The names of so many columns: all the training table's, or all but its class."""
        # A number also tells the place of a column that was dropped, or moved by an earlier version.
        last = max(int(name.removeprefix("column")) for name in self.columns) if self.is_numbered else 0
        names = numbered(last) or list(self.columns)
        if width == len(names) - 1 and self.target in names:
            return [name for name in names if name != self.target]
        if width == len(names) or (last and width > last):
            return names if not last else numbered(width)
        raise DataError(
            f"The rows have {width:,} cells and no names, but the training table has {len(names):,} columns "
            f"({some_labels(names)}). Give all of those, with or without the class, or add a line of names."
        )
