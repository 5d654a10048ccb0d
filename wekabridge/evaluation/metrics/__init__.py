"""The figures by which searches, experiments and reports judge predictions. Each is defined once, here."""

from wekabridge.evaluation.metrics import auc, counted  # noqa: F401  (Each registers its metrics.)
from wekabridge.evaluation.metrics.base import METRICS, Metric, MetricLike, as_metric, metric_named, register
from wekabridge.evaluation.metrics.predictions import Predictions, attack_labels, positive_labels

__all__ = [
    "METRICS", "Metric", "MetricLike", "Predictions", "as_metric", "attack_labels", "metric_named",
    "positive_labels", "register",
]  # fmt: skip
