"""What classifiers and regressors share. Weka has one kind of scheme for both."""

from __future__ import annotations

from typing import Any

import pandas as pd

from wekabridge.bridge import models
from wekabridge.data import Floats
from wekabridge.learners import inputs
from wekabridge.learners.base import Model


class Predictor(Model):
    _role = "classifier"

    def _train(self, features: pd.DataFrame, target: pd.Series[Any], sample_weight: Any) -> None:
        scheme = self.to_scheme()
        rows = self._training_rows(features, target, sample_weight)
        self._trained = models.Trained(models.train(scheme, rows))

    def _update(self, features: pd.DataFrame, target: pd.Series[Any], sample_weight: Any) -> None:
        models.update(self._trained.java, self._rows(features, target, sample_weight))

    def _distributions(self, X: Any) -> Floats:
        trained = self._fitted()
        return models.distributions(trained.for_use(), self._rows(inputs.matched_features(self, X)))
