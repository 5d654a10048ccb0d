"""What classifiers and regressors share. Weka has one kind of scheme for both."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from wekabridge.bridge import models
from wekabridge.data import Dataset, Floats
from wekabridge.errors import DataError
from wekabridge.learners import inputs
from wekabridge.learners.base import Model


class Predictor(Model):
    """An estimator over one of Weka's classifiers, whether its class is nominal or numeric."""

    _role = "classifier"

    def _train(self, X: Any, features: pd.DataFrame, target: pd.Series[Any], sample_weight: Any) -> None:
        self._set_header(X, features, target)
        self._trained = models.Trained(models.train(self.to_scheme(), self._rows(features, target, sample_weight)))

    def _update(self, X: Any, features: pd.DataFrame, target: pd.Series[Any], sample_weight: Any) -> None:
        """Weka's incremental training: the model is built from the header alone, and then shown row after row."""
        if first := not self.__sklearn_is_fitted__():
            self._set_header(X, features, target)
        rows = self._more_rows(features, target, sample_weight)
        if first:
            self._open = models.Trained(models.train(self.to_scheme(), models.without_rows(rows)))
        self._trained = models.Trained(models.update((self._open or self._trained).java, rows))

    def _distributions(self, X: Any) -> Floats:
        trained = self._fitted()
        table = self._checked(self._encode(inputs.matched_features(self, X)))
        if trained.scheme.startswith("weka.classifiers.lazy.IBk"):
            from wekabridge.twins.ibk.fitted import twin_distributions  # Only now, as it imports numba.

            if (found := twin_distributions(trained, table)) is not None:
                return found
        return models.distributions(trained.for_use(), self._to_java(table, self.class_index_))

    def _scored(self, X: Any, y: Any, sample_weight: Any) -> tuple[Any, Any, Any]:
        """The arguments of scikit-learn's `score`. Of a Dataset, the labelled rows count, as in Weka."""
        y, sample_weight = inputs.target_and_weights(X, y, sample_weight)
        if not isinstance(X, Dataset):
            return X, y, sample_weight
        if X.target in self._input_names:
            raise DataError(f"The Dataset's class is {X.target!r}, which is a feature of this model. Set its target.")
        known = np.flatnonzero(y.notna())
        return X.take(known), y.iloc[known].to_numpy(), np.broadcast_to(sample_weight, len(y))[known]
