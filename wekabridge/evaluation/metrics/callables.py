"""The user's own functions, and scikit-learn's scorers, as metrics."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin

from wekabridge.errors import DataError, SettingError
from wekabridge.evaluation.confusion import Scores
from wekabridge.evaluation.metrics.predictions import Predictions


def is_scorer(function: Callable[..., float]) -> bool:
    """Whether it is called as ``function(estimator, X, y)``."""
    parameters = inspect.signature(function).parameters.values()
    return sum(p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD) for p in parameters) == 3


def by_function(function: Callable[..., float], predictions: Predictions) -> Scores:
    weights = _weights(function, predictions)
    return np.array([float(function(actual, found, **weights)) for actual, found in _as_labels(predictions)])


def by_scorer(scorer: Callable[..., float], predictions: Predictions) -> Scores:
    assert predictions.distributions is not None
    weights, labelled = _weights(scorer, predictions), predictions.actual >= 0
    present = np.unique(predictions.actual[labelled])
    labels = pd.Index(predictions.labels).to_numpy()[present]
    order = labels.argsort()
    scores = []
    for (actual, found), shares in zip(_as_labels(predictions), predictions.distributions, strict=True):
        model = _Answers(found, shares[labelled][:, present[order]], labels[order])
        scores.append(float(scorer(model, np.empty((len(actual), 0)), actual, **weights)))
    return np.array(scores)


class _Answers(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Stands for the fitted model that a scorer wants to ask."""

    def __init__(self, predicted: Any, shares: Any, classes_: Any) -> None:
        self.predicted, self.shares, self.classes_ = predicted, shares, classes_

    def predict(self, X: Any) -> Any:
        return self.predicted

    def predict_proba(self, X: Any) -> Any:
        return self.shares


def _as_labels(predictions: Predictions) -> Iterator[tuple[Any, Any]]:
    labels, labelled = pd.Index(predictions.labels).to_numpy(), predictions.actual >= 0
    for predicted in predictions.predicted[:, labelled]:
        if (predicted < 0).any():
            raise DataError("The learner left rows unclassified, which only our own metrics can count. Name one.")
        yield labels[predictions.actual[labelled]], labels[predicted]


def _weights(function: Callable[..., float], predictions: Predictions) -> dict[str, Scores]:
    weights = predictions.weights[predictions.actual >= 0]
    if not np.ptp(weights):
        return {}
    try:
        inspect.signature(function).bind_partial(sample_weight=weights)
    except TypeError:
        raise SettingError("The rows have weights. Give the metric a sample_weight parameter.") from None
    return {"sample_weight": weights}
