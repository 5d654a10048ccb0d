"""One two-class machine: Platt's sequential minimal optimisation, with the two thresholds of Keerthi et al.

A row's *error* is its output less its sign. Rows are *free* while their multiplier lies strictly between 0 and its
bound. Passes over all rows alternate with passes over the free ones. Each row that a pass finds too far beyond the
`lowest` or `highest` error takes a step together with the row that has that error.
"""

import sys
from typing import Any, NamedTuple, Self

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.base import Declined
from wekabridge.twins.compiling import inlined, kernel, subroutine
from wekabridge.twins.lanes import aligned_zeros, filled, first_lane, if_less, lanes_at_most, load, store
from wekabridge.twins.smo.kernels import (
    WIDTH,
    WORK_PER_CALL,
    apply,
    evaluate,
    expansions,
    reach,
    squared_distance,
    weighted_sum,
)
from wekabridge.twins.smo.order import NO_CACHE, OrderCache, request, request_all
from wekabridge.twins.smo.rows import ABSENT, BLOCK, Rows, RowSet, add_multiple, dot, put, record, slots_for
from wekabridge.twins.smo.screen import Screen, estimate, note
from wekabridge.twins.smo.settings import LINEAR, RBF, Kernel
from wekabridge.workers import stop_if_cancelled

SNAP = 1000 * 5e-324  # A multiplier within this share of a bound is put on it.
HUGE = sys.float_info.max
SAFE_SIZE = 1e100


class Solver(NamedTuple):
    function: Kernel
    rows: Rows
    signs: Floats
    bounds: Floats
    tolerance: float
    epsilon: float
    multipliers: Floats
    weights: Floats  # By column, if the kernel is linear.
    supports: RowSet  # Otherwise. Their numbers are their *coefficients*: sign times multiplier.
    free: RowSet  # Their numbers are their errors.
    errors: Floats  # Of the other rows, as last worked out.
    outputs: Floats  # By point, as last worked out,
    dates: Ints  # and at which step.
    screen: Screen
    cache: OrderCache
    values: Floats  # Room for two rows' kernel values, by slot.
    dense: Floats  # Room for one row; zeros between uses.
    state: Any

    @classmethod
    def of(cls, function: Kernel, rows: Rows, signs: Floats, bounds: Floats, tolerance: float, epsilon: float) -> Self:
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
        """Train the machine, and then find its output for each query, less its threshold."""
        while not _advance(self):
            stop_if_cancelled()
        if self.function.kind == LINEAR:
            terms, factors = Rows.of(self.weights[None], np.arange(self.rows.width)), np.ones(1)
        else:
            newest_first = np.flatnonzero(self.supports.members != ABSENT)[::-1]
            terms, factors = self.rows.take(self.supports.members[newest_first]), self.supports.numbers[newest_first]
        return expansions(self.function, terms, factors, queries) - float(self.state.highest + self.state.lowest) / 2


@kernel
def _advance(solver: Solver) -> bool:
    """Go on for a while. True once a pass over all rows has changed nothing."""
    state, count, work = solver.state, len(solver.signs), 0
    while work < WORK_PER_CALL:
        row = state.next_row
        while row < count and not state.over_all and solver.free.slots[row] == ABSENT:
            row += 1
        work += row - state.next_row
        state.next_row = row + 1
        if row < count:
            work += (solver.supports.fill.end + solver.free.fill.end + 1) * (solver.rows.width + BLOCK)
            state.has_changed |= _examine(solver, row)
            if not state.over_all and state.lowest > state.highest - 2 * solver.tolerance:
                state.next_row, state.has_changed = count, False
        elif state.over_all and not state.has_changed:
            return True
        else:
            state.over_all, state.next_row, state.has_changed = not state.has_changed, 0, False
            if state.over_all:
                for row in range(len(solver.screen.noted)):
                    note(solver.screen, row, solver.signs[row] * solver.multipliers[row])
    return False


@inlined
def _may_rise(solver: Solver, row: int) -> bool:
    """For a row that isn't free, whether its coefficient is at the lower of its two limits."""
    return bool((solver.signs[row] > 0) == (solver.multipliers[row] == 0))


@inlined
def _error(solver: Solver, row: int) -> float:
    slot = solver.free.slots[row]
    return float(solver.errors[row] if slot == ABSENT else solver.free.numbers[slot])


@inlined
def _widen_extremes(solver: Solver, row: int) -> None:
    """With a row that isn't free."""
    state, error = solver.state, solver.errors[row]
    if _may_rise(solver, row):
        if error < state.lowest:
            state.lowest, state.lowest_row = error, row
    elif error > state.highest:
        state.highest, state.highest_row = error, row


