"""What a table holds: each column's range or labels and its gaps, and the rows of each class."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import columns
from wekabridge.data.classes import holds_quantities
from wekabridge.data.dataset import Dataset
from wekabridge.data.schema import Attribute


def column_summaries(data: Dataset) -> list[dict[str, Any]]:
    """Each column's name, type and counts of missing and infinite cells, with its labels or its min and max."""
    frame = data.frame.copy(deep=False)
    frame.attrs = {}  # pandas would copy them for each column.
    return [_summary(attribute, column) for attribute, (_, column) in zip(data.schema, frame.items(), strict=True)]


def class_balance(data: Dataset) -> dict[str, int] | None:
    """The number of rows of each class, or None if the class is not labels or is in doubt."""
    if data.class_question or columns.kind_of(data.y) not in ("nominal", "numeric") or holds_quantities(data.y):
        return None
    labels = columns.labels_of(data.y)
    codes, _ = columns.label_codes(data.y, {label: code for code, label in enumerate(labels)})
    counts = np.bincount(codes[~np.isnan(codes)].astype(int), minlength=len(labels))
    return dict(zip(labels, counts.tolist(), strict=True))


def _summary(attribute: Attribute, column: pd.Series[Any]) -> dict[str, Any]:
    facts: dict[str, Any] = {"name": attribute.name, "type": attribute.kind}
    if attribute.kind != "numeric":
        facts |= {"missing": int(column.isna().sum()), "infinite": 0}
        if attribute.kind == "date" and column.count():
            facts |= {"min": str(column.min()), "max": str(column.max())}
        return facts | ({"labels": list(attribute.labels)} if attribute.kind == "nominal" else {})
    array: Any = column.array
    if isinstance(array, pd.arrays.SparseArray) and array.fill_value == 0:
        values = np.append(array.sp_values, [0.0] * (array.npoints < len(array)))
    else:
        values = columns.numbers_of(column)
    facts |= {"missing": int(np.isnan(values).sum()), "infinite": int(np.isinf(values).sum())}
    finite = values[np.isfinite(values)]
    return facts | ({"min": float(finite.min()), "max": float(finite.max())} if len(finite) else {})
