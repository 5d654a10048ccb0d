"""Rows without their zeros, and sets of rows laid side by side so that one row can be multiplied by them all.

Leaving out a zero's product changes no sum, and most inputs of most rows are zeros once labels are spread out.
Indices in inner loops are unsigned, which spares numba its test for a negative one.
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined, kernel, subroutine
from wekabridge.twins.lanes import aligned_zeros, filled, load, store

BLOCK = 32  # Rows side by side: enough independent sums to keep the processor's adders busy.
ABSENT = -1


def record(**fields: float) -> Any:
    """Named numbers that kernels can change."""
    layout = [(name, type(value)) for name, value in fields.items()]
    return np.array([tuple(fields.values())], (np.record, layout))[0]


class SparseRows(NamedTuple):
    starts: Ints  # Where each row's part of `columns` and `values` begins.
    ends: Ints
    squares: Floats  # Each row's product with itself.
    points: NDArray[np.uint32]  # Rows that are known to be equal have the same.
    columns: NDArray[np.uint32]
    values: Floats
    width: int
    table: Floats = np.zeros((0, 0))  # The kernel's values by point and point, if they stand in for the columns.

    @classmethod
    def of(cls, inputs: Floats, chosen: Ints) -> Self:
        """The chosen columns of a table."""
        count, room = len(inputs), len(inputs) * len(chosen)  # Room that is never written takes no memory.
        edges, points = np.zeros(count + 1, np.int64), np.arange(count, dtype=np.uint32)
        rows = cls(
            edges[:-1], edges[1:], np.zeros(count), points, np.empty(room, np.uint32), np.empty(room), len(chosen)
        )
        _drop_zeros(inputs, chosen, rows)
        return rows

    def take(self, which: Ints | slice) -> Self:
        return type(self)(self.starts[which], self.ends[which], self.squares[which], self.points[which], *self[4:])


@kernel
def _drop_zeros(inputs: Floats, chosen: Ints, rows: SparseRows) -> None:
    end = 0
    for row in range(len(inputs)):
        for column in range(len(chosen)):
            value = inputs[row, chosen[column]]
            rows.columns[end], rows.values[end] = column, value
            end += value != 0
        rows.ends[row] = end
        for at in range(rows.starts[row], end):
            rows.squares[row] += rows.values[at] * rows.values[at]


@inlined
def dot(rows: SparseRows, row: int, dense: Floats) -> float:
    product = 0.0
    for at in range(np.uint64(rows.starts[row]), np.uint64(rows.ends[row])):
        product += rows.values[at] * dense[rows.columns[at]]
    return product


@inlined
def add_multiple(rows: SparseRows, row: int, factor: float, dense: Floats) -> None:
    for at in range(np.uint64(rows.starts[row]), np.uint64(rows.ends[row])):
        dense[rows.columns[at]] += factor * rows.values[at]


class RowSet(NamedTuple):
    """Some of the rows, each with a number, from the oldest member to the newest.

    Weka's sums and ties follow that order, so a row that leaves is not replaced: its slot becomes a hole, with
    zeros for cells and `blank` for a number, until there are enough holes to be worth closing.
    """

    cells: Floats  # By block, column and slot in the block.
    members: NDArray[np.int32]  # By slot.
    squares: Floats  # By slot.
    points: NDArray[np.uint32]  # By slot.
    numbers: Floats  # By slot.
    slots: NDArray[np.int32]  # By row.
    fill: Any  # The `end` of the slots in use, and the `holes` before it.
    blank: float

    @classmethod
    def empty(cls, rows: SparseRows, blank: float) -> Self:
        count, room = len(rows.starts), slots_for(rows)
        members, slots = np.full(room, ABSENT, np.int32), np.full(count, ABSENT, np.int32)
        cells, fill = aligned_zeros(room * rows.width), record(end=0, holes=0)
        return cls(cells, members, np.zeros(room), np.zeros(room, np.uint32), np.full(room, blank), slots, fill, blank)

    @classmethod
    def full(cls, rows: SparseRows) -> Self:
        """Each row in its own slot, with 0."""
        everyone = cls.empty(rows, 0.0)
        _append_all(everyone, rows)
        return everyone


def slots_for(rows: SparseRows) -> int:
    """Whole blocks with room for every row and as many holes as `put` allows."""
    count = len(rows.starts)
    return ((count + 2 * math.isqrt(count) + 4) // BLOCK + 1) * BLOCK


@inlined
def _write(among: RowSet, slot: int, rows: SparseRows, row: int, factor: float) -> None:
    first = slot // BLOCK * BLOCK * rows.width + slot % BLOCK
    for at in range(np.uint64(rows.starts[row]), np.uint64(rows.ends[row])):
        among.cells[np.uint64(first + rows.columns[at] * BLOCK)] = factor * rows.values[at]
    among.squares[slot], among.points[slot] = factor * rows.squares[row], rows.points[row]


@inlined
def _append(among: RowSet, rows: SparseRows, row: int, number: float) -> None:
    slot = among.fill.end
    _write(among, slot, rows, row, 1.0)
    among.members[slot], among.slots[row], among.numbers[slot] = row, slot, number
    among.fill.end += 1


@kernel
def _append_all(among: RowSet, rows: SparseRows) -> None:
    for row in range(len(rows.starts)):
        _append(among, rows, row, 0.0)


@inlined
def _vacate(among: RowSet, rows: SparseRows, row: int) -> None:
    slot = among.slots[row]
    _write(among, slot, rows, row, 0.0)
    among.members[slot], among.slots[row], among.numbers[slot] = ABSENT, ABSENT, among.blank


@subroutine
def put(among: RowSet, rows: SparseRows, row: int, belongs: bool, number: float) -> None:
    """Have the row in the set with this number, or not have it. A row that is in already keeps its place."""
    if among.slots[row] == ABSENT:
        if belongs:
            _append(among, rows, row, number)
    elif belongs:
        among.numbers[among.slots[row]] = number
    else:
        _vacate(among, rows, row)
        among.fill.holes += 1
        if among.fill.holes**2 > 4 * among.fill.end:
            _close_holes(among, rows)


@inlined
def _close_holes(among: RowSet, rows: SparseRows) -> None:
    end, among.fill.end, among.fill.holes = among.fill.end, 0, 0
    for slot in range(end):
        row, number = among.members[slot], among.numbers[slot]
        if row != ABSENT and slot == among.fill.end:
            among.fill.end += 1
        elif row != ABSENT:
            _vacate(among, rows, row)
            _append(among, rows, row, number)


@inlined
def multiply(rows: SparseRows, row: int, among: RowSet, start: int, stop: int, products: Floats) -> None:
    """The row's product with each member in the blocks that hold these slots."""
    for first in range(start, stop, BLOCK):
        sums = filled(0.0, BLOCK)
        for at in range(np.uint64(rows.starts[row]), np.uint64(rows.ends[row])):
            sums += rows.values[at] * load(among.cells, first * rows.width + rows.columns[at] * BLOCK, BLOCK)
        store(products, first, sums)
