"""LibSVM's sparse text: a label, then index:value pairs. It has no names, and only numbers.

A column is named by its index as written, att_0 or att_1 onwards, so files agree whichever index they start from.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from wekabridge.data import Dataset
from wekabridge.data.frames import sparse_frame
from wekabridge.errors import DataError
from wekabridge.io import formats, source
from wekabridge.io.combine import with_types
from wekabridge.io.expected import Expected

# Every column costs time and memory, however empty. Past this many, a file must have as many values.
MAX_EMPTY_COLUMNS = 100_000

_NUMBER = rb"[-+]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+|Infinity|NaN)"
_ROW = re.compile(rb"(?:\?|%s)(?: \d{1,15}+:%s)*+" % (_NUMBER, _NUMBER))


def read_libsvm(path: Path, *, expected: Expected | None = None) -> Dataset:
    from scipy.sparse import csc_array

    rows = _rows(path)
    counts = [row.count(b":") for row in rows.values()]
    starts = np.cumsum([0, *(1 + 2 * count for count in counts[:-1])])
    numbers = np.fromstring(b" ".join(rows.values()).replace(b":", b" ").replace(b"?", b"NaN"), sep=" ")
    indices, values = np.delete(numbers, starts).reshape(-1, 2).T
    at, indices = np.repeat(np.arange(len(rows)), counts), indices.astype(np.int64)
    lowest, highest = int(indices.min(initial=1)), int(indices.max(initial=0))
    _check_width(path, highest + 1, len(values))
    if (repeated := pd.Index(at * (highest + 1) + indices).duplicated()).any():
        line = list(rows)[at[repeated.argmax()]]
        raise DataError(f"line {line}: the index {indices[repeated.argmax()]} occurs twice.")
    known = _indices(expected.columns) if expected else []
    notes = []
    # Version 0.1 called the first column att_1, whichever index it had.
    if expected and expected.is_saved and lowest == 0 and min(known, default=0) == 1 and highest + 1 == max(known):
        indices, lowest, highest = indices + 1, 1, highest + 1
        notes.append("The file counts columns from 0 and the training table from 1, so index 0 is att_1.")
    lowest, highest = min([lowest, *known]), max([highest, *known])
    shape = len(rows), highest + 1 - lowest
    frame = sparse_frame(csc_array((values, (at, indices - lowest)), shape=shape))
    frame.columns = pd.Index([f"att_{index}" for index in range(lowest, highest + 1)])
    with warnings.catch_warnings(action="ignore", category=pd.errors.PerformanceWarning):
        frame["class"] = numbers[starts]
    return Dataset(frame, relation=formats.relation_of(path), notes=notes, sparse=True)


def with_shared_columns(parts: Sequence[Dataset]) -> list[Dataset]:
    """Tables that were read from LibSVM files, each with every column that any of them has."""
    from scipy.sparse import csc_array

    names = [f"att_{index}" for index in sorted({at for part in parts for at in _indices(part.frame.columns)})]

    def widened(part: Dataset) -> Dataset:
        if not (absent := [name for name in names if name not in part.frame]):
            return part
        zeros = sparse_frame(csc_array((len(part.frame), len(absent)))).set_axis(absent, axis="columns")
        return replace(part, frame=pd.concat([part.frame, zeros], axis="columns")[[*names, "class"]])

    return list(map(widened, parts))


def write_libsvm(data: Dataset, path: Path) -> None:
    from wekabridge.bridge import converters

    formats.require_flat(data, "LibSVM")
    if texts := [attribute.name for attribute in data.schema if attribute.kind == "string"]:
        raise DataError(f"LibSVM files hold only numbers, and column {texts[0]!r} holds strings.")
    data = data.with_class_last()
    labels = data.schema.attributes[-1].labels
    if labels and all(re.fullmatch(r"[-+]?\d+", label) for label in labels):
        data = with_types(data, {data.target: "numeric"})  # Weka would write their positions.
    first, line_end, rest = converters.save("LibSvm", data).partition(b"\n")
    # Only the highest index tells a reader how many columns there are.
    last = b" %d:" % (data.frame.shape[1] - 1)
    if first and data.frame.shape[1] > 1 and last not in first and last not in rest:
        first = first.rstrip() + last + b"0"
    path.write_bytes(first + line_end + rest)


def _rows(path: Path) -> dict[int, bytes]:
    """The rows by their lines, without comments and with single spaces."""
    rows = {}
    for number, line in enumerate(source.whole_content(path).removeprefix(b"\xef\xbb\xbf").splitlines(), start=1):
        if row := b" ".join(line.partition(b"#")[0].split()):
            if not _ROW.fullmatch(row):
                raise DataError(
                    f"line {number}: expected a number and then index:value pairs, "
                    f"but found {row[:60].decode(errors='replace')!r}."
                )
            rows[number] = row
    if not rows:
        raise DataError("The file has no rows.")
    return rows


def _indices(names: Sequence[str] | pd.Index[str]) -> list[int]:
    return [int(name.removeprefix("att_")) for name in names if re.fullmatch(r"att_\d+", name)]


def _check_width(path: Path, n_columns: int, n_values: int) -> None:
    source.check_width(path, n_columns)
    if n_columns > MAX_EMPTY_COLUMNS + n_values:
        raise DataError(
            f"{path} has {n_columns:,} columns but only {n_values:,} values, and the limit is "
            f"{MAX_EMPTY_COLUMNS:,} columns more than values. Number the columns that are used from 1 upwards."
        )
