"""The metrics that follow from a confusion matrix."""

from collections.abc import Callable
from functools import partial

from wekabridge.errors import SettingError
from wekabridge.evaluation import confusion
from wekabridge.evaluation.confusion import Scores
from wekabridge.evaluation.metrics.base import Metric, register
from wekabridge.evaluation.metrics.predictions import Predictions


def _of_all_classes(score: Callable[..., Scores], predictions: Predictions) -> Scores:
    return score(predictions.confusion)


def _of_the_positive(score: Callable[..., Scores], predictions: Predictions) -> Scores:
    return score(predictions.confusion, predictions.positive)


def _average_cost(predictions: Predictions) -> Scores:
    """An unclassified row costs as much as its worst mistake would."""
    if predictions.costs is None:
        raise SettingError("The metric 'cost' needs a cost matrix. Give costs=, or --costs.")
    counts, costs = predictions.confusion, predictions.costs
    average: Scores = ((counts[..., :-1] * costs).sum((1, 2)) + counts[..., -1] @ costs.max(1)) / counts.sum((1, 2))
    return average


register(Metric("accuracy", "Accuracy", partial(_of_all_classes, confusion.accuracy), is_share=True))
register(Metric("f1", "Weighted F1", partial(_of_all_classes, confusion.weighted_f1), is_share=True))
register(Metric("macro_f1", "Macro-F1", partial(_of_all_classes, confusion.macro_f1), is_share=True))
register(
    Metric(
        "balanced_accuracy", "Balanced accuracy", partial(_of_all_classes, confusion.balanced_accuracy), is_share=True
    )
)
register(Metric("g_mean", "G-mean", partial(_of_all_classes, confusion.g_mean), is_share=True))
register(Metric("kappa", "Kappa", partial(_of_all_classes, confusion.kappa)))
register(Metric("mcc", "MCC", partial(_of_all_classes, confusion.mcc)))
register(Metric("detection_rate", "Detection rate", partial(_of_the_positive, confusion.detection_rate), is_share=True))
register(
    Metric(
        "false_alarm_rate",
        "False alarm rate",
        partial(_of_the_positive, confusion.false_alarm_rate),
        greater_is_better=False,
        is_share=True,
    )
)
register(Metric("cost", "Average cost", _average_cost, greater_is_better=False))
