"""The sequence of `java.util.Random`, as the Java platform specifies it."""

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined, kernel

MULTIPLIER = 0x5DEECE66D
STATE_MASK = 2**48 - 1


def as_java_int(number: int) -> int:
    """What is left of a number in 32 bits with a sign."""
    return (number + 2**31) % 2**32 - 2**31


class JavaRandom:
    """A seeded generator. Kernels draw from its `state` with `next_below`."""

    def __init__(self, seed: int) -> None:
        self.state = np.array([(seed ^ MULTIPLIER) & STATE_MASK], dtype=np.int64)

    def shuffled(self, count: int) -> Ints:
        """The order in which `Instances.randomize` leaves that many rows."""
        order = np.arange(count, dtype=np.int64)
        _shuffle(self.state, order)
        return order

    def doubles(self, count: int) -> Floats:
        values = np.empty(count)
        _fill(self.state, values)
        return values

    def integer(self) -> int:
        """`nextInt()`."""
        return as_java_int(_next_int(self.state))

    def below(self, bound: int) -> int:
        """`nextInt(bound)`."""
        return _next_below(self.state, bound)


@inlined
def _next_bits(state: Ints, count: int) -> int:
    state[0] = (state[0] * MULTIPLIER + 11) & STATE_MASK
    return int(state[0] >> (48 - count))


@inlined
def next_below(state: Ints, bound: int) -> int:
    bits = _next_bits(state, 31)
    if bound & (bound - 1) == 0:
        return (bound * bits) >> 31
    while bits - bits % bound + bound > 2**31:  # The last, partial run of `bound` values would be biased.
        bits = _next_bits(state, 31)
    return bits % bound


@kernel
def _next_int(state: Ints) -> int:
    return _next_bits(state, 32)


@kernel
def _next_below(state: Ints, bound: int) -> int:
    return next_below(state, bound)


@kernel
def _shuffle(state: Ints, order: Ints) -> None:
    for last in range(len(order) - 1, 0, -1):
        other = next_below(state, last + 1)
        order[last], order[other] = order[other], order[last]


@kernel
def _fill(state: Ints, values: Floats) -> None:
    for at in range(len(values)):
        high = _next_bits(state, 26)
        values[at] = ((high << 27) + _next_bits(state, 27)) / 2.0**53
