"""The arithmetic of comparing splits: x log x, Weka's tolerance, and a bound on how fast a gain can rise."""

import math

import numpy as np

from wekabridge.data import Floats
from wekabridge.twins.base import TwinTable
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.logarithm import log

LN2 = math.log(2)
TOLERANCE = 1e-6


def x_log_x_table(table: TwinTable) -> Floats:
    """For each whole number up to the count of rows."""
    products = np.zeros(len(table.classes) + 1)
    _fill(products)
    return products


@kernel
def _fill(products: Floats) -> None:
    for whole in range(1, len(products)):
        products[whole] = whole * log(float(whole))


@inlined
def x_log_x(products: Floats, x: float) -> float:
    """0 unless x is positive."""
    whole = int(x)
    if whole == x and np.uint64(whole) < np.uint64(len(products)):
        return float(products[np.uint64(whole)])
    return x * log(x) if x > 0 else 0.0


@inlined
def exceeds(a: float, b: float) -> bool:
    return a - b > TOLERANCE


@inlined
def is_at_most(a: float, b: float) -> bool:
    return a - b < TOLERANCE


@inlined
def is_near(a: float, b: float) -> bool:
    return abs(a - b) < TOLERANCE


@inlined
def weight_per_bit(total: float) -> float:
    """Before a cut's gain can rise by g bits, g times this much weight must cross it, if that comes to 1 or more.

    Moving m of the total T lowers the two sides' entropy by at most that of telling those m from the rest, which is
    under m (ln(T / m) + 1) nats in all. One more nat for each unit moved is ample for rounding.
    """
    return total * LN2 / (math.log(max(total, 1.0)) + 2)
