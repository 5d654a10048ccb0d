"""One pass over all the rows of a text, in which pandas turns each column into doubles or into coded text."""

import codecs
import csv
import io
import os
from collections import deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from wekabridge.data import Bools, Floats, Ints
from wekabridge.errors import DataError
from wekabridge.io.delimited.dialect import first_rows
from wekabridge.io.delimited.grid import FirstRows, Scan, Texts
from wekabridge.io.delimited.rows import Block, Cell, Dialect, Opener, Row, blocks

Part = TypeVar("Part")

# One thread reads and decodes, and can feed no more than this.
THREADS = min(4, os.cpu_count() or 1)
BLOCK_CHARACTERS = 1 << 22
# pandas has a cost for each column of each block, so a wide table gets larger blocks.
BLOCK_CHARACTERS_PER_COLUMN, MAX_BLOCK_CHARACTERS = 1 << 13, 1 << 26
# The usual spellings of a missing number. A column with another one is read as text, to the same result.
GAPS = ["", "?", "NA", "N/A", "NaN", "nan", "null", "NULL", "None"]
WIDE = 500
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

    def scan(self, top: FirstRows, mark: str, numbers: Collection[int], texts: Collection[int]) -> Scan:
        empty_lines: set[int] = set()

        def read_part(block: Block) -> tuple[dict[int, Any], Ints, int]:
            content, lines, repeats = _data_rows(block, self.dialect, top, empty_lines)
            return self._columns(content, mark, numbers, texts) if content else {}, lines, repeats

        values: dict[int, list[Floats]] = {at: [np.empty(0)] for at in numbers}
        codes: dict[int, list[Any]] = {at: [np.empty(0, np.int32)] for at in texts}
        pools: dict[int, dict[str, int]] = {at: {} for at in texts}
        lines, repeated_headers = [np.empty(0, np.int64)], 0
        size = min(MAX_BLOCK_CHARACTERS, max(BLOCK_CHARACTERS, BLOCK_CHARACTERS_PER_COLUMN * top.width))
        with self.opener() as file:
            for part, part_lines, repeats in _in_threads(read_part, blocks(file, self.dialect, size)):
                lines.append(part_lines)
                repeated_headers += repeats
                for at, cells in part.items():
                    if at in pools:
                        own, spellings = cells
                        shared = [pools[at].setdefault(spelling, len(pools[at])) for spelling in spellings]
                        codes[at].append(np.array(shared, np.int32)[own])
                    elif at in values and cells.dtype.kind in "iuf":
                        values[at].append(cells)
                    else:
                        values.pop(at, None)
        # Each column's pieces are let go as soon as they are joined.
        columns: dict[int, Floats | Texts] = {at: np.concatenate(values.pop(at)) for at in list(values)}
        columns |= {at: Texts(list(map(self._cell, pools[at])), np.concatenate(codes[at])) for at in texts}
        return Scan(columns, np.concatenate(lines), repeated_headers, empty_lines)

    @cached_property
    def _drops_quotes(self) -> bool:
        """Quotes mean nothing in a file that has them everywhere, so pandas may take them off and read its numbers."""
        after_tabs = self.delimiter != "\t" and any('\t"' in row.spelling for row in self.first_rows)
        return self.dialect.quotes_everything and self.dialect.quote == '"' and not after_tabs

    @cached_property
    def _is_padded(self) -> bool:
        """Skipping spaces costs time, and only spares a column with a padded gap its second pass, as text."""
        return f"{self.delimiter} " in self.first_rows[-1].spelling

    def _cell(self, spelling: str) -> Cell:
        return Cell(self.dialect.revealed(spelling).strip()) if self._drops_quotes else self.dialect.cell(spelling)

    def _columns(self, content: bytes, mark: str, numbers: Collection[int], texts: Collection[int]) -> dict[int, Any]:
        """The `numbers`, which get another dtype if they aren't, and the `texts` as codes and distinct spellings."""
        # In a wide table, looking for gaps is faster than naming them column by column.
        gaps = GAPS if len(numbers) < WIDE else [gap for gap in GAPS if gap.encode() in content]
        options: dict[str, Any] = {
            "sep": self.delimiter,
            "usecols": sorted([*numbers, *texts]),
            "quoting": csv.QUOTE_MINIMAL if self._drops_quotes else csv.QUOTE_NONE,
            "skipinitialspace": self.delimiter != " " and (self._drops_quotes or self._is_padded),
            "decimal": mark if mark not in ("", self.delimiter) else "\1",
            "dtype": dict.fromkeys(texts, object),
            "na_values": gaps if gaps == [""] else dict.fromkeys(numbers, gaps),
        }
        # A blank line first, or pandas would take a byte order mark off the first cell.
        stream = io.BytesIO(b"\n" + content if content.startswith(codecs.BOM_UTF8) else content)
        frame = pd.read_csv(stream, header=None, keep_default_na=False, low_memory=False, **options, **EXACT)
        arrays: dict[int, Any] = dict(
            zip(options["usecols"], (column.to_numpy() for _, column in frame.items()), strict=True)
        )
        for at in texts:
            codes, spellings = pd.factorize(arrays[at])
            arrays[at] = codes, [*spellings, ""] if (codes < 0).any() else spellings  # -1 is an empty cell.
        return arrays


