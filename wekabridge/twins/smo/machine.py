"""A two-class machine in training.

A row's *coefficient* is its sign times its multiplier, and its *error* is its output less its sign. It is *free* while
its multiplier lies strictly between 0 and its bound. Keerthi's two thresholds are the `lowest` error among the rows
whose coefficient may rise, and the `highest` among those whose coefficient may fall.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.base import Declined
from wekabridge.twins.compiling import inlined
from wekabridge.twins.lanes import aligned_zeros
from wekabridge.twins.smo.kernels import (
    expansions,
    reach,
    weighted_sum,
)
from wekabridge.twins.smo.order import NO_CACHE, OrderCache, request_all
from wekabridge.twins.smo.rows import ABSENT, RowSet, SparseRows, dot, record, slots_for
from wekabridge.twins.smo.screen import Screen
from wekabridge.twins.smo.settings import LINEAR, RBF, SAFE_SIZE, Kernel


class Machine(NamedTuple):
    function: Kernel
    rows: SparseRows
    signs: Floats
    bounds: Floats
    tolerance: float
    epsilon: float
    multipliers: Floats
    weights: Floats  # By column, if the kernel is linear.
    supports: RowSet  # Otherwise. Their numbers are their coefficients.
    free: RowSet  # Their numbers are their errors.
    errors: Floats  # Of the other rows, as last worked out.
    outputs: Floats  # By point, as last worked out,
    dates: Ints  # and at which step.
    screen: Screen
    cache: OrderCache
    values: Floats  # Room for two rows' kernel values, by slot.
    dense: Floats  # Room for one row; zeros between uses.
    state: Any  # The thresholds, and where the solver has got to.

    @classmethod
    def of(
        cls, function: Kernel, rows: SparseRows, signs: Floats, bounds: Floats, tolerance: float, epsilon: float
    ) -> Self:
        size = reach(function, rows)
        if not (bounds.min() > 0 and bounds.sum() * size < SAFE_SIZE):
            raise Declined("The inputs or costs are large or small enough to leave the range of doubles.")
        count, points, slots = len(signs), int(rows.points.max()) + 1, slots_for(rows)
        last_positive, last_negative = (int(np.flatnonzero(signs == sign)[-1]) for sign in (1, -1))
        state = record(
            lowest=-1.0, lowest_row=last_positive, highest=1.0, highest_row=last_negative,
            over_all=True, next_row=0, has_changed=False, step=1,
        )  # fmt: skip
        summed = rows.take(slice(0)) if function.kind == LINEAR else rows
        return cls(
            function, rows, signs, bounds, tolerance, epsilon,
            multipliers=np.zeros(count), weights=np.zeros(rows.width),
            supports=RowSet.empty(summed, 0.0), free=RowSet.empty(rows, np.nan),
            errors=-signs, outputs=np.zeros(points), dates=np.zeros(points, np.int64),
            screen=Screen.of(summed, points, size),
            cache=OrderCache.empty(function.cache_size if function.kind == RBF else NO_CACHE, count, slots),
            values=aligned_zeros(2, slots), dense=np.zeros(rows.width), state=state,
        )  # fmt: skip

    def decisions(self, queries: RowSet) -> Floats:
        """Once it is trained, its output for each query, less the mean of its thresholds."""
        if self.function.kind == LINEAR:
            terms, factors = SparseRows.of(self.weights[None], np.arange(self.rows.width)), np.ones(1)
        else:
            newest_first = np.flatnonzero(self.supports.members != ABSENT)[::-1]
            terms, factors = (
                self.rows.take(self.supports.members[newest_first].astype(np.int64)),
                self.supports.numbers[newest_first],
            )
        return expansions(self.function, terms, factors, queries) - float(self.state.highest + self.state.lowest) / 2


@inlined
def may_rise(machine: Machine, row: int) -> bool:
    """For a row that isn't free, whether its coefficient is at the lower of its two limits."""
    return bool((machine.signs[row] > 0) == (machine.multipliers[row] == 0))


@inlined
def error_of(machine: Machine, row: int) -> float:
    slot = machine.free.slots[row]
    return float(machine.errors[row] if slot == ABSENT else machine.free.numbers[slot])


@inlined
def widen_thresholds(machine: Machine, row: int) -> None:
    """Take in a row that isn't free."""
    state, error = machine.state, machine.errors[row]
    if may_rise(machine, row):
        if error < state.lowest:
            state.lowest, state.lowest_row = error, row
    elif error > state.highest:
        state.highest, state.highest_row = error, row


@inlined
def request_supports(machine: Machine, row: int) -> None:
    """What Weka asks of its cache to find the row's output. It comes before `output_of`, and also in its place."""
    if machine.cache.size != NO_CACHE:
        request_all(machine.cache, row, ABSENT, machine.supports.members, machine.supports.fill.end)


@inlined
def output_of(machine: Machine, row: int) -> float:
    function, rows, point = machine.function, machine.rows, machine.rows.points[row]
    if function.kind == LINEAR:
        return dot(rows, row, machine.weights)
    if machine.dates[point] != machine.state.step or function.kind == RBF:  # Its values come and go with the cache.
        output = weighted_sum(function, rows, row, machine.supports, machine.cache.swapped[0], machine.values[0])
        machine.outputs[point], machine.dates[point] = output, machine.state.step
    return float(machine.outputs[point])
