"""What a text and a worksheet have in common: rows of cells, of which the first tell how to read the rest."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from wekabridge.data import Floats, Ints
from wekabridge.io.delimited.rows import Cell, Row


@dataclass(frozen=True)
class FirstRows:
    """A grid's first rows, told apart; and whether a row of empty cells further down counts as a row."""

    titles: list[Row]
    header: Row | None
    data: list[Row]
    keeps_empty_rows: bool = False

    @property
    def first_row(self) -> Row:
        return self.header or self.data[0]

    @property
    def first_data_line(self) -> int:
        return self.first_row.line + (self.header is not None)

    @cached_property
    def width(self) -> int:
        return len(self.first_row.cells)

    @cached_property
    def least_width(self) -> int:
        """A row may lack the empty cells that end the header, or the one that ends a first row of data."""
        texts, least = self.first_row.texts, self.width
        while least > 1 and not texts[least - 1] and (self.header or least == self.width):
            least -= 1
        return least


@dataclass(frozen=True)
class Texts:
    """A column as its distinct cells, and each row's position among them."""

    cells: list[Cell]
    codes: NDArray[np.int32]


@dataclass
class Scan:
    """Columns by position, and each row's line. A column that was to hold plain numbers, and didn't, is absent."""

    columns: dict[int, Floats | Texts]
    lines: Ints
    repeated_headers: int
    empty_lines: Collection[int] = ()

    def cut(self, end: int) -> None:
        """Keep only the first `end` rows."""
        self.lines = self.lines[:end]
        for at, column in self.columns.items():
            self.columns[at] = Texts(column.cells, column.codes[:end]) if isinstance(column, Texts) else column[:end]


class CellGrid(Protocol):
    @property
    def delimiter(self) -> str:
        """What stands between cells, which hints at the decimal mark."""

    @property
    def first_rows(self) -> list[Row]:
        """Enough rows, none of them blank, to tell titles, names and kinds of columns by."""

    def scan(self, top: FirstRows, mark: str, numbers: Collection[int], texts: Collection[int]) -> Scan:
        """Read the columns `numbers`, with the decimal `mark`, and the columns `texts`, from all rows of data."""
