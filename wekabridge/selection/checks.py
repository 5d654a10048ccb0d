"""Checks of settings, with messages that give the value and the expectation."""

import math
from collections.abc import Collection
from numbers import Integral, Real

from wekabridge.errors import SettingError


def require_count(name: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise SettingError(f"{name} is {value!r}. Give a whole number of at least {least}.")


def require_number(name: str, value: object, least: float = 0.0, most: float = math.inf) -> None:
    if not (isinstance(value, Real) and math.isfinite(value) and least <= float(value) <= most):
        wanted = f"of at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise SettingError(f"{name} is {value!r}. Give a number {wanted}.")


def require_share(name: str, value: object) -> None:
    require_number(name, value, most=1)


def require_positive(name: str, value: object) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise SettingError(f"{name} is {value!r}. Give a number above 0.")


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise SettingError(f"{name} is {value!r}. Give one of {', '.join(map(repr, choices))}.")
