"""Samples of rows that keep the classes' shares, or enough of every class."""

from typing import Any

import numpy as np
import pandas as pd

from wekabridge.checks import require_count
from wekabridge.data.columns import Floats, Ints

USEFUL_ROWS = 50  # Of one class: enough to measure its recall to within about seven points.


def stratified_sample(y: Any, size: int, seed: int, *, least: int = 1) -> Ints:
    """The sorted positions of `size` rows, or of all rows if there are no more than that.

    Every class keeps `least` rows or all that it has, even where that takes more than `size`. Missing labels
    count as one class. The sample depends on which rows share a label, not on the labels' names or order.

    Examples
    --------
    >>> y = np.array(["normal"] * 900 + ["dos"] * 99 + ["worm"])
    >>> pd.Series(y[stratified_sample(y, 50, seed=0)]).value_counts().to_dict()
    {'normal': 44, 'dos': 5, 'worm': 1}
    """
    require_count("The sample size", size)
    require_count("seed", seed, least=0)
    classes, _ = pd.factorize(pd.Series(y), use_na_sentinel=False)
    if size >= len(classes):
        return np.arange(len(classes))
    counts = np.bincount(classes)
    rng = np.random.default_rng(seed)
    members = np.split(np.argsort(classes, kind="stable"), counts.cumsum()[:-1])
    quotas = _quotas(counts, np.minimum(counts, least), size)
    chosen = [rng.choice(rows, quota, replace=False) for rows, quota in zip(members, quotas, strict=True)]
    return np.sort(np.concatenate(chosen))


def protective_sample(y: Any, size: int, seed: int) -> tuple[Ints, Floats | None]:
    """A sample with a useful number of every class, and the weights that give the classes their true shares again.

    Rare classes take at most half of the rows. The weights average 1, and are None if no class had to be topped up.

    Examples
    --------
    >>> y = np.array(["normal"] * 9990 + ["worm"] * 10)
    >>> rows, weights = protective_sample(y, 1000, seed=0)
    >>> int((y[rows] == "worm").sum()), round(float(np.average(y[rows] == "worm", weights=weights)), 4)
    (10, 0.001)
    """
    require_count("The sample size", size)
    classes, _ = pd.factorize(pd.Series(y), use_na_sentinel=False)
    counts = np.bincount(classes)
    least = next((rows for rows in range(USEFUL_ROWS, 1, -1) if np.minimum(counts, rows).sum() <= size / 2), 1)
    rows = stratified_sample(classes, size, seed, least=least)
    if (counts * size >= np.minimum(counts, least) * len(classes)).all():
        return rows, None
    return rows, (counts / np.bincount(classes[rows]))[classes[rows]] * len(rows) / len(classes)


def _quotas(counts: Ints, floors: Ints, size: int) -> Ints:
    """Share out `size` rows by largest remainder, after giving its floor to each class that is due less."""
    size, rare = max(size, floors.sum()), np.zeros(len(counts), dtype=bool)
    while True:
        due = np.where(rare, 0, counts) * (size - floors[rare].sum())
        quotas, remainders = np.divmod(due, counts[~rare].sum())
        if (quotas >= floors)[~rare].all():
            break
        rare |= quotas < floors
    quotas[rare] = floors[rare]
    quotas[np.argsort(-remainders, kind="stable")[: size - quotas.sum()]] += 1
    return np.asarray(quotas, dtype=np.int64)
