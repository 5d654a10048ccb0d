"""Delimited text to rows, cells, numbers and codes, without a Python object for each cell."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from wekabridge.data import Bools, Floats, Ints
from wekabridge.io.delimited.decimals import byte_at, parse_number
from wekabridge.twins.compiling import inlined, kernel

Bytes: TypeAlias = NDArray[np.uint8]
Positions: TypeAlias = NDArray[np.int32]

TAB, NEWLINE, SPACE, APOSTROPHE, BACKSLASH = b"\t\n '\\"


@inlined
def _is_padding(byte: int, delimiter: int) -> bool:
    return byte == SPACE or (byte == TAB and delimiter != TAB)


@inlined
def _quotation_end(text: Bytes, at: int, quote: int) -> tuple[int, int]:
    """Where a quotation ends (past the text, if it stays open), and how many line breaks it has."""
    lines = 0
    while at < len(text) and (text[at] != quote or text[at + 1] == quote):
        lines += text[at] == NEWLINE
        at += 2 if text[at] == quote or (text[at] == BACKSLASH and quote == APOSTROPHE) else 1
    return at + 1, lines


@kernel
def split_rows(
    text: Bytes, delimiter: int, quote: int, point: int, numbers_in_quotes: bool
) -> tuple[Positions, Positions, Floats, Ints, Ints, int, int]:
    """Find the cells of the complete rows in `text`, which ends in a newline. Blank rows are left out.

    Returns each cell's start and end (inside its padding, outside its quotes) and its number or NaN; each
    row's first cell, and then the number of cells; each row's line, from 0; the bytes used up, which are
    not all if a quotation is still open; and the line of a quotation with text after it, or -1.
    """
    size = len(text)
    starts, ends, values = np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size)
    firsts, lines = np.empty(size // 2 + 2, np.int64), np.empty(size // 2 + 1, np.int64)
    firsts[0] = at = used = cell = row = line = row_line = 0
    bare_point = -1 if point == delimiter else point
    broken, filled = -1, False
    while at < size:
        while _is_padding(byte_at(text, at), delimiter):
            at += 1
        start = at
        if byte_at(text, at) == quote:
            value, number_end = parse_number(text, at + 1, point)
            end, passed = _quotation_end(text, at + 1, quote)
            if end > size:
                break
            value = value if numbers_in_quotes and number_end == end - 1 else np.nan
            filled |= end - start > 2
            at = end
            while text[at] != delimiter and _is_padding(text[at], delimiter):
                at += 1
            if text[at] != delimiter and text[at] != NEWLINE:
                broken = line
                break
            line += passed
        else:
            value, at = parse_number(text, at, bare_point)
            end = at
            while byte_at(text, at) != delimiter and byte_at(text, at) != NEWLINE:
                at += 1
                if not _is_padding(byte_at(text, at - 1), delimiter):
                    value, end = np.nan, at
            filled |= end > start
        starts[np.uint64(cell)], ends[np.uint64(cell)], values[np.uint64(cell)] = start, end, value
        cell += 1
        at += 1
        if byte_at(text, at - 1) == NEWLINE:
            if filled:
                lines[row] = row_line
                row += 1
                firsts[row] = cell
            cell, filled, used = firsts[row], False, at
            line += 1
            row_line = line
    cell = firsts[row]
    return starts[:cell], ends[:cell], values[:cell], firsts[: row + 1], lines[:row].copy(), used, broken


@inlined
def _same(text: Bytes, start: int, end: int, other: Bytes, other_start: int, other_end: int) -> bool:
    if end - start != other_end - other_start:
        return False
    while start < end and byte_at(text, start) == byte_at(other, other_start):
        start += 1
        other_start += 1
    return start == end


@kernel
def spans_equal_to(text: Bytes, starts: Positions, ends: Positions, wanted: Bytes) -> Bools:
    equal = np.empty(len(starts), np.bool_)
    for span in range(len(starts)):
        equal[span] = _same(text, starts[span], ends[span], wanted, 0, len(wanted))
    return equal


@kernel
def as_columns(values: Floats, firsts: Ints, counts: Ints, width: int) -> tuple[Floats, Bools]:
    """Rows of `counts` cells from `firsts` on, as columns by rows; and which columns have a NaN."""
    columns, has_gaps = np.empty((width, len(firsts))), np.zeros(width, np.bool_)
    for tile in range(0, len(firsts), 64):  # So many rows stay in the cache while their columns are copied.
        for column in range(width):
            gaps = False
            for row in range(tile, min(tile + 64, len(firsts))):
                at = np.uint64(row)
                value = values[np.uint64(firsts[at] + column)] if column < counts[at] else np.nan
                columns[np.uint64(column), at] = value
                gaps |= value != value
            has_gaps[column] |= gaps
    return columns, has_gaps


@kernel
def distinct_texts(text: Bytes, starts: Positions, ends: Positions) -> tuple[Positions, Positions]:
    """Each span's code, and for each code the first span that has its bytes."""
    size = 2
    while size < 2 * len(starts):
        size *= 2
    slots = np.full(size, -1, np.int32)
    codes, examples = np.empty(len(starts), np.int32), np.empty(len(starts), np.int32)
    found = 0
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        digest = np.uint64(0xCBF29CE484222325)
        for at in range(start, end):
            digest = (digest ^ np.uint64(byte_at(text, at))) * np.uint64(0x100000001B3)
        slot = np.int64((digest ^ digest >> np.uint64(32)) >> np.uint64(1)) & (size - 1)
        while slots[slot] >= 0:
            example = examples[slots[slot]]
            if _same(text, start, end, text, starts[example], ends[example]):
                break
            slot = (slot + 1) & (size - 1)
        if slots[slot] < 0:
            slots[slot], examples[found] = found, span
            found += 1
        codes[span] = slots[slot]
    return codes, examples[:found]
