"""Dates that tell the class: classes recorded at different times, or a date that only one class has."""

from __future__ import annotations

import re
import warnings

import numpy as np
import pandas as pd

from wekabridge.data import Ints
from wekabridge.evaluation.findings.finding import Suspicion
from wekabridge.evaluation.findings.sample import MIN_MINORITY, Column, agreement, agreement_in_order

DATE_TEXT = re.compile(
    r"""(?ix) (\w{3},?\s)? ( \d{4}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.]\d{2,4}
    | \d\d?[-\s][a-z]{3,9}[-\s]\d{2,4} | [a-z]{3,9}\s\d\d?,?\s\d{4} | \d\d?:\d\d:\d\d(\.\d+)? ) ([\sT].*)?"""
)
DATE_WORDS = {"date", "datetime", "timestamp", "ts"}
CALENDAR_NAMES = {"time", "day", "week", "month", "year"}
# Age is an honest feature, however it is written.
BIRTH_WORDS = {"birth", "birthdate", "birthday", "born", "dob"}
SECONDS_1995, SECONDS_2040 = 0.79e9, 2.2e9


def is_date(column: Column) -> bool:
    """Whether a column holds moments: typed so, as text, as time since 1970, as 20240131, or as named numbers."""
    if column.numbers is None:
        return column.whole.dtype.kind == "M" or column.mostly_matches(DATE_TEXT)
    if not len(column.values):
        return False
    first, last = column.values[[0, -1]]
    return (
        bool(DATE_WORDS.intersection(column.words))
        or column.name.strip().lower() in CALENDAR_NAMES
        or any(first > SECONDS_1995 * unit and last < SECONDS_2040 * unit for unit in (1, 1e3, 1e6, 1e9))
        or (first > 1950_00_00 and last < 2050_00_00 and bool((column.values % 1_00_00 <= 12_31).all()))
    )


def telling_date(column: Column, classes: Ints) -> Suspicion | None:
    """What speaks against a column of dates."""
    present = column.present
    for side, verb in ((classes[present], "present"), (classes[~present], "missing")):
        if len(side) >= MIN_MINORITY:
            commonest = np.bincount(side).argmax()
            by_chance = np.mean(classes == commonest) ** np.sum(side == commonest)
            if np.mean(side == commonest) >= 0.98 and by_chance < 1e-4:
                return Suspicion("date", f"is a date that is {verb} for only one class")
    if BIRTH_WORDS.intersection(column.words):
        return None
    codes, known = column.codes[present], classes[present]
    strength = max(
        agreement(column.codes, classes) if column.is_labels else 0, agreement_in_order(_moments(column)[codes], known)
    )
    # In a small table, neighbours agree by chance.
    if strength >= min(0.9, 0.4 + 2 / np.sqrt(len(classes))):
        return Suspicion("date", "is a date that separates the classes")
    return None


def _moments(column: Column) -> Ints:
    """Numbers in the order of the column's values."""
    if column.numbers is not None or column.whole.dtype.kind == "M":
        return np.arange(len(column.values))
    # Day and month may be taken for each other, which still leaves each day's rows together.
    with warnings.catch_warnings(action="ignore"):
        dates = pd.to_datetime(pd.Series(column.texts), errors="coerce", utc=True, format="mixed")
    return np.asarray(dates.rank(method="dense", na_option="bottom"), dtype=np.int64)