@inlined
def _request_supports(solver: Solver, row: int) -> None:
    if solver.cache.size != NO_CACHE:
        supports = solver.supports
        request_all(solver.cache, row, ABSENT, supports.members, supports.fill.end)


@inlined
def _output(solver: Solver, row: int) -> float:
    function, rows, point = solver.function, solver.rows, solver.rows.points[row]
    if function.kind == LINEAR:
        return dot(rows, row, solver.weights)
    if solver.dates[point] != solver.state.step or function.kind == RBF:  # Its values come and go with the cache.
        output = weighted_sum(function, rows, row, solver.supports, solver.cache.swapped[0], solver.values[0])
        solver.outputs[point], solver.dates[point] = output, solver.state.step
    return float(solver.outputs[point])


@inlined
def _is_unremarkable(solver: Solver, row: int) -> bool:
    """Whether the row, if it isn't free, is certain neither to have an extreme error nor to take a step."""
    state, function = solver.state, solver.function
    if function.kind == LINEAR:
        return False
    output, slack = estimate(solver.screen, function, solver.rows, row, solver.cache.swapped[0], solver.values[0])
    error, margin = output - solver.signs[row], 2 * solver.tolerance
    if row == state.lowest_row or row == state.highest_row:
        return False
    if _may_rise(solver, row):
        return bool(error - slack > max(state.lowest, state.highest - margin))
    return bool(error + slack < min(state.highest, state.lowest + margin))


@inlined
def _examine(solver: Solver, row: int) -> bool:
    state, is_free = solver.state, solver.free.slots[row] != ABSENT
    is_unremarkable = state.over_all and _is_unremarkable(solver, row)
    if not is_free:
        _request_supports(solver, row)
        if is_unremarkable:
            return False
        output = _output(solver, row)
        solver.errors[row] = output - solver.signs[row]
        _widen_extremes(solver, row)
    error = _error(solver, row)
    below, above = state.highest - error, error - state.lowest
    rises = below > above if is_free else _may_rise(solver, row)
    if not (below if rises else above) > 2 * solver.tolerance:
        return False
    return _step(solver, state.highest_row if rises else state.lowest_row, row)


@subroutine
def _step(solver: Solver, first: int, second: int) -> bool:
    """Optimise two rows' multipliers together. False if that moves them too little."""
    old1, old2 = solver.multipliers[first], solver.multipliers[second]
    bound1, bound2 = solver.bounds[first], solver.bounds[second]
    sign1, sign2 = solver.signs[first], solver.signs[second]
    if sign1 != sign2:
        least, most = max(0.0, old2 - old1), min(bound2, bound1 + old2 - old1)
    else:
        least, most = max(0.0, old1 + old2 - bound1), min(bound2, old1 + old2)
    if first == second or least >= most:
        return False

    k11, k12, k22 = _pair_values(solver, first, second)
    error1, error2, curvature = _error(solver, first), _error(solver, second), 2 * k12 - k11 - k22
    if curvature < 0:
        new2 = min(max(old2 - sign2 * (error1 - error2) / curvature, least), most)
    else:
        new2 = _better_end(solver, first, second, (k11, k12, k22), least, most)
    if abs(new2 - old2) < solver.epsilon * (new2 + old2 + solver.epsilon):
        return False
    new2 = _snapped(new2, bound2)
    new1 = _snapped(old1 + sign1 * sign2 * (old2 - new2), bound1)

    change1, change2 = sign1 * (new1 - old1), sign2 * (new2 - old2)
    _shift_free_errors(solver, first, second, change1, change2)
    error1, error2 = error1 + (change1 * k11 + change2 * k12), error2 + (change1 * k12 + change2 * k22)
    for row, multiplier, change, error in ((first, new1, change1, error1), (second, new2, change2, error2)):
        _move(solver, row, multiplier, change, error)
    solver.state.step += 1
    _find_extremes(solver)
    for row in (first, second):
        if solver.free.slots[row] == ABSENT:
            _widen_extremes(solver, row)
    if solver.state.lowest_row == ABSENT or solver.state.highest_row == ABSENT:
        raise Declined("Weka's solver fails on these rows.")
    return True


@inlined
def _snapped(multiplier: float, bound: float) -> float:
    if multiplier > bound - SNAP * bound:
        return bound
    return 0.0 if multiplier <= SNAP * bound else multiplier


