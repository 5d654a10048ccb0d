"""From confusion matrices to the one number that a search maximises."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np

from wekabridge.checks import require_choice, require_positive
from wekabridge.data import Floats
from wekabridge.errors import SettingError
from wekabridge.evaluation import metrics

Metric: TypeAlias = str | Mapping[str, float]

METRICS: dict[str, Callable[[Floats], Floats]] = {
    "accuracy": metrics.accuracy,
    "f1": metrics.weighted_f1,
    "mcc": metrics.mcc,
}


def metric_weights(metric: Metric) -> dict[str, float]:
    """Check a metric's name, or a mix such as ``{"accuracy": 0.5, "f1": 0.5}``, and give it as a mix."""
    mix = dict(metric) if isinstance(metric, Mapping) else {metric: 1.0}
    if not mix:
        raise SettingError("The mix of metrics is empty. Give, for example, {'accuracy': 0.5, 'f1': 0.5}.")
    for name, weight in mix.items():
        require_choice("The metric", name, METRICS)
        require_positive(f"The weight of {name}", weight)
    return mix


def mixed_score(confusions: Floats, weights: Mapping[str, float]) -> Floats:
    scores: Floats = np.sum([weight * METRICS[name](confusions) for name, weight in weights.items()], axis=0)
    return scores
