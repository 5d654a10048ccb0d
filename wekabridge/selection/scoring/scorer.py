"""The subset scorer: masks in, scores out."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wekabridge.checks import require_choice, require_share
from wekabridge.data import Bools, Floats, Ints
from wekabridge.errors import SettingError
from wekabridge.evaluation.metrics import confusion_matrix
from wekabridge.selection.fitness import penalised
from wekabridge.selection.scoring.engines import Engine, Task, choose_engine
from wekabridge.selection.scoring.objective import Metric, metric_weights, mixed_score
from wekabridge.selection.scoring.splits import Splits
from wekabridge.workers import Workers

CELLS_PER_BATCH = 4_000_000  # Bounds the predictions held at once, however many masks come in one call.


class SubsetScorer:
    """Scores feature subsets as `cross_validate` or `evaluate` would score the learner on those columns.

    Parameters
    ----------
    learner
        Any of our classifiers, a Weka scheme string, or a scikit-learn classifier or Pipeline.
    X, y
        Features and class labels.
    folds, seed
        The Explorer's cross-validation. Every subset meets the same folds.
    test
        ``(X, y)`` of rows to score on, in place of cross-validation.
    metric
        "accuracy", "f1" (weighted by class), "mcc", or a mix such as ``{"accuracy": 0.5, "f1": 0.5}``.
    size_penalty
        The score is ``(1 - size_penalty) * metric + size_penalty * (1 - share of features kept)``.
    engine
        "auto" uses the accelerated twin of IBk or MultilayerPerceptron where it covers the options and
        the data, and "weka" never does. The answers are the same.
    n_jobs, client
        Threads, or a Dask client. The answers don't depend on them.

    Attributes
    ----------
    engine : str
        What does the work: "accelerated", "weka" or "scikit-learn".
    failures : dict
        The learner's error for each subset, as a tuple of names, on which it failed. Such a subset scores NaN.

    Examples
    --------
    >>> import wekabridge as wb
    >>> X = [[0, 5], [1, 1], [2, 9], [7, 2], [8, 8], [9, 4]]
    >>> scorer = wb.SubsetScorer(wb.IBk(k=1), X, list("aaabbb"), folds=3)
    >>> scorer([[True, False], [False, True]]).round(2), scorer.engine
    (array([1., 0.]), 'accelerated')
    """

    def __init__(
        self,
        learner: Any,
        X: Any,
        y: Any,
        *,
        folds: int = 10,
        seed: int = 1,
        test: tuple[Any, Any] | None = None,
        metric: Metric = "accuracy",
        size_penalty: float = 0.0,
        engine: str = "auto",
        n_jobs: int | None = 1,
        client: Any = None,
    ) -> None:
        require_choice("engine", engine, ("auto", "weka"))
        require_share("size_penalty", size_penalty)
        self._metric, self._size_penalty = metric_weights(metric), size_penalty
        self._splits = Splits.of(X, y, folds, seed, test)
        self._workers = Workers(choose_engine(learner, self._splits, twins=engine == "auto"), n_jobs, client)
        self._first_tested = 0 if test is None else len(self._splits.pairs[0][0])
        self.engine = self._workers.shared.name
        self.feature_names = self._splits.features.names
        self.failures: dict[tuple[str, ...], str] = {}

    def __call__(self, masks: ArrayLike) -> Floats:
        """One score for each row of `masks`, which are booleans, subsets by features."""
        subsets = self._checked(masks)
        step = max(1, CELLS_PER_BATCH // len(self._splits.classes))
        scores = np.empty(len(subsets))
        for start in range(0, len(subsets), step):
            scores[start : start + step] = self._score(subsets[start : start + step])
        return penalised(scores, subsets, self._size_penalty)

    def predict(self, masks: ArrayLike) -> Any:
        """Predicted labels, by subset and scored row; None where the learner gave no answer."""
        return np.array([*self._splits.labels, None], dtype=object)[self._predict(self._checked(masks))[0]]

    def _score(self, masks: Bools) -> Floats:
        predicted, failed = self._predict(masks)
        # A class that training lacks has the code after the last, and "unclassified" the next: both are errors.
        unclassified = self._splits.n_classes + 1
        predicted[predicted < 0] = unclassified
        confusions = confusion_matrix(self._splits.classes[self._first_tested :], predicted, unclassified + 1)
        return np.where(failed, np.nan, mixed_score(confusions, self._metric))

    def _predict(self, masks: Bools) -> tuple[Ints, Bools]:
        predicted = np.full((len(masks), len(self._splits.classes) - self._first_tested), -1)
        failed = np.zeros(len(masks), dtype=bool)
        tasks = list(self._workers.shared.tasks(masks, self._workers.width))
        for task, answer in zip(tasks, self._workers.map(_perform, tasks), strict=True):
            if isinstance(answer, str):
                failed[task.first] = True
                self.failures[tuple(self.feature_names[at] for at in np.flatnonzero(task.masks[0]))] = answer
            else:
                rows = self._splits.pairs[task.split][1][task.rows] - self._first_tested
                predicted[task.first : task.first + len(answer), rows] = answer
        return predicted, failed

    def _checked(self, masks: ArrayLike) -> Bools:
        given, width = np.atleast_2d(masks), len(self.feature_names)
        if given.ndim != 2 or given.shape[1] != width:
            raise SettingError(f"The masks have shape {given.shape}. Give a row of {width} booleans for each subset.")
        subsets = given.astype(bool)
        if (subsets != given).any():
            raise SettingError("The masks hold more than True and False. Give booleans, not positions or names.")
        if not (filled := subsets.any(axis=1)).all():
            raise SettingError(f"Mask {filled.argmin()} keeps no feature. A subset needs at least one.")
        return subsets


def _perform(engine: Engine, task: Task) -> Ints | str:
    return engine.predict(task)
