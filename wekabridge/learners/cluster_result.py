"""The evaluation of a clusterer on some rows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.bridge.clusters import Assessment
from wekabridge.data import Dataset


@dataclass(frozen=True, repr=False, eq=False)
class ClusterResult:
    """What Weka says of a clusterer on some rows. Printed, it is the Explorer's text.

    Attributes
    ----------
    assignments : Series
        Each row's cluster; -1 for a row that is in none.
    log_likelihood : float or None
        The mean over the rows, for a clusterer that has a density.
    classes_to_clusters : DataFrame or None
        The number of rows, class by cluster. This and the rest need the rows' classes.
    cluster_classes : dict or None
        The class that each cluster stands for, in the matching with the fewest errors; None for one that is left over.
    incorrect : int or None
        The rows whose class is not their cluster's.
    """

    text: str
    assignments: pd.Series[int]
    log_likelihood: float | None
    classes_to_clusters: pd.DataFrame | None = None
    cluster_classes: dict[int, Any] | None = None
    incorrect: int | None = None

    @classmethod
    def of(cls, found: Assessment, index: pd.Index[Any], y: pd.Series[Any] | None) -> ClusterResult:
        assignments = pd.Series(found.assignments, index, name="cluster")
        if y is None or found.classes is None:
            return cls(found.text, assignments, found.log_likelihood)
        labels, codes = y.cat.categories, y.cat.codes.to_numpy()
        counted = (codes >= 0) & (found.assignments >= 0)
        counts = np.zeros((len(labels), len(found.classes)), dtype=np.int64)
        np.add.at(counts, (codes[counted], found.assignments[counted]), 1)
        return cls(
            found.text,
            assignments,
            found.log_likelihood,
            pd.DataFrame(counts, labels.rename(y.name)).rename_axis(columns="cluster"),
            {at: None if code < 0 else labels.tolist()[code] for at, code in enumerate(found.classes)},
            int((counted & (found.classes[found.assignments] != codes)).sum()),
        )

    @property
    def sizes(self) -> pd.Series[int]:
        """The number of rows in each cluster that has any."""
        return self.assignments.value_counts().sort_index()

    @property
    def percent_incorrect(self) -> float | None:
        """`incorrect`, as a percentage of all the rows."""
        return None if self.incorrect is None else 100 * self.incorrect / len(self.assignments)

    def added_to(self, data: Dataset) -> Dataset:
        """The rows that were clustered, with a last column that holds each one's cluster."""
        name = "cluster"
        while name in data.frame:
            name += "_"
        clusters = pd.Categorical.from_codes(self.assignments.to_numpy(), pd.RangeIndex(self.assignments.max() + 1))
        return replace(data, frame=data.frame.assign(**{name: clusters}))

    def to_dict(self) -> dict[str, Any]:
        """The figures, in the types that JSON has."""
        counts, likelihood = self.classes_to_clusters, self.log_likelihood
        return {
            "sizes": self.sizes.to_dict(),
            "log_likelihood": likelihood if likelihood is not None and np.isfinite(likelihood) else None,
            "classes_to_clusters": None if counts is None else counts.T.to_dict("list"),
            "cluster_classes": self.cluster_classes,
            "incorrect": self.incorrect,
            "percent_incorrect": self.percent_incorrect,
        }

    def __repr__(self) -> str:
        return self.text
