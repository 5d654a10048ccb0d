"""The rows that an evaluation trains or tests on, checked once and cut many times."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import _safe_indexing

from wekabridge.data import Dataset, Floats, Ints, Schema, Table, as_frame, with_class
from wekabridge.errors import DataError, SettingError
from wekabridge.evaluation.target import as_quantities
from wekabridge.learners import inputs


@dataclass(frozen=True, eq=False)
class Rows:
    """Features as the user gave them, since a Pipeline may want text or a sparse matrix; a class; weights.

    `y` has the features' index, and is categorical unless this is regression.
    """

    X: Any
    y: pd.Series[Any]
    weights: Floats

    @classmethod
    def of(cls, X: Any, y: Any, sample_weight: Any, *, regression: bool) -> Rows:
        if isinstance(X, Dataset):
            if y is not None:
                raise SettingError("A Dataset has its own class column. Give it alone, or give its X and y.")
            X, y, sample_weight = X.X, X.y, X.weights if sample_weight is None else sample_weight
        count = X.shape[0] if hasattr(X, "shape") else len(X)
        if not count:
            raise DataError("There are no rows to evaluate on.")
        index = X.index if isinstance(X, pd.Series) else pd.RangeIndex(count)
        features = as_frame(X) if isinstance(X, pd.DataFrame) else pd.DataFrame(index=index)
        classes = inputs.numeric_target(as_quantities(y), features) if regression else inputs.class_labels(y, features)
        weights = inputs.row_weights(sample_weight, count)
        rowwise = X.tocsr() if hasattr(X, "tocsr") else X
        return cls(rowwise, classes, np.ones(count) if weights is None else weights)

    def __len__(self) -> int:
        return len(self.y)

    @property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    def take(self, positions: Ints) -> Rows:
        return Rows(_safe_indexing(self.X, positions), self.y.iloc[positions], self.weights[positions])

    def with_fixed_labels(self) -> Rows:
        """Text columns as categories, so that every part has the header of the whole, as in Weka."""
        frame = as_frame(self.X).set_axis(self.y.index)
        nominal = [attribute.name for attribute in Schema.of(frame) if attribute.kind == "nominal"]
        return replace(self, X=frame.astype(dict.fromkeys(nominal, "category")))

    def unseen_in(self, test: Rows) -> dict[str, int]:
        """By column, the test cells with a label that these rows don't declare."""
        if not (isinstance(self.X, pd.DataFrame) and isinstance(test.X, pd.DataFrame)):
            return {}
        known, new = as_frame(self.X), as_frame(test.X)
        shared = (a for a in Schema.of(known) if a.kind == "nominal" and a.name in new)
        return Schema(tuple(shared)).encode(new).unseen

    @cached_property
    def table(self) -> Table:
        """The rows as Weka stores them, with the class last."""
        features = as_frame(self.X).set_axis(self.y.index)
        inputs.refuse_infinity(features)
        frame = with_class(features, self.y)
        return replace(Schema.of(frame).encode(frame, sparse=True), weights=self.weights)
