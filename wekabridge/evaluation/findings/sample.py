"""The rows on which columns are judged, and the measures of how closely a column follows the class."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Bools, Floats, Ints, label_text
from wekabridge.data.columns import kind_of, numbers_of

# With fewer rows, honest columns separate the classes or count upwards by chance.
MIN_ROWS = 20
# So they do when fewer rows than this differ from the commonest value.
MIN_MINORITY = 5
SAMPLE_ROWS = 4_000
SAMPLE_ROWS_PER_CLASS = 50
# Numbers with more values than this are a quantity, not a set of labels.
MAX_NUMERIC_LABELS = 50
# The agreement of a copy with 1 slip in 200 rows. A mushroom's odour has 0.94 with whether it is edible.
EXACT = 0.98

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")


def words_of(text: str) -> list[str]:
    """The words of a name, in any style of writing it.

    >>> words_of("patientID"), words_of(" Src IP_2")
    (['patient', 'id'], ['src', 'ip'])
    """
    return [word.lower() for word in _WORD.findall(text)]


@dataclass
class Column:
    """One column of the table. `counted` marks the rows that are evidence, and `rows` is a sample of them."""

    whole: pd.Series[Any]
    counted: Bools
    rows: Ints

    @cached_property
    def cells(self) -> pd.Series[Any]:
        """All counted cells that aren't missing, in the table's order. Most columns are judged without them."""
        return self.whole[self.counted].dropna()

    @property
    def name(self) -> str:
        return str(self.whole.name)

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.name)

    @cached_property
    def numbers(self) -> Floats | None:
        """The sampled cells if the column holds numbers."""
        if isinstance(self.whole.dtype, np.dtype) and self.whole.dtype.kind in "iuf":
            return self.whole.to_numpy()[self.rows].astype(float)
        cells = self.whole.iloc[self.rows]
        return numbers_of(cells) if kind_of(cells) == "numeric" else None

    @cached_property
    def _coded(self) -> tuple[Ints, Any]:
        if self.numbers is not None:
            values, codes = np.unique(self.numbers, return_inverse=True)
            return codes, values[~np.isnan(values)]
        codes, found = pd.factorize(self.whole.iloc[self.rows], sort=self.whole.dtype.kind == "M")
        return np.where(codes < 0, len(found), codes), found

    @property
    def codes(self) -> Ints:
        """Each sampled cell's position in `values`. Missing cells come after the last."""
        return self._coded[0]

    @property
    def values(self) -> Any:
        """The sample's distinct values. Numbers and dates are in rising order."""
        return self._coded[1]

    @cached_property
    def texts(self) -> list[str]:
        return [label_text(value).strip() for value in self.values]

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes)

    @property
    def present(self) -> Bools:
        return self.codes < len(self.values)

    @cached_property
    def is_measured(self) -> bool:
        """Whether it holds numbers with fractions, which no id has."""
        return self.numbers is not None and bool((self.values != np.round(self.values)).any())

    @property
    def is_labels(self) -> bool:
        """Whether it has few enough values to be a set of labels."""
        most = len(self.rows) / 4
        return len(self.values) <= (most if self.numbers is None else min(most, MAX_NUMERIC_LABELS))

    def each_against_rest(self) -> Iterator[Ints]:
        """For each of the commonest values, which sampled rows have it."""
        for code in np.argsort(-self.counts)[:MAX_NUMERIC_LABELS]:
            yield (self.codes == code).astype(np.int64)

    def mostly_matches(self, pattern: re.Pattern[str]) -> bool:
        """Whether it holds text, and most values have this form."""
        some = [label_text(value).strip() for value in self.values[:50]] if self.numbers is None else []
        return sum(pattern.fullmatch(text) is not None for text in some) > 0.6 * len(some)


def sampled_rows(y: pd.Series[Any], counted: Bools) -> Ints:
    """Counted rows that have a class, in random order, with enough of every class."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(y.notna().to_numpy() & counted))
    # Growing with the root of the rows, the sample always holds some hundreds of pairs from groups of a few rows.
    size = max(SAMPLE_ROWS, int(20 * np.sqrt(len(rows))))
    if len(rows) <= size:
        return rows
    classes, labels = pd.factorize(y)
    taken = np.arange(len(rows)) < size
    if len(labels) <= MAX_NUMERIC_LABELS:
        for rare in np.flatnonzero(np.bincount(classes[rows[:size]], minlength=len(labels)) < SAMPLE_ROWS_PER_CLASS):
            taken[np.flatnonzero(classes[rows] == rare)[:SAMPLE_ROWS_PER_CLASS]] = True
    return np.random.default_rng(0).permutation(rows[taken])


def agreement(keys: Ints, outcomes: Ints) -> float:
    """How far rows with one key share their outcome: 1 if they always do, 0 if no more often than any two rows.

    A key that is seen once proves nothing and isn't counted, so many keys earn no credit by chance.

    >>> keys = np.arange(40) % 4
    >>> agreement(keys, keys // 2), round(agreement(keys // 2, keys), 1)
    (1.0, 0.3)
    """
    sizes = np.bincount(keys)
    shared = sizes[keys] > 1
    keys, outcomes = keys[shared], outcomes[shared]
    if not (by_chance := _chance_of_differing(outcomes)):
        return 0.0
    width = outcomes.max() + 1
    cells, counts = np.unique(keys * width + outcomes, return_counts=True)
    alike = (counts * (counts - 1) / (sizes[cells // width] - 1)).sum() / len(keys)
    return float(1 - (1 - alike) / by_chance)


def agreement_in_order(keys: Ints | Floats, outcomes: Ints) -> float:
    """The same for rows that are neighbours in the order of their keys: 1 if each outcome has a range of its own."""
    if not (by_chance := _chance_of_differing(outcomes)):
        return 0.0
    # The rows come in random order, so a stable sort leaves ties mixed.
    changes = np.count_nonzero(np.diff(outcomes[np.argsort(keys, kind="stable")]))
    unavoidable = np.count_nonzero(np.bincount(outcomes)) - 1
    return float(1 - (changes - unavoidable) / max(by_chance * (len(keys) - 1) - unavoidable, 1))


def _chance_of_differing(outcomes: Ints) -> float:
    """The chance that two rows differ, or 0 where there are too few rows to judge by."""
    counts, n = np.bincount(outcomes), len(outcomes)
    if n < MIN_ROWS or n - counts.max() < MIN_MINORITY:
        return 0.0
    return float(1 - (counts * (counts - 1)).sum() / (n * (n - 1)))
