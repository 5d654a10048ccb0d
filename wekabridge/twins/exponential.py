"""Java's `Math.exp`, to the last bit.

Training magnifies a last-bit difference until predictions differ, so an exponential that is merely
accurate won't do. This one rounds as x86-64 JVMs do: it splits x into (64n + j)·ln2/64 + r, and
multiplies 2ⁿ, a tabulated 2^(j/64) and a polynomial in r. The constants and the order of the
operations decide the last bit.
"""

import math
import sys
from decimal import Decimal, localcontext
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from wekabridge.data import Floats
from wekabridge.twins.compiling import inlined
from wekabridge.twins.lanes import INT32, INT64, address, if_less, load_pairs

UNDERFLOW = -750.0  # Below this e^x is 0.
LIFT = 200  # A power of two that makes every subnormal double normal.
DROP = 2.0**-LIFT
SMALLEST, SMALLEST_NORMAL = math.ulp(0.0), sys.float_info.min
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
def _factors(x: Any, lift: int) -> tuple[Any, Any]:
    """`power` and `series`, such that e^x·2^lift = power·(1 + series)."""
    rounded = x * STEPS_PER_UNIT + ROUNDER
    steps = rounded - ROUNDER
    power, lost = _power_of_two(POWERS, rounded + float(lift * STEPS) if lift else rounded)
    r = (x - steps * STEP_HEAD) - steps * STEP_TAIL
    square = r * r
    cube = r * square
    return power, cube * (C3 + C4 * r) + ((r + lost) + (cube * square) * (C5 + C6 * r)) + square * C2


@inlined
def exp(x: Any) -> Any:
    """e^x for lanes within about ±700."""
    power, series = _factors(x, 0)
    return series * power + power


@inlined
def vanishing_exp(x: Any) -> Any:
    """e^x for lanes up to 500, however far below 0 they are."""
    power, series = _factors(if_less(x, UNDERFLOW, UNDERFLOW, x), LIFT)
    normal = (series * power + power) * DROP
    # A subnormal result is rounded only once, in the part of `power` that lies below its last bit.
    nearest = power * DROP / DROP
    head = if_less(power, nearest, nearest - SMALLEST / DROP, nearest)
    subnormal = (series * power + (power - head)) * DROP + head * DROP
    return if_less(normal, SMALLEST_NORMAL, subnormal, normal)
