"""The subset scorer: masks in, scores out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wekabridge.checks import require_share
from wekabridge.data import Bools, Dataset, Floats, Ints
from wekabridge.errors import DataError, JavaError, SettingError
from wekabridge.evaluation.engines import Engine, Grid, Task, choose_engine
from wekabridge.evaluation.examples import Examples
from wekabridge.evaluation.learner import predicts_numbers
from wekabridge.evaluation.metrics import MetricLike, Predictions, as_metric
from wekabridge.evaluation.splits import cut, without_groups
from wekabridge.evaluation.target import as_codes
from wekabridge.learners.inputs import row_weights
from wekabridge.selection.fitness import penalised
from wekabridge.selection.scoring.fingerprint import fingerprint_of
from wekabridge.workers import Workers

CELLS_PER_BATCH = 4_000_000  # Bounds the predictions held at once, however many masks come in one call.


class SubsetScorer:
    """Scores feature subsets as `cross_validate` or `evaluate` would score the learner on those columns.

    Parameters
    ----------
    learner
        A Weka scheme string, any of our classifiers, or a scikit-learn classifier or Pipeline.
    X, y
        Features and class labels, or a Dataset alone.
    folds, seed, cv, groups
        The cross-validation, as for `cross_validate`. Every subset meets the same folds.
    test
        ``(X, y)`` or a Dataset of rows to score on, in place of cross-validation.
    metric
        A name such as "macro_f1", a mix such as ``{"accuracy": 0.5, "f1": 0.5}``, a function
        ``metric(y_true, y_pred)`` or a scorer of scikit-learn's. Higher is always better, so a metric such
        as "false_alarm_rate" or "cost" is negated.
    positive, costs
        For the metrics that need them: the class or classes to detect, and the cost matrix.
    sample_weight
        The rows' weights, in training and in the score.
    score_weight
        Further weights for the score alone, which undo a sample's bias. They don't apply to `test`.
    size_penalty
        The score is ``(1 - size_penalty) * metric + size_penalty * (1 - share of features kept)``.
    engine
        "auto" uses the learner's twin, our faster version of it, wherever one covers the options and the
        data, and "weka" never does. The answers are the same.
    n_jobs, client
        Threads, or a Dask client. The answers don't depend on them.

    Attributes
    ----------
    engine : str
        What does the work: "accelerated", "weka" or "scikit-learn".
    scored_rows : array
        The position of each row that is scored. One that several folds test comes once for each.
    failures : dict
        The learner's error for each subset, as a tuple of names, on which it failed. Such a subset scores NaN.
    notes : list of str
        Whatever kept a twin from serving.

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
        y: Any = None,
        *,
        folds: int = 10,
        seed: int = 1,
        cv: Any = None,
        groups: Any = None,
        test: Any = None,
        metric: MetricLike = "accuracy",
        positive: Any = None,
        costs: Any = None,
        sample_weight: Any = None,
        score_weight: Any = None,
        size_penalty: float = 0.0,
        engine: str = "auto",
        n_jobs: int | None = 1,
        client: Any = None,
    ) -> None:
        if predicts_numbers(learner):
            raise SettingError(f"The learner is {learner!r}. Give a classifier, such as wb.IBk(), or a Weka scheme.")
        self.metric, self._size_penalty = as_metric(metric), require_share("size_penalty", size_penalty)
        X, groups = without_groups(X, groups)
        rows = Examples.of(X, y, sample_weight)
        if rows.frame.empty:
            raise DataError("Scoring needs at least one feature and one labelled row.")
        if test is None:
            grid = Grid(rows, rows, cut(rows.X, rows.y, cv, groups, folds, seed))
        else:
            grid = Grid.held_out(
                rows, Examples.of(test) if isinstance(test, Dataset | Examples) else Examples.of(*test)
            )
        tested = np.concatenate([fold for _, fold in grid.folds])
        order = np.argsort(tested, kind="stable")
        self.scored_rows: Ints = tested[order]
        self._columns = np.split(np.argsort(order), np.cumsum([len(fold) for _, fold in grid.folds])[:-1])
        further = None if test is not None else row_weights(score_weight, len(rows))
        weights = grid.test.weights if further is None else grid.test.weights * further
        self._truth = Predictions(
            list(grid.target.require_labels()), as_codes(grid.actual)[self.scored_rows], weights[self.scored_rows],
            np.empty((0, len(tested)), dtype=np.int64), None, grid.target.named_positives(positive),
            grid.target.cost_matrix(costs),
        )  # fmt: skip
        # A search asks for thousands of subsets, so a twin is always worth getting ready.
        wanted = "accelerated" if engine == "auto" else engine
        chosen = choose_engine(learner, grid, wanted, wants_distributions=self.metric.needs_distributions)
        self._learner, self._workers = learner, Workers(chosen, n_jobs, client)
        self.engine, self.notes, self.feature_names = chosen.name, list(chosen.notes), rows.schema.names
        self.failures: dict[tuple[str, ...], str] = {}

    def __call__(self, masks: ArrayLike) -> Floats:
        """One score for each row of `masks`, which are booleans, subsets by features."""
        subsets = self._checked(masks)
        scores = np.full(len(subsets), np.nan)
        for batch in self._batches(len(subsets)):
            predicted, shares, worked = self._predict(subsets[batch])
            if worked.any():
                found = replace(self._truth, predicted=predicted[worked], distributions=_rows_of(shares, worked))
                scores[batch[worked]] = self.metric.merit(found)
        return penalised(scores, subsets, self._size_penalty)

    def predict(self, masks: ArrayLike) -> Any:
        """Predicted labels, by each of the `masks` and scored row; None where the learner gave no answer."""
        return np.array([*self._truth.labels, None], dtype=object)[self._predict(self._checked(masks))[0]]

    def predictions(self, masks: ArrayLike) -> Predictions:
        """All that `metric` computes the scores of these `masks` from."""
        predicted, shares, _ = self._predict(self._checked(masks))
        return replace(self._truth, predicted=predicted, distributions=shares)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the rows, folds, learner and metric. Scorers with the same one give the same scores."""
        return fingerprint_of(self._learner, self._workers.shared.grid, self.metric, self._truth, self._size_penalty)

    def _batches(self, count: int) -> Iterator[Ints]:
        width = len(self._truth.labels) if self.metric.needs_distributions else 1
        step = max(1, CELLS_PER_BATCH // (len(self.scored_rows) * width))
        return (np.arange(start, min(start + step, count)) for start in range(0, count, step))

    def _predict(self, masks: Bools) -> tuple[Ints, Floats | None, Bools]:
        """Each subset's classes, its distributions if the metric needs them, and whether the learner worked."""
        predicted, worked = np.full((len(masks), len(self.scored_rows)), -1), np.ones(len(masks), dtype=bool)
        shares = np.zeros((*predicted.shape, len(self._truth.labels))) if self.metric.needs_distributions else None
        tasks = list(self._workers.shared.tasks(masks, self._workers.width))
        answers = self._workers.map(partial(_perform, with_distributions=shares is not None), tasks)
        for task, parts in zip(tasks, answers, strict=True):
            columns = self._columns[task.fold][task.rows]
            for first, part in parts.items():
                if isinstance(part, str):
                    worked[first] = False
                    self.failures[tuple(self.feature_names[at] for at in np.flatnonzero(masks[first]))] = part
                    continue
                predicted[first : first + len(part[0]), columns] = part[0]
                if shares is not None:
                    shares[first : first + len(part[0]), columns] = part[1]
        return predicted, shares, worked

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


def _rows_of(shares: Floats | None, worked: Bools) -> Floats | None:
    return None if shares is None else shares[worked]


def _perform(engine: Engine, task: Task, *, with_distributions: bool) -> dict[int, Any]:
    """By its first subset's position, each run of answers; or why the learner failed on that subset."""
    masks = engine.masks_of(task)
    try:
        outcome = engine.run(task)
    except (JavaError, MemoryError, SettingError):  # These are no subset's fault.
        raise
    except Exception as error:
        if len(masks) == 1:
            return {task.first: f"{type(error).__name__}: {error}"}
        singles = (task._replace(masks=masks[at : at + 1], first=task.first + at) for at in range(len(masks)))
        parts = (_perform(engine, single, with_distributions=with_distributions) for single in singles)
        return {first: part for answer in parts for first, part in answer.items()}
    return {task.first: (as_codes(outcome.predicted), outcome.distributions if with_distributions else None)}
