"""One pass over all the rows of a text, in which pandas turns each column into doubles or into coded text."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Floats, Ints
from wekabridge.errors import DataError
from wekabridge.io.delimited.dialect import first_rows
from wekabridge.io.delimited.grid import Scan, Texts, Top
from wekabridge.io.delimited.rows import HIDDEN_NEWLINE, Block, Cell, Dialect, Opener, Row, blocks

BLOCK_CHARACTERS = 1 << 22
# pandas has a cost for each column of each block, so a wide table gets larger blocks.
BLOCK_CHARACTERS_PER_COLUMN, MAX_BLOCK_CHARACTERS = 1 << 13, 1 << 26
# The usual spellings of a missing number. A column with another one is read as text, to the same result.
GAPS = ["", "?", "NA", "N/A", "NaN", "nan", "null", "NULL", "None"]
# Since version 3.1, pandas always gives the nearest double, and warns if it is asked to.
EXACT: dict[str, Any] = (
    {"float_precision": "round_trip"} if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1) else {}
)


@dataclass(frozen=True)
class TextGrid:
    """The cells of the text that `opener` gives, anew on each call."""

    opener: Opener
    dialect: Dialect

    @property
    def delimiter(self) -> str:
        return self.dialect.delimiter

    @cached_property
    def first_rows(self) -> list[Row]:
        return first_rows(self.opener, self.dialect)

    def scan(self, top: Top, mark: str, numbers: Collection[int], texts: Collection[int]) -> Scan:
        values: dict[int, list[Floats]] = {at: [np.empty(0)] for at in numbers}
        codes: dict[int, list[Any]] = {at: [np.empty(0, np.int32)] for at in texts}
        pools: dict[int, dict[str, int]] = {at: {} for at in texts}
        lines, repeated_headers = [np.empty(0, np.int64)], 0
        size = min(MAX_BLOCK_CHARACTERS, max(BLOCK_CHARACTERS, BLOCK_CHARACTERS_PER_COLUMN * top.width))
        with self.opener() as file:
            for block in blocks(file, self.dialect, size):
                content, block_lines, repeats = _data_rows(block, self.dialect, top)
                lines.append(block_lines)
                repeated_headers += repeats
                for at, cells in self._columns(content, mark, values, texts):
                    if at in pools:
                        own, spellings = pd.factorize(cells)
                        shared = [pools[at].setdefault(spelling, len(pools[at])) for spelling in spellings]
                        codes[at].append(np.array(shared, np.int32)[own])
                    elif cells.dtype.kind in "iuf":
                        values[at].append(cells)
                    else:
                        del values[at]
        # Each column's pieces are let go as soon as they are joined, so that the table is never held twice.
        columns: dict[int, Floats | Texts] = {at: np.concatenate(values.pop(at)) for at in list(values)}
        columns |= {at: Texts(list(map(self._cell, pools[at])), np.concatenate(codes[at])) for at in texts}
        return Scan(columns, np.concatenate(lines), repeated_headers)

    @cached_property
    def _drops_quotes(self) -> bool:
        """Quotes mean nothing in a file that has them everywhere, so pandas may take them off and read its numbers."""
        after_tabs = self.delimiter != "\t" and any('\t"' in row.spelling for row in self.first_rows)
        return self.dialect.quotes_everything and self.dialect.quote == '"' and not after_tabs

    def _cell(self, spelling: str) -> Cell:
        return Cell(self.dialect.revealed(spelling).strip()) if self._drops_quotes else self.dialect.cell(spelling)

    def _columns(
        self, content: bytes, mark: str, numbers: Collection[int], texts: Collection[int]
    ) -> Iterator[tuple[int, Any]]:
        """The wanted columns of some rows. One of the `numbers` that has other cells comes with another dtype."""
        if not content:
            return
        delimiter = self.dialect.delimiter
        frame = pd.read_csv(
            io.BytesIO(b"\n" + content),  # pandas would take a byte order mark off the first cell.
            sep=delimiter,
            header=None,
            usecols=sorted([*numbers, *texts]),
            quoting=csv.QUOTE_MINIMAL if self._drops_quotes else csv.QUOTE_NONE,
            skipinitialspace=delimiter != " ",
            decimal=mark if mark not in ("", delimiter) else "\1",
            dtype=dict.fromkeys(texts, object),
            na_values=dict.fromkeys(numbers, GAPS),
            keep_default_na=False,
            low_memory=False,
            **EXACT,
        )
        yield from ((int(at), column.to_numpy()) for at, column in frame.items())  # type: ignore[call-overload]


def _data_rows(block: Block, dialect: Dialect, top: Top) -> tuple[bytes, Ints, int]:
    """A block's rows of data, all equally long; their lines; and how often the header recurs, as in pasted files."""
    header = top.header.spelling if top.header and top.width > 1 else None
    while block.text and block.line < top.first_data_line:
        above, _, rest = block.text.partition("\n")
        block = Block(block.line + 1 + above.count(HIDDEN_NEWLINE), rest)
    content = block.text.encode(errors="replace")
    letters = np.frombuffer(content, np.uint8)
    ends = np.flatnonzero(letters == ord("\n"))
    delimiters = np.searchsorted(np.flatnonzero(letters == ord(dialect.delimiter)), ends)
    is_regular = (
        (np.diff(delimiters, prepend=0) == top.width - 1).all()
        and HIDDEN_NEWLINE not in block.text
        and not (header and header in block.text)
        and not re.search(f"\n[ \t{re.escape(dialect.delimiter)}{dialect.quote}]*+\n", f"\n{block.text}")
    )
    if is_regular:
        return content, block.line + np.arange(len(ends)), 0
    rows = {line: text for line, text in block.lines() if not dialect.is_blank(text)}
    data = {line: text for line, text in rows.items() if text.strip(dialect.padding) != header}
    text = "".join(f"{_of_full_length(line, text, dialect, top)}\n" for line, text in data.items())
    return text.encode(errors="replace"), np.array(list(data), np.int64), len(rows) - len(data)


def _of_full_length(line: int, text: str, dialect: Dialect, top: Top) -> str:
    """A row may differ from the first only by empty cells at the end, under no name."""
    delimiter = dialect.delimiter
    length = text.count(delimiter) + 1
    if top.least_width <= length <= top.width:
        return text + delimiter * (top.width - length)
    if length > top.width:
        kept, *surplus = text.rsplit(delimiter, length - top.width)
        if dialect.is_blank(delimiter.join(surplus)):
            return kept
        remedy = f"A cell with {delimiter!r} in it, be it text or a number, must be in double quotes."
    else:
        remedy = "Complete the row, or remove it if it is not data. Was the file cut short?"
    raise DataError(
        f"line {line}: the row that starts {dialect.revealed(text.strip())[:60]!r} has {length:,} "
        f"{'cell' if length == 1 else 'cells'}, but line {top.first_row.line} has {top.width:,}. {remedy}"
    )
