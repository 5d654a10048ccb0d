"""A sort that leaves equal values in the order in which `Instances.sort` does, since that fixes the order of sums.

Each key holds a rank in its high half, and in its low half whatever is to move with it. The swaps are those of a
quicksort that takes the median of three as its pivot and scans inwards from both ends, stopping at equal values.
"""

import numpy as np

from wekabridge.data import Ints
from wekabridge.twins.compiling import inlined, kernel

HALF = 32
LOW_HALF = 2**HALF - 1
#: Numbers of room for the ranges that wait their turn. Each is larger than all those after it together.
_PENDING = 4 * 64
_SHORT = 128


def _orders_of_equals() -> Ints:
    """For each length up to `_SHORT`, where each place's key comes from when all the ranks are equal."""
    orders = np.tile(np.arange(_SHORT), (_SHORT + 1, 1))
    for length in range(4, _SHORT + 1):
        order, middle, pivot = orders[length], (length - 1) // 2, length - 2
        order[[middle, pivot]] = order[[pivot, middle]]
        order[1:pivot] = order[1:pivot][::-1]
        order[[middle, pivot]] = order[[pivot, middle]]
        for part in order[:middle], order[middle + 1 : length]:
            part[:] = part[orders[len(part), : len(part)]]
    return orders.astype(np.uint8)


_ORDERS_OF_EQUALS = _orders_of_equals()


def room_for_sorting(count: int) -> Ints:
    return np.empty(_PENDING + 2 * count + 2, np.int64)


@inlined
def _swap(keys: Ints, first: int, second: int) -> None:
    a, b = np.uint64(first), np.uint64(second)
    keys[a], keys[b] = keys[b], keys[a]


@inlined
def _order(keys: Ints, first: int, second: int) -> None:
    a, b = keys[np.uint64(first)], keys[np.uint64(second)]
    difference = (a ^ b) * (a >> HALF > b >> HALF)
    keys[np.uint64(first)], keys[np.uint64(second)] = a ^ difference, b ^ difference


@inlined
def _partition(keys: Ints, low: int, high: int, ups: Ints, downs: Ints) -> int:
    """Around the pivot at `high`, and return its place. Listing where both scans would stop avoids their jumps."""
    pivot, n_ups, n_downs = keys[np.uint64(high)] >> HALF, np.uint64(0), np.uint64(1)
    downs[0] = low
    for at in range(np.uint64(low + 1), np.uint64(high)):
        rank = keys[at] >> HALF
        ups[n_ups] = downs[n_downs] = at
        n_ups, n_downs = n_ups + np.uint64(rank >= pivot), n_downs + np.uint64(rank <= pivot)
    ups[n_ups] = downs[n_downs] = high
    up, down, one = np.uint64(0), n_downs, np.uint64(1)
    while ups[up] < downs[down - one]:
        _swap(keys, ups[up], downs[down - one])
        up, down = up + one, down - one
    return int(min(ups[up], downs[down]))


@kernel
def sort_keys(keys: Ints, count: int, room: Ints) -> None:
    """Sort the first `count` keys."""
    ups, downs = room[_PENDING:], room[_PENDING + count + 1 :]
    least, most = LOW_HALF, 0  # Bounds on the ranks of the range at hand.
    for key in keys[:count]:
        least, most = min(least, key >> HALF), max(most, key >> HALF)
    low, high, waiting = 0, count - 1, 0
    while True:
        middle = (low + high) >> 1
        if least == most and high - low < _SHORT:
            for at in range(np.uint64(high - low + 1)):
                ups[at] = keys[np.uint64(low + _ORDERS_OF_EQUALS[high - low + 1, at])]
            for at in range(np.uint64(high - low + 1)):
                keys[np.uint64(low) + at] = ups[at]
        elif high > low:
            _order(keys, low, middle)
            _order(keys, low, high)
            _order(keys, middle, high)
            if high - low > 2:
                _swap(keys, middle, high - 1)
                pivot = keys[high - 1] >> HALF
                if least == most:
                    for at in range(1, middle - low):
                        _swap(keys, low + at, high - 1 - at)
                else:
                    middle = _partition(keys, low, high - 1, ups, downs)
                _swap(keys, middle, high - 1)
                later = room[waiting : waiting + 4]
                if middle - low < high - middle:
                    later[0], later[1], later[2], later[3] = middle + 1, high, pivot, most
                    high, most = middle - 1, pivot
                else:
                    later[0], later[1], later[2], later[3] = low, middle - 1, least, pivot
                    low, least = middle + 1, pivot
                waiting += 4
                continue
        if not waiting:
            return
        waiting -= 4
        low, high, least, most = room[waiting], room[waiting + 1], room[waiting + 2], room[waiting + 3]
