"""Checks of settings. Each gives the value back, or raises an error with the value and the expectation."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np

from wekabridge.errors import SettingError


def refusal(name: str, value: object, wanted: str) -> SettingError:
    return SettingError(f"{name} is {value!r}. Give {wanted}.")


def require_count(name: str, value: Any, least: int = 1, most: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise refusal(name, value, f"a whole number {_between(least, most)}")
    return int(value)


def require_number(name: str, value: Any, least: float = 0, most: float = math.inf) -> float:
    if not (_is_finite(value) and least <= value <= most):
        raise refusal(name, value, "a finite number" if least == -math.inf else f"a number {_between(least, most)}")
    return float(value)


def require_share(name: str, value: Any) -> float:
    return require_number(name, value, most=1)


def require_positive(name: str, value: Any, most: float = math.inf) -> float:
    if not (_is_finite(value) and 0 < value <= most):
        raise refusal(name, value, "a number above 0" + (f" and at most {most}" if most < math.inf else ""))
    return float(value)


def require_switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise refusal(name, value, "True or False")
    return bool(value)


def require_choice(name: str, value: Any, choices: Collection[str | None]) -> Any:
    if not isinstance(value, str | None) or value not in choices:
        raise refusal(name, value, f"one of {', '.join(map(repr, choices))}")
    return value


def _is_finite(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _between(least: float, most: float) -> str:
    return f"of at least {least}" if most == math.inf else f"from {least} to {most}"
