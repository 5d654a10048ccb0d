"""A table's columns as ranks, and the order in which NaiveBayes adds up its rows."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wekabridge.data import Floats, Ints
from wekabridge.twins.base import TwinTable
from wekabridge.twins.compiling import kernel
from wekabridge.twins.quicksort import HALF, LOW_HALF, room_for_sorting, sort_keys
from wekabridge.workers import stop_if_cancelled

CELLS_PER_CALL = 10**7  # Between calls Python can notice Ctrl-C.
SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio.


class Columns(NamedTuple):
    """Each cell as a *level*: its place in one list of every feature's distinct values."""

    levels: NDArray[np.uint32]  # By feature and row.
    values: Floats  # By level. Each feature's begin with NaN.
    first: Ints  # Each feature's first level, and one beyond the last.

    @classmethod
    def of(cls, cells: Floats) -> Self:
        count, features = cells.shape
        levels, first = np.empty((features, count), np.uint32), np.zeros(features + 1, np.int64)
        values = np.empty((count + 1) * features)  # Room that is never written takes no memory.
        _find_levels(cls(levels, values, first), cells, np.zeros(2 << count.bit_length(), np.uint32))
        return cls(levels, values[: first[-1]].copy(), first)

    @property
    def features(self) -> Ints:
        """By level."""
        return np.repeat(np.arange(len(self.levels)), np.diff(self.first))


@kernel
def _find_levels(columns: Columns, cells: Floats, hashed: NDArray[np.uint32]) -> None:
    """Earlier features' levels count as empty places in the hash table, so it is never cleared."""
    end = 0
    for feature in range(len(columns.levels)):
        missing, end = end, end + 1
        columns.values[missing] = np.nan
        for row in range(len(cells)):
            value, level = cells[row, feature] + 0.0, missing  # The sum makes the two zeros one.
            if not np.isnan(value):
                bits = np.float64(value).view(np.uint64)
                place = np.uint32((bits ^ bits >> np.uint64(32)) * SCATTER >> np.uint64(32)) & (len(hashed) - 1)
                while hashed[place] > missing and columns.values[hashed[place]] != value:
                    place = (place + 1) & (len(hashed) - 1)
                if hashed[place] <= missing:
                    hashed[place], columns.values[end], end = end, value, end + 1
                level = hashed[place]
            columns.levels[feature, row] = level
        columns.first[feature + 1] = end


def ranked_columns(table: TwinTable) -> Columns:
    """For `TwinTable.derived`: columns whose levels rise with their values."""
    levels, values, first = Columns.of(table.values)
    order, level_of = np.arange(len(values)), np.empty(len(values), np.uint32)
    for start, stop in zip(first[:-1] + 1, first[1:], strict=True):
        order[start:stop] = start + values[start:stop].argsort()
    level_of[order] = np.arange(len(values))
    for column in levels:
        column[:] = level_of.take(column)
    return Columns(levels, values[order], first)


def wekas_order(levels: NDArray[np.uint32], first: Ints, numeric: Ints) -> Ints:
    """Weka sorts the rows by each numeric feature in turn, to find its precision, and adds them up as they then lie."""
    count = levels.shape[1]
    keys, stride = np.arange(count), CELLS_PER_CALL // count + 1
    for start in range(0, len(numeric), stride):
        stop_if_cancelled()
        _sort_by_each(levels, first, numeric[start : start + stride], keys, room_for_sorting(count))
    keys &= LOW_HALF
    return keys


@kernel
def _sort_by_each(levels: NDArray[np.uint32], first: Ints, features: Ints, keys: Ints, room: Ints) -> None:
    for feature in features:
        column, missing = levels[feature], first[feature]
        for at in range(len(keys)):
            row = keys[at] & LOW_HALF
            rank = first[feature + 1] if column[row] == missing else np.int64(column[row])
            keys[at] = rank << HALF | row
        sort_keys(keys, len(keys), room)
