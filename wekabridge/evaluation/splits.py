"""Which rows train and which test: as the Explorer chooses and orders them, by groups, by time, or by any splitter."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from wekabridge.bridge.folds import cut_folds, random_split, shuffle
from wekabridge.checks import refusal, require_count
from wekabridge.data import Dataset, Ints, as_labels, require_columns
from wekabridge.errors import DataError, SettingError

Fold: TypeAlias = tuple[Ints, Ints]  # Training and test positions.


def without_groups(X: Any, groups: Any) -> tuple[Any, Any]:
    """The table and each row's group. If `groups` names a column of a frame or Dataset, that is taken out."""
    if not (isinstance(groups, str) and isinstance(X, Dataset | pd.DataFrame)):
        return X, groups
    frame = X.frame if isinstance(X, Dataset) else X
    require_columns([groups], frame.columns)
    return X.without([groups]) if isinstance(X, Dataset) else X.drop(columns=groups), frame[groups]


def cut(X: Any, y: "pd.Series[Any]", cv: Any, groups: Any, folds: int, seed: int) -> list[Fold]:
    """The folds that `cv` and `groups` ask for. Without `cv`, they are the Explorer's, or keep groups whole."""
    stratified = isinstance(y.dtype, pd.CategoricalDtype)
    if groups is not None and (np.ndim(groups) != 1 or len(groups) != len(y)):
        raise DataError(f"groups has shape {np.shape(groups)}. Give one value for each of the {len(y):,} rows.")
    if cv is None or isinstance(cv, Integral):
        count: Any = folds if cv is None else cv
        if groups is None:
            return cross_validation_folds(y, count, seed, stratified=stratified)
        cv = GroupedFolds(count, seed, stratified)
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise refusal("cv", cv, "a number of folds, a splitter such as GroupKFold(5), or pairs of positions")
    try:
        pairs = list(cv.split(X, y.cat.codes if stratified else y, groups) if hasattr(cv, "split") else cv)
    except (DataError, SettingError):
        raise
    except ValueError as error:
        raise DataError(f"{cv!r} can't split these rows: {error}") from error
    if not pairs:
        raise SettingError("cv gives no folds. A generator is used up after one pass: give a list.")
    return [_checked(number, pair, len(y)) for number, pair in enumerate(pairs, 1)]


@dataclass(frozen=True)
class GroupedFolds:
    """A splitter that keeps each group in one fold, with the classes spread as evenly as the groups allow.

    Parameters
    ----------
    n_splits : int
    seed : int
    stratified : bool
        Whether y holds classes.

    Examples
    --------
    >>> folds = GroupedFolds(2).split(None, list("aaaabbbb"), groups=[1, 1, 2, 2, 3, 3, 4, 4])
    >>> [len(test) for _, test in folds]
    [4, 4]
    """

    n_splits: int = 10
    seed: int = 1
    stratified: bool = True

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of folds, whatever the `groups`."""
        return self.n_splits

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[Fold]:
        """Each fold's positions, given the rows' `groups`. Training rows are shuffled, as Weka's own are."""
        count = require_count("The number of folds", self.n_splits, least=2)
        group = _codes(groups, "group")
        if group.max() + 1 < count:
            raise DataError(f"{count} folds need at least {count} groups, but there are {group.max() + 1}. Use fewer.")
        rng = np.random.default_rng(_java_seed(self.seed) % 2**64)
        classes = pd.factorize(pd.Series(y), use_na_sentinel=False)[0] if self.stratified else np.zeros_like(group)
        fold = _dealt(group, classes, count, rng)[group]
        for number in range(count):
            yield rng.permutation(np.flatnonzero(fold != number)), np.flatnonzero(fold == number)


@dataclass(frozen=True)
class ForwardInTime:
    """A splitter that always tests on later rows than it trains on. It takes the rows' times as `groups`.

    The rows are cut into ``n_splits + 1`` periods of about equal size, and each but the first is tested by
    training on all before it. Rows with the same time stay together.

    Parameters
    ----------
    n_splits : int

    Examples
    --------
    >>> [(train.tolist(), test.tolist()) for train, test in ForwardInTime(2).split(None, None, [30, 10, 20])]
    [([1], [2]), ([1, 2], [0])]
    """

    n_splits: int = 5

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of folds, whatever the `groups`."""
        return self.n_splits

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Fold]:
        """Each fold's training and test positions, in the order of the times in `groups`."""
        periods = require_count("The number of folds", self.n_splits) + 1
        moment = _codes(groups, "time")
        _require_order_in_time(pd.Series(groups))
        order, starts = np.argsort(moment, kind="stable"), np.bincount(moment).cumsum()[:-1]
        if len(starts) + 1 < periods:
            raise DataError(f"{self.n_splits} folds need {periods} different times, but there are {len(starts) + 1}.")
        cuts, first = [], 0
        for period in range(1, periods):
            choices = starts[first : len(starts) - (periods - 1 - period)]
            first += int(np.abs(choices - len(order) * period / periods).argmin()) + 1
            cuts.append(starts[first - 1])
        for start, stop in zip(cuts, [*cuts[1:], len(order)], strict=True):
            yield order[:start], order[start:stop]


