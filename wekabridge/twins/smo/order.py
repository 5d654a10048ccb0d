"""Which way round Weka computed each value of its RBF kernel.

Weka takes a squared distance as (|x|² - 2x·y) + |y|², which rounds differently once x and y are exchanged. Its cache
then answers for both orders with whichever it still holds. The solver's path turns on such last bits, so the twin
keeps the same cache and makes the same requests, but holds one bit in place of each value.

The cache has buckets of four entries. A miss pushes the last one out; a hit changes places with the first.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from wekabridge.twins.base import Declined
from wekabridge.twins.compiling import inlined, subroutine
from wekabridge.twins.lanes import INT32, spread
from wekabridge.twins.smo.rows import ABSENT

NO_CACHE, FULL_CACHE = -1, 0  # As Weka's sizes. A full cache always has the later row first.
WAYS = 4


class OrderCache(NamedTuple):
    size: int
    rows: int
    #: By bucket and way. An entry is twice a number that tells the bucket's pairs apart, plus 1 if the later row came
    #: first. Holes in a set of rows ask a spare last bucket.
    entries: NDArray[np.int32]
    # The requests of one sweep, by side and slot.
    buckets: NDArray[np.uint32]
    swapped: NDArray[np.int32]

    @classmethod
    def empty(cls, size: int, rows: int, slots: int) -> Self:
        size = min(size, rows * rows)
        if size > 0 and rows * rows // size >= 2**29:
            raise Declined("The kernel's cache is too small for so many rows.")
        entries = np.zeros((size + 1) * WAYS, np.int32)
        return cls(size, rows, entries, np.zeros((2, slots), np.uint32), np.zeros((2, slots), np.int32))


@intrinsic
def _fetch(typing: Any, entries: Any, bucket: Any, entry: Any) -> Any:
    """Bring the pair's entry to the front of its bucket, or put this one there; and return it. No branch is taken."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        ways = ir.VectorType(INT32, WAYS)

        def picked(first: Any, second: Any, *picks: int) -> Any:
            return builder.shuffle_vector(first, second, ways(picks))

        start = builder.bitcast(context.make_array(entries)(context, builder, values[0]).data, ways.as_pointer())
        place = builder.gep(start, [builder.zext(values[1], ir.IntType(64))])
        held, new, zeros = builder.load(place, align=4), spread(builder, values[2], WAYS), ways([0] * WAYS)
        matches = builder.icmp_signed("==", builder.lshr(builder.xor(held, new), ways([1] * WAYS)), zeros)
        found = builder.select(matches, held, zeros)
        for neighbours in ((1, 0, 3, 2), (2, 3, 0, 1)):
            found = builder.or_(found, picked(found, found, *neighbours))
        after_hit = picked(builder.select(matches, picked(held, held, 0, 0, 0, 0), held), found, 4, 1, 2, 3)
        after = builder.select(builder.icmp_signed("==", found, zeros), picked(held, new, 4, 0, 1, 2), after_hit)
        builder.store(after, place, align=4)
        return builder.extract_element(after, INT32(0))

    return types.int32(entries, types.uint32, types.int32), emit


@inlined
def _address(cache: OrderCache, row: int, other: int) -> tuple[int, int]:
    """A pair's bucket and entry. Doubles are exact here, and divide in lanes, as integers don't."""
    key = float(max(row, other)) + float(min(row, other)) * cache.rows
    laps = np.floor((key + 0.5) * (1.0 / cache.size))
    return np.int32(key - laps * cache.size), np.int32(2.0 * laps + (3.0 if row > other else 2.0))


@inlined
def request(cache: OrderCache, row: int, other: int) -> bool:
    """Ask for one value. True if Weka computed it with `other` first."""
    if cache.size <= 0:
        return cache.size == FULL_CACHE and row < other
    bucket, entry = _address(cache, row, other)
    return _fetch(cache.entries, bucket, entry) != entry


@subroutine
def request_all(cache: OrderCache, first: int, second: int, members: NDArray[np.int32], end: int) -> None:
    """Ask for one row's values with all members, newest first, and note in `swapped` the order of each.

    Given a second row, ask for the two rows' values by turns, with all members but themselves.
    """
    sides = 1 if second == ABSENT else 2
    left_out = ABSENT if second == ABSENT else first
    for side in range(sides):
        row, buckets, swapped = np.int32(second if side else first), cache.buckets[side], cache.swapped[side]
        if cache.size <= 0:
            for slot in range(end):
                swapped[slot] = cache.size == FULL_CACHE and row < members[slot]
            continue
        for slot in range(end):
            other = members[slot]
            bucket, swapped[slot] = _address(cache, row, other)
            buckets[slot] = cache.size if (other == ABSENT) | (other == left_out) | (other == second) else bucket
    if cache.size > 0:
        for back in range(end):
            slot = np.uint64(end - 1 - back)
            cache.swapped[0, slot] ^= _fetch(cache.entries, cache.buckets[0, slot], cache.swapped[0, slot])
            if sides == 2:
                cache.swapped[1, slot] ^= _fetch(cache.entries, cache.buckets[1, slot], cache.swapped[1, slot])
