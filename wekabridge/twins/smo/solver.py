"""Platt's sequential minimal optimisation, with the two thresholds of Keerthi et al.

Passes over all rows alternate with passes over the free ones. A row whose error lies too far beyond a threshold takes
a step together with the row that set that threshold.
"""

from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.smo.kernels import (
    WORK_PER_CALL,
)
from wekabridge.twins.smo.machine import Machine, error_of, may_rise, output_of, request_supports, widen_thresholds
from wekabridge.twins.smo.rows import ABSENT, BLOCK
from wekabridge.twins.smo.screen import estimate, note
from wekabridge.twins.smo.settings import LINEAR
from wekabridge.twins.smo.step import take_step
from wekabridge.workers import stop_if_cancelled


def solve(machine: Machine) -> None:
    while not _advance(machine):
        stop_if_cancelled()


@kernel
def _advance(machine: Machine) -> bool:
    """Go on for a while. True once a pass over all rows has changed nothing."""
    state, count, work = machine.state, len(machine.signs), 0
    while work < WORK_PER_CALL:
        row = state.next_row
        while row < count and not state.over_all and machine.free.slots[row] == ABSENT:
            row += 1
        work += row - state.next_row
        state.next_row = row + 1
        if row < count:
            work += (machine.supports.fill.end + machine.free.fill.end + 1) * (machine.rows.width + BLOCK)
            state.has_changed |= _examine(machine, row)
            if not state.over_all and state.lowest > state.highest - 2 * machine.tolerance:
                state.next_row, state.has_changed = count, False
        elif state.over_all and not state.has_changed:
            return True
        else:
            state.over_all, state.next_row, state.has_changed = not state.has_changed, 0, False
            if state.over_all:
                for row in range(len(machine.screen.noted)):
                    note(machine.screen, row, machine.signs[row] * machine.multipliers[row])
    return False


@inlined
def _examine(machine: Machine, row: int) -> bool:
    state, is_free = machine.state, machine.free.slots[row] != ABSENT
    # Asked of free rows too, so that no block of the screen falls more than a pass behind.
    is_unremarkable = state.over_all and _is_unremarkable(machine, row)
    if not is_free:
        request_supports(machine, row)
        if is_unremarkable:
            return False
        output = output_of(machine, row)
        machine.errors[row] = output - machine.signs[row]
        widen_thresholds(machine, row)
    error = error_of(machine, row)
    below, above = state.highest - error, error - state.lowest
    rises = below > above if is_free else may_rise(machine, row)
    if not (below if rises else above) > 2 * machine.tolerance:
        return False
    return take_step(machine, state.highest_row if rises else state.lowest_row, row)


@inlined
def _is_unremarkable(machine: Machine, row: int) -> bool:
    """Whether the row, if it isn't free, is certain neither to move a threshold nor to take a step."""
    state, function = machine.state, machine.function
    if function.kind == LINEAR:
        return False
    output, slack = estimate(machine.screen, function, machine.rows, row, machine.cache.swapped[0], machine.values[0])
    error, margin = output - machine.signs[row], 2 * machine.tolerance
    if row == state.lowest_row or row == state.highest_row:
        return False
    if may_rise(machine, row):
        return bool(error - slack > max(state.lowest, state.highest - margin))
    return bool(error + slack < min(state.highest, state.lowest + margin))