def cross_validation_folds(y: Any, folds: int = 10, seed: int = 1, *, stratified: bool = True) -> list[Fold]:
    """The training and test positions of each fold, which scikit-learn also takes as `cv=`.

    Weka stratifies unless the class is numeric, so give `stratified=False` for regression.

    >>> [sorted(test.tolist()) for train, test in cross_validation_folds(list("aaaabb"), folds=2)]
    [[0, 2, 4], [1, 3, 5]]
    """
    require_count("The number of folds", folds, least=2)
    if folds > len(y):
        raise DataError(f"{folds} folds need at least {folds} rows, but there are {len(y)}. Use fewer folds.")
    codes = as_labels(y).cat.codes.to_numpy() if stratified else np.zeros(len(y))
    return cut_folds(np.where(codes < 0, np.nan, codes), int(folds), _java_seed(seed), stratified=stratified)


def percentage_rows(count: int, percent: float, seed: int, *, keep_order: bool = False) -> Fold:
    """The training and test positions of a percentage split, which isn't stratified."""
    if not isinstance(percent, Real) or not 1 <= percent < 100:
        raise SettingError(
            f"The split is {percent!r}. Give the percentage to train on, from 1 to below 100, such as 66."
        )
    # Java rounds halves up, where Python's round goes to the even number.
    size = math.floor(count * percent / 100 + 0.5)
    if not 0 < size < count:
        raise DataError(f"{percent:g}% of {count} rows leaves {size} to train and {count - size} to test on.")
    order = np.arange(count) if keep_order else shuffle(count, _java_seed(seed))
    return order[:size], order[size:]


def experimenter_split(y: "pd.Series[Any]", percent: float, seed: int) -> Fold:
    """The training and test positions of the Experimenter's random percentage split, which is stratified."""
    percentage_rows(len(y), percent, seed, keep_order=True)  # Refuses a percentage that leaves a side empty.
    if not isinstance(y.dtype, pd.CategoricalDtype):
        return random_split(np.zeros(len(y)), 0, float(percent), _java_seed(seed))
    codes = y.cat.codes.to_numpy()
    return random_split(np.where(codes < 0, np.nan, codes), len(y.cat.categories), float(percent), _java_seed(seed))


def _java_seed(seed: int) -> int:
    return require_count("The seed", seed, -(2**63), 2**63 - 1)


def _checked(number: int, pair: Any, count: int) -> Fold:
    sides = [np.asarray(side) for side in pair]
    sides = [np.flatnonzero(side) if side.dtype == bool and side.shape == (count,) else side for side in sides]
    if len(sides) != 2 or not all(
        side.ndim == 1 and side.size and side.dtype.kind in "iu" and 0 <= side.min() <= side.max() < count
        for side in sides
    ):
        raise SettingError(f"Fold {number} of cv needs some training and some test positions, from 0 to {count - 1}.")
    return sides[0].astype(np.int64), sides[1].astype(np.int64)


def _codes(values: Any, what: str) -> Ints:
    """Each row's rank among the distinct values."""
    if values is None:
        raise SettingError(f"This splitter needs each row's {what}. Give them as groups=.")
    codes = pd.factorize(pd.Series(values), sort=True)[0]
    if (codes < 0).any():
        raise DataError(f"Row {codes.argmin() + 1} has no {what}. Fill it in, or leave that row out.")
    return codes.astype(np.int64)


def _require_order_in_time(times: "pd.Series[Any]") -> None:
    if times.infer_objects().dtype.kind not in "iufMm" and not getattr(times.dtype, "ordered", False):
        raise DataError(
            f"The times are text, such as {str(times.iloc[0])!r}, which has no order in time. Give numbers or "
            "dates; when reading a file, --type COLUMN=date:FORMAT says how they are written."
        )


def _dealt(group: Ints, classes: Ints, count: int, rng: np.random.Generator) -> Ints:
    """Each group's fold. Largest first, a group goes to the fold that has the fewest rows of its main class."""
    sizes = np.bincount(group)
    pairs, members = np.unique(group * (classes.max() + 1) + classes, return_counts=True)
    main = np.empty(len(sizes), dtype=np.int64)
    owner, label = np.divmod(pairs[np.argsort(members, kind="stable")], classes.max() + 1)
    main[owner] = label  # The last, and so the commonest, stands.
    order = np.lexsort((rng.random(len(sizes)), -sizes, main))
    fold, totals = np.empty(len(sizes), dtype=np.int64), np.zeros(count)
    for of_class in np.split(order, np.flatnonzero(np.diff(main[order])) + 1):
        loads = np.zeros(count)
        # Groups of one size are dealt out together, since a table can have a million of them.
        for alike in np.split(of_class, np.flatnonzero(np.diff(sizes[of_class])) + 1):
            size, turns = sizes[alike[0]], np.arange(len(alike))[:, None]
            keys = ((totals + loads + size * turns).ravel(), (loads + size * turns).ravel())
            fold[alike] = np.lexsort(keys)[: len(alike)] % count
            loads += size * np.bincount(fold[alike], minlength=count)
        totals += loads
    return fold
