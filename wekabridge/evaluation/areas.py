"""The areas under one class's ROC and precision-recall curves, as Weka defines them, in NumPy alone."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Curve(NamedTuple):
    """The weight of the positive and the negative rows that score at least each threshold, from the highest down."""

    thresholds: NDArray[np.float64]
    hits: NDArray[np.float64]
    alarms: NDArray[np.float64]

    @classmethod
    def of(cls, is_positive: NDArray[np.bool_], scores: NDArray[np.float64], weights: NDArray[np.float64]) -> "Curve":
        order = np.argsort(-scores)
        ends = np.flatnonzero(np.diff(scores[order], append=np.nan))
        totals: Any = (np.where(side, weights, 0)[order].cumsum()[ends] for side in (is_positive, ~is_positive))
        return cls(scores[order[ends]], *totals)

    @property
    def roc_area(self) -> float:
        """NaN unless there are rows of both kinds."""
        pairs = self.hits[-1] * self.alarms[-1]
        below = self.alarms[-1] - self.alarms + 0.5 * np.diff(self.alarms, prepend=0)
        return float((np.diff(self.hits, prepend=0) * below).sum() / pairs) if pairs else np.nan

    @property
    def precision_recall_area(self) -> float:
        """NaN without positive rows."""
        if not self.hits[-1]:
            return np.nan
        gains = np.diff(self.hits / self.hits[-1], prepend=0)
        rises = gains > 0
        return float((self.hits[rises] / (self.hits + self.alarms)[rises] * gains[rises]).cumsum()[-1])
