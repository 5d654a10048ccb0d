"""A table's columns as ranks, and the order in which NaiveBayes adds up its rows."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekabridge.data import Floats, Ints
from wekabridge.twins.base import TwinTable
from wekabridge.twins.compiling import kernel
from wekabridge.twins.quicksort import HALF, LOW_HALF, room_for_sorting, sort_keys
from wekabridge.workers import stop_if_cancelled

CELLS_PER_CALL = 10**7  # Between calls Python can notice Ctrl-C.


class Columns(NamedTuple):
    """Each cell as a *level*: its place in one list of every feature's distinct values."""

    levels: NDArray[np.uint32]  # By feature and row.
    values: Floats  # By level. Each feature's rise, and end in NaN.
    first: Ints  # Each feature's first level, and one beyond the last.

    @classmethod
    def of(cls, cells: Floats) -> Self:
        levels, values, first = np.empty(cells.shape[::-1], np.uint32), [], [0]
        for feature, column in enumerate(cells.T):
            codes, distinct = pd.factorize(np.ascontiguousarray(column), size_hint=1024)
            distinct = np.append(distinct, np.nan)  # Which is where the code -1 of a missing value points.
            order, level_of = distinct.argsort(), np.empty(len(distinct), np.uint32)
            level_of[order] = np.arange(first[-1], first[-1] + len(distinct))
            level_of.take(codes, out=levels[feature], mode="wrap")
            values.append(distinct[order])
            first.append(first[-1] + len(distinct))
        return cls(levels, np.concatenate(values), np.array(first))

    @property
    def features(self) -> Ints:
        """By level."""
        return np.repeat(np.arange(len(self.levels)), np.diff(self.first))


def columns_of(table: TwinTable) -> Columns:
    """For `TwinTable.derived`."""
    return Columns.of(table.values)


def wekas_order(levels: NDArray[np.uint32], numeric: Ints) -> Ints:
    """Weka sorts the rows by each numeric feature in turn, to find its precision, and adds them up as they then lie."""
    count = levels.shape[1]
    keys, stride = np.arange(count), CELLS_PER_CALL // count + 1
    for start in range(0, len(numeric), stride):
        stop_if_cancelled()
        _sort_by_each(levels, numeric[start : start + stride], keys, room_for_sorting(count))
    return keys & LOW_HALF


@kernel
def _sort_by_each(levels: NDArray[np.uint32], features: Ints, keys: Ints, room: Ints) -> None:
    for feature in features:
        column = levels[feature]
        for at in range(len(keys)):
            row = keys[at] & LOW_HALF
            keys[at] = np.int64(column[row]) << HALF | row
        sort_keys(keys, len(keys), room)
