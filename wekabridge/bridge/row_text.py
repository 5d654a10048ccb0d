"""A row as Weka prints it. Java is asked only for what depends on its version or locale, since asking is slow."""

import math
from collections.abc import Iterable
from functools import lru_cache

from wekabridge.bridge.backend import java_class
from wekabridge.bridge.jvm import java_call


def row_text(cells: Iterable[float | str]) -> str:
    """What `toStringNoWeight` gives for a dense row of numbers and labels, with NaN for missing."""
    return ",".join([_in_java(cell) if isinstance(cell, str) else _number(cell) for cell in cells])


def _number(value: float) -> str:
    """To at most six decimal places."""
    if math.isnan(value):
        return "?"
    if math.copysign(1, value) < 0:
        return _in_java(-1.0)[:-1] + _number(-value)
    if value.is_integer() and value < 1e15:
        return str(int(value))
    longer = f"{value:.7f}"
    is_halfway = longer.endswith("5") and float(longer) == value
    return _in_java(value) if is_halfway or value > 1e9 else f"{value:.6f}".rstrip("0").rstrip(".")


@lru_cache(maxsize=2**14)
@java_call
def _in_java(cell: float | str) -> str:
    utils = java_class("weka.core.Utils")
    return str(utils.quote(cell) if isinstance(cell, str) else utils.doubleToString(cell, 6))
