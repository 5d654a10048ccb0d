"""Java's `Math.log`, to the last bit, for positive and finite numbers.

RandomTree and REPTree compare gains without a tolerance, so between equally good splits the last bit decides, and the
C library's logarithm rounds some numbers the other way. HotSpot has a method of its own for x86-64, and elsewhere
uses that of `StrictMath`. Both reduce the number to a range around 1, and sum a series in a fixed order.
"""

import math
import platform
from decimal import Context, Decimal, localcontext
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from wekabridge.twins.compiling import inlined, kernel


def _in_two_parts(exact: Decimal) -> tuple[float, float]:
    """A head so short that its small multiples are exact, and the rest."""
    head = round(exact * 2**42) / 2**42
    return head, float(exact - Decimal(head))


_STEPS = 256
with localcontext(Context(prec=40)):
    _LOGS_OF_INVERSES = np.array([_in_two_parts((Decimal(_STEPS) / step).ln()) for step in range(128, _STEPS + 1)])
_NEARLY_A_SIXTH = float.fromhex("0x1.5555e3d6fb175p-3")

_LN2_HEAD, _LN2_REST = float.fromhex("0x1.62e42feep-1"), float.fromhex("0x1.a39ef35793c76p-33")
_SERIES = (
    0.6666666666666735, 0.3999999999940942, 0.2857142874366239, 0.22222198432149784,
    0.1818357216161805, 0.15313837699209373, 0.14798198605116586,
)  # fmt: skip


@intrinsic
def _rough_inverse(typing: Any, value: Any) -> Any:
    """The processor's own 12-bit estimate, which isn't the same for all makers."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, first = ir.VectorType(ir.FloatType(), 4), ir.IntType(32)(0)
        estimate = builder.module.declare_intrinsic("llvm.x86.sse.rcp.ss", fnty=ir.FunctionType(vector, [vector]))
        operand = builder.insert_element(ir.Constant(vector, None), values[0], first)
        return builder.extract_element(builder.call(estimate, [operand]), first)

    return types.float32(types.float32), emit


@inlined
def _mantissa_and_exponent(x: float) -> tuple[float, int]:
    """With the mantissa from 1 up to 2."""
    half, exponent = math.frexp(x)
    return 2 * half, exponent - 1


@kernel
def x86_log(x: float) -> float:
    """Multiply by a short, rough inverse, whose logarithm is in a table."""
    mantissa, exponent = _mantissa_and_exponent(x)
    step = int(_rough_inverse(int(mantissa * 2**23) / 2**23) * _STEPS + 0.5)
    inverse, leading = step / _STEPS, int(mantissa * 128) / 128
    r = (mantissa - leading) * inverse + (leading * inverse - 1)
    head = _LOGS_OF_INVERSES[step - 128, 0] + exponent * _LOGS_OF_INVERSES[0, 0]
    rest = _LOGS_OF_INVERSES[step - 128, 1] + exponent * _LOGS_OF_INVERSES[0, 1]
    rounded, r2 = head + r, r * r
    late_terms = ((1 / 5 - _NEARLY_A_SIXTH * r) * r + 1 / 7 * r * r2) * (r2 * r2)
    early_terms = (1 / 3 * r - 1 / 2 - r2 / 4) * r2
    return float(rounded + (r + (head - rounded) + rest + late_terms + early_terms))


@kernel
def strict_log(x: float) -> float:
    """With the mantissa as (1 + s) / (1 - s), sum a series in s."""
    mantissa, exponent = _mantissa_and_exponent(x)
    leading = int((mantissa - 1) * 2**20)
    if leading >= 0x6A09C:  # From about the root of 2.
        mantissa, exponent = mantissa / 2, exponent + 1
    f, head, rest = mantissa - 1, exponent * _LN2_HEAD, exponent * _LN2_REST
    if (leading + 2) % 2**20 < 3:
        return head - (f * f * (0.5 - 1 / 3 * f) - rest - f)
    s = f / (2 + f)
    s2 = s * s
    s4 = s2 * s2
    a, b, c, d, e, g, h = _SERIES
    series = s2 * (a + s4 * (c + s4 * (e + s4 * h))) + s4 * (b + s4 * (d + s4 * g))
    if 0x6147A <= leading <= 0x6B851:
        half_square = 0.5 * f * f
        return head - (half_square - (s * (half_square + series) + rest) - f)
    return head - (s * (f - series) - rest - f)


log = x86_log if platform.machine().lower() in {"x86_64", "amd64"} else strict_log
