"""Features as small whole numbers, and the counts of their combinations."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekabridge.bridge import evaluators
from wekabridge.data import Attribute, Floats, Schema, Table
from wekabridge.preprocessing import Discretizer
from wekabridge.selection.rankers.base import RankingTask

# Up to this many rows, a call to Weka costs more than counting a column does.
SHORT_ROWS = 2_000
BATCH_FEATURES = 100
# Past this, two columns of many labels are counted by the pairs that occur, not in a table of all pairs.
LARGEST_TABLE = 1 << 22
# In a feature with over MANY_LABELS, a label with fewer than FEW_ROWS would tell their class by mere chance.
MANY_LABELS, FEW_ROWS = 100, 20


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


def batches(task: RankingTask) -> list[Sequence[Attribute]]:
    """The features in groups for `discretise`: many at once from a short table, and else one by one."""
    size, features = BATCH_FEATURES if len(task.examples) <= SHORT_ROWS else 1, task.examples.schema.attributes
    return [features[start : start + size] for start in range(0, len(features), size)]


def discretise(
    task: RankingTask, features: Sequence[Attribute], teacher: RankingTask, bins: int | None = None
) -> list[Floats]:
    """For each feature, the number of each cell's label or bin; missing stays missing.

    Without `bins`, Weka learns where to cut from the rows of `teacher`.
    """
    columns = {feature: task.cells(feature) for feature in features}
    numeric = [feature for feature in features if feature.kind != "nominal"]
    if numeric and bins is None:
        for feature, cuts in zip(numeric, evaluators.cut_points(_tally(teacher, numeric)), strict=True):
            columns[feature] = np.where(np.isnan(columns[feature]), np.nan, np.searchsorted(cuts, columns[feature]))
    elif numeric and bins is not None:
        binned = Discretizer(bins).fit_transform(np.column_stack([columns[feature] for feature in numeric]))
        columns.update(zip(numeric, binned.to_numpy(dtype=float).T, strict=True))
    return list(columns.values())


def _tally(task: RankingTask, features: Sequence[Attribute]) -> Table:
    """These features and the class. For just one, equal rows become one row with their total weight.

    To a method that only counts this is the same table, and often a thousandth of its size.
    """
    examples = task.examples
    schema, columns = Schema((*features, examples.target.attribute)), [*map(task.cells, features), examples.classes]
    if len(features) > 1:
        return Table(schema, np.column_stack(columns), weights=examples.weights)
    totals = pd.Series(examples.weights).groupby(columns, dropna=False).sum()
    return Table(schema, totals.index.to_frame().to_numpy(dtype=float), weights=np.asarray(totals, np.float64))


def pooled(feature: Attribute, cells: Floats, notes: list[str]) -> Coded:
    """The column coded. Of a great many labels, such as addresses, the rare ones count as one."""
    column = Coded.of(cells)
    if feature.kind != "nominal" or column.size <= MANY_LABELS:
        return column
    if (rare := np.bincount(column.codes) < FEW_ROWS).sum() > 1:
        notes.append(f"{rare.sum():,} labels of {feature.name!r} have under {FEW_ROWS} rows each, and count as one.")
    return Coded.of(np.where(rare[column.codes], -1, cells))


def cross_table(rows: Coded, columns: Coded, weights: Floats | None = None) -> Floats:
    counts = np.bincount(_pair_codes(rows, columns), weights, minlength=rows.size * columns.size)
    return counts.reshape(rows.size, columns.size).astype(np.float64)


def entropy(column: Coded, weights: Floats | None) -> float:
    return float(_bits(np.bincount(column.codes, weights)))


def joint_entropies(column: Coded, others: NDArray[Any], size: int, weights: Floats | None) -> Floats:
    """The entropy of a column together with each row of `others`, whose codes are below `size`."""
    cells, count = column.size * size, len(others)
    if not count or cells * count > min(LARGEST_TABLE, 20 * others.size):
        pairs = (pd.factorize(_pair_codes(column, Coded(other, size)))[0] for other in others)
        return np.array([_bits(np.bincount(codes, weights)) for codes in pairs])
    # One count serves them all, with a stretch of the table for each.
    codes = _pair_codes(Coded(np.arange(count)[:, None], count), Coded(_pair_codes(column, Coded(others, size)), cells))
    counts = np.bincount(codes.ravel(), None if weights is None else np.tile(weights, count), minlength=count * cells)
    return _bits(counts.reshape(count, cells))


def _pair_codes(first: Coded, second: Coded) -> NDArray[Any]:
    # The narrowest type that holds them: with millions of rows, the time goes on moving bytes.
    narrow = np.min_scalar_type(-first.size * second.size - 1)
    scaled = np.multiply(first.codes, second.size, dtype=narrow, casting="unsafe")
    pairs: NDArray[Any] = np.add(scaled, second.codes, dtype=narrow, casting="unsafe")
    return pairs


def _bits(counts: NDArray[Any]) -> Floats:
    """Along the last axis. Sorted counts, summed in turn, give equal tables the same entropy to the last bit."""
    ordered = np.sort(counts)
    shares = ordered / ordered.cumsum(axis=-1)[..., -1:]
    terms = shares * np.log2(shares, out=np.zeros_like(shares), where=shares > 0)
    return np.asarray(-terms.cumsum(axis=-1)[..., -1])
