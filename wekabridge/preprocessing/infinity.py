"""Infinite cells, one of which would make Weka scale the rest of its column to 0."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wekabridge.data import Dataset


def without_infinity(data: Dataset) -> Dataset:
    """`data` with its infinite cells missing, and a note that counts them."""
    frame, notes = finite_frame(data.frame)
    return replace(data, frame=frame, notes=[*data.notes, *notes])


def finite_frame(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The frame with its infinite cells missing, and the note, if there were any."""
    finite, counts = frame.copy(deep=False), {}
    for name, column in pd.DataFrame(frame, copy=False).items():  # Without attrs, which each column would copy.
        if column.dtype.kind == "f" and (count := int(np.isinf(column.array).sum())):
            finite[name], counts[name] = column.mask(column.isin([np.inf, -np.inf])), count
    places = ", ".join(f"{count:,} in {name!r}" for name, count in counts.items())
    return finite, [f"Infinite cells are treated as missing: {places}."] if counts else []
