"""A table's columns as numbered bins, which all splits, subsets and bags share."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins.base import Declined, TwinTable
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.trees.entropy import x_log_x_table

Indices: TypeAlias = NDArray[np.uint32]  # Without a sign, so that kernels don't check for one.
Records: TypeAlias = NDArray[Any]
Column = TypeVar("Column")

#: Rows with the same value and class. `rank` is the value's place among those of its column, with missing last.
BIN = np.dtype([("value", np.float64), ("rank", np.uint32), ("target", np.uint32)], align=True)
#: Above this, a sum of two values could overflow; and Weka sorts the largest double among the missing values.
LARGEST_VALUE = 8e307


class Columns(NamedTuple):
    """Each feature's bins follow those of the last, in the order of their values and then their classes."""

    bins: Records
    first_bin: Ints  # For each feature, and one beyond.
    bin_of: Indices  # By feature and row.
    classes: Indices  # For each row.
    label_counts: Ints  # For each feature; 0 if it is numeric.
    x_log_x: Floats


def binned(table: TwinTable) -> Columns:
    """For `TwinTable.derived`."""
    classes = np.maximum(table.classes, 0)  # No tree counts the rows that lack a class.
    by_class = np.argsort(classes, kind="stable").astype(np.uint32)

    def bin_column(values: Floats, first: int, bin_of: Indices) -> Records:
        bins = np.empty(len(values), BIN)
        return bins[: _fill_bins(values, np.sort(values), classes, by_class, first, bin_of, bins)].copy()

    return columns_of(table, classes, bin_column, map(np.ascontiguousarray, table.values.T))


def columns_of(
    table: TwinTable, classes: Ints, bin_column: Callable[[Column, int, Indices], Records], columns: Iterable[Column]
) -> Columns:
    """`bin_column` gives a column's bins, which it numbers from the one given, and fills in each row's."""
    bin_of = np.empty((len(table.label_counts), len(classes)), np.uint32)
    first_bin, parts = [0], []
    for column, its_bin_of in zip(columns, bin_of, strict=True):
        parts.append(bin_column(column, first_bin[-1], its_bin_of).view(np.uint8))  # Bytes are quicker to join.
        first_bin.append(first_bin[-1] + len(parts[-1]) // BIN.itemsize)
    return Columns(
        np.concatenate(parts).view(BIN),
        np.array(first_bin),
        bin_of,
        classes.astype(np.uint32),
        np.array(table.label_counts, dtype=np.int64),
        table.derived(x_log_x_table),
    )


@kernel
def _fill_bins(
    values: Floats, distinct: Floats, classes: Ints, by_class: Indices, first: int, bin_of: Indices, bins: Records
) -> int:
    """Return how many bins there are. `distinct` comes in as all the values, sorted."""
    ranks = _keep_distinct(distinct)
    if ranks and max(-distinct[0], distinct[ranks - 1]) > LARGEST_VALUE:
        raise Declined
    rank_of, last_class, sizes = np.empty_like(bin_of), np.full(ranks + 1, -1), np.full(ranks + 1, 0)
    _find_ranks(distinct[:ranks], values, rank_of)
    # Taken in the order of their classes, a value's rows need a new bin whenever the class changes.
    for row in by_class:
        rank = rank_of[row]
        if last_class[rank] != classes[row]:
            last_class[rank], sizes[rank] = classes[row], sizes[rank] + 1
        bin_of[row] = sizes[rank] - 1
    starts, count = last_class, 0
    for rank in range(ranks + 1):
        starts[rank], count = count, count + sizes[rank]
    for row, rank in enumerate(rank_of):
        at = np.uint64(starts[rank] + bin_of[row])
        filled = bins[at]
        filled.value, filled.rank, filled.target, bin_of[row] = values[row], rank, classes[row], first + np.int64(at)
    return count


@inlined
def _keep_distinct(ordered: Floats) -> int:
    """Move each value but NaN to the front once, and say how many they are."""
    count, last = 0, -np.inf
    for value in ordered:
        ordered[count] = value
        count, last = count + int(value > last), value
    return count


@inlined
def _find_ranks(distinct: Floats, values: Floats, ranks: Indices) -> None:
    """One binary search for each value, all in step, which needs no jumps."""
    for row in range(len(values)):
        ranks[row] = 0
    width = len(distinct)
    while width > 1:
        half = np.uint32(width >> 1)
        for row in range(len(values)):
            ranks[row] += half * np.uint32(distinct[ranks[row] + half] <= values[row])
        width -= width >> 1
    for row in range(len(values)):
        ranks[row] = len(distinct) if np.isnan(values[row]) else ranks[row]


@inlined
def first_bin_above(columns: Columns, feature: int, value: float, or_equal: bool) -> int:
    """Missing counts as above."""
    low, high = columns.first_bin[feature], columns.first_bin[feature + 1]
    while low < high:
        middle = (low + high) >> 1
        found = columns.bins[middle].value
        low, high = (middle + 1, high) if found < value or (found == value and not or_equal) else (low, middle)
    return int(low)


def rows_with_gaps(table: TwinTable, mask: Bools) -> Bools:
    """For each row, whether any of these features is missing."""
    features, is_missing = table.derived(_gaps)
    return np.asarray(is_missing[mask[features]].any(axis=0))


def _gaps(table: TwinTable) -> tuple[Ints, Bools]:
    columns = table.derived(binned)
    is_missing = np.isnan(columns.bins["value"])
    features = np.flatnonzero(is_missing[columns.first_bin[1:] - 1])
    return features, is_missing[columns.bin_of[features]]
