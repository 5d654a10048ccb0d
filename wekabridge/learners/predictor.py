"""What classifiers and regressors share. Weka has one kind of scheme for both."""

from __future__ import annotations

from collections.abc import Callable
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
    #: For a model that was trained on preprocessed rows: raises if it is given others.
    require_form_: Callable[[Any, Any], None] | None = None

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share in lowering the entropy, or squared error, of a tree; of a forest, the trees' mean.

        J48, REPTree, RandomTree, RandomForest, and Bagging or RandomCommittee of those, have it.
        """
        shares = models.importances(self._fitted().java, self._header())
        if shares is None:
            raise AttributeError(f"{self._name} is not a tree or a forest with feature_importances_.")
        return np.delete(shares, self.class_index_)

    @property
    def coef_(self) -> Floats:
        """The weights that LinearRegression, Logistic, SGD or a linear SMO prints. The last two scale their inputs.

        A regressor has one for each feature. A classifier has rows of them: one that favours ``classes_[1]``, if
        there are two classes, and else Weka's own for each label or pair of labels. Where Weka has made several
        inputs of a nominal feature, that gets the weight which is farthest from 0.
        """
        found = models.coefficients(self._fitted().java)
        if found is None:
            raise AttributeError(f"{self._name} is not a linear model with coef_.")
        columns = {name: at for at, name in enumerate(self._input_names)}
        weights = np.zeros((len(found[1]), len(columns)))
        for name, column in zip(found[0], found[1].T, strict=True):
            while name not in columns and "=" in name:  # The input for a label is called feature=label.
                name = name.rpartition("=")[0]
            if (at := columns.get(name)) is not None:
                weights[:, at] = np.where(abs(column) > abs(weights[:, at]), column, weights[:, at])
        return self._oriented(weights)

    def _forget(self) -> None:
        super()._forget()
        if self.require_form_:
            del self.require_form_

    def _oriented(self, weights: Floats) -> Floats:
        """Weka's rows of weights, in the shape and with the signs that scikit-learn has."""
        row: Floats = weights[0]
        return row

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
        if self.require_form_:
            self.require_form_(self, X)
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
