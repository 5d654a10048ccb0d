"""Names and numbers as text for people to read."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from wekabridge.evaluation.metrics import METRICS
from wekabridge.runs.record import Form, Interval

MISSING = "\N{EN DASH}"
MOST_NAMES = 100


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMES:,} more" if len(names) > MOST_NAMES else ""
    return ", ".join(names[:MOST_NAMES]) + more


def heading(metric: str) -> str:
    """A metric's label as it stands in a sentence or over a column.

    >>> heading("macro_f1"), heading("mcc")
    ('macro-F1', 'MCC')
    """
    label = METRICS[metric].label
    return label[0].lower() + label[1:] if label[1:2].islower() else label


def form_of(metric: str) -> Form:
    return "rate" if METRICS[metric].is_share else "decimal"


def figure_text(form: Form, value: Any) -> str:
    """A value in one of the forms that figures have.

    >>> [figure_text(*pair) for pair in [("rate", 0.98765), ("count", 1200.0), ("decimal", 0.5), ("seconds", 3)]]
    ['98.77%', '1,200', '0.5000', '3.00']
    """
    if pd.isna(value):
        return MISSING
    if form == "rate":
        # Rounding must not turn a few errors in many rows into a perfect score.
        decimals = 4 if 0 < min(abs(value), abs(1 - value)) < 0.00005 else 2
        return f"{value:.{decimals}%}"
    if form == "count":
        return f"{value:,.1f}".removesuffix(".0")
    return f"{value:.4f}" if form == "decimal" else f"{value:,.2f}"


def with_spread(form: Form, mean: float, deviation: float) -> str:
    """A mean and its standard deviation, which for a rate is in percentage points."""
    return figure_text(form, mean) + ("" if pd.isna(deviation) else f" ± {distance_text(form, deviation)}")


def distance_text(form: Form, difference: float) -> str:
    return f"{abs(difference) * 100:.2f}" if form == "rate" else figure_text(form, abs(difference))


def points(difference: float) -> str:
    """A difference of two rates, in percentage points."""
    return MISSING if pd.isna(difference) else f"{difference * 100:+.2f}" if difference else "0.00"


def interval_text(interval: Interval) -> str:
    return f"{points(interval.low)} to {points(interval.high)}"
