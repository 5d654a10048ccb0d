"""One step of the optimisation, which moves two rows' multipliers. The order of every operation is Weka's."""

import sys

from wekabridge.twins.base import Declined
from wekabridge.twins.compiling import inlined, subroutine
from wekabridge.twins.lanes import filled, first_lane, if_less, lanes_at_most, load, store
from wekabridge.twins.smo.kernels import (
    WIDTH,
    apply,
    evaluate,
    squared_distance,
)
from wekabridge.twins.smo.machine import Machine, error_of, output_of, request_supports, widen_thresholds
from wekabridge.twins.smo.order import NO_CACHE, request, request_all
from wekabridge.twins.smo.rows import ABSENT, BLOCK, RowSet, add_multiple, dot, put
from wekabridge.twins.smo.screen import note
from wekabridge.twins.smo.settings import LINEAR, RBF

SNAP = 1000 * 5e-324  # A multiplier within this share of a bound is put on it.
HUGE = sys.float_info.max


@subroutine
def take_step(machine: Machine, first: int, second: int) -> bool:
    """Optimise two rows' multipliers together. False if that moves them too little."""
    old1, old2 = machine.multipliers[first], machine.multipliers[second]
    bound1, bound2 = machine.bounds[first], machine.bounds[second]
    sign1, sign2 = machine.signs[first], machine.signs[second]
    if sign1 != sign2:
        least, most = max(0.0, old2 - old1), min(bound2, bound1 + old2 - old1)
    else:
        least, most = max(0.0, old1 + old2 - bound1), min(bound2, old1 + old2)
    if first == second or least >= most:
        return False

    k11, k12, k22 = _pair_values(machine, first, second)
    error1, error2, curvature = error_of(machine, first), error_of(machine, second), 2 * k12 - k11 - k22
    if curvature < 0:
        new2 = min(max(old2 - sign2 * (error1 - error2) / curvature, least), most)
    else:
        new2 = _better_end(machine, first, second, (k11, k12, k22), least, most)
    if abs(new2 - old2) < machine.epsilon * (new2 + old2 + machine.epsilon):
        return False
    new2 = _snapped(new2, bound2)
    new1 = _snapped(old1 + sign1 * sign2 * (old2 - new2), bound1)

    change1, change2 = sign1 * (new1 - old1), sign2 * (new2 - old2)
    _shift_free_errors(machine, first, second, change1, change2)
    error1, error2 = error1 + (change1 * k11 + change2 * k12), error2 + (change1 * k12 + change2 * k22)
    for row, multiplier, change, error in ((first, new1, change1, error1), (second, new2, change2, error2)):
        _move(machine, row, multiplier, change, error)
    machine.state.step += 1
    _find_thresholds(machine)
    for row in (first, second):
        if machine.free.slots[row] == ABSENT:
            widen_thresholds(machine, row)
    if machine.state.lowest_row == ABSENT or machine.state.highest_row == ABSENT:
        raise Declined("Weka's solver fails on these rows.")
    return True


@inlined
def _snapped(multiplier: float, bound: float) -> float:
    if multiplier > bound - SNAP * bound:
        return bound
    return 0.0 if multiplier <= SNAP * bound else multiplier


@inlined
def _pair_values(machine: Machine, first: int, second: int) -> tuple[float, float, float]:
    """The kernel of the first row with itself, of the two, and of the second with itself."""
    rows, function, values = machine.rows, machine.function, machine.values[0]
    if len(rows.table):
        one, other = rows.points[first], rows.points[second]
        return rows.table[one, one], rows.table[one, other], rows.table[other, other]
    add_multiple(rows, first, 1.0, machine.dense)
    product = dot(rows, second, machine.dense)
    add_multiple(rows, first, -1.0, machine.dense)
    store(values, 0, filled(0.0, WIDTH))
    if function.kind == RBF:
        request(machine.cache, first, first)
        swapped = request(machine.cache, first, second)
        request(machine.cache, second, second)
        values[1] = squared_distance(product, rows.squares[first], rows.squares[second], swapped)
    else:
        values[0], values[1], values[2] = rows.squares[first], product, rows.squares[second]
    apply(function, values, 0, WIDTH)
    return values[0], values[1], values[2]


@inlined
def _better_end(
    machine: Machine, first: int, second: int, values: tuple[float, float, float], least: float, most: float
) -> float:
    """The second multiplier, where the objective has no peak between its limits."""
    (k11, k12, k22), sign1, sign2 = values, machine.signs[first], machine.signs[second]
    old1, old2, same = machine.multipliers[first], machine.multipliers[second], sign1 * sign2

    def others(row: int, with_first: float, with_second: float) -> float:
        request_supports(machine, row)
        output = output_of(machine, row)
        return float(output - sign1 * old1 * with_first - sign2 * old2 * with_second)

    others1, others2 = others(first, k11, k12), others(second, k12, k22)

    def objective(new2: float) -> float:
        new1 = old1 + same * old2 - same * new2
        of_the_pair = new1 + new2 - 0.5 * k11 * new1 * new1 - 0.5 * k22 * new2 * new2 - same * k12 * new1 * new2
        return float(of_the_pair - sign1 * new1 * others1 - sign2 * new2 * others2)

    at_least, at_most = objective(least), objective(most)
    if at_least > at_most + machine.epsilon:
        return least
    return most if at_least < at_most - machine.epsilon else float(old2)


@inlined
def _shift_free_errors(machine: Machine, first: int, second: int, change1: float, change2: float) -> None:
    free, cache, end = machine.free, machine.cache, machine.free.fill.end
    if cache.size != NO_CACHE:
        request_all(cache, first, second, free.members, end)
    for start in range(0, end, BLOCK):  # A block at a time, so that the second row finds it in the processor's cache.
        for side, row in enumerate((first, second)):
            stop = min(start + BLOCK, end)
            evaluate(machine.function, machine.rows, row, free, start, stop, cache.swapped[side], machine.values[side])
    for slot in range(0, end, WIDTH):
        shift = change1 * load(machine.values[0], slot, WIDTH) + change2 * load(machine.values[1], slot, WIDTH)
        store(free.numbers, slot, load(free.numbers, slot, WIDTH) + shift)


@inlined
def _move(machine: Machine, row: int, multiplier: float, change: float, error: float) -> None:
    coefficient = machine.signs[row] * multiplier
    machine.multipliers[row], machine.errors[row] = multiplier, error
    put(machine.free, machine.rows, row, 0 < multiplier < machine.bounds[row], error)
    if machine.function.kind == LINEAR:
        add_multiple(machine.rows, row, change, machine.weights)
    else:
        put(machine.supports, machine.rows, row, multiplier > 0, coefficient)
        if machine.state.over_all:  # The many small steps among the free rows are noted together, afterwards.
            note(machine.screen, row, coefficient)


@inlined
def _find_thresholds(machine: Machine) -> None:
    """Among the free rows, where the newest wins a tie."""
    free, state, spare = machine.free, machine.state, machine.values[0]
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
