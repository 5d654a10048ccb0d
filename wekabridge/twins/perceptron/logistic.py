"""Weka's sigmoid, to the last bit.

Training a network magnifies a last-bit difference until predictions differ, so an exponential that is
merely accurate won't do. This one rounds as `Math.exp` does on x86-64 JVMs: it splits x into
(64n + j)·ln2/64 + r, and multiplies 2ⁿ, a tabulated 2^(j/64) and a polynomial in r. The constants and
the order of the operations decide the last bit.
"""

import math
from decimal import Decimal, localcontext
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from wekabridge.data import Floats
from wekabridge.twins.compiling import inlined
from wekabridge.twins.lanes import INT32, INT64, address, if_less, load_pairs

SATURATION = 45.0  # Weka's unit gives exactly 0 or 1 beyond this.
STEPS = 64
STEPS_PER_UNIT = float.fromhex("0x1.71547652b82fep+6")
STEP_HEAD = float.fromhex("0x1.62e42fefa0000p-7")
STEP_TAIL = float.fromhex("0x1.cf79abc9e3b3ap-46")
ROUNDER = 1.5 * 2.0**52  # Adding it leaves the nearest integer in a double's low bits.
C2 = float.fromhex("0x1.ffffffffffffep-2")
C3 = float.fromhex("0x1.5555555548ba1p-3")
C4 = float.fromhex("0x1.55555555b9e25p-5")
C5 = float.fromhex("0x1.11115c090cf0fp-7")
C6 = float.fromhex("0x1.6c15ce3289860p-10")


def _tabulate_powers() -> Floats:
    """Each 2^(j/64), rounded down to a double, beside the share of it that the rounding lost."""
    rows = []
    with localcontext(prec=50):
        for step in range(STEPS):
            exact = Decimal(2) ** (Decimal(step) / STEPS)
            head = float(exact) if Decimal(float(exact)) <= exact else math.nextafter(float(exact), 0)
            rows.append((head, float(exact / Decimal(head) - 1)))
    return np.array(rows)


POWERS = _tabulate_powers()


@intrinsic
def _power_of_two(typing: Any, table: Any, rounded: Any) -> Any:
    """2^(m/64) and its lost share, for the integers m in the low bits of `rounded`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        integers = ir.VectorType(INT64, rounded.width)

        def each(number: int) -> Any:
            return ir.Constant(integers, [number] * rounded.width)

        bits = builder.bitcast(values[1], integers)
        offsets = builder.shl(builder.and_(bits, each(STEPS - 1)), each(1))
        rows = [builder.extract_element(offsets, INT32(lane)) for lane in range(rounded.width)]
        head, lost = load_pairs(builder, [address(context, builder, table, values[0], row, 2) for row in rows])
        exponent = builder.shl(builder.lshr(bits, each(6)), each(52))
        power = builder.bitcast(builder.add(builder.bitcast(head, integers), exponent), head.type)
        return context.make_tuple(builder, signature.return_type, [power, lost])

    return types.UniTuple(rounded, 2)(table, rounded), emit


@inlined
def exp(x: Any) -> Any:
    """e^x for lanes within about ±700."""
    rounded = x * STEPS_PER_UNIT + ROUNDER
    steps = rounded - ROUNDER
    power, lost = _power_of_two(POWERS, rounded)
    r = (x - steps * STEP_HEAD) - steps * STEP_TAIL
    square = r * r
    cube = r * square
    series = cube * (C3 + C4 * r) + ((r + lost) + (cube * square) * (C5 + C6 * r)) + square * C2
    return series * power + power


@inlined
def logistic(x: Any) -> Any:
    value = 1.0 / (1.0 + exp(0.0 - x))
    return if_less(x, -SATURATION, 0.0, if_less(SATURATION, x, 1.0, value))
