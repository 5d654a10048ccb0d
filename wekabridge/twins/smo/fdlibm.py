"""Java's `StrictMath.tanh` and `StrictMath.exp`, which every JVM rounds as Sun's fdlibm does.

Both split x into k·ln2 + r and approximate the rest by a ratio of polynomials in r. fdlibm's constants and order
of operations decide the last bit; its branches are here choices between lanes.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic

from wekabridge.data import Floats
from wekabridge.twins.compiling import inlined
from wekabridge.twins.exponential import ROUNDER, UNDERFLOW
from wekabridge.twins.lanes import INT64, if_less

LN2_HEAD = float.fromhex("0x1.62e42feep-1")
LN2_TAIL = float.fromhex("0x1.a39ef35793c76p-33")
INVERSE_LN2 = float.fromhex("0x1.71547652b82fep0")
HALF_LN2 = float.fromhex("0x1.62e43p-2")  # Rounded up, since fdlibm compares only a double's high word.
SATURATION = 22.0  # From here tanh is 1.
EXPONENT_BIAS = 1023.0

# fmt: off
EXPM1_SERIES = (
    -0.03333333333333313, 0.0015873015872548146, -7.93650757867488e-05, 4.008217827329362e-06, -2.0109921818362437e-07,
)
EXP_SERIES = (
    0.16666666666666602, -0.0027777777777015593, 6.613756321437934e-05, -1.6533902205465252e-06, 4.1381367970572385e-08,
)
# fmt: on


@intrinsic
def _truncated(typing: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        unary = ir.FunctionType(values[0].type, [values[0].type])
        return builder.call(get_or_insert_function(builder.module, unary, f"llvm.trunc.v{lanes.width}f64"), values)

    return lanes(lanes), emit


@intrinsic
def _low_bits_as_exponent(typing: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        integers = ir.VectorType(INT64, lanes.width)
        shifted = builder.shl(builder.bitcast(values[0], integers), ir.Constant(integers, [52] * lanes.width))
        return builder.bitcast(shifted, values[0].type)

    return lanes(lanes), emit


@inlined
def _expm1(x: Any) -> Any:
    """e^x - 1 for lanes in (-2, 0] or [2, 44]. From 40 it can be a bit off, which tanh rounds away."""
    k = if_less(abs(x), HALF_LN2, 0.0, _truncated(INVERSE_LN2 * x + if_less(x, 0.0, -0.5, 0.5)))
    head, tail = x - k * LN2_HEAD, k * LN2_TAIL
    r = head - tail
    lost = (head - r) - tail
    half = 0.5 * r
    s = r * half
    q1, q2, q3, q4, q5 = EXPM1_SERIES
    series = 1.0 + s * (q1 + s * (q2 + s * (q3 + s * (q4 + s * q5))))
    t = 3.0 - series * half
    excess = (r * (s * ((series - t) / (6.0 - r * t)) - lost) - lost) - s
    power = _low_bits_as_exponent((ROUNDER + EXPONENT_BIAS) + k)
    inverse = _low_bits_as_exponent((ROUNDER + EXPONENT_BIAS) - k)
    # The 1 is taken away at whichever point loses least.
    low = (1.0 - (excess - r)) * power - 1.0
    middle = (1.0 - inverse) - (excess - r)
    high = (r - (excess + inverse)) + 1.0
    return if_less(k, -1.0, low, if_less(k, 20.0, middle, high) * power)


@inlined
def tanh(x: Any) -> Any:
    """For finite lanes."""
    size = if_less(abs(x), SATURATION, abs(x), SATURATION)
    t = _expm1(if_less(size, 1.0, -2.0, 2.0) * size)
    ratio = if_less(size, 1.0, 0.0 - t, 2.0) / (t + 2.0)
    value = if_less(size, 1.0, ratio, 1.0 - ratio)
    return if_less(x, 0.0, 0.0 - value, value)


def exp(x: Floats) -> Floats:
    """For an array with nothing above 0."""
    x = np.maximum(x, UNDERFLOW)
    k = np.where(x > -HALF_LN2, 0.0, np.trunc(INVERSE_LN2 * x - 0.5))
    head, tail = x - k * LN2_HEAD, k * LN2_TAIL
    r = head - tail
    c = r - r * r * np.polynomial.polynomial.polyval(r * r, EXP_SERIES)
    value = np.ldexp(1.0 - ((tail - r * c / (2.0 - c)) - head), k.astype(np.int32))
    return np.where(x > -(2.0**-28), 1.0 + x, value)
