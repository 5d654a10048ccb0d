r"""Names and numbers as text for people to read."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

MISSING = "\N{EN DASH}"
MOST_NAMES = 100

# Control codes drive a terminal, bidirectional ones reorder their neighbours, and UTF-8 has no surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_COUNTS = {"features", "TP", "TN", "FP", "FN", "rows", "cells", "size", "Borda points"}
_DECIMALS = {"MCC", "AUC", "score", "stability"}


def visible(text: str) -> str:
    r"""The text, with escapes in place of characters that would act rather than show.

    >>> print(visible("流量\x1b[2J"))
    流量\x1b[2J
    """
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMES:,} more" if len(names) > MOST_NAMES else ""
    return ", ".join(names[:MOST_NAMES]) + more


def is_rate(figure: str) -> bool:
    """Whether the figure of this name is shown as a percentage."""
    return figure not in _COUNTS | _DECIMALS and not figure.endswith("seconds")


def figure_text(figure: str, value: Any) -> str:
    """A value as suits the figure of this name.

    >>> [figure_text(*pair) for pair in [("accuracy", 0.98765), ("TP", 1200.0), ("MCC", 0.5), ("seconds", 3)]]
    ['98.77%', '1,200', '0.5000', '3.00']
    """
    if pd.isna(value):
        return MISSING
    if is_rate(figure):
        # Rounding must not turn a few errors in many rows into a perfect score.
        decimals = 4 if 0 < min(abs(value), abs(1 - value)) < 0.00005 else 2
        return f"{value:.{decimals}%}"
    if figure in _COUNTS:
        return f"{value:,.1f}".removesuffix(".0")
    return f"{value:.4f}" if figure in _DECIMALS else f"{value:,.2f}"
