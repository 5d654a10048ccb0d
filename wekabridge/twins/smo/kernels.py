"""The kernel functions, between one row and many."""

import numpy as np
from numpy.typing import NDArray

from wekabridge.data import Floats, Ints
from wekabridge.twins.base import Declined
from wekabridge.twins.compiling import inlined, kernel, subroutine
from wekabridge.twins.exponential import exp, vanishing_exp
from wekabridge.twins.lanes import aligned_zeros, lanes_at_most, load, store
from wekabridge.twins.smo.fdlibm import tanh
from wekabridge.twins.smo.rows import BLOCK, RowSet, SparseRows, multiply
from wekabridge.twins.smo.settings import LINEAR, QUADRATIC, RBF, TANH, Kernel
from wekabridge.workers import stop_if_cancelled

Flags = NDArray[np.int32]  # By slot, whether RBF takes the member first; see `order`.

WIDTH = 8
STRIP = 8 * BLOCK  # Few enough rows to stay in the processor's cache.
WORK_PER_CALL = 10**9  # In multiplications, roughly. Between calls Python can notice Ctrl-C.
EPSILON = 2.0**-52
LARGEST_EXPONENT = 100.0


def reach(function: Kernel, rows: SparseRows) -> float:
    """A bound on the kernel's values, and on how many epsilons the two orders of a pair can differ by."""
    square = float(rows.squares.max())
    if function.kind == RBF:
        # Rounding can make a squared distance negative.
        wobble = 16 * function.gamma * square
        return (1 + wobble) * float(np.exp(min(wobble * rows.width * EPSILON, LARGEST_EXPONENT)))
    return 1.0 if function.kind == TANH else (square + 1) ** (2 if function.kind == QUADRATIC else 1)


@inlined
def squared_distance(product: float, square: float, other_square: float, swapped: bool) -> float:
    first, second = (other_square, square) if swapped else (square, other_square)
    return first - 2.0 * product + second


@subroutine
def apply(function: Kernel, values: Floats, start: int, stop: int) -> None:
    """Turn products, or for RBF squared distances, into the kernel's values."""
    if function.kind == TANH:
        for at in range(start, stop, WIDTH):
            store(values, at, tanh(function.gamma * load(values, at, WIDTH) + function.offset))
    elif function.kind == RBF:
        for at in range(start, stop, WIDTH):
            exponents = -function.gamma * load(values, at, WIDTH)
            if lanes_at_most(abs(exponents), LARGEST_EXPONENT) == 2**WIDTH - 1:
                store(values, at, exp(exponents))
            elif lanes_at_most(exponents, LARGEST_EXPONENT) == 2**WIDTH - 1:
                store(values, at, vanishing_exp(exponents))
            else:
                raise Declined("The RBF kernel overflows.")
    else:
        for at in range(start, stop, WIDTH):
            base = load(values, at, WIDTH) + function.offset
            store(values, at, base * base if function.kind == QUADRATIC else base)


@inlined
def evaluate(
    function: Kernel, rows: SparseRows, row: int, among: RowSet, start: int, stop: int, swapped: Flags, values: Floats
) -> None:
    """The kernel between a row and the members in some slots, from a block's start."""
    if len(rows.table):
        line = rows.table[rows.points[row]]
        for slot in range(np.uint64(start), np.uint64(stop)):
            values[slot] = line[among.points[slot]]
        return
    multiply(rows, row, among, start, stop, values)
    if function.kind == RBF:
        square = rows.squares[row]
        for slot in range(np.uint64(start), np.uint64(stop + -stop % WIDTH)):
            values[slot] = squared_distance(values[slot], square, among.squares[slot], swapped[slot] != 0)
    if function.kind != LINEAR:
        apply(function, values, start, stop)


@inlined
def add_term(
    function: Kernel,
    rows: SparseRows,
    row: int,
    factor: float,
    among: RowSet,
    start: int,
    swapped: Flags,
    values: Floats,
) -> None:
    """Add to the number of each member in one block a multiple of its kernel value with the row."""
    evaluate(function, rows, row, among, start, start + BLOCK, swapped, values)
    store(among.numbers, start, load(among.numbers, start, BLOCK) + factor * load(values, start, BLOCK))


@subroutine
def weighted_sum(function: Kernel, rows: SparseRows, row: int, among: RowSet, swapped: Flags, values: Floats) -> float:
    """Each member's number times its kernel value with the row, added from the newest member to the oldest."""
    total, slots = 0.0, range(among.fill.end - 1, -1, -1)
    if len(rows.table):  # Looking up is free while each addition waits for the last.
        line = rows.table[rows.points[row]]
        for slot in slots:
            total += among.numbers[np.uint64(slot)] * line[among.points[np.uint64(slot)]]
    else:
        evaluate(function, rows, row, among, 0, among.fill.end, swapped, values)
        for slot in slots:
            total += among.numbers[np.uint64(slot)] * values[np.uint64(slot)]
    return total


def expansions(function: Kernel, terms: SparseRows, factors: Floats, queries: RowSet) -> Floats:
    """For each query, the sum in order of its kernel value with each term's row, times the term's factor."""
    end, slots = queries.fill.end, len(queries.members)
    stride = BLOCK * (1 + WORK_PER_CALL // (BLOCK * (len(factors) + 1) * (terms.width + BLOCK)))
    queries, query_first = queries._replace(numbers=np.zeros(slots)), np.ones(slots, np.int32)
    for start in range(0, end, stride):
        stop_if_cancelled()
        _add_terms(function, terms, factors, queries, start, min(start + stride, end), query_first, np.zeros(slots))
    return queries.numbers[:end]


@kernel
def _add_terms(
    function: Kernel,
    terms: SparseRows,
    factors: Floats,
    among: RowSet,
    start: int,
    stop: int,
    swapped: Flags,
    values: Floats,
) -> None:
    for first in range(start, stop, BLOCK):
        for row in range(len(factors)):
            add_term(function, terms, row, factors[row], among, first, swapped, values)


def tabulated(function: Kernel, rows: SparseRows, points: Ints, trained: int) -> SparseRows:
    """The rows with a table in place of their columns. Only the first so many points can be training rows."""
    distinct = rows.take(np.unique(points, return_index=True)[1])
    everyone = RowSet.full(distinct)
    table, stride = aligned_zeros(trained, len(everyone.members)), 1 + WORK_PER_CALL // len(everyone.cells)
    for start in range(0, trained, stride):
        stop_if_cancelled()
        part = slice(start, start + stride)
        _fill_table(function, distinct.take(part), everyone, np.zeros(0, np.int32), table[part])
    return rows._replace(ends=rows.starts, points=points.astype(np.uint32), width=0, table=table)


@kernel
def _fill_table(function: Kernel, rows: SparseRows, among: RowSet, swapped: Flags, table: Floats) -> None:
    for start in range(0, among.fill.end, STRIP):
        for row in range(len(table)):
            evaluate(function, rows, row, among, start, min(start + STRIP, among.fill.end), swapped, table[row])
