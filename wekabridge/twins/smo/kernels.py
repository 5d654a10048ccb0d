"""The kernel functions, between one row and many."""

import numpy as np
from numpy.typing import NDArray

from wekabridge.data import Floats
from wekabridge.twins.base import Declined
from wekabridge.twins.compiling import inlined, subroutine
from wekabridge.twins.exponential import exp, vanishing_exp
from wekabridge.twins.lanes import lanes_at_most, load, store
from wekabridge.twins.smo.fdlibm import tanh
from wekabridge.twins.smo.rows import Rows, RowSet, multiply
from wekabridge.twins.smo.settings import LINEAR, QUADRATIC, RBF, TANH, Kernel

WIDTH = 8
EPSILON = 2.0**-52
LARGEST_EXPONENT = 100.0


def reach(function: Kernel, rows: Rows) -> float:
    """A bound on the kernel's values, and on how many epsilons the two orders of a pair can differ by."""
    square = float(rows.squares.max())
    if function.kind == RBF:
        # Rounding can make a squared distance negative.
        wobble = 16 * abs(function.gamma) * square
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
            store(values, at, base if function.kind != QUADRATIC else base * base)


@inlined
def evaluate(
    function: Kernel,
    rows: Rows,
    row: int,
    among: RowSet,
    start: int,
    stop: int,
    swapped: NDArray[np.int32],
    values: Floats,
) -> None:
    """The kernel between a row and the members in some slots, from a block's start. The row needn't be of the set's."""
    multiply(rows, row, among, start, stop, values)
    if function.kind == RBF:
        square = rows.squares[row]
        for slot in range(np.uint64(start), np.uint64(stop + -stop % WIDTH)):
            values[slot] = squared_distance(values[slot], square, among.squares[slot], swapped[slot] != 0)
    if function.kind != LINEAR:
        apply(function, values, start, stop)


@subroutine
def weighted_sum(
    function: Kernel, rows: Rows, row: int, among: RowSet, swapped: NDArray[np.int32], values: Floats
) -> float:
    """Each member's number times its kernel value with the row, added from the newest member to the oldest."""
    end = among.fill.end
    evaluate(function, rows, row, among, 0, end, swapped, values)
    total = 0.0
    for back in range(end):
        slot = np.uint64(end - 1 - back)
        total += among.numbers[slot] * values[slot]
    return total
