"""What a metric is computed from, and which classes count as positive."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wekabridge.errors import SettingError
from wekabridge.evaluation.confusion import Scores, confusion_matrix

Label = TypeVar("Label")

_HARMLESS = {"normal", "benign", "legitimate"}
_HARMFUL = {"attack", "anomaly", "anomalous", "abnormal", "intrusion", "malicious"}
_YES = {"1", "1.0", "+1", "yes", "true", "positive", "pos"}


def attack_labels(labels: Iterable[Label]) -> list[Label]:
    """The attacks among the classes of intrusion data; none if the classes don't look like such.

    >>> attack_labels(["DoS", "BENIGN", "PortScan"]), attack_labels(["cat", "dog"])
    (['DoS', 'PortScan'], [])
    """
    words = {label: _word(label) for label in labels}
    if _HARMLESS.intersection(words.values()):
        return [label for label, word in words.items() if word not in _HARMLESS]
    return [label for label, word in words.items() if word in _HARMFUL]


def positive_labels(labels: Iterable[Label]) -> list[Label]:
    """The classes to detect unless the user names them: the attacks; else, of two classes, the yes or the second."""
    classes = list(labels)
    if attacks := attack_labels(classes):
        return attacks
    return classes[:1] if len(classes) == 2 and _word(classes[0]) in _YES else classes[1:] * (len(classes) == 2)


def _word(label: object) -> str:
    return str(label).strip(" .").lower()


@dataclass(frozen=True, eq=False)
class Predictions:
    """What one or more models predicted for the same rows. Classes are positions in `labels`, or -1 for none.

    Attributes
    ----------
    labels : list
    actual, weights : array
        One for each row.
    predicted : array
        By model and row.
    distributions : array or None
        By model, row and class. A search keeps them only for a metric with `needs_distributions`.
    named_positive : list of int or None
        The positive classes, if the user named them. Metrics read `positive`.
    costs : array or None
        Actual by predicted.
    """

    labels: Sequence[Any]
    actual: NDArray[np.int64]
    weights: Scores
    predicted: NDArray[np.int64]
    distributions: Scores | None = None
    named_positive: Sequence[int] | None = None
    costs: Scores | None = None

    @classmethod
    def of_confusion(cls, matrix: ArrayLike, labels: Sequence[Any], **settings: Any) -> Predictions:
        """One model's predictions, as far as its confusion matrix tells them."""
        counts = np.asarray(matrix, dtype=float)
        actual, predicted = np.indices(counts.shape).reshape(2, -1)
        return cls(labels, actual, counts.ravel(), np.where(predicted < len(labels), predicted, -1)[None], **settings)

    @cached_property
    def confusion(self) -> Scores:
        """By model, actual and predicted class, with a last column for unclassified rows."""
        return confusion_matrix(self.actual, self.predicted, len(self.labels), self.weights)

    @property
    def positive(self) -> Sequence[int]:
        found = self.named_positive or list(map(list(self.labels).index, positive_labels(self.labels)))
        if not found:
            raise SettingError(
                f"This metric needs to know which of the {len(self.labels)} classes are to be detected, and none "
                "is called normal or benign. Name them with positive=, or --positive."
            )
        return found
