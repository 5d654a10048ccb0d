"""Decimal digits to the nearest double.

`parse_number` gives the very double that Python's `float` gives, or NaN where it can't be sure, which
leaves the cell to the caller.
"""

import math

import numpy as np
from numpy.typing import NDArray

from wekabridge.accelerated.compiling import kernel

PLUS, MINUS, ZERO, NINE, LOWER_E, UPPER_E = b"+-09eE"
MAX_DIGITS = 19  # As many as always fit 64 bits.
MAX_EXPONENT = 280  # Far enough from overflow and from subnormal numbers, whose rounding differs.
EXACT_INTEGERS = np.uint64(2**53)
EXACT_POWERS = np.array([float(10**exponent) for exponent in range(23)])


def _leading_bits(exponent: int) -> tuple[int, int]:
    """10**exponent, rounded down to 64 bits times a power of two."""
    scale = 2000
    scaled = (10 ** max(exponent, 0) << scale) // 10 ** max(-exponent, 0)
    dropped = scaled.bit_length() - 64
    return scaled >> dropped, dropped - scale


_POWERS = [_leading_bits(exponent) for exponent in range(-MAX_EXPONENT, MAX_EXPONENT + 1)]
POWER_BITS = np.array([bits for bits, _ in _POWERS], dtype=np.uint64)
POWER_SHIFTS = np.array([shift for _, shift in _POWERS], dtype=np.int64)


@kernel
def _high_product(a: np.uint64, b: np.uint64) -> np.uint64:
    half, mask = np.uint64(32), np.uint64(0xFFFFFFFF)
    middle = (a >> half) * (b & mask) + ((a & mask) * (b & mask) >> half)
    carry = ((middle & mask) + (a & mask) * (b >> half)) >> half
    return (a >> half) * (b >> half) + (middle >> half) + carry


@kernel
def _scale(digits: np.uint64, exponent: int, truncated: bool) -> float:
    """digits * 10**exponent by one 64-bit product (Eisel and Lemire's idea), or NaN near a rounding boundary."""
    if abs(exponent) > MAX_EXPONENT:
        return np.nan
    shift = POWER_SHIFTS[exponent + MAX_EXPONENT] + 64
    for step in (32, 16, 8, 4, 2, 1):
        if digits >> np.uint64(64 - step) == 0:
            digits <<= np.uint64(step)
            shift -= step
    product = _high_product(digits, POWER_BITS[exponent + MAX_EXPONENT])
    spare_bits = 11 if product >> np.uint64(63) else 10
    mantissa = np.int64(product >> np.uint64(spare_bits))
    rest = np.int64(product & np.uint64((1 << spare_bits) - 1))
    # The product falls short of the truth by less than 2 units, or 20 if digits were cut off.
    half = 1 << (spare_bits - 1)
    if half - (20 if truncated else 2) <= rest <= half:
        return np.nan
    return math.ldexp(float(mantissa + (rest > half)), shift + spare_bits)


@kernel
def parse_number(text: NDArray[np.uint8], start: int, end: int, point: int) -> float:
    """The number in text[start:end], with the byte `point` as its decimal mark."""
    at = start
    negative = at < end and text[at] == MINUS
    if negative or (at < end and text[at] == PLUS):
        at += 1
    digits = np.uint64(0)
    seen = significant = exponent = 0
    fraction = False
    while at < end:
        byte = text[at]
        if ZERO <= byte <= NINE:
            seen += 1
            if significant < MAX_DIGITS:
                digits = digits * np.uint64(10) + np.uint64(byte - ZERO)
                exponent -= fraction
            else:
                exponent += not fraction
            significant += digits != 0
        elif byte == point and not fraction:
            fraction = True
        else:
            break
        at += 1
    if seen == 0:
        return np.nan
    if at < end:
        if text[at] != LOWER_E and text[at] != UPPER_E:
            return np.nan
        at += 1
        sign = -1 if at < end and text[at] == MINUS else 1
        if at < end and (text[at] == MINUS or text[at] == PLUS):
            at += 1
        if not 0 < end - at <= 4:
            return np.nan
        written = 0
        for position in range(at, end):
            if not ZERO <= text[position] <= NINE:
                return np.nan
            written = 10 * written + int(text[position]) - ZERO
        exponent += sign * written
    if digits == 0:
        value = 0.0
    elif digits <= EXACT_INTEGERS and abs(exponent) < len(EXACT_POWERS):
        # Both factors are exact, so the one rounding is the right one.
        whole = float(np.int64(digits))
        value = whole * EXACT_POWERS[exponent] if exponent >= 0 else whole / EXACT_POWERS[-exponent]
    else:
        value = _scale(digits, exponent, significant > MAX_DIGITS)
    return -value if negative else value
