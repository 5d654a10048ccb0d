"""Samples of rows that keep the classes' shares."""

from typing import Any

import numpy as np
import pandas as pd

from wekabridge.checks import require_count
from wekabridge.data.columns import Ints


def stratified_sample(y: Any, size: int, seed: int) -> Ints:
    """The sorted positions of `size` rows, or of all rows if there are no more than that.

    Every class keeps at least one row, even where that takes more than `size`. Missing labels count as
    one class. The sample depends on which rows share a label, not on the labels' names or order.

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
    quotas = _quotas(counts, max(size, len(counts)))
    chosen = [rng.choice(rows, quota, replace=False) for rows, quota in zip(members, quotas, strict=True)]
    return np.sort(np.concatenate(chosen))


def _quotas(counts: Ints, size: int) -> Ints:
    """Share out `size` rows by largest remainder, after giving one to each class that is due less."""
    rare = np.zeros(len(counts), dtype=bool)
    while True:
        due = np.where(rare, 0, counts) * (size - rare.sum())
        quotas, remainders = np.divmod(due, counts[~rare].sum())
        if quotas[~rare].all():
            break
        rare |= quotas == 0
    quotas[rare] = 1
    quotas[np.argsort(-remainders, kind="stable")[: size - quotas.sum()]] += 1
    return np.asarray(quotas, dtype=np.int64)
