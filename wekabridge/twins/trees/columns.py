"""A table's columns as numbered bins, which all splits, subsets and bags share."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
import pandas as pd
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
    classes = np.maximum(table.classes, 0)
    by_class = np.argsort(classes, kind="stable").astype(np.uint32)

    def bin_column(values: Floats, first: int, bin_of: Indices) -> Records:
        codes, distinct = pd.factorize(values, size_hint=1024)
        if np.abs(distinct).max(initial=0) > LARGEST_VALUE:
            raise Declined
        bins = np.empty(len(values), BIN)
        return bins[: _fill_bins(codes, distinct, distinct.argsort(), classes, by_class, first, bin_of, bins)].copy()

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
    codes: Ints,
    distinct: Floats,
    order: Ints,
    classes: Ints,
    by_class: Indices,
    first: int,
    bin_of: Indices,
    bins: Records,
) -> int:
    """Return how many bins there are. The code of a missing value is -1, which finds the last place in an array."""
    # Taken in the order of their classes, a value's rows need a new bin whenever the class changes.
    last_class, sizes = np.full(len(distinct) + 1, -1), np.zeros(len(distinct) + 1, np.int64)
    for row in by_class:
        code = codes[row]
        if last_class[code] != classes[row]:
            last_class[code], sizes[code] = classes[row], sizes[code] + 1
        bin_of[row] = sizes[code] - 1
    starts, count = last_class, 0
    for rank in range(len(distinct) + 1):
        code, value = (order[rank], distinct[order[rank]]) if rank < len(distinct) else (-1, np.nan)
        starts[code], count = count, count + sizes[code]
        for new in bins[starts[code] : count]:
            new.value, new.rank = value, rank
    for row in range(len(codes)):
        at = starts[codes[row]] + bin_of[row]
        bins[at].target, bin_of[row] = classes[row], first + at
    return count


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
    found: Bools = is_missing[mask[features]].any(axis=0)
    return found


def _gaps(table: TwinTable) -> tuple[Ints, Bools]:
    columns = table.derived(binned)
    last_bins = columns.first_bin[1:] - 1
    features = np.flatnonzero(np.isnan(columns.bins["value"][last_bins]))
    return features, np.isnan(columns.bins["value"])[columns.bin_of[features]]