@inlined
def _pair_values(solver: Solver, first: int, second: int) -> tuple[float, float, float]:
    """The kernel of the first row with itself, of the two, and of the second with itself."""
    rows, function, values = solver.rows, solver.function, solver.values[0]
    if len(rows.table):
        one, other = rows.points[first], rows.points[second]
        return rows.table[one, one], rows.table[one, other], rows.table[other, other]
    add_multiple(rows, first, 1.0, solver.dense)
    product = dot(rows, second, solver.dense)
    add_multiple(rows, first, -1.0, solver.dense)
    store(values, 0, filled(0.0, WIDTH))
    if function.kind == RBF:
        request(solver.cache, first, first)
        swapped = request(solver.cache, first, second)
        request(solver.cache, second, second)
        values[1] = squared_distance(product, rows.squares[first], rows.squares[second], swapped)
    else:
        values[0], values[1], values[2] = rows.squares[first], product, rows.squares[second]
    apply(function, values, 0, WIDTH)
    return values[0], values[1], values[2]


@inlined
def _better_end(
    solver: Solver, first: int, second: int, values: tuple[float, float, float], least: float, most: float
) -> float:
    """The second multiplier, where the objective has no peak between its limits."""
    (k11, k12, k22), sign1, sign2 = values, solver.signs[first], solver.signs[second]
    old1, old2, same = solver.multipliers[first], solver.multipliers[second], sign1 * sign2

    def others(row: int, with_first: float, with_second: float) -> float:
        _request_supports(solver, row)
        output = _output(solver, row)
        return float(output - sign1 * old1 * with_first - sign2 * old2 * with_second)

    others1, others2 = others(first, k11, k12), others(second, k12, k22)

    def objective(new2: float) -> float:
        new1 = old1 + same * old2 - same * new2
        of_the_pair = new1 + new2 - 0.5 * k11 * new1 * new1 - 0.5 * k22 * new2 * new2 - same * k12 * new1 * new2
        return float(of_the_pair - sign1 * new1 * others1 - sign2 * new2 * others2)

    at_least, at_most = objective(least), objective(most)
    if at_least > at_most + solver.epsilon:
        return least
    return most if at_least < at_most - solver.epsilon else float(old2)


@inlined
def _shift_free_errors(solver: Solver, first: int, second: int, change1: float, change2: float) -> None:
    free, cache, end = solver.free, solver.cache, solver.free.fill.end
    if cache.size != NO_CACHE:
        request_all(cache, first, second, free.members, end)
    for start in range(0, end, BLOCK):
        for side, row in enumerate((first, second)):
            stop = min(start + BLOCK, end)
            evaluate(solver.function, solver.rows, row, free, start, stop, cache.swapped[side], solver.values[side])
    for slot in range(0, end, WIDTH):
        shift = change1 * load(solver.values[0], slot, WIDTH) + change2 * load(solver.values[1], slot, WIDTH)
        store(free.numbers, slot, load(free.numbers, slot, WIDTH) + shift)


@inlined
def _move(solver: Solver, row: int, multiplier: float, change: float, error: float) -> None:
    coefficient = solver.signs[row] * multiplier
    solver.multipliers[row], solver.errors[row] = multiplier, error
    put(solver.free, solver.rows, row, 0 < multiplier < solver.bounds[row], error)
    if solver.function.kind == LINEAR:
        add_multiple(solver.rows, row, change, solver.weights)
    else:
        put(solver.supports, solver.rows, row, multiplier > 0, coefficient)
        if solver.state.over_all:  # The many small steps among the free rows are noted together, afterwards.
            note(solver.screen, row, coefficient)


@inlined
def _find_extremes(solver: Solver) -> None:
    """Among the free rows, where the newest wins a tie."""
    free, state, spare = solver.free, solver.state, solver.values[0]
    lows, highs = filled(HUGE, WIDTH), filled(-HUGE, WIDTH)
    for slot in range(0, free.fill.end, WIDTH):
        errors = load(free.numbers, slot, WIDTH)
        lows, highs = if_less(errors, lows, errors, lows), if_less(highs, errors, errors, highs)
    store(spare, 0, lows)
    store(spare, WIDTH, highs)
    lowest, highest = HUGE, -HUGE
    for lane in range(WIDTH):
        lowest, highest = min(lowest, spare[lane]), max(highest, spare[WIDTH + lane])
    state.lowest, state.lowest_row = lowest, _newest_with(free, lowest)
    state.highest, state.highest_row = highest, _newest_with(free, highest)


@inlined
def _newest_with(among: RowSet, number: float) -> int:
    for start in range(among.fill.end // WIDTH * WIDTH, -1, -WIDTH):
        lanes = lanes_at_most(abs(load(among.numbers, start, WIDTH) - number), 0.0)
        if lanes:
            while lanes & (lanes - 1):
                lanes &= lanes - 1
            return int(among.members[start + first_lane(lanes)])
    return ABSENT
