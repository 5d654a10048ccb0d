"""Decimal digits to the nearest double.

`parse_number` gives the very double that Python's `float` gives, or NaN where it can't be sure, which
leaves the cell to the caller.
"""

import numpy as np
from numpy.typing import NDArray

from wekabridge.twins.compiling import inlined

PLUS, MINUS, ZERO, NINE, LOWER_E, UPPER_E = b"+-09eE"
MAX_DIGITS = 19  # As many as always fit 64 bits.
MAX_EXPONENT = 280  # Far enough from overflow and from subnormal numbers, whose rounding differs.
EXACT_INTEGERS = np.uint64(2**53)
EXACT_POWERS = np.array([float(10**exponent) for exponent in range(23)])
LEAST_TWO = -1022
TWOS = np.ldexp(1.0, np.arange(LEAST_TWO, 1024))


def _leading_bits(exponent: int) -> tuple[int, int]:
    """10**exponent, rounded down to 64 bits times a power of two."""
    scale = 2000
    scaled = (10 ** max(exponent, 0) << scale) // 10 ** max(-exponent, 0)
    dropped = scaled.bit_length() - 64
    return scaled >> dropped, dropped - scale


_POWERS = [_leading_bits(exponent) for exponent in range(-MAX_EXPONENT, MAX_EXPONENT + 1)]
POWER_BITS = np.array([bits for bits, _ in _POWERS], dtype=np.uint64)
POWER_SHIFTS = np.array([shift for _, shift in _POWERS], dtype=np.int64)


@inlined
def _high_product(a: np.uint64, b: np.uint64) -> np.uint64:
    half, mask = np.uint64(32), np.uint64(0xFFFFFFFF)
    middle = (a >> half) * (b & mask) + ((a & mask) * (b & mask) >> half)
    carry = ((middle & mask) + (a & mask) * (b >> half)) >> half
    return (a >> half) * (b >> half) + (middle >> half) + carry


@inlined
def _scale(digits: np.uint64, exponent: int, truncated: bool) -> float:
    """digits * 10**exponent by one 64-bit product (Eisel and Lemire's idea), or NaN near a tie."""
    if abs(exponent) > MAX_EXPONENT:
        return np.nan
    shift = POWER_SHIFTS[exponent + MAX_EXPONENT] + 64
    for step in (32, 16, 8, 4, 2, 1):
        zeros = step * (digits >> np.uint64(64 - step) == np.uint64(0))
        digits <<= np.uint64(zeros)
        shift -= zeros
    product = _high_product(digits, POWER_BITS[exponent + MAX_EXPONENT])
    spare_bits = 11 if product >> np.uint64(63) else 10
    mantissa = np.int64(product >> np.uint64(spare_bits))
    rest = np.int64(product & np.uint64((1 << spare_bits) - 1))
    # The product falls short of the truth by less than 2 units, or 20 if digits were cut off.
    half = 1 << (spare_bits - 1)
    if half - (20 if truncated else 2) <= rest <= half:
        return np.nan
    return float(mantissa + (rest > half)) * TWOS[shift + spare_bits - LEAST_TWO]  # type: ignore[no-any-return]


@inlined
def byte_at(text: NDArray[np.uint8], at: int) -> int:
    """An unsigned position spares the check for a negative one."""
    return text[np.uint64(at)]  # type: ignore[no-any-return]


@inlined
def _append_digits(text: NDArray[np.uint8], at: int, digits: np.uint64) -> tuple[np.uint64, int]:
    while ZERO <= byte_at(text, at) <= NINE:
        digits = digits * np.uint64(10) + np.uint64(byte_at(text, at) - ZERO)
        at += 1
    return digits, at


@inlined
def _leading_digits(text: NDArray[np.uint8], start: int, end: int) -> tuple[np.uint64, int]:
    """The first significant digits of a long number, and how many were left out."""
    digits, significant = np.uint64(0), 0
    for at in range(start, end):
        if ZERO <= text[at] <= NINE:
            if significant < MAX_DIGITS:
                digits = digits * np.uint64(10) + np.uint64(text[at] - ZERO)
            significant += digits != np.uint64(0)
    return digits, max(0, significant - MAX_DIGITS)


@inlined
def parse_number(text: NDArray[np.uint8], at: int, point: int) -> tuple[float, int]:
    """The number that starts here, with the byte `point` as its decimal mark, and where it ends.

    `text` must end in a newline, which stops every loop.
    """
    negative = byte_at(text, at) == MINUS
    start = at + (negative | (byte_at(text, at) == PLUS))
    digits, at = _append_digits(text, start, np.uint64(0))
    count, exponent, left_out = at - start, 0, 0
    if byte_at(text, at) == point:
        fraction = at + 1
        digits, at = _append_digits(text, fraction, digits)
        exponent = fraction - at
        count -= exponent
    if count == 0:
        return np.nan, at
    if count > MAX_DIGITS:
        digits, left_out = _leading_digits(text, start, at)
    if byte_at(text, at) == LOWER_E or byte_at(text, at) == UPPER_E:
        sign = byte_at(text, at + 1)
        first = at + 1 + ((sign == MINUS) | (sign == PLUS))
        written, at = _append_digits(text, first, np.uint64(0))
        if not 0 < at - first <= 4:
            return np.nan, at
        exponent += -int(np.int64(written)) if sign == MINUS else int(np.int64(written))
    if digits <= EXACT_INTEGERS and -len(EXACT_POWERS) < exponent <= 0:
        # Both numbers are exact, so the one rounding is the right one.
        value = float(np.int64(digits)) / EXACT_POWERS[np.uint64(-exponent)]
    else:
        value = _scale(digits, exponent + left_out, left_out > 0) if digits else 0.0
    return -value if negative else value, at
