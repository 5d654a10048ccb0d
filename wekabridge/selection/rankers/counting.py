"""Features as small whole numbers, and the counts of their combinations."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekabridge.bridge import evaluators
from wekabridge.data import Attribute, Floats
from wekabridge.preprocessing import Discretizer
from wekabridge.selection.rankers.problem import Problem

# Past this, two columns of many labels are counted by the pairs that occur, not in a table of all pairs.
LARGEST_TABLE = 1 << 22


class Coded(NamedTuple):
    """A column as `codes` from 0 to below `size`."""

    codes: NDArray[Any]
    size: int

    @classmethod
    def of(cls, cells: Floats) -> "Coded":
        """Number the distinct values, of which missing is one, in order of appearance.

        Columns that split the rows alike thus get the same codes, and so tie to the last bit.
        """
        codes, values = pd.factorize(cells, use_na_sentinel=False)
        return cls(codes.astype(np.min_scalar_type(len(values))), len(values))


def discretise(
    problem: Problem, features: Sequence[Attribute], teacher: Problem, bins: int | None = None
) -> list[Floats]:
    """For each feature, the number of each cell's label or bin; missing stays missing.

    Without `bins`, Weka learns where to cut from the rows of `teacher`.
    """
    columns = {feature: problem.cells(feature) for feature in features}
    numeric = [feature for feature in features if feature.kind != "nominal"]
    if numeric and bins is None:
        for feature, cuts in zip(numeric, evaluators.cut_points(teacher.tally(numeric)), strict=True):
            columns[feature] = np.where(np.isnan(columns[feature]), np.nan, np.searchsorted(cuts, columns[feature]))
    elif numeric and bins is not None:
        binned = Discretizer(bins).fit_transform(np.column_stack([columns[feature] for feature in numeric]))
        columns.update(zip(numeric, binned.to_numpy(dtype=float).T, strict=True))
    return list(columns.values())


def cross_table(rows: Coded, columns: Coded, weights: Floats | None = None) -> Floats:
    counts = np.bincount(_pair_codes(rows, columns), weights, minlength=rows.size * columns.size)
    return counts.reshape(rows.size, columns.size).astype(np.float64)


def entropy(column: Coded, weights: Floats | None) -> float:
    return _bits(np.bincount(column.codes, weights))


def joint_entropy(first: Coded, second: Coded, weights: Floats | None) -> float:
    pairs = _pair_codes(first, second)
    if first.size * second.size > min(LARGEST_TABLE, 100 * len(pairs)):
        pairs = pd.factorize(pairs)[0]
    return _bits(np.bincount(pairs, weights))


def _pair_codes(first: Coded, second: Coded) -> NDArray[Any]:
    # The narrowest type that holds them: with millions of rows, the time goes on moving bytes.
    narrow = np.min_scalar_type(-first.size * second.size - 1)
    pairs: NDArray[Any] = np.multiply(first.codes, second.size, dtype=narrow, casting="unsafe")
    np.add(pairs, second.codes, out=pairs, casting="unsafe")
    return pairs


def _bits(counts: NDArray[Any]) -> float:
    shares = np.sort(counts[counts > 0]) / counts.sum()
    return float(-(shares * np.log2(shares)).sum())
