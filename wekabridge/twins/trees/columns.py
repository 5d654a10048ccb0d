"""A table's columns as numbered bins, which all splits, subsets and bags share."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins.base import Declined, TwinTable
from wekabridge.twins.trees.entropy import x_log_x_table

Indices: TypeAlias = NDArray[np.uint32]  # Without a sign, so that kernels don't check for one.
Records: TypeAlias = NDArray[Any]

#: Rows with the same value and class. `rank` is the value's place among those of its column, with missing last.
BIN = np.dtype([("value", np.float64), ("rank", np.uint32), ("target", np.uint32)], align=True)
#: Above this, a sum of two values could overflow; and Weka sorts the largest double among the missing values.
LARGEST_VALUE = 8e307


class Columns(NamedTuple):
    """Each feature's bins follow those of the last, in the order of their values and then their classes."""

    bins: Records
    first_bin: Ints  # For each feature, and one beyond.
    bin_of: Indices  # By row and feature.
    classes: Indices  # For each row.
    label_counts: Ints  # For each feature; 0 if it is numeric.
    x_log_x: Floats


def binned(table: TwinTable) -> Columns:
    """For `TwinTable.derived`."""
    classes = np.maximum(table.classes, 0)

    def bin_column(values: Floats) -> tuple[Ints, Records]:
        ranks, distinct = ranked(values)
        bin_of, keys = pd.factorize(ranks * table.n_classes + classes, sort=True)
        bins = np.empty(len(keys), BIN)
        bins["rank"], bins["target"] = np.divmod(keys, table.n_classes)
        bins["value"] = distinct[bins["rank"]]
        return bin_of, bins

    return joined(table, classes, map(bin_column, table.values.T))


def ranked(values: Floats) -> tuple[Ints, Floats]:
    """Each value's place among the distinct values, and those values, with NaN last."""
    ranks, distinct = pd.factorize(values, sort=True)
    if np.abs(distinct).max(initial=0) > LARGEST_VALUE:
        raise Declined
    return np.where(ranks < 0, len(distinct), ranks), np.append(distinct, np.nan)


def joined(table: TwinTable, classes: Ints, columns: Iterable[tuple[Ints, Records]]) -> Columns:
    """From each column's bins, and the bin of each row."""
    bin_of = np.empty((len(table.label_counts), len(classes)), np.uint32)
    first_bin, parts = [0], []
    for feature, (local, bins) in enumerate(columns):
        bin_of[feature] = local + first_bin[-1]
        first_bin.append(first_bin[-1] + len(bins))
        parts.append(bins)
    return Columns(
        np.concatenate(parts),
        np.array(first_bin),
        np.ascontiguousarray(bin_of.T),
        classes.astype(np.uint32),
        np.array(table.label_counts, dtype=np.int64),
        table.derived(x_log_x_table),
    )


def rows_with_gaps(table: TwinTable, mask: Bools) -> Bools:
    """For each row, whether any of these features is missing."""
    features, is_missing = table.derived(_gaps)
    found: Bools = is_missing[mask[features]].any(axis=0)
    return found


def _gaps(table: TwinTable) -> tuple[Ints, Bools]:
    features = np.flatnonzero(np.isnan(table.values.min(axis=0)))
    return features, np.isnan(table.values.T[features], order="C")