def _in_threads(work: Callable[[Block], Part], parts: Iterator[Block]) -> Iterator[Part]:
    """Unlike Executor.map, this doesn't read the whole file before it gives the first result."""
    pending: deque[Future[Part]] = deque()
    with ThreadPoolExecutor(THREADS) as threads:
        for part in parts:
            pending.append(threads.submit(work, part))
            if len(pending) > THREADS:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _data_rows(block: Block, dialect: Dialect, top: FirstRows, empty_lines: set[int]) -> tuple[bytes, Ints, int]:
    """A block's rows of data, all equally long; their lines; and how often the header recurs, as in pasted files.

    The lines of any empty rows that are kept are added to `empty_lines`.
    """
    header = top.header.spelling if top.header and top.width > 1 else None
    content = block.content
    odd = _odd_rows(content, dialect, top.width)
    if block.has_line_breaks:
        lines = np.array([line for line, _ in block.lines()], np.int64)
    else:
        lines = block.line + np.arange(len(odd))
    if above := int(np.searchsorted(lines, top.first_data_line)):
        content, odd, lines = content.split(b"\n", above)[-1], odd[above:], lines[above:]
    if header and (spelling := header.encode(errors="replace")) in content:
        odd |= [spelling in row for row in content.split(b"\n")[:-1]]
    if not odd.any():
        return content, lines, 0
    rows, kept, repeats = content.decode().split("\n"), np.ones(len(odd), bool), 0
    for at in np.flatnonzero(odd).tolist():
        is_repeat = rows[at].strip(dialect.padding) == header
        repeats += is_repeat
        if is_repeat or (dialect.is_blank(rows[at]) and not (top.keeps_empty_rows and dialect.delimiter in rows[at])):
            kept[at], rows[at] = False, ""  # pandas skips empty lines.
        elif dialect.is_blank(rows[at]):
            rows[at] = dialect.delimiter * (top.width - 1) or "?"
            empty_lines.add(int(lines[at]))
        else:
            rows[at] = _of_full_length(int(lines[at]), rows[at], dialect, top)
    return "\n".join(rows).encode() if kept.any() else b"", lines[kept], repeats


def _odd_rows(content: bytes, dialect: Dialect, width: int) -> Bools:
    """Which rows have another number of cells, which pandas would pad or cut without a word, or may be blank."""
    letters = np.frombuffer(content, np.uint8)
    ends = np.flatnonzero(letters == ord("\n"))
    if not len(ends):
        return np.zeros(0, bool)
    starts = np.append(0, ends[:-1] + 1)
    delimiters = (letters == ord(dialect.delimiter)).view(np.uint8)
    # Counting in bytes is much faster. If a count wraps around, the total shows it.
    counts = np.add.reduceat(delimiters, starts, dtype=np.uint8).astype(np.int64)
    if counts.sum() != np.count_nonzero(delimiters):
        counts = np.add.reduceat(delimiters, starts, dtype=np.int64)
    # A blank row has nothing but these, so a few places rule out nearly all others.
    is_filler = np.isin(np.arange(256), list(f" \t\n{dialect.delimiter}{dialect.quote}".encode()))
    places = (*(np.minimum(starts + step, ends) for step in range(3)), np.maximum(starts, ends - 2))
    odd: Bools = (counts != width - 1) | np.logical_and.reduce([is_filler[letters[place]] for place in places])
    return odd


def _of_full_length(line: int, text: str, dialect: Dialect, top: FirstRows) -> str:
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
