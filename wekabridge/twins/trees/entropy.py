"""The arithmetic of comparing splits: x log x, Weka's tolerance, and a bound on how fast a gain can rise."""

import math
from typing import NamedTuple

import numpy as np

from wekabridge.data import Floats
from wekabridge.twins.base import TwinTable
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.logarithm import log

LN2 = math.log(2)
TOLERANCE = 1e-6


class Logs(NamedTuple):
    """How to find x log x for one node's sums."""

    products: Floats  # For whole numbers from 0.
    has_all: bool  # Whether the table is known to hold every sum.
    negligible: float  # Any smaller sum counts as 0.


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
def x_log_x(logs: Logs, x: float) -> float:
    whole = int(x)
    if logs.has_all or (whole == x and 0 <= whole < len(logs.products)):
        return float(logs.products[np.uint64(whole)])
    return x * log(x) if x >= logs.negligible else 0.0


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
    """For `leeway`. Moving m of the total T across a cut lowers the two sides' entropy by at most that of telling those
    m from the rest. That is under m (ln(T / m) + 1) nats in all, and so under m (ln T + 1) once m is 1 or more.
    """
    return total * LN2 / (math.log(max(total, 1.0)) + 1)


@inlined
def leeway(shortfall: float, per_bit: float) -> float:
    """How much weight can cross a cut before its gain could make up a shortfall, with ample room for rounding."""
    weight = (0.99 * shortfall - TOLERANCE) * per_bit
    return weight if weight >= 1 else 0.0
