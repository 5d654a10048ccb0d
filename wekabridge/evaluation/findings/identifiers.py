"""Columns that say which row, group or machine a row came from, and nothing about what it is."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from wekabridge.data import Floats, Ints
from wekabridge.data.columns import numbers_of
from wekabridge.evaluation.findings.finding import Suspicion
from wekabridge.evaluation.findings.sample import EXACT, MIN_MINORITY, MIN_ROWS, Column, agreement

MIN_GROUPS = 10
MOST_CATEGORIES = 5_000  # More labels than this name things, and a learner would need an input for each.
ID_WORDS = {"id", "uid", "uuid", "guid", "identifier", "pk", "mrn", "ssn"}
# These name an id only together: `case_no` and `index` do, but not `heat_index` or `patient_age`.
ROW_WORDS = {"unnamed", "row", "index", "idx", "key", "no", "nr", "num", "number", "seq", "serial", "code", "name"}
OWNER_WORDS = {
    "account", "author", "case", "client", "customer", "device", "donor", "household", "individual", "instance",
    "member", "participant", "patient", "person", "record", "recording", "respondent", "sample", "session",
    "speaker", "specimen", "student", "subj", "subject", "user", "writer",
}  # fmt: skip
JOINED_ID = re.compile(rf"({'|'.join(sorted(OWNER_WORDS))}|row|flow|p|s)_?id")
ADDRESS_NAME = re.compile(r"(.* )?(s|d|src|dst|dest|source)? ?(ip|ipv|mac|addr|address)")
ADDRESS = re.compile(
    r"""(?ix) \d{1,3}(\.\d{1,3}){3} ([:/]\d+)?           # IPv4
    | (?=.*(::|(:.*){5})) [\da-f:.]+ (%\w+)?             # IPv6, and MAC with colons
    | [\da-f]{2}(-[\da-f]{2}){5}
    | [^@\s]+@[^@\s]+\.\w+"""
)
CODE = re.compile(r"[^\s<>=(\[]*\d[^\s<>=)\]]*")
SHORT_TEXT = re.compile(r"\S+( \S+){0,4}")


def address(column: Column) -> Suspicion | None:
    """A column of IP, MAC or e-mail addresses, written out or as numbers."""
    if len(column.values) < 2 or column.is_measured:
        return None
    named = ADDRESS_NAME.fullmatch(" ".join(column.words)) and len(column.values) >= MIN_GROUPS
    return Suspicion("address", "holds addresses") if named or column.mostly_matches(ADDRESS) else None


def row_id(column: Column) -> Suspicion | None:
    """A column that numbers or names the rows."""
    if column.is_measured or len(column.values) < len(column.rows) / 5:
        return None
    named = named_as_id(column.words) or (bool(column.words) and set(column.words) <= ROW_WORDS)
    if not named and column.numbers is not None and not _may_count_rows(column):
        return None
    cells = column.cells
    if len(cells) < (MIN_MINORITY if named else MIN_ROWS) or len(cells) < column.counted.sum() / 2:
        return None
    distinct = cells.nunique() / len(cells)
    if column.numbers is None:
        found = distinct > 0.9 and (named or column.mostly_matches(SHORT_TEXT))
    else:
        numbers = numbers_of(cells)
        # Counting survives files being joined, where each starts again at 1.
        counts = np.mean(np.abs(np.diff(numbers)) == 1) > 0.9 and np.ptp(numbers) >= MIN_ROWS - 1
        rises = cells.is_monotonic_increasing or cells.is_monotonic_decreasing
        found = bool(
            counts or (distinct > 0.9 and (named or rises)) or (distinct == 1 and _are_dense(numbers, len(cells)))
        )
    return Suspicion("row_id", "looks like a row id") if found else None


def group_id(column: Column, classes: Ints) -> Suspicion | None:
    """A column that names many small groups of rows, such as patients: by its name, or since each has one class."""
    reason, has_many = "looks like the id of a group of rows", len(column.values) >= MIN_GROUPS
    if column.is_measured or len(column.values) <= 2:
        return None
    if named_as_id(column.words) and (has_many or agreement(column.codes, classes) >= EXACT):
        return Suspicion("group_id", reason)
    if not has_many:
        return None
    if column.numbers is None and column.whole.dtype.kind != "M" and column.cells.nunique() > MOST_CATEGORIES:
        return Suspicion("group_id", f"has over {MOST_CATEGORIES:,} different labels, as names of hosts or people have")
    codes, classes = column.codes[column.present], classes[column.present]
    pairs = len(codes) - len(column.values)
    if not pairs or len(column.values) < 3 * (classes.max() + 1):
        return None
    # Among many columns of few rows, some agree by chance.
    if (within := agreement(codes, classes)) < max(0.5, 4.4 / np.sqrt(pairs)):
        return None
    groups = pd.factorize(column.cells)[0]
    sizes = np.bincount(groups)
    # Honest codes and counts, such as ports and packet sizes, have a few common values and a long tail.
    if np.average(sizes, weights=sizes) > 3 * sizes.mean() or sizes[sizes > 1].sum() < 0.7 * len(groups):
        return None
    in_blocks = np.count_nonzero(np.diff(groups)) < 1.2 * len(sizes)
    designed = np.bincount(sizes).max() > 0.9 * len(sizes)
    reason += ", which mostly share their class"
    if column.numbers is None:
        if in_blocks or designed or column.mostly_matches(CODE):
            return Suspicion("group_id", reason)
        return Suspicion("group_id", reason, "ask") if within > 0.9 else None
    if _neighbours_agree(codes, classes):
        # So it is for a quantity that decides the class, but also for ids that were handed out class by class.
        return Suspicion("group_id", reason, "ask") if in_blocks or (designed and len(sizes) >= MIN_ROWS) else None
    return Suspicion("group_id", reason, "leave out" if in_blocks or designed else "ask")


def _may_count_rows(column: Column) -> bool:
    """A quick look at the sample: its numbers follow the order of the rows, or lie close together."""
    assert column.numbers is not None
    steps = np.diff(column.numbers[np.argsort(column.rows)])
    steps = steps[~np.isnan(steps)]
    in_order = abs(np.sign(steps).sum()) > 0.6 * len(steps)
    return in_order or (len(column.values) > 0.9 * len(steps) and _are_dense(column.values, len(column.whole)))


def _are_dense(numbers: Floats, n_rows: int) -> bool:
    """Whether whole numbers leave few gaps for this many rows, in whatever steps they go."""
    if not np.abs(numbers).max() < 2**62:
        return False
    offsets = (numbers - numbers.min()).astype(np.int64)
    return bool(offsets.max() < 1.5 * n_rows * np.gcd.reduce(offsets))


def named_as_id(words: list[str]) -> bool:
    """Whether a name, in words, is that of an id: `patient_id`, `subject`, `case no`."""
    if not words:
        return False
    # Zeek's `id.orig_p` is a port.
    if words[-1] in ID_WORDS or (words[0] in ID_WORDS and len(words) == 2) or JOINED_ID.fullmatch(words[-1]):
        return True
    return words[0] in OWNER_WORDS and set(words[1:]) <= ROW_WORDS


def _neighbours_agree(codes: Ints, classes: Ints) -> bool:
    """Whether consecutive values have the same class well beyond chance."""
    of_values = classes[np.unique(codes, return_index=True)[1]]
    by_chance = 1 - np.square(np.bincount(of_values) / len(of_values)).sum()
    return bool(np.mean(np.diff(of_values) != 0) <= 0.6 * by_chance)
