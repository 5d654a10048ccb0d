"""Which rows train and which test: the held-out rows, the outer folds and the search's folds, under one rule."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Bools, Dataset, Ints
from wekabridge.data.sampling import stratified_sample
from wekabridge.errors import DataError, SettingError
from wekabridge.evaluation.findings import copy_groups
from wekabridge.evaluation.splits import Fold, ForwardInTime, cut

TRAINING_SHARE = 0.67
# Repeats are coincidences if independent columns would give this share of them, or there are so few kinds of row.
COINCIDENCE = 2 / 3
FEWEST_GROUPS = 20


@dataclass(frozen=True)
class Split:
    """Training and test rows, with each row's group or time if it has one.

    `repeated` keeps the answer of `repeats` for the raw rows, once they have been preprocessed.
    """

    train: Dataset
    test: Dataset
    train_groups: Any = None
    test_groups: Any = None
    repeated: Bools | None = None

    @classmethod
    def of(cls, data: Dataset, train: Ints, test: Ints, groups: Any = None) -> Split:
        return cls(data.take(train), data.take(test), *(() if groups is None else (groups[train], groups[test])))

    def with_features(self, names: Collection[str]) -> Split:
        return replace(self, train=with_features(self.train, names), test=with_features(self.test, names))

    def repeats(self) -> Bools:
        """Which test rows repeat a training row, class and all."""
        if self.repeated is not None:
            return self.repeated
        copies = copy_groups(pd.concat([self.train.frame, self.test.frame], ignore_index=True))
        return np.isin(copies[len(self.train.frame) :], copies[: len(self.train.frame)])

    def without_repeats(self) -> Split:
        """The split less those test rows."""
        return Split(self.train, self.test.take(np.flatnonzero(~self.repeats())), self.train_groups)


@dataclass(frozen=True)
class Design:
    """A table, and the rule by which it is split.

    Without `test`, rows are held out by `cv` if there is one, else forward in time, else in whole `groups`.
    """

    data: Dataset
    test: Dataset | None = None
    groups: Any = None
    cv: Any = None
    in_time: bool = False  # Whether the groups are times.

    def split(self, seed: int) -> Split:
        """The test file, or else about a third of the rows."""
        if self.test is not None:
            return Split(self.data, self.test, self.groups)
        if self.cv is None and self.groups is None:
            return hold_out(self.data, seed)
        return self._split(self._pairs(2 if self.in_time else 3, seed)[-1])

    def outer_folds(self, count: int, seed: int) -> list[Fold]:
        """Folds of the table. Of those that `cv` gives, the last `count` serve."""
        if len(pairs := self._pairs(count, seed)) < count:
            raise SettingError(f"outer_folds is {count}, but cv gives {len(pairs)} splits. Give that many or fewer.")
        return pairs[-count:]

    def fold(self, pair: Fold | None, seed: int) -> Split:
        return self.split(seed) if pair is None else self._split(pair)

    def held_out_note(self, split: Split) -> str:
        how = "a stratified third of the rows" if self.groups is None else "about a third of the rows, in whole groups"
        how = f"the last split of {self.cv!r}" if self.cv else "the latest third of the rows" if self.in_time else how
        return f"With no test file, {how} ({len(split.test.frame):,}) was held out."

    def for_selection(self, split: Split) -> Design:
        """The same rule, for the training rows alone."""
        return replace(self, data=split.train, test=None, groups=split.train_groups)

    def search_cv(self, folds: int) -> Any:
        """The `cv` of a search on the training rows. None leaves it to the search, which keeps groups whole."""
        return ForwardInTime(folds) if self.cv is None and self.in_time else self.cv

    def _split(self, pair: Fold) -> Split:
        split = Split.of(self.data, *pair, self.groups)
        return replace(split, test_groups=None) if self.in_time else split

    def _pairs(self, count: int, seed: int) -> list[Fold]:
        if not (self.cv is None or hasattr(self.cv, "split")):
            raise SettingError("A list of splits can only be the search's folds. Give test rows too, or a splitter.")
        return cut(self.data.X, self.data.y, self.search_cv(count), self.groups, count, seed)


def with_features(data: Dataset, names: Collection[str]) -> Dataset:
    """These features and the class, each in its place."""
    wanted = {*names, data.target}
    return replace(data, frame=data.frame[[name for name in data.frame.columns if name in wanted]])


def hold_out(data: Dataset, seed: int, train_rows: int | None = None) -> Split:
    """A stratified sample for training, by default two thirds of the rows, and the rest for testing."""
    size = train_rows or max(1, round(TRAINING_SHARE * len(data.frame)))
    is_training = np.zeros(len(data.frame), dtype=bool)
    is_training[stratified_sample(data.y, size, seed)] = True
    if is_training.all():
        raise DataError(f"{len(is_training)} rows leave none to test on. Give more rows, or a test file.")
    return Split.of(data, np.flatnonzero(is_training), np.flatnonzero(~is_training))


def groups_of_copies(features: pd.DataFrame) -> Ints | None:
    """A group for each set of equal rows; None if no row repeats, or if they repeat by coincidence.

    A few nominal columns allow so few different rows that new rows will repeat old ones too. To keep those
    apart would test a model only on combinations that it never saw.
    """
    groups = copy_groups(features)
    distinct = groups.max() + 1
    if distinct == len(groups) or distinct < FEWEST_GROUPS:
        return None
    random = np.random.default_rng(0)
    shuffled = {name: column.array.take(random.permutation(len(groups))) for name, column in features.items()}
    by_chance = len(groups) - 1 - copy_groups(pd.DataFrame(shuffled, copy=False)).max()
    return groups if by_chance < COINCIDENCE * (len(groups) - distinct) else None
