"""Python parameters, spelt as Weka's options."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from wekabridge.bridge.options import CommandLine
from wekabridge.checks import refusal, require_count

JAVA_INT_MAX = 2**31 - 1


def scheme_with(scheme: Any, options: Any) -> str:
    """A scheme with some options replaced. True switches a flag on; False and None remove it."""
    scheme = scheme.to_scheme() if hasattr(scheme, "to_scheme") and not isinstance(scheme, type) else scheme
    if not isinstance(scheme, str):
        raise refusal("scheme", scheme, "text, such as 'J48 -C 0.1'")
    if options is None:
        return scheme
    if not isinstance(options, Mapping):
        raise refusal("options", options, "a dict from flags to values, such as {'C': 0.1}")
    changes = {"-" + str(flag).removeprefix("-"): _spelt(value) for flag, value in options.items()}
    return str(CommandLine.parse(scheme).changed(changes))


def require_java_int(name: str, value: Any, least: int) -> int:
    return require_count(name, value, least, JAVA_INT_MAX)


def _spelt(value: Any) -> str | bool:
    if value is None or isinstance(value, bool | np.bool_):
        return bool(value)
    if hasattr(value, "to_scheme"):
        return str(value.to_scheme())
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(value)
