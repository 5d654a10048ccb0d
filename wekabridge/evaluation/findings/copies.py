"""Rows that are copies of each other, found by hashing."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekabridge.data import Bools, Dataset, Floats, Ints, label_text

Hashes: TypeAlias = NDArray[np.uint64]


def copy_groups(data: Dataset | pd.DataFrame) -> Ints:
    """For each row, the number of its group of identical copies, counted from 0 in order of appearance.

    A Dataset's rows are compared by their features, which is all that a model sees; a DataFrame's by every column.
    Give the numbers to a grouped split to keep copies on one side.

    >>> copy_groups(pd.DataFrame({"port": [80, 22, 80], "protocol": ["tcp", "tcp", "tcp"]}))
    array([0, 1, 0])
    """
    frame, target = (data.frame, data.target) if isinstance(data, Dataset) else (data, None)
    hashes = row_hashes((column for name, column in frame.items() if name != target), len(frame))
    return pd.factorize(hashes)[0].astype(np.int64)


def row_hashes(columns: Iterable[pd.Series[Any]], n_rows: int) -> Hashes:
    """64 bits a row, the same for equal cells whatever their dtype, category order or column order.

    A row's hash is the sum of its cells', to which a zero adds nothing. So the zeros of a sparse column cost no time,
    and a column can be taken out again by subtraction.
    """
    hashes = np.zeros(n_rows, dtype=np.uint64)
    for column in columns:
        rows, cells = stored_cells(column) or (slice(None), column)
        bits = _cell_bits(cells)
        # A float's information is in its high bits, which a product alone would push out.
        for factor in (hash(column.name) % 2**64 | 1, 0x9E3779B97F4A7C15):
            bits ^= bits >> np.uint64(32)
            bits *= np.uint64(factor)
        hashes[rows] += bits ^ bits >> np.uint64(29)
    return hashes


def first_copies(hashes: Hashes) -> Bools:
    """Which rows repeat no earlier row."""
    return ~pd.Index(hashes).duplicated()


def stored_cells(column: pd.Series[Any]) -> tuple[Ints, Floats] | None:
    """The rows and values of a sparse column's cells that aren't zero, or None for any other column."""
    cells = column.array
    if isinstance(cells, pd.arrays.SparseArray) and cells.dtype.kind in "iuf" and cells.fill_value == 0:
        return cells.sp_index.indices, cells.sp_values.astype(float)
    return None


def holds_tables(column: pd.Series[Any]) -> bool:
    return column.dtype == object and any(isinstance(cell, pd.DataFrame) for cell in column.dropna().head(1))


def _cell_bits(cells: pd.Series[Any] | Floats) -> Hashes:
    if cells.dtype.kind in "iu":
        whole = np.asarray(cells)
        # Doubles would merge neighbouring integers of this size.
        if whole.dtype.kind in "iu" and np.abs(whole).max(initial=0) > 2**53:
            return whole.astype(np.uint64)
    if isinstance(cells, np.ndarray) or cells.dtype.kind in "iuf":
        # Equal numbers get equal bits: adding zero turns -0.0 into 0.0, and all NaNs become one.
        values = (cells if isinstance(cells, np.ndarray) else cells.to_numpy(dtype=float, na_value=np.nan)) + 0.0
        values[np.isnan(values)] = np.nan
        return values.view(np.uint64)
    if holds_tables(cells):
        cells = cells.map(lambda table: table.to_csv(index=False), na_action="ignore")
    codes, found = pd.factorize(cells)
    if found.dtype.kind == "M":
        bits = pd.DatetimeIndex(found).as_unit("us").to_numpy("datetime64[us]").view(np.uint64)
    else:
        bits = pd.util.hash_array(np.array([*map(label_text, found)], dtype=object), categorize=False)
    return np.append(bits, np.uint64(1))[codes]
