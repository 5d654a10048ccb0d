"""A sort that leaves equal values in the order in which `Instances.sort` does, since that fixes the order of sums.

Each key holds a rank in its high half, and in its low half whatever is to move with it.
"""

from wekabridge.data import Ints
from wekabridge.twins.compiling import inlined, kernel

HALF = 32
LOW_HALF = 2**HALF - 1
#: Room for the ranges that wait their turn. Each is larger than all those after it together.
PENDING = 2 * 64


@inlined
def _order(keys: Ints, first: int, second: int) -> None:
    a, b = keys[first], keys[second]
    keys[first], keys[second] = (b, a) if a >> HALF > b >> HALF else (a, b)


@kernel
def quicksort(keys: Ints, count: int, pending: Ints) -> None:
    """Sort the first `count` keys, taking the median of three as the pivot."""
    low, high, waiting = 0, count - 1, 0
    while True:
        middle = (low + high) // 2
        if high > low:
            _order(keys, low, middle)
            _order(keys, low, high)
            _order(keys, middle, high)
        if high - low > 2:
            keys[middle], keys[high - 1] = keys[high - 1], keys[middle]
            pivot, up, down = keys[high - 1] >> HALF, low, high - 1
            while True:
                up, down = up + 1, down - 1
                while keys[up] >> HALF < pivot:
                    up += 1
                while keys[down] >> HALF > pivot:
                    down -= 1
                if up >= down:
                    break
                keys[up], keys[down] = keys[down], keys[up]
            keys[up], keys[high - 1] = keys[high - 1], keys[up]
            if up - low < high - up:
                pending[waiting], pending[waiting + 1], high = up + 1, high, up - 1
            else:
                pending[waiting], pending[waiting + 1], low = low, up - 1, up + 1
            waiting += 2
        elif waiting:
            waiting -= 2
            low, high = pending[waiting], pending[waiting + 1]
        else:
            return
