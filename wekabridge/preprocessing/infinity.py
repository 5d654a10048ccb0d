"""Infinite cells, one of which would make Weka scale the rest of its column to 0."""

import math
from dataclasses import replace

from wekabridge.data import Dataset


def without_infinity(data: Dataset) -> Dataset:
    """The table with its infinite cells missing, and a note that counts them."""
    frame, counts = data.frame.copy(deep=False), {}
    for name, column in data.frame.items():
        if column.dtype.kind == "f" and (infinite := column.isin([math.inf, -math.inf])).any():
            frame[name], counts[name] = column.mask(infinite), int(infinite.sum())
    places = ", ".join(f"{count:,} in {name!r}" for name, count in counts.items())
    notes = [f"Infinite cells are treated as missing: {places}."] if counts else []
    return replace(data, frame=frame, notes=[*data.notes, *notes])
