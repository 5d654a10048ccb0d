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
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic
from numpy.typing import NDArray

from wekabridge.twins.base import Declined
from wekabridge.twins.compiling import inlined, subroutine
from wekabridge.twins.lanes import INT32, INT64, spread
from wekabridge.twins.smo.rows import ABSENT

NO_CACHE, FULL_CACHE = -1, 0  # As Weka's sizes. A full cache always has the later row first.
WAYS = 4
BUCKET = ir.VectorType(INT32, WAYS)
AHEAD = 24  # How many requests early a bucket is called up from memory.


class OrderCache(NamedTuple):
    size: np.int32  # These two are narrow so that addresses are worked out eight at a time.
    rows: np.int32
    #: By bucket and way. An entry is twice a number that tells the bucket's pairs apart, plus 1 if the later row came
    #: first. Holes in a set of rows ask a spare last bucket.
    entries: NDArray[np.int32]
    # The requests of one sweep, by side and slot. The buckets start `AHEAD` places late.
    buckets: NDArray[np.uint32]
    swapped: NDArray[np.int32]

    @classmethod
    def empty(cls, size: int, rows: int, slots: int) -> Self:
        size = min(size, rows * rows)
        if size > 0 and (rows * rows // size >= 2**20 or size >= 2**30):
            raise Declined("The kernel's cache has too many or too few buckets for `_address`.")
        entries = np.zeros((size + 1) * WAYS, np.int32)
        buckets, swapped = np.zeros((2, AHEAD + slots), np.uint32), np.zeros((2, slots), np.int32)
        return cls(np.int32(size), np.int32(rows), entries, buckets, swapped)


def _place(context: Any, builder: Any, array_type: Any, entries: Any, bucket: Any) -> Any:
    start = builder.bitcast(context.make_array(array_type)(context, builder, entries).data, BUCKET.as_pointer())
    return builder.gep(start, [builder.zext(bucket, INT64)])


@intrinsic
def _fetch(typing: Any, entries: Any, bucket: Any, entry: Any) -> Any:
    """Bring the pair's entry to the front of its bucket, or put this one there; and return it. No branch is taken."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def picked(first: Any, second: Any, *picks: int) -> Any:
            return builder.shuffle_vector(first, second, BUCKET(picks))

        place = _place(context, builder, entries, *values[:2])
        held, new, zeros = builder.load(place, align=4), spread(builder, values[2], WAYS), BUCKET([0] * WAYS)
        matches = builder.icmp_signed("==", builder.lshr(builder.xor(held, new), BUCKET([1] * WAYS)), zeros)
        found = builder.select(matches, held, zeros)
        for neighbours in ((1, 0, 3, 2), (2, 3, 0, 1)):
            found = builder.or_(found, picked(found, found, *neighbours))
        after_hit = picked(builder.select(matches, picked(held, held, 0, 0, 0, 0), held), found, 4, 1, 2, 3)
        after = builder.select(builder.icmp_signed("==", found, zeros), picked(held, new, 4, 0, 1, 2), after_hit)
        builder.store(after, place, align=4)
        return builder.extract_element(after, INT32(0))

    return types.int32(entries, types.uint32, types.int32), emit


@intrinsic
def _prefetch(typing: Any, entries: Any, bucket: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = _place(context, builder, entries, *values)
        hint = ir.FunctionType(ir.VoidType(), [place.type, INT32, INT32, INT32])
        builder.call(get_or_insert_function(builder.module, hint, "llvm.prefetch.p0"), [place, *map(INT32, (0, 3, 1))])

    return types.void(entries, types.uint32), emit


@inlined
def _address(cache: OrderCache, row: np.int32, other: np.int32) -> tuple[Any, Any]:
    """A pair's bucket and entry. Integers don't divide in lanes, so a float guesses the quotient, at worst 1 short."""
    earlier, later, size = min(row, other), max(row, other), cache.size
    key = np.float32(earlier) * np.float32(cache.rows) + np.float32(later)
    laps = np.int32(key * np.float32(1 / cache.size) - np.float32(0.5))
    bucket = np.int32(earlier * cache.rows + later - laps * size)
    is_short = bucket >= size
    return np.int32(bucket - size * is_short), np.int32(2 * (laps + is_short + 1) + (row > other))


@inlined
def request(cache: OrderCache, row: int, other: int) -> bool:
    """Ask for one value. True if Weka computed it with `other` first."""
    if cache.size <= 0:
        return cache.size == FULL_CACHE and row < other
    bucket, entry = _address(cache, np.int32(row), np.int32(other))
    return bool(_fetch(cache.entries, bucket, entry) != entry)


@subroutine
def request_all(cache: OrderCache, first: int, second: int, members: NDArray[np.int32], end: int) -> None:
    """Ask for one row's values with all members, newest first, and note in `swapped` the order of each.

    Given a second row, ask for the two rows' values by turns, with all members but themselves.
    """
    sides = 1 if second == ABSENT else 2
    left_out, also_left_out = np.int32(ABSENT if second == ABSENT else first), np.int32(second)
    for side in range(sides):
        row, buckets, swapped = np.int32(second if side else first), cache.buckets[side, AHEAD:], cache.swapped[side]
        if cache.size <= 0:
            for slot in range(end):
                swapped[slot] = cache.size == FULL_CACHE and row < members[slot]
            continue
        for slot in range(end):
            other = members[slot]
            bucket, swapped[slot] = _address(cache, row, other)
            is_idle = (other == ABSENT) | (other == left_out) | (other == also_left_out)
            buckets[slot] = cache.size if is_idle else bucket
    if cache.size > 0:
        for slot in range(end - 1, -1, -1):
            _answer(cache.entries, cache.buckets[0], cache.swapped[0], np.uint64(slot))
            if sides == 2:
                _answer(cache.entries, cache.buckets[1], cache.swapped[1], np.uint64(slot))


@inlined
def _answer(entries: NDArray[np.int32], buckets: NDArray[np.uint32], swapped: NDArray[np.int32], slot: Any) -> None:
    _prefetch(entries, buckets[slot])
    swapped[slot] ^= _fetch(entries, buckets[slot + np.uint64(AHEAD)], swapped[slot])
