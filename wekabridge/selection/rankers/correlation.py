"""The correlation filter: keep what goes with the class, unless a feature already kept says the same."""

import math
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from wekabridge.checks import require_share
from wekabridge.data import Attribute, Floats
from wekabridge.selection.rankers.counting import Coded
from wekabridge.selection.rankers.problem import Problem

Column: TypeAlias = Floats | Coded  # Numbers are centred, and scaled to length 1.

# Rounding would otherwise decide which of two copies is kept, and whether they reach a correlation of 1.
DECIMALS = 10


def correlation_filter(X: Any, y: Any, relevance: float = 0.05, redundancy: float = 0.95) -> pd.DataFrame:
    """For each feature, in column order: its `correlation` with the class, `kept`, and `redundant_with`.

    Features with a correlation of at least `relevance` are taken from the strongest down. One is
    dropped if its correlation with a feature already kept reaches `redundancy`.

    Between numbers and two-valued columns the correlation is Pearson's abs(r). With more labels it is
    the square root of the share of variance explained, so it never depends on the labels' order.
    A missing number counts as the mean, and a missing label as a label of its own.

    Examples
    --------
    >>> X = pd.DataFrame({"bytes": [1, 2, 8, 9], "bits": [8, 16, 64, 72], "noise": [1, 0, 0, 1]})
    >>> correlation_filter(X, ["normal", "normal", "dos", "dos"])["kept"].to_dict()
    {'bytes': True, 'bits': False, 'noise': False}
    """
    require_share("relevance", relevance)
    require_share("redundancy", redundancy)
    problem = Problem.of(X, y).labelled()
    problem.require_numbers_or_labels()
    target = _prepared(problem.target, problem.y)

    def with_class(attribute: Attribute) -> float:
        column = _prepared(attribute, problem.cells(attribute))
        return max(_correlation(column, target), _correlation(target, column))

    strength = {attribute: with_class(attribute) for attribute in problem.schema}
    kept = _Kept(len(strength), len(problem))
    twins: dict[str, str] = {}
    for attribute in sorted(strength, key=strength.__getitem__, reverse=True):
        if strength[attribute] < relevance:
            break
        column = _prepared(attribute, problem.cells(attribute))
        if (twin := kept.first_like(column, redundancy)) is None:
            kept.add(attribute.name, column)
        else:
            twins[attribute.name] = twin
    rows = [(value, a.name in kept.names, twins.get(a.name)) for a, value in strength.items()]
    return pd.DataFrame(rows, pd.Index(problem.schema.names, name="feature"), ["correlation", "kept", "redundant_with"])


class _Kept:
    """The features kept so far. Numeric ones share a matrix, so that one product compares a column with all."""

    def __init__(self, most: int, n_rows: int) -> None:
        self.names: list[str] = []
        self._columns: list[Column] = []
        self._numbers, self._is_coded = np.zeros((most, n_rows)), np.zeros(most, dtype=bool)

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
        return next((self.names[at] for at in suspects if _correlation(column, self._columns[at]) >= redundancy), None)


def _prepared(attribute: Attribute, cells: Floats) -> Column:
    if attribute.kind == "nominal":
        return Coded.of(cells)
    present = cells[~np.isnan(cells)]
    if not len(present) or present.min() == present.max():
        return np.zeros(len(cells))
    scale = np.abs(present).max()  # So that squares neither overflow nor vanish.
    centred: Floats = np.nan_to_num(cells / scale - (present / scale).mean())
    return centred / np.linalg.norm(centred)


def _correlation(column: Column, given: Column) -> float:
    return round(math.sqrt(min(max(_explained(column, given), 0), 1)), DECIMALS)


def _explained(column: Column, given: Column) -> float:
    """The share of a column's variance that least squares explains from another; labels are 0/1 columns."""
    if not isinstance(column, Coded):
        if not isinstance(given, Coded):
            return float(column @ given) ** 2
        return float((np.bincount(given.codes, column) ** 2 / np.bincount(given.codes)).sum())
    if column.size == 1:
        return 0.0
    n_rows = len(column.codes)
    by_chance = (np.bincount(column.codes) ** 2).sum() / n_rows
    if isinstance(given, Coded):
        pairs, counts = np.unique(given.codes.astype(np.int64) * column.size + column.codes, return_counts=True)
        explained = (counts**2 / np.bincount(given.codes)[pairs // column.size]).sum() - by_chance
    else:
        explained = (np.bincount(column.codes, given) ** 2).sum()
    return float(explained / (n_rows - by_chance))
