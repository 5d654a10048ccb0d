"""Finding and dropping rows that repeat an earlier one."""

from typing import TypeVar

import numpy as np
import pandas as pd

from wekabridge.data import Bools, Dataset
from wekabridge.preprocessing.base import Touched

Rows = TypeVar("Rows", Dataset, pd.DataFrame)


def repeated_rows(frame: pd.DataFrame) -> Bools:
    """Which rows equal an earlier one, as `frame.duplicated()` says, but holding one column at a time."""
    suspects = np.arange(len(frame))
    groups = np.zeros(len(frame), dtype=np.int64)
    for _, column in frame.items():
        codes, values = pd.factorize(column.iloc[suspects], use_na_sentinel=False)
        groups = pd.factorize(groups * len(values) + codes)[0]
        # A row that is already alone in its group needs no further look.
        has_company = np.bincount(groups)[groups] > 1
        suspects, groups = suspects[has_company], groups[has_company]
    repeated = np.zeros(len(frame), dtype=bool)
    repeated[suspects] = pd.Index(groups).duplicated()
    return repeated


def drop_duplicates(data: Rows) -> tuple[Rows, Touched]:
    """`data`, a Dataset or DataFrame, with only the first of each set of equal rows; and what was dropped.

    The class counts as a column. This is a function because a scikit-learn transformer can't drop rows.

    >>> unique, touched = drop_duplicates(pd.DataFrame({"bytes": [1, 1, 1], "label": ["a", "a", "b"]}))
    >>> unique.index.tolist(), touched.rows
    ([0, 2], 1)
    """
    frame = data.frame if isinstance(data, Dataset) else data
    kept = np.flatnonzero(~repeated_rows(frame))
    dropped = len(frame) - len(kept)
    return data.take(kept), Touched(dropped, dropped * frame.shape[1], len(frame))
