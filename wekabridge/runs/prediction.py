"""New rows on their way to a run's model, which takes them prepared: preprocessed, and inside the training ranges."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from wekabridge.data import Floats
from wekabridge.evaluation.target import unseen_note

Ranges: TypeAlias = Mapping[str, tuple[float | None, float | None]]

# Format 1 left test values outside the training range, but rarely.
MOST_OUTSIDE = 0.1


def within(frame: pd.DataFrame, ranges: Ranges) -> pd.DataFrame:
    """The frame with its numbers moved into their ranges. Where training had no value, none is kept."""
    frame = frame.copy(deep=False)
    for name in ranges.keys() & set(frame.columns):
        low, high = np.array(ranges[name], dtype=float)
        frame[name] = np.clip(frame[name].to_numpy(float, na_value=np.nan), low, high)
    return frame


def unseen_notes(raw: pd.DataFrame, prepared: pd.DataFrame) -> list[str]:
    """Count the cells that had a value and lost it."""
    lost = {name: (column.isna().to_numpy() & raw[name].notna().to_numpy()).sum() for name, column in prepared.items()}
    return [unseen_note(str(name), int(count)) for name, count in lost.items() if count]


def form_of(given: pd.DataFrame, treated: pd.DataFrame, train: pd.DataFrame) -> Literal["raw", "prepared"] | None:
    """Whether rows are plainly raw or plainly prepared already, by which reading looks like the model's `train` rows.

    `treated` is what preprocessing makes of the `given` rows. None means that the rows don't tell.
    """
    leanings, outside = [], []
    for name, column in train.select_dtypes("number").items():
        present = given[name].notna().to_numpy()
        known, after = np.sort(column.dropna().to_numpy(float)), treated[name].to_numpy(float)[present]
        before = pd.to_numeric(given[name].astype(object), errors="coerce").to_numpy(float)[present]
        if not len(known) or np.array_equal(before, after):
            continue
        outside.append(np.mean(~((known[0] <= before) & (before <= known[-1]))))
        if np.isnan(after).all() and np.isin(before, known).all():
            return "prepared"  # The codes of labels, which are no labels themselves.
        leanings.append(_distance(after, known) - _distance(before, known))
    if not leanings:
        return None
    # Two samples of one distribution differ by about this much.
    margin, leaning = 1 / np.sqrt(min(len(given), len(train))), np.mean(leanings)
    if np.mean(outside) > MOST_OUTSIDE or leaning < -margin:
        return "raw"
    return "prepared" if leaning > margin else None


def _distance(values: Floats, known: Floats) -> float:
    """Kolmogorov and Smirnov's distance between two samples, of which `known` is sorted."""
    values, points = np.sort(values), np.concatenate([values, known])
    ours, theirs = (np.searchsorted(sample, points, side="right") / len(sample) for sample in (values, known))
    return float(np.abs(ours - theirs).max())
