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
from wekabridge.bridge.transfer import dataset_of
from wekabridge.data import Dataset, is_sparse
from wekabridge.errors import SettingError
from wekabridge.learners import inputs
from wekabridge.learners.base import AnyScheme, WekaEstimator

_CHANGES_ROWS = re.compile(r"\.instance\.|\.Transpose\b")


class Filter(TransformerMixin, WekaEstimator):
    """The base of all our filters. One learns from the rows given to `fit` and treats later rows as a test set.

    A Dataset comes back as a Dataset, with whatever the filter did to its rows, class, weights and relation name.
    Otherwise y, if given, is the last attribute and the class, as in the Explorer: floats make a numeric class,
    and all else labels. Frames come back as frames. Arrays come back as arrays, unless the filter makes
    nominal columns, which only a frame can hold.
    """

    _role = "filter"

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from a Dataset, or from X and any y."""
        self._first_batch(X, y, sample_weight)
        return self

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        """Learn from X, and return what the filter made of it."""
        return self._like(X, self._first_batch(X, y, sample_weight))

    def transform(self, X: Any, y: Any = None) -> Any:
        """Filter new rows. Only a filter that reads the class, such as ``AddClassification -error``, needs y."""
        trained = self._fitted()
        features = inputs.matched_features(self, X)
        y, weights = inputs.target_and_weights(X, y)
        if isinstance(X, Dataset):
            y = X.frame.get(self._class_name) if hasattr(self, "feature_names_in_") else y
        if y is None and self._reads_class:
            raise SettingError(
                f"{self._name} reads the class, so it can't filter X alone, and a model can't learn honestly from "
                "what it makes. Call transform with a Dataset that has the class, or with X and y."
            )
        target = None if y is None or np.all(pd.isna(y)) else inputs.any_target(y, features)
        return self._like(X, filters.apply(trained.for_use(), self._rows(features, target, weights)))

    def fit_resample(self, X: Any, y: Any = None, sample_weight: Any = None) -> tuple[Any, ...]:
        """Run a filter that adds, drops, reorders or reweights rows, or that changes the class.

        Returns the new X and y as pandas objects, and the new weights.
        """
        features, target, weights = _split(self._first_batch(X, y, sample_weight))
        if target is not None and isinstance(target.dtype, pd.CategoricalDtype):
            target = inputs.with_labels_of(inputs.target_and_weights(X, y)[0], target)
        return features, target, weights

    def filter_batches(self, first: Dataset, *later: Dataset, use_class: bool = True) -> list[Dataset]:
        """Learn from the `first` table and filter the `later` ones too, as in Weka's batch mode, to stay compatible.

        Without `use_class` the class is a column like any other, as on Weka's command line without ``-c``.
        """
        if use_class:
            return [self.fit_transform(first), *map(self.transform, later)]
        self._forget()
        self._set_header(first, inputs.fit_features(self, first.frame))
        batches = (
            self._rows(inputs.matched_features(self, data.frame), None, data.weights) for data in (first, *later)
        )
        filtered = [self._learn(next(batches)), *(filters.apply(self._trained.for_use(), rows) for rows in batches)]
        return list(map(dataset_of, filtered))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """The names of the columns that `transform` returns, but for the class. `input_features` is ignored."""
        self._fitted()
        return np.asarray(self._output_names, dtype=object)

    @property
    def _class_name(self) -> str | None:
        return self.schema_.names[self.class_index_] if self.class_index_ >= 0 else None

    def _first_batch(self, X: Any, y: Any, sample_weight: Any) -> Any:
        self._forget()
        features = inputs.fit_features(self, X)
        self._refuse_if_ignored(inputs.row_weights(sample_weight, len(features)))
        y, sample_weight = inputs.target_and_weights(X, y, sample_weight)
        target = None if y is None else inputs.any_target(y, features, X)
        self._set_header(X, features, target)
        return self._learn(self._rows(features, target, sample_weight))

    def _learn(self, rows: Any) -> Any:
        trained, filtered = filters.train(self.to_scheme(), rows)
        self._output_names = filters.feature_names(filtered)
        self._reads_class = filters.reads_class(trained, rows)
        self._changes_only_class = filters.changes_only_class(rows, filtered)
        self._trained = models.Trained(trained)
        return filtered

    def _like(self, X: Any, instances: Any) -> Any:
        """The filter's output in the form that X has."""
        if isinstance(X, Dataset):
            return dataset_of(instances)
        filtered = _split(instances)[0]
        if _CHANGES_ROWS.search(self.to_scheme()):
            raise self._not_a_transformer("works on rows")
        if len(filtered) != (X.shape[0] if hasattr(X, "shape") else len(np.asarray(X, dtype=object))):
            raise self._not_a_transformer("changes the number of rows")
        if self._class_name in filtered:
            raise self._not_a_transformer("puts y among the features")
        if self._changes_only_class:
            raise self._not_a_transformer("changes y and nothing else")
        if isinstance(X, pd.DataFrame):
            return filtered.set_axis(X.index)
        if not all(map(pd.api.types.is_float_dtype, filtered.dtypes)):
            return filtered
        columns: Any = filtered
        return columns.sparse.to_coo().tocsr() if is_sparse(filtered) else filtered.to_numpy()

    def _not_a_transformer(self, reason: str) -> SettingError:
        return SettingError(
            f"{self._name} {reason}, but a transformer must keep X in step with y and apart from it. "
            "Give it a Dataset, call fit_resample, or put the filter in a FilteredClassifier."
        )


class WekaFilter(AnyScheme, Filter):
    """Any of Weka's filters. `scheme` and `options` are as for `WekaClassifier`.

    Examples
    --------
    >>> WekaFilter("Normalize").fit([[0], [10]]).transform([[5], [20]])
    array([[0.5],
           [2. ]])
    """

    def __init__(self, scheme: str = "Normalize", options: Mapping[str, Any] | None = None) -> None:
        self.scheme = scheme
        self.options = options


def _split(instances: Any) -> tuple[pd.DataFrame, pd.Series[Any] | None, Any]:
    table, class_index = filters.output(instances)
    frame = table.to_frame()
    target = None if class_index < 0 else frame.pop(frame.columns[class_index])
    return frame, target, table.row_weights
