"""What a file's first rows tell of its delimiter, quotes and decimal mark."""

import io
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import TextIO

from wekabridge.errors import DataError
from wekabridge.io.delimited.numbers import NumberStyle, is_number, proven_mark
from wekabridge.io.delimited.rows import Dialect, Opener, Row, blocks
from wekabridge.io.source import MAX_COLUMNS

# A tie goes to the earlier one, because a comma is the likeliest to occur inside cells.
DELIMITERS = ";\t|,"
FIRST_ROWS = 100
# Of very wide rows, fewer are enough.
FIRST_CELLS, FEWEST_ROWS = 400, 5
SAMPLE_CHARACTERS = 1 << 14
EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
WEKA_QUOTED = re.compile(r"'(?:[^'\\]|\\.|'')*'")


def first_rows(opener: Opener, dialect: Dialect) -> list[Row]:
    with opener() as file:
        return list(_first_rows(file, dialect, FIRST_CELLS))


def _first_rows(file: TextIO, dialect: Dialect, enough_cells: float) -> Iterator[Row]:
    def rows() -> Iterator[Row]:
        for block in blocks(file, dialect, SAMPLE_CHARACTERS):
            for line, text in block.lines():
                if (width := text.count(dialect.delimiter) + 1) > MAX_COLUMNS:
                    raise DataError(f"A row has {width:,} cells, and the limit is {MAX_COLUMNS:,}.")
                if not dialect.is_blank(text):
                    yield dialect.row(line, text)

    return enough_rows(rows(), enough_cells)


def enough_rows(rows: Iterable[Row], enough_cells: float = FIRST_CELLS) -> Iterator[Row]:
    """As many of the rows as it takes to judge a table."""
    n_cells = 0
    for row in islice(rows, FIRST_ROWS):
        yield row
        n_cells += (filled := sum(map(bool, row.texts)))
        if n_cells > max(enough_cells, FEWEST_ROWS * filled):
            return


def find_dialect(opener: Opener, delimiter: str | None) -> Dialect:
    with opener() as file:
        sample = file.read(SAMPLE_CHARACTERS)
        sample += "".join(islice(iter(lambda: file.readline(1 << 20), ""), 3))
    if delimiter is None and (hint := EXCEL_HINT.match(sample)) and hint[1] in DELIMITERS:
        delimiter = hint[1]
    candidates = [delimiter] if delimiter else [mark for mark in DELIMITERS if mark in sample] or [","]
    tried = {dialect: _sample_rows(sample, dialect) for dialect in (_quoting(sample, c) for c in candidates)}
    dialect = max(tried, key=lambda dialect: _fit(tried[dialect])) if len(tried) > 1 else next(iter(tried))
    rows = tried[dialect]
    if delimiter is None and 2 * sum(len(row.cells) > 1 for row in rows) < len(rows):
        spaced = _quoting(sample, " ")
        if _is_spaced(spaced_rows := _sample_rows(sample, spaced), rows):
            dialect, rows = spaced, spaced_rows
    # The first half may be titles and names, which some programs quote differently from the rest.
    filled = [cell for row in rows[len(rows) // 2 :] for cell in row.cells if cell.text]
    return replace(dialect, quotes_everything=bool(filled) and all(cell.quoted for cell in filled))


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells, and the larger of equally common ones."""
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width))


def find_number_style(rows: list[Row], delimiter: str, decimal: str | None) -> NumberStyle:
    if decimal:
        return NumberStyle(decimal, decimal, given=True)
    # A bare 1.5 between commas settles it, however many quoted lists such as "1,2" there are.
    bare = (cell.text for row in rows for cell in row.cells if not cell.quoted and delimiter == ",")
    if proven := proven_mark(bare) or proven_mark(cell.text for row in rows for cell in row.cells):
        return NumberStyle(proven, proven)
    # Semicolons are the custom where 1.234 is over a thousand.
    return NumberStyle(None, "" if delimiter == ";" else ".")


def _quoting(sample: str, delimiter: str) -> Dialect:
    """Weka saves CSV with single quotes. Elsewhere an apostrophe is just a letter."""
    if "'" not in sample:
        return Dialect(delimiter)
    border = f"[{re.escape(delimiter)}\n]"
    sample = f"\n{sample}\n"
    openings = [found.end() - 1 for found in re.finditer(f"{border} *'", sample)]
    if not openings or re.search(f'{border} *"', sample):
        return Dialect(delimiter)
    quotations = (WEKA_QUOTED.match(sample, start) for start in openings)
    closed = all(found and "\n" not in found[0] and re.match(border, sample[found.end()]) for found in quotations)
    return Dialect(delimiter, "'" if closed else '"')


def _sample_rows(sample: str, dialect: Dialect) -> list[Row]:
    rows: list[Row] = []
    with suppress(DataError):  # The wrong delimiter breaks quotations, and so does the sample's end.
        # A cap on cells would give the most rows, and so the win, to the delimiter that splits them least.
        rows.extend(_first_rows(io.StringIO(sample), dialect, math.inf))
    return rows


def _fit(rows: list[Row]) -> tuple[int, float]:
    """How many rows agree on their number of cells, and the share of numbers in the last."""
    split = [row for row in rows if len(row.cells) > 1]
    if not split:
        return 0, len(rows)
    width = usual_width(split)
    agreeing = [row for row in split if len(row.cells) == width]
    return len(agreeing), sum(map(is_number, agreeing[-1].texts)) / width


def _is_spaced(spaced: list[Row], unsplit: list[Row]) -> bool:
    """Whether spaces divide a table of numbers, rather than the words or digit groups of a single column."""
    if len(spaced) < max(2, len(unsplit)) or (width := usual_width(spaced)) < 2:
        return False
    agreeing = [row for row in spaced if len(row.cells) == width]
    numbers = sum(map(is_number, agreeing[-1].texts))
    named = len(spaced[0].cells) == width and not is_number(unsplit[-1].texts[0])
    return len(agreeing) > 0.8 * len(spaced) and numbers >= (1 if named else 3)
