"""Weka's filters as scikit-learn transformers."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import TransformerMixin

from wekabridge.bridge import filters, models
from wekabridge.data import is_sparse
from wekabridge.errors import SettingError
from wekabridge.learners import inputs
from wekabridge.learners.base import AnyScheme, WekaEstimator

_CHANGES_ROWS = re.compile(r"\.instance\.|\.Transpose\b")


class WekaFilter(TransformerMixin, AnyScheme, WekaEstimator):
    """Any of Weka's filters. It learns from the rows given to `fit` and treats later rows as a test set.

    If y is given it is the last attribute and the class, as in the Explorer: floats make a numeric class,
    and all else labels. Frames come back as frames. Arrays come back as arrays, unless the filter makes
    nominal columns, which only a frame can hold. The parameters are those of `WekaClassifier`.

    Examples
    --------
    >>> WekaFilter("Normalize").fit([[0], [10]]).transform([[5], [20]])
    array([[0.5],
           [2. ]])
    """

    _role = "filter"

    def __init__(self, scheme: str = "Normalize", options: Mapping[str, Any] | None = None) -> None:
        self.scheme = scheme
        self.options = options

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from a DataFrame or array."""
        self._first_batch(X, y, sample_weight)
        return self

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        """Learn from X, and return what the filter made of it."""
        self._require_same_rows()
        return self._like(X, self._first_batch(X, y, sample_weight)[0])

    def transform(self, X: Any) -> Any:
        """Filter new rows."""
        trained = self._fitted()
        self._require_same_rows()
        rows = self._rows(inputs.matched_features(self, X))
        return self._like(X, _split(filters.apply(trained.for_use(), rows))[0])

    def fit_resample(self, X: Any, y: Any = None, sample_weight: Any = None) -> tuple[Any, ...]:
        """Run a filter that adds, drops, reorders or reweights rows, or that changes the class.

        Returns the new X and y as pandas objects, and the new weights.
        """
        features, target, weights = self._first_batch(X, y, sample_weight)
        if target is not None and isinstance(target.dtype, pd.CategoricalDtype):
            target = inputs.with_labels_of(y, target)
        return features, target, weights

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """The names of the columns that `transform` returns."""
        self._fitted()
        return np.asarray(self._output_names, dtype=object)

    def _first_batch(self, X: Any, y: Any, sample_weight: Any) -> tuple[pd.DataFrame, Any, Any]:
        self._forget()
        scheme = self.to_scheme()
        features = inputs.fit_features(self, X)
        target = None if y is None else inputs.any_target(y, features)
        trained, filtered = filters.train(scheme, self._training_rows(features, target, sample_weight))
        features, target, weights = _split(filtered)
        self._trained, self._output_names = models.Trained(trained), list(features.columns)
        return features, target, weights

    def _require_same_rows(self) -> None:
        if _CHANGES_ROWS.search(self.to_scheme()):
            raise self._not_a_transformer("works on rows")

    def _not_a_transformer(self, reason: str) -> SettingError:
        return SettingError(
            f"{self.to_scheme().split()[0]} {reason}, but a transformer must keep X in step with y and apart "
            "from it. Call fit_resample, or put the filter in a FilteredClassifier."
        )

    def _like(self, X: Any, filtered: pd.DataFrame) -> Any:
        if len(filtered) != (X.shape[0] if hasattr(X, "shape") else len(np.asarray(X, dtype=object))):
            raise self._not_a_transformer("changes the number of rows")
        if self.class_index_ >= 0 and self.schema_.names[self.class_index_] in filtered:
            raise self._not_a_transformer("puts y among the features")
        if isinstance(X, pd.DataFrame):
            return filtered.set_axis(X.index)
        if not all(map(pd.api.types.is_float_dtype, filtered.dtypes)):
            return filtered
        columns: Any = filtered
        return columns.sparse.to_coo().tocsr() if is_sparse(filtered) else filtered.to_numpy()


def _split(instances: Any) -> tuple[pd.DataFrame, pd.Series[Any] | None, Any]:
    table, class_index = filters.output(instances)
    frame = table.to_frame()
    target = None if class_index < 0 else frame.pop(frame.columns[class_index])
    return frame, target, table.row_weights
