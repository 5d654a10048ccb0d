"""Finds what makes a score look better than it is: leaking columns, row ids, and rows seen twice."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekabridge.data import Dataset, Floats, Ints, label_text, require_columns

# With fewer rows, honest columns separate the classes or count upwards by chance.
MIN_ROWS = 20
# Columns are judged on this many rows, which settles a share of 99% beyond doubt.
SAMPLE_ROWS = 20_000
# A column leaks when it removes this share of the errors made by guessing the commonest class.
LEAK_STRENGTH = 0.99
# A numeric class with more values than this is a quantity, not a set of labels.
MAX_NUMERIC_LABELS = 50
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid|index|idx|row|rowid|key|unnamed)([\W_]|$))|[a-z]I[Dd]$")


@dataclass(frozen=True)
class Finding:
    """One reason to doubt a score. `str(finding)` is a sentence; `rows` counts the rows concerned."""

    kind: Literal["leak", "row_id", "duplicates", "overlap"]
    message: str
    column: str | None = None
    rows: int | None = None

    def __str__(self) -> str:
        return self.message


def audit(train: Dataset | pd.DataFrame, test: Dataset | pd.DataFrame | None = None) -> list[Finding]:
    """Look for columns that give the class away or number the rows, repeated rows, and rows in both sets.

    Clean data gives an empty list. A DataFrame's class is its last column.

    >>> from wekabridge.datasets import synthetic_flows
    >>> flows = synthetic_flows(500)
    >>> audit(flows)
    []
    >>> flows.frame.insert(0, "verdict", flows.y.map({"normal": "pass", "attack": "block"}))
    >>> [(finding.kind, finding.column) for finding in audit(flows)]
    [('leak', 'verdict')]
    """
    train = train if isinstance(train, Dataset) else Dataset(train)
    judged = len(train.frame) >= MIN_ROWS and not _holds_tables(train.y)
    findings = list(_column_findings(train)) if judged else []
    # An id makes every row unique, and would hide the repeats.
    ids = {finding.column for finding in findings if finding.kind == "row_id"}
    compared = [name for name in train.frame.columns if name not in ids]
    rows = _row_hashes(train.frame, compared)
    if repeats := len(rows) - len(pd.unique(rows)):
        message = (
            f"{_share(repeats, len(rows))} rows repeat an earlier row. "
            "Copies on both sides of a split make scores look better."
        )
        findings.append(Finding("duplicates", message, rows=repeats))
    if test is not None:
        frame = test.frame if isinstance(test, Dataset) else test
        if train.target not in frame.columns:
            compared.remove(train.target)
            rows = _row_hashes(train.frame, compared)
        require_columns(compared, frame.columns)
        if shared := int(pd.Series(_row_hashes(frame, compared)).isin(rows).sum()):
            message = f"{_share(shared, len(frame))} test rows are also training rows."
            findings.append(Finding("overlap", message, rows=shared))
    return findings


def _share(count: int, total: int) -> str:
    percent = "under 0.1%" if count < total / 1000 else f"{count / total:.1%}"
    return f"{count:,} of {total:,} ({percent})"


def _column_findings(data: Dataset) -> Iterator[Finding]:
    labelled = np.flatnonzero(data.y.notna())
    rows = np.random.default_rng(0).choice(labelled, min(len(labelled), SAMPLE_ROWS), replace=False)
    y = data.y.iloc[rows]
    classes, labels = pd.factorize(y)
    quantity = pd.api.types.is_numeric_dtype(y) and len(labels) > min(MAX_NUMERIC_LABELS, len(y) / 4)
    for name, column in data.frame.items():
        if name == data.target or _holds_tables(column):
            continue
        if _is_row_id(str(name), column):
            message = (
                f"Column {name!r} looks like a row id. A learner can use it to tell where in the file "
                "a row came from; leave it out."
            )
            yield Finding("row_id", message, str(name))
        elif len(rows) >= MIN_ROWS:
            cells = column.iloc[rows]
            if _tracks(cells, y) if quantity else _predicts(cells, classes):
                message = (
                    f"Column {name!r} alone gives the class {data.target!r} away. "
                    "Leave it out unless it is known before the class is."
                )
                yield Finding("leak", message, str(name))


def _holds_tables(column: pd.Series[Any]) -> bool:
    return column.dtype == object and any(isinstance(cell, pd.DataFrame) for cell in column.dropna().head(1))


def _is_row_id(name: str, column: pd.Series[Any]) -> bool:
    """Whether values never repeat, and are whole numbers close together, codes, or named as ids."""
    if pd.api.types.is_numeric_dtype(column):
        values = column.to_numpy(dtype=float, na_value=np.nan)
        if len(np.unique(values[:1000])) < len(values[:1000]) or not np.isfinite(values).all():
            return False
        if (values != values.round()).any():
            return False
        counts_rows = np.ptp(values) < 1.5 * len(values) or column.is_monotonic_increasing
    elif not column.head(1000).is_unique or column.hasnans or column.dtype.kind == "M":
        return False
    else:
        counts_rows = column.head(1000).astype(str).str.fullmatch(r"\S*\d\S*").all()
    return bool((counts_rows or ID_NAME.search(name)) and column.is_unique)


def _tracks(cells: pd.Series[Any], y: pd.Series[Any]) -> bool:
    """Whether a column is the numeric class in other units."""
    if not pd.api.types.is_numeric_dtype(cells):
        return False
    pairs = np.array([cells.to_numpy(float, na_value=np.nan), y.to_numpy(float)])
    pairs = pairs[:, np.isfinite(pairs).all(axis=0)]
    with np.errstate(all="ignore"):
        return pairs.shape[1] >= MIN_ROWS and bool(abs(np.corrcoef(pairs)[0, 1]) > 0.9999)


def _predicts(cells: pd.Series[Any], classes: Ints) -> bool:
    """Whether rows with the same value, or with neighbouring numbers, nearly always share their class."""
    guessing_errors = len(classes) - np.bincount(classes).max()
    if guessing_errors < MIN_ROWS / 4 or classes.max() > len(classes) / 4:
        return False
    numeric = pd.api.types.is_numeric_dtype(cells)
    keys = cells.to_numpy(float, na_value=np.nan) if numeric else pd.factorize(cells)[0]
    values, codes = np.unique(keys, return_inverse=True)
    allowed = (1 - LEAK_STRENGTH) * guessing_errors
    # A value seen once predicts its own row and proves nothing, so values must be shared by many rows.
    if len(values) <= len(cells) / 5:
        pairs, counts = np.unique(codes * len(classes) + classes, return_counts=True)
        commonest = np.zeros(len(values), np.int64)
        np.maximum.at(commonest, pairs // len(classes), counts)
        if len(cells) - commonest[commonest > 1].sum() <= allowed:
            return True
    if not numeric:
        return False
    # The rows come in random order, so a stable sort leaves ties mixed.
    changes = np.count_nonzero(np.diff(classes[np.argsort(codes, kind="stable")]))
    return bool(changes <= classes.max() + 2 * allowed)


def _row_hashes(frame: pd.DataFrame, names: list[str]) -> NDArray[np.uint64]:
    """64 bits a row, the same for equal cells whatever their dtype or category order."""
    hashes = np.zeros(len(frame), dtype=np.uint64)
    for name in names:
        hashes ^= _cell_bits(frame[name])
        # A float's information is in its high bits, which a product alone would push out.
        hashes ^= hashes >> np.uint64(32)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes


def _cell_bits(column: pd.Series[Any]) -> NDArray[np.uint64]:
    if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column):
        # Equal numbers get equal bits: adding zero turns -0.0 into 0.0, and all NaNs become one.
        values: Floats = column.to_numpy(dtype=float, na_value=np.nan) + 0.0
        values[np.isnan(values)] = np.nan
        return values.view(np.uint64)
    if _holds_tables(column):
        column = column.map(lambda table: table.to_csv(index=False), na_action="ignore")
    codes, found = pd.factorize(column)
    hashes = pd.util.hash_array(np.array([*map(label_text, found)], dtype=object), categorize=False)
    bits: NDArray[np.uint64] = np.append(hashes, np.uint64(0))[codes]
    return bits
