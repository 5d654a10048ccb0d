"""Weka's sigmoid, to the last bit."""

from typing import Any

from wekabridge.twins.compiling import inlined
from wekabridge.twins.exponential import exp
from wekabridge.twins.lanes import if_less

SATURATION = 45.0  # Weka's unit gives exactly 0 or 1 beyond this.


@inlined
def logistic(x: Any) -> Any:
    value = 1.0 / (1.0 + exp(0.0 - x))
    return if_less(x, -SATURATION, 0.0, if_less(SATURATION, x, 1.0, value))
