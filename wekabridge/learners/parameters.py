"""Checking Python parameters, and spelling them as Weka's options."""

import math
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from wekabridge.bridge.options import CommandLine
from wekabridge.errors import SettingError

JAVA_INT_MAX = 2**31 - 1


def scheme_with(scheme: Any, options: Any) -> str:
    """A scheme with some options replaced. True switches a flag on; False and None remove it."""
    if not isinstance(scheme, str):
        raise _refusal("scheme", scheme, "text, such as 'J48 -C 0.1'")
    if options is None:
        return scheme
    if not isinstance(options, Mapping):
        raise _refusal("options", options, "a dict from flags to values, such as {'C': 0.1}")
    changes = {"-" + str(flag).removeprefix("-"): _spelt(value) for flag, value in options.items()}
    return str(CommandLine.parse(scheme).changed(changes))


def whole(name: str, value: Any, low: int, high: int = JAVA_INT_MAX) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise _refusal(name, value, f"a whole number from {low} to {high}")
    return int(value)


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise _refusal(name, value, "a finite number")
    if not low <= float(value) <= high:
        raise _refusal(name, value, f"at least {low:g}" if float(value) < low else f"at most {high:g}")
    return float(value)


def positive(name: str, value: Any, high: float = math.inf) -> float:
    if number(name, value, high=high) <= 0:
        raise _refusal(name, value, "above 0")
    return float(value)


def switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise _refusal(name, value, "True or False")
    return bool(value)


def choice(name: str, value: Any, choices: Collection[str | None]) -> Any:
    if not isinstance(value, str | None) or value not in choices:
        raise _refusal(name, value, "one of " + ", ".join(map(repr, choices)))
    return value


def _spelt(value: Any) -> str | bool:
    if value is None or isinstance(value, bool | np.bool_):
        return bool(value)
    if hasattr(value, "to_scheme"):
        return str(value.to_scheme())
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(value)


def _refusal(name: str, value: Any, expected: str) -> SettingError:
    return SettingError(f"{name} must be {expected}, not {value!r}.")
