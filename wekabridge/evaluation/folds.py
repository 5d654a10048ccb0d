"""Which rows train and which test, exactly as the Explorer chooses and orders them."""

import math
from numbers import Real
from typing import Any

import numpy as np

from wekabridge.bridge.folds import cut_folds, shuffle
from wekabridge.checks import require_count
from wekabridge.data import Ints, as_labels
from wekabridge.errors import DataError, SettingError


def cross_validation_folds(
    y: Any, folds: int = 10, seed: int = 1, *, stratified: bool = True
) -> list[tuple[Ints, Ints]]:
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


def percentage_rows(count: int, percent: float, seed: int, *, keep_order: bool = False) -> tuple[Ints, Ints]:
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


def _java_seed(seed: int) -> int:
    return require_count("The seed", seed, -(2**63), 2**63 - 1)
