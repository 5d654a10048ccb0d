"""The figures that the papers give, under the names that they use."""

from typing import Any

from numpy.typing import NDArray

from wekabridge.evaluation import confusion
from wekabridge.evaluation.metrics import positive_labels
from wekabridge.runs.record import Evaluation, Figure

RATE, FAULT_RATE = Figure(form="rate", greater_is_better=True), Figure(form="rate", greater_is_better=False)
DEFINITIONS = {  # Any other figure is a rate that is better higher.
    **dict.fromkeys(("error rate", "false alarm rate", "false discovery rate"), FAULT_RATE),
    **dict.fromkeys(("MCC", "AUC"), Figure(form="decimal", greater_is_better=True)),
    **dict.fromkeys(("FP", "FN"), Figure(form="count", greater_is_better=False)),
    **dict.fromkeys(("features", "TP", "TN"), Figure(form="count", greater_is_better=None)),
    **dict.fromkeys(("seconds", "training seconds"), Figure(form="seconds", greater_is_better=None)),
    **dict.fromkeys(("share of rows", "share of cells"), Figure(form="rate", greater_is_better=None)),
}


def overall(found: Evaluation) -> dict[str, float]:
    """Figures over all classes, weighted by class size."""
    return _of_any_kind(found) | {
        "precision": float(confusion.weighted_precision(found.confusion)),
        "recall": float(confusion.weighted_recall(found.confusion)),
        "F1": float(confusion.weighted_f1(found.confusion)),
        "MCC": float(confusion.mcc(found.confusion)),
    }


def detection(found: Evaluation) -> dict[str, float]:
    """Figures for attack against normal, in which one attack taken for another counts as detected."""
    attacks = [found.labels.index(label) for label in positive_labels(found.labels)]
    figures = two_class_figures(confusion.one_against_rest(found.confusion, attacks))
    if len(attacks) == 1 and (area := found.per_class[found.labels[attacks[0]]]["area_under_roc"]) is not None:
        figures["AUC"] = area
    return _of_any_kind(found) | figures


def two_class_figures(counts: NDArray[Any]) -> dict[str, float]:
    """The counts [[TN, FP], [FN, TP]] by name, and the rates that follow from them."""
    rates = {
        **dict.fromkeys(("detection rate", "sensitivity", "recall"), confusion.detection_rate),
        "false alarm rate": confusion.false_alarm_rate,
        "specificity": confusion.specificity,
        "precision": confusion.precision,
        "false discovery rate": confusion.false_discovery_rate,
        "F-measure": confusion.f1,
    }
    figures = {name: float(rate(counts)) for name, rate in rates.items()}
    return figures | dict(zip(("TN", "FP", "FN", "TP"), counts.ravel().tolist(), strict=True))


def _of_any_kind(found: Evaluation) -> dict[str, float]:
    return {"features": len(found.features), "accuracy": found.accuracy, "error rate": 1 - found.accuracy}
