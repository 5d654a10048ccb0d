"""Dates that tell the class: classes recorded at different times, or a date that only one class has."""

from __future__ import annotations

import re
import warnings

import numpy as np
import pandas as pd

from wekabridge.data import Ints
from wekabridge.evaluation.findings.finding import Suspicion
from wekabridge.evaluation.findings.identifiers import named_as_id
from wekabridge.evaluation.findings.sample import (
    MAX_NUMERIC_LABELS,
    MIN_MINORITY,
    Column,
    agreement,
    agreement_in_order,
)

DATE_TEXT = re.compile(
    r"""(?ix) (\w{3},?\s)?
    ( \d{4}[-/.]\d\d?[-/.]\d\d? | (19|20)\d\d-[01]\d | \d\d?[-/]\d\d?[-/]\d{2,4} | \d\d?\.\d\d?\.\d{4}
    | \d\d?[-\s][a-z]{3,9}[-\s]\d{2,4} | [a-z]{3,9}\s\d\d?,?\s\d{4} | \d\d?:\d\d:\d\d(\.\d+)? )
    ([\sT].*)?"""
)
DATE_WORDS = {"date", "datetime", "timestamp", "ts"}
CALENDAR_NAMES = {"time", "day", "week", "month", "year"}
# Age is an honest feature, however it is written.
BIRTH_WORDS = {"birth", "birthdate", "birthday", "born", "dob"}
SECONDS_1995, SECONDS_2040 = 0.79e9, 2.2e9
SECONDS_OF_20_YEARS = 0.63e9


def is_date(column: Column) -> bool:
    """Whether a column holds moments: typed so, as text, as time since 1970, as 20240131, or as named numbers."""
    if column.numbers is None:
        return column.whole.dtype.kind == "M" or column.mostly_matches(DATE_TEXT)
    if not len(column.values) or named_as_id(column.words):
        return False
    first, last = column.values[[0, -1]]
    seconds = [(first / unit, last / unit) for unit in (1, 1e3, 1e6, 1e9)]
    return (
        bool(DATE_WORDS.intersection(column.words))
        or (column.name.strip().lower() in CALENDAR_NAMES and not column.is_measured)
        or any(start > SECONDS_1995 and end < min(SECONDS_2040, start + SECONDS_OF_20_YEARS) for start, end in seconds)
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
    moments, known = _moments(column)[column.codes[present]], classes[present]
    strength = max(agreement(column.codes, classes) if column.is_labels else 0, agreement_in_order(moments, known))
    one_apart = any(
        agreement_in_order(moments, (known == each) * 1) >= 0.9 for each in np.unique(known)[:MAX_NUMERIC_LABELS]
    )
    # A bare year is often an honest feature, and in a small table, neighbours agree by chance.
    is_bare = column.numbers is not None and column.name.strip().lower() in CALENDAR_NAMES
    if one_apart or strength >= (0.9 if is_bare else min(0.9, 0.4 + 2 / np.sqrt(len(classes)))):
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
