"""Scores of confusion matrices, in NumPy alone, so that a search can score many subsets in one call.

A matrix is actual by predicted on the last two axes; any axes before those are kept. A ratio of 0 to 0
counts as 0, where Weka prints `?`, so a learner that never predicts some class still has a score. A matrix
may have one more column, for the rows that the learner left unclassified.

>>> confusion = np.array([[8, 2], [1, 9]])
>>> float(accuracy(confusion)), float(detection_rate(confusion)), float(false_alarm_rate(confusion))
(0.85, 0.9, 0.2)
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Scores: TypeAlias = NDArray[np.float64]
# One class's position, or several that count as one, such as every kind of attack.
Positive: TypeAlias = int | Sequence[int]


def confusion_matrix(
    actual: NDArray[Any], predicted: NDArray[Any], classes: int, weights: NDArray[Any] | None = None
) -> Scores:
    """Count class codes, with a last column for predictions of -1. `predicted` may have leading axes.

    A row whose actual class is -1 is left out.
    """
    side = classes + 1
    cells = (actual.astype(np.int64) + 1) * side + (predicted + 1)
    counts = [np.bincount(row, weights, side**2) for row in cells.reshape(-1, len(actual))]
    return np.roll(np.array(counts, dtype=np.float64).reshape(*cells.shape[:-1], side, side)[..., 1:, :], -1, axis=-1)


def accuracy(confusion: ArrayLike) -> Scores:
    """The share of rows that were classified correctly."""
    hits, actual, _ = _margins(confusion)
    return _ratio(hits.sum(-1), actual.sum(-1))


def weighted_precision(confusion: ArrayLike) -> Scores:
    """Each class's precision, averaged by class size."""
    hits, actual, predicted = _margins(confusion)
    return _average(_ratio(hits, predicted), actual)


def weighted_recall(confusion: ArrayLike) -> Scores:
    """Each class's recall, averaged by class size, which comes to the accuracy."""
    return accuracy(confusion)


def weighted_f1(confusion: ArrayLike) -> Scores:
    """Each class's F-measure, averaged by class size."""
    hits, actual, predicted = _margins(confusion)
    return _average(_ratio(2 * hits, actual + predicted), actual)


def macro_f1(confusion: ArrayLike) -> Scores:
    """The plain mean of the F-measures of the classes that occur or are predicted."""
    hits, actual, predicted = _margins(confusion)
    return _average(_ratio(2 * hits, actual + predicted), np.sign(actual + predicted))


def balanced_accuracy(confusion: ArrayLike) -> Scores:
    """The plain mean of the recalls of the classes that occur."""
    hits, actual, _ = _margins(confusion)
    return _average(_ratio(hits, actual), np.sign(actual))


def g_mean(confusion: ArrayLike) -> Scores:
    """The geometric mean of the recalls of the classes that occur."""
    hits, actual, _ = _margins(confusion)
    powers = _ratio(np.sign(actual), np.sign(actual).sum(-1, keepdims=True))
    means: Scores = (_ratio(hits, actual) ** powers).prod(-1)
    return means


def kappa(confusion: ArrayLike) -> Scores:
    """Cohen's kappa: the accuracy beyond what guessing in the same proportions would reach."""
    hits, actual, predicted = _margins(confusion)
    total, by_chance = actual.sum(-1), (actual * predicted).sum(-1)
    return _ratio(hits.sum(-1) * total - by_chance, total**2 - by_chance)


def mcc(confusion: ArrayLike) -> Scores:
    """Matthews' correlation over all classes at once, as in scikit-learn; for two, it is Weka's too."""
    hits, actual, predicted = _margins(confusion)
    total = actual.sum(-1)
    covariance = hits.sum(-1) * total - (actual * predicted).sum(-1)
    variances = (total**2 - (actual**2).sum(-1)) * (total**2 - (predicted**2).sum(-1))
    return _ratio(covariance, np.sqrt(np.maximum(variances, 0)))


def one_against_rest(confusion: ArrayLike, positive: Positive = 1) -> Scores:
    """The two-class matrix [[TN, FP], [FN, TP]]."""
    counts = np.asarray(confusion, dtype=np.float64)
    sides = np.zeros((counts.shape[-1], 2))
    sides[:, 0] = 1
    sides[np.asarray(positive)] = (0, 1)
    return sides[: counts.shape[-2]].T @ counts @ sides


def detection_rate(confusion: ArrayLike, positive: Positive = 1) -> Scores:
    """TP / (TP + FN): also called recall, sensitivity and the true positive rate."""
    _, _, fn, tp = _outcomes(confusion, positive)
    return _ratio(tp, tp + fn)


def false_alarm_rate(confusion: ArrayLike, positive: Positive = 1) -> Scores:
    """FP / (FP + TN): the false positive rate."""
    tn, fp, _, _ = _outcomes(confusion, positive)
    return _ratio(fp, fp + tn)


def specificity(confusion: ArrayLike, positive: Positive = 1) -> Scores:
    """TN / (FP + TN): the true negative rate."""
    tn, fp, _, _ = _outcomes(confusion, positive)
    return _ratio(tn, fp + tn)


def precision(confusion: ArrayLike, positive: Positive = 1) -> Scores:
    """TP / (TP + FP)."""
    _, fp, _, tp = _outcomes(confusion, positive)
    return _ratio(tp, tp + fp)


def false_discovery_rate(confusion: ArrayLike, positive: Positive = 1) -> Scores:
    """FP / (TP + FP)."""
    _, fp, _, tp = _outcomes(confusion, positive)
    return _ratio(fp, tp + fp)


def f1(confusion: ArrayLike, positive: Positive = 1) -> Scores:
    """The harmonic mean of precision and detection rate."""
    _, fp, fn, tp = _outcomes(confusion, positive)
    return _ratio(2 * tp, 2 * tp + fp + fn)


def _margins(confusion: ArrayLike) -> tuple[Scores, Scores, Scores]:
    """For each class: the rows classified correctly, those that have it, and those predicted to."""
    counts = np.asarray(confusion, dtype=np.float64)
    return np.diagonal(counts, axis1=-2, axis2=-1), counts.sum(-1), counts.sum(-2)[..., : counts.shape[-2]]


def _outcomes(confusion: ArrayLike, positive: Positive) -> tuple[Scores, Scores, Scores, Scores]:
    counts = one_against_rest(confusion, positive)
    return counts[..., 0, 0], counts[..., 0, 1], counts[..., 1, 0], counts[..., 1, 1]


def _average(scores: Scores, sizes: Scores) -> Scores:
    return _ratio((scores * sizes).sum(-1), sizes.sum(-1))


def _ratio(part: Scores, whole: Scores) -> Scores:
    return part / np.where(whole == 0, 1, whole)
