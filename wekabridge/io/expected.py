"""The table that new rows go with, which names their columns if they don't."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wekabridge.data.classes import loosely, some_labels
from wekabridge.data.columns import meaning_of
from wekabridge.errors import DataError


def numbered(width: int) -> list[str]:
    """The names that the columns of a file without a header get."""
    return [f"column{position}" for position in range(1, width + 1)]


@dataclass(frozen=True)
class Expected:
    """The names of a training table's columns, in its file's order, which of them is the class, and its labels.

    `is_saved` says that they come from a model or a run, which an earlier version may have written, and that the
    rows are to be predicted.
    """

    columns: Sequence[str]
    target: str | None = None
    classes: Sequence[str] = ()
    is_saved: bool = False

    @property
    def is_numbered(self) -> bool:
        """Whether the training file had no header."""
        return all(re.fullmatch(r"column\d+", name) for name in self.columns)

    def names_for(self, rows: Sequence[Sequence[str]]) -> list[str]:
        """The names of the cells of rows like these: all the training table's, or all but its class."""
        width = len(rows[0])
        # A number also tells the place of a column that was dropped, or moved by an earlier version.
        last = max(int(name.removeprefix("column")) for name in self.columns) if self.is_numbered else 0
        names = numbered(last) or list(self.columns)
        if width == len(names) - 1 and self.target in names:
            return [name for name in names if name != self.target]
        if width == len(names) or (last and width > last):
            if self.classes and self.target in names:
                self._require_classes([row[names.index(self.target)] for row in rows if len(row) == width])
            return numbered(width) if last else names
        raise DataError(
            f"The rows have {width:,} cells and no names, but the training table has {len(names):,} columns "
            f"({some_labels(names)}). Give all of those, with or without the class, or add a line of names."
        )

    def _require_classes(self, cells: list[str]) -> None:
        """Rows that lack the class but have a column that was dropped in training are just as wide."""
        given = [cell for cell in cells if cell not in ("", "?")]
        known = {meaning_of(loosely(label)) for label in self.classes}
        if given and known.isdisjoint(meaning_of(loosely(cell)) for cell in given):
            raise DataError(
                f"The rows have no names, and where the class should be they have {some_labels(given, 3)}, which are "
                f"not among its labels ({some_labels(self.classes)}). Add a line of names."
            )
