"""The area under the ROC curve."""

import numpy as np

from wekabridge.evaluation.areas import Curve
from wekabridge.evaluation.confusion import Scores
from wekabridge.evaluation.metrics.base import Metric, register
from wekabridge.evaluation.metrics.predictions import Predictions


def _area(predictions: Predictions) -> Scores:
    """Of the positive classes if there are two or they were named; else the mean of each class against the rest."""
    assert predictions.distributions is not None
    labelled = predictions.actual >= 0
    actual, weights = predictions.actual[labelled], predictions.weights[labelled]
    one_curve = predictions.named_positive or len(predictions.labels) == 2
    sides = [list(predictions.positive)] if one_curve else np.unique(actual)[:, None].tolist()
    areas = [
        [Curve.of(np.isin(actual, side), shares[:, side].sum(axis=1)[labelled], weights).roc_area for side in sides]
        for shares in predictions.distributions
    ]
    means: Scores = np.mean(areas, axis=1)
    return means


register(Metric("auc", "AUC", _area, needs_distributions=True))
