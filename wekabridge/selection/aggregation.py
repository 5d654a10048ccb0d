"""Combining rankings and subsets. A ranking is a Series by feature name whose order is its verdict."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from wekabridge.checks import require_count
from wekabridge.errors import DataError, SettingError

Rankings: TypeAlias = "Iterable[pd.Series[Any]] | Mapping[str, pd.Series[Any]]"


def borda(rankings: Rankings) -> pd.Series[Any]:
    """Borda's count, best first: a feature scores the sum over `rankings` of (number of features - its rank).

    Ties go to the order of the columns that `rank` was given, or else to that of the first ranking.

    Examples
    --------
    >>> first = pd.Series({"a": 0.9, "b": 0.5, "c": 0.1})
    >>> second = pd.Series({"b": 12.0, "c": 7.0, "a": 3.0})
    >>> borda([first, second]).to_dict()
    {'b': 3, 'a': 2, 'c': 1}
    """
    return borda_table(rankings)["borda"]


def borda_table(rankings: Rankings) -> pd.DataFrame:
    """Each feature's rank (1 is best) in each of the `rankings`, and its `borda` points; best first.

    Examples
    --------
    >>> rankings = {"one": pd.Series({"a": 2, "b": 1}), "two": pd.Series({"a": 9, "b": 4})}
    >>> borda_table(rankings).loc["b"].to_dict()
    {'one': 2, 'two': 2, 'borda': 0}
    """
    ranks = _ranks(rankings)
    if "borda" in ranks:
        ranks = ranks.rename(columns={"borda": "earlier borda"})
    table = ranks.assign(borda=(len(ranks) - ranks).sum(axis=1))
    table = table.sort_values("borda", ascending=False, kind="stable")
    table.attrs["columns"] = list(ranks.index)
    return table


def consensus(rankings: Rankings, *, top: int, votes: int | None = None) -> list[str]:
    """The features that at least `votes` of the `rankings` (default: most) place in their `top`, in Borda order.

    Examples
    --------
    >>> orders = ["abcd", "badc", "cabd"]
    >>> consensus([pd.Series([4, 3, 2, 1], index=list(order)) for order in orders], top=2, votes=2)
    ['a', 'b']
    """
    ranks = borda_table(rankings).drop(columns="borda")
    voters = ranks.shape[1]
    votes = voters // 2 + 1 if votes is None else votes
    require_count("top", top)
    require_count("votes", votes)
    if votes > voters:
        raise SettingError(f"votes is {votes}, but there are only {voters} rankings. Give {voters} or fewer.")
    return list(ranks.index[(ranks <= top).sum(axis=1) >= votes])


def intersection(first: Iterable[str], *others: Iterable[str]) -> list[str]:
    """The names in `first` that are also in all the `others`, in that order. A ranking stands for its names.

    Examples
    --------
    >>> intersection(["rate", "bytes", "flag"], ["flag", "rate"])
    ['rate', 'flag']
    """
    names = _names(first)
    shared = set(names).intersection(*map(_names, others))
    return [name for name in names if name in shared]


def stability(masks: Any) -> float:
    """How alike several runs' subsets are (Nogueira, Sechidis and Brown, 2018).

    `masks` holds booleans, runs by features. The index is 1 when all are equal, and near 0 when they
    agree no more than random subsets of their sizes would.

    Examples
    --------
    >>> round(stability([[1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 0, 0]]), 4)
    0.3333
    """
    chosen = np.asarray(masks)
    if chosen.ndim != 2 or len(chosen) < 2 or not chosen.size or not np.isin(chosen, (0, 1)).all():
        raise DataError(
            f"Stability needs booleans, with a row for each of two or more runs and a column for each "
            f"feature. These masks have shape {chosen.shape} and type {chosen.dtype}."
        )
    variance = chosen.var(axis=0, ddof=1).mean()
    share = chosen.mean()
    # Runs that all keep everything make the formula 0 / 0, yet they agree perfectly.
    return float(1 - variance / (share * (1 - share))) if variance else 1.0


def _ranks(rankings: Rankings) -> pd.DataFrame:
    """Features, in the order that settles ties, by rankings."""
    named = _by_name(rankings)
    first_name, first = next(iter(named.items()))
    columns = first.attrs.get("columns", first.index)
    features = pd.Index(columns if set(columns) == set(first.index) else first.index, name="feature")
    ranks = {}
    for name, ranking in named.items():
        if ranking.index.has_duplicates:
            raise DataError(f"{name!r} ranks {ranking.index[ranking.index.duplicated()][0]!r} twice.")
        if len(odd := features.symmetric_difference(ranking.index, sort=False)):
            raise DataError(f"Only one of {first_name!r} and {name!r} ranks {odd[0]!r}. They need the same features.")
        if not ranking.is_monotonic_decreasing:
            raise DataError(
                f"The scores of {name!r} don't fall from first to last, or some are missing. "
                "Put the best first, for example with .sort_values(ascending=False)."
            )
        ranks[name] = ranking.index.get_indexer(features) + 1
    return pd.DataFrame(ranks, index=features)


def _by_name(rankings: Rankings) -> dict[str, pd.Series[Any]]:
    given = list(rankings.values() if isinstance(rankings, Mapping) else rankings)
    if not given or not all(isinstance(ranking, pd.Series) for ranking in given):
        raise SettingError("Give a list or dict of one or more rankings, each a Series as `rank` returns it.")
    if isinstance(rankings, Mapping):
        return dict(rankings)
    names = [str(ranking.name or "ranking") for ranking in given]
    return {
        name if names.count(name) == 1 else f"{name} {number}": ranking
        for number, (name, ranking) in enumerate(zip(names, given, strict=True), start=1)
    }


def _names(subset: Iterable[str]) -> list[str]:
    if isinstance(subset, pd.Series) and pd.api.types.is_numeric_dtype(subset):
        subset = subset.index[subset] if pd.api.types.is_bool_dtype(subset) else subset.index
    names = list(subset)
    if isinstance(subset, str) or not all(isinstance(name, str) for name in names):
        raise SettingError(f"A subset is {subset!r}. Give each subset as its own list of feature names.")
    return list(dict.fromkeys(names))
