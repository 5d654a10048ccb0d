"""Delimited text to rows, cells, numbers and codes, without a Python object for each cell."""

import numpy as np
from numpy.typing import NDArray

from wekabridge.accelerated.compiling import kernel
from wekabridge.accelerated.decimals import parse_number
from wekabridge.data import Bools, Floats, Ints

Bytes = NDArray[np.uint8]
Positions = NDArray[np.int32]

TAB, NEWLINE, SPACE, APOSTROPHE, BACKSLASH = b"\t\n '\\"
NUMBER = -1  # The code of a cell that was read as a number.


@kernel
def split_rows(
    text: Bytes, delimiter: int, quote: int, last: bool
) -> tuple[Positions, Positions, Positions, Positions, int, int, int]:
    """Find the cells of the complete rows in `text`, which ends in a newline. Blank rows are left out.

    Returns each cell's start and end (inside its padding, outside its quotes); each row's first cell, and
    then the number of cells; each row's line, from 0; the bytes and the lines used up; and the line of a
    broken quotation, or -1. Unless this is the `last` block, a quotation may go on in the next one.
    """
    size = len(text)
    starts, ends = np.empty(size, np.int32), np.empty(size, np.int32)
    firsts, lines = np.zeros(size + 1, np.int32), np.empty(size, np.int32)
    at = used = cell = row = line = row_line = 0
    broken = -1
    filled = False
    while at < size:
        while text[at] == SPACE or (text[at] == TAB and delimiter != TAB):
            at += 1
        start = at
        if text[at] == quote:
            opening_line = line
            at += 1
            while at < size and (text[at] != quote or text[at + 1] == quote):
                line += text[at] == NEWLINE
                escape = text[at] == quote or (text[at] == BACKSLASH and quote == APOSTROPHE)
                at += 2 if escape else 1
            if at >= size:
                broken = opening_line if last else -1
                break
            at += 1
            end = at
            while text[at] != delimiter and (text[at] == SPACE or text[at] == TAB):
                at += 1
            if text[at] != delimiter and text[at] != NEWLINE:
                broken = opening_line
                break
        else:
            while text[at] != delimiter and text[at] != NEWLINE:
                at += 1
            end = at
            while end > start and (text[end - 1] == SPACE or text[end - 1] == TAB):
                end -= 1
        starts[cell], ends[cell] = start, end
        cell += 1
        filled |= end - start > (2 if text[start] == quote else 0)
        at += 1
        if text[at - 1] != delimiter:
            if filled:
                lines[row] = row_line
                row += 1
                firsts[row] = cell
            cell, filled, used = firsts[row], False, at
            line += 1
            row_line = line
    return starts[: firsts[row]], ends[: firsts[row]], firsts[: row + 1], lines[:row], used, row_line, broken


@kernel
def _same(text: Bytes, start: int, end: int, other: Bytes, other_start: int, other_end: int) -> bool:
    if end - start != other_end - other_start:
        return False
    while start < end and text[start] == other[other_start]:
        start += 1
        other_start += 1
    return start == end


@kernel
def rows_equal_to(text: Bytes, starts: Positions, ends: Positions, wanted: Bytes) -> Bools:
    """Which of the spans hold the bytes `wanted`."""
    equal = np.empty(len(starts), np.bool_)
    for row in range(len(starts)):
        equal[row] = _same(text, int(starts[row]), int(ends[row]), wanted, 0, len(wanted))
    return equal


@kernel
def read_cells(
    text: Bytes,
    starts: Positions,
    ends: Positions,
    firsts: Ints,
    counts: Ints,
    as_text: Bools,
    point: int,
    quote: int,
) -> tuple[Floats, Positions, Positions]:
    """Read rows of `counts` cells from `firsts` on, as numbers where they are numbers and `as_text` allows.

    A number may stand between two `quote` bytes. Returns the values and the codes, columns by rows.
    A code is NUMBER or a position in the third array, which lists one cell for each distinct text.
    Code 0 is the empty text, which also fills short rows.
    """
    width, rows = len(as_text), len(firsts)
    values = np.empty((width, rows))
    codes = np.empty((width, rows), np.int32)
    others = 0
    for row in range(rows):
        for column in range(width):
            cell = firsts[row] + column
            value = np.nan
            if column < counts[row] and not as_text[column]:
                quoted = text[starts[cell]] == quote
                value = parse_number(text, starts[cell] + quoted, ends[cell] - quoted, point)
            values[column, row] = value
            codes[column, row] = NUMBER if value == value else 0
            others += value != value

    slots = np.zeros(2 * others + 1, np.int32)
    examples = np.zeros(others + 1, np.int32)
    found = 1
    for column in range(width):
        for row in range(rows):
            cell = firsts[row] + column
            if codes[column, row] == NUMBER or column >= counts[row] or starts[cell] == ends[cell]:
                continue
            start, end = int(starts[cell]), int(ends[cell])
            digest = np.uint64(0xCBF29CE484222325)
            for at in range(start, end):
                digest = (digest ^ np.uint64(text[at])) * np.uint64(0x100000001B3)
            slot = int(np.int64(digest % np.uint64(len(slots))))
            while slots[slot]:
                example = examples[slots[slot]]
                if _same(text, start, end, text, int(starts[example]), int(ends[example])):
                    break
                slot = (slot + 1) % len(slots)
            if not slots[slot]:
                slots[slot], examples[found] = found, cell
                found += 1
            codes[column, row] = slots[slot]
    return values, codes, examples[:found]
