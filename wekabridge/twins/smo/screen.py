"""Estimates of every row's output, so close that few rows need Weka's own sum over the support vectors.

A pass over all rows does nothing with an output unless it is extreme. The estimates need no particular order of
addition, so they follow just the changes in the coefficients, and a block of rows catches up when the pass reaches it.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined, subroutine
from wekabridge.twins.smo.kernels import EPSILON, Flags, add_term
from wekabridge.twins.smo.rows import BLOCK, RowSet, SparseRows, record
from wekabridge.twins.smo.settings import Kernel


class Screen(NamedTuple):
    everyone: RowSet  # Each row in its own slot, with its estimate for a number.
    noted: Floats  # Each row's coefficient, as far as the log has it.
    # The log, a ring of the latest changes. A block is never more than a pass behind.
    changed_rows: Ints
    changes: Floats
    read: Ints  # By block, how many entries it has had.
    pending: Floats  # By point, to merge the changes of a row and of its equals; zeros between calls.
    log: Any  # Its `length`, and the `travel` of all coefficients.
    reach: float

    @classmethod
    def of(cls, rows: SparseRows, points: int, reach: float) -> Self:
        count = len(rows.starts)
        ring = 1 << (3 * count + 2 * BLOCK).bit_length()
        log = np.zeros(ring, np.int64), np.zeros(ring), np.zeros(count // BLOCK + 1, np.int64)
        return cls(RowSet.full(rows), np.zeros(count), *log, np.zeros(points), record(length=0, travel=0.0), reach)


@inlined
def note(screen: Screen, row: int, coefficient: float) -> None:
    if coefficient != screen.noted[row]:
        at = screen.log.length & (len(screen.changes) - 1)
        screen.changed_rows[at], screen.changes[at] = row, coefficient - screen.noted[row]
        screen.noted[row] = coefficient
        screen.log.length += 1
        screen.log.travel += abs(screen.changes[at])


@inlined
def estimate(
    screen: Screen, function: Kernel, rows: SparseRows, row: int, swapped: Flags, values: Floats
) -> tuple[float, float]:
    """The row's output, and a bound on how far rounding can have set that apart from Weka's."""
    if screen.read[row // BLOCK] < screen.log.length:
        _catch_up(screen, function, rows, row // BLOCK, swapped, values)
    # Neither sum has more terms than the log has entries, nor a partial sum beyond travel · reach.
    slack = 8 * EPSILON * (screen.log.length + 1) * (screen.log.travel * screen.reach + 1)
    return screen.everyone.numbers[row], slack


@subroutine
def _catch_up(screen: Screen, function: Kernel, rows: SparseRows, block: int, swapped: Flags, values: Floats) -> None:
    unread, wrap, start = range(screen.read[block], screen.log.length), len(screen.changes) - 1, block * BLOCK
    screen.read[block] = screen.log.length
    for at in unread:
        entry = np.uint64(at & wrap)
        screen.pending[rows.points[np.uint64(screen.changed_rows[entry])]] += screen.changes[entry]
    for at in unread:
        row = screen.changed_rows[np.uint64(at & wrap)]
        change, screen.pending[rows.points[row]] = screen.pending[rows.points[row]], 0.0
        if change != 0:
            add_term(function, rows, row, change, screen.everyone, start, swapped, values)
