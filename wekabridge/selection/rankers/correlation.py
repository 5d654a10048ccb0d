"""The correlation filter: keep what goes with the class, unless a feature already kept says the same."""

import math
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from wekabridge.checks import require_share
from wekabridge.data import Attribute, Floats
from wekabridge.selection.rankers.base import RankingTask
from wekabridge.selection.rankers.counting import Coded, pooled

Column: TypeAlias = Floats | Coded  # Numbers are centred, multiplied by their weights' roots, and of length 1.

# Rounding would otherwise decide which of two copies is kept, and whether they reach a correlation of 1.
DECIMALS = 10


def correlation_filter(
    X: Any, y: Any = None, relevance: float = 0.05, redundancy: float = 0.95, *, weights: Any = None
) -> pd.DataFrame:
    """For each feature, in column order: its `correlation` with the class, `kept`, and `redundant_with`.

    Between numbers and two-valued columns the correlation is Pearson's abs(r). With more labels it is
    the square root of the share of variance explained, so it never depends on the labels' order.
    A missing number counts as the mean, and a missing label as a label of its own.

    Parameters
    ----------
    X, y, weights
        Features, their class and any row weights; or a Dataset alone.
    relevance
        Features with at least this correlation are taken, from the strongest down.
    redundancy
        One is dropped if its correlation with a feature already kept reaches this.

    Examples
    --------
    >>> X = pd.DataFrame({"bytes": [1, 2, 8, 9], "bits": [8, 16, 64, 72], "noise": [1, 0, 0, 1]})
    >>> correlation_filter(X, ["normal", "normal", "dos", "dos"])["kept"].to_dict()
    {'bytes': True, 'bits': False, 'noise': False}
    """
    require_share("relevance", relevance)
    require_share("redundancy", redundancy)
    task = RankingTask.of(X, y, weights).labelled()
    task.require_numbers_or_labels()
    examples, weights = task.examples, task.examples.weights
    target = Coded.of(examples.classes) if task.has_labels else _standardised(examples.classes, weights)

    def prepared(attribute: Attribute) -> Column:
        cells = task.cells(attribute)
        return pooled(attribute, cells, []) if attribute.kind == "nominal" else _standardised(cells, weights)

    def with_class(column: Column) -> float:
        return max(_correlation(column, target, weights), _correlation(target, column, weights))

    strength = {attribute: with_class(prepared(attribute)) for attribute in examples.schema}
    kept = _Kept(len(strength), weights)
    twins: dict[str, str] = {}
    for attribute in sorted(strength, key=strength.__getitem__, reverse=True):
        if strength[attribute] < relevance:
            break
        column = prepared(attribute)
        if (twin := kept.first_like(column, redundancy)) is None:
            kept.add(attribute.name, column)
        else:
            twins[attribute.name] = twin
    rows = [(value, a.name in kept.names, twins.get(a.name)) for a, value in strength.items()]
    return pd.DataFrame(
        rows, pd.Index(examples.schema.names, name="feature"), ["correlation", "kept", "redundant_with"]
    )


class _Kept:
    """The features kept so far. Numeric ones share a matrix, so that one product compares a column with all."""

    def __init__(self, most: int, weights: Floats) -> None:
        self._weights = weights
        self.names: list[str] = []
        self._columns: list[Column] = []
        self._numbers, self._is_coded = np.zeros((most, len(weights))), np.zeros(most, dtype=bool)

    def add(self, name: str, column: Column) -> None:
        at = len(self.names)
        if isinstance(column, Coded):
            self._is_coded[at] = True
        else:
            self._numbers[at] = column
            column = self._numbers[at]
        self.names.append(name)
        self._columns.append(column)

    def first_like(self, column: Column, redundancy: float) -> str | None:
        count = len(self.names)
        if isinstance(column, Coded):
            suspects = np.arange(count)
        else:
            near = np.abs(self._numbers[:count] @ column) >= redundancy - 10 ** (1 - DECIMALS)
            suspects = np.flatnonzero(near | self._is_coded[:count])
        alike = (at for at in suspects if _correlation(column, self._columns[at], self._weights) >= redundancy)
        return next((self.names[at] for at in alike), None)


def _standardised(cells: Floats, weights: Floats) -> Floats:
    counted = ~np.isnan(cells) & (weights > 0)
    if not counted.any() or (present := cells[counted]).min() == present.max():
        return np.zeros(len(cells))
    scale = np.abs(present).max()  # So that squares neither overflow nor vanish.
    mean = np.average(present / scale, weights=weights[counted])
    centred: Floats = np.nan_to_num(cells / scale - mean) * np.sqrt(weights)
    return centred / np.linalg.norm(centred)


def _correlation(column: Column, given: Column, weights: Floats) -> float:
    return round(math.sqrt(min(max(_explained(column, given, weights), 0), 1)), DECIMALS)


def _explained(column: Column, given: Column, weights: Floats) -> float:
    """The share of a column's variance that least squares explains from another; labels are 0/1 columns."""
    if not isinstance(column, Coded):
        if not isinstance(given, Coded):
            return float(column @ given) ** 2
        return _sum_of_shares(np.bincount(given.codes, column * np.sqrt(weights)), np.bincount(given.codes, weights))
    totals = np.bincount(column.codes, weights)
    if np.count_nonzero(totals) == 1:
        return 0.0
    by_chance = (totals**2).sum() / totals.sum()
    if isinstance(given, Coded):
        codes, pairs = pd.factorize(given.codes.astype(np.int64) * column.size + column.codes)
        sizes = np.bincount(given.codes, weights)[pairs // column.size]
        explained = _sum_of_shares(np.bincount(codes, weights), sizes) - by_chance
    else:
        explained = (np.bincount(column.codes, given * np.sqrt(weights)) ** 2).sum()
    return float(explained / (totals.sum() - by_chance))


def _sum_of_shares(sums: Any, sizes: Any) -> float:
    return float((sums[sizes > 0] ** 2 / sizes[sizes > 0]).sum())
