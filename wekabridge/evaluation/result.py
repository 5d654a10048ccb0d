"""What an evaluation found, as numbers, as tables and as the Explorer's text."""

from __future__ import annotations

import importlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wekabridge.bridge.evaluation import Report
from wekabridge.data import Floats
from wekabridge.errors import DataError
from wekabridge.evaluation import confusion
from wekabridge.evaluation.areas import Curve
from wekabridge.evaluation.examples import Examples
from wekabridge.evaluation.figures import report_on
from wekabridge.evaluation.metrics import MetricLike, Predictions, as_metric
from wekabridge.evaluation.target import Target, as_codes, unseen_note
from wekabridge.evaluation.tested_fold import TestedFold

if TYPE_CHECKING:
    from wekabridge.evaluation import Finding

_DETECTION = (
    confusion.accuracy, confusion.detection_rate, confusion.false_alarm_rate, confusion.specificity,
    confusion.precision, confusion.false_discovery_rate, confusion.f1, confusion.mcc,
)  # fmt: skip
_HEADLINES = {
    "percent_correct": "Correct, %", "kappa_statistic": "Kappa", "correlation_coefficient": "Correlation",
    "mean_absolute_error": "Mean absolute error", "root_mean_squared_error": "Root mean squared error",
    "average_cost": "Average cost",
}  # fmt: skip
_BY_CLASS = {
    "true_positive_rate": "TP rate", "false_positive_rate": "FP rate", "ir_precision": "Precision",
    "f_measure": "F-measure", "matthews_correlation": "MCC", "area_under_roc": "ROC area", "area_under_prc": "PRC area",
}  # fmt: skip


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The outcome of `evaluate`, `cross_validate` or `percentage_split`. `print(result)` gives Weka's text.

    Figures pool the weighted predictions of all folds, as in Weka. One that Weka prints as `?` is NaN.

    Attributes
    ----------
    scheme : str
        Weka's command line for the learner or, for any other estimator, its repr.
    title : str
        How it was tested, such as "Stratified 10-fold cross-validation".
    engine : str
        What trained the models: "accelerated" (a twin), "weka" or "scikit-learn". Compare times only within one.
    model : estimator or None
        The fitted learner; None after cross-validation, which has one for each fold.
    unseen : dict
        By column, the test cells whose label the training data didn't declare.
    """

    scheme: str
    title: str
    engine: str
    target: Target
    rows: Examples
    folds: list[TestedFold]
    costs: Floats | None = None
    model: Any = None
    unseen: dict[str, int] = field(default_factory=dict)
    training_rows: Examples | None = None  # Where they are apart from the tested `rows`.
    engine_notes: tuple[str, ...] = ()

    @property
    def labels(self) -> list[Any]:
        """The classes in Weka's order; any that only the test rows have come last."""
        return list(self.target.require_labels())

    @property
    def accuracy(self) -> float:
        """The share of rows classified correctly. A row that the learner left unclassified isn't correct."""
        return self.score("accuracy")

    @property
    def mcc(self) -> float:
        """Matthews' correlation over all classes at once; `per_class` has each class's own."""
        return float(confusion.mcc(self._counts))

    @property
    def confusion(self) -> pd.DataFrame:
        """Actual by predicted."""
        whole = (self._counts % 1 == 0).all()
        labels = self.target.require_labels()
        counts = self._counts.astype(np.int64) if whole else self._counts.copy()
        return pd.DataFrame(counts, labels.rename("actual"), labels.rename("predicted"))

    @property
    def figures(self) -> pd.Series[float]:
        """Weka's overall figures under the Experimenter's names, in lower case, such as `kappa_statistic`."""
        return pd.Series(self.report.figures).rename(str.lower)

    @property
    def per_class(self) -> pd.DataFrame:
        """Weka's "Detailed Accuracy By Class", with the counts behind it and the false discovery rate."""
        table = pd.DataFrame(self.report.per_class, self.target.require_labels()).rename(columns=str.lower)
        return table.assign(false_discovery_rate=1 - table["ir_precision"])

    @property
    def predictions(self) -> pd.DataFrame:
        """Each tested row's fold (from 1), actual and predicted class, with the data's index and order."""
        folds = np.repeat(np.arange(len(self.folds)) + 1, [len(fold.rows) for fold in self.folds])
        columns = {name: self.target.decode(self._pooled(name)) for name in ("actual", "predicted")}
        return self._by_row(pd.DataFrame({"fold": folds, **columns}))

    @property
    def probabilities(self) -> pd.DataFrame:
        """The rows of `predictions` by class. A learner without probabilities gives its choice 1."""
        return self._by_row(pd.DataFrame(self._pooled("distributions"), columns=self.target.require_labels()))

    @property
    def train_seconds(self) -> float:
        """The time spent on training, summed over the folds."""
        return sum(fold.train_seconds for fold in self.folds)

    @property
    def test_seconds(self) -> float:
        """The time spent on predicting, summed over the folds."""
        return sum(fold.test_seconds for fold in self.folds)

    @property
    def notes(self) -> list[str]:
        """`unseen` in sentences, integers that were rounded, and whatever kept a twin from serving."""
        unseen = [
            f"The class is one that training lacks in {count:,} of the test rows; those count as errors."
            if name == self.target.name
            else unseen_note(name, count)
            for name, count in self.unseen.items()
        ]
        return [*unseen, *self.engine_notes]

    @cached_property
    def findings(self) -> list[Finding]:
        """What the `audit` finds in the rows: reasons why the figures may flatter."""
        from wekabridge.evaluation import audit

        return audit(*(rows.to_dataset() for rows in (self.training_rows, self.rows) if rows is not None))

    def score(self, metric: MetricLike, positive: Any = None) -> float:
        """A `metric` of all the folds' predictions together: a name such as "macro_f1", or a function.

        `positive` names the class or classes to detect; by default the attacks, or the second of two.
        """
        predictions = replace(self._predictions, named_positive=self.target.named_positives(positive))
        return float(as_metric(metric).compute(predictions)[0])

    def detection(self, positive: Any = None, *, normal: Any = None) -> pd.Series[float]:
        """Detection rate, false alarm rate and their kin, for the `positive` class or list of classes.

        With `normal=`, every other class is positive, so one attack taken for another counts as detected.
        """
        counts = confusion.one_against_rest(self._counts, self.target.positives(positive, normal))
        return pd.Series({score.__name__: float(score(counts)) for score in _DETECTION})

    def roc(self, label: Any) -> pd.DataFrame:
        """The ROC curve of the class `label` against the rest, from the highest threshold down."""
        curve = self._curve(label)
        rates = curve.alarms / curve.alarms[-1], curve.hits / curve.hits[-1], curve.thresholds
        columns = ["false_positive_rate", "true_positive_rate", "threshold"]
        return pd.DataFrame(np.vstack([(0, 0, np.inf), np.column_stack(rates)]), columns=columns)

    def precision_recall(self, label: Any) -> pd.DataFrame:
        """The precision-recall curve of the class `label` against the rest, from the highest threshold down."""
        curve = self._curve(label)
        rates = curve.hits / curve.hits[-1], curve.hits / (curve.hits + curve.alarms), curve.thresholds
        columns = ["recall", "precision", "threshold"]
        return pd.DataFrame(np.vstack([(0, 1, np.inf), np.column_stack(rates)]), columns=columns)

    def auc(self, label: Any) -> float:
        """Weka's area under the ROC curve of the class `label`."""
        position = self.target.position(label)
        return self.report.per_class["Area_under_ROC"][position]

    def plot_roc(self, ax: Any = None) -> Any:
        """Draw the ROC curves, on Matplotlib's axes `ax` or on new ones, and return the axes."""
        return _plots().plot_roc(self, ax=ax)

    def plot_precision_recall(self, ax: Any = None) -> Any:
        """Draw the precision-recall curves, on `ax` or in a new figure."""
        return _plots().plot_precision_recall(self, ax=ax)

    def plot_confusion(self, ax: Any = None) -> Any:
        """Draw the confusion matrix, on `ax` or in a new figure."""
        return _plots().plot_confusion(self, ax=ax)

    def to_text(self, *, entropy: bool = False) -> str:
        """The Explorer's summary, accuracy by class and confusion matrix; `entropy` adds those figures."""
        return f"=== {self.title} ===\n{self.report.text_with_entropy if entropy else self.report.text}"

    def to_dict(self) -> dict[str, Any]:
        """All but the rows' predictions, in types that JSON takes, with None for NaN."""
        summary: dict[str, Any] = {"scheme": self.scheme, "title": self.title, "engine": self.engine}
        if self.target.labels is not None:
            names = self.target.attribute.labels
            rows = (_plain(row) for _, row in self.per_class.iterrows())
            summary |= {
                "accuracy": self.accuracy,
                "mcc": self.mcc,
                "labels": list(names),
                "confusion": self.confusion.to_numpy().tolist(),
                "per_class": dict(zip(names, rows, strict=True)),
            }
        times = {"train_seconds": self.train_seconds, "test_seconds": self.test_seconds}
        return summary | {"figures": _plain(self.figures), "unseen": self.unseen} | times

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        name, score = ("accuracy", self.accuracy) if self.target.labels is not None else next(self.figures.items())
        return f"<Result of {self.scheme}: {name} {score:.4f}>"

    def _repr_html_(self) -> str:
        shown = {name: label for name, label in _HEADLINES.items() if name in self.figures}
        tables = [self.figures[list(shown)].rename(shown).to_frame("").T]
        if self.target.labels is not None:
            tables += [self.per_class[list(_BY_CLASS)].rename(columns=_BY_CLASS), self.confusion]
        body = "".join(table.to_html(float_format="{:.4f}".format, na_rep="?", max_rows=60) for table in tables)
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return f"<p><b>{escape(self.title)}</b> of <code>{escape(self.scheme)}</code></p>{body}{notes}"

    @cached_property
    def report(self) -> Report:
        """Weka's own account, made on first use."""
        return report_on(self.target.attribute, [fold.tested for fold in self.folds], self.costs)

    @cached_property
    def _predictions(self) -> Predictions:
        actual, predicted = (as_codes(self._pooled(name)) for name in ("actual", "predicted"))
        weights, distributions = self._pooled("weights"), self._pooled("distributions")[None]
        return Predictions(self.labels, actual, weights, predicted[None], distributions, costs=self.costs)

    @property
    def _counts(self) -> Floats:
        return self._predictions.confusion[0, :, :-1]

    def _pooled(self, name: str) -> Floats:
        return np.concatenate([getattr(fold.tested, name) for fold in self.folds])

    def _by_row(self, pooled: pd.DataFrame) -> pd.DataFrame:
        rows = np.concatenate([fold.rows for fold in self.folds])
        order = np.argsort(rows, kind="stable")
        return pooled.take(order).set_axis(self.rows.y.index[rows[order]])

    def _curve(self, label: Any) -> Curve:
        position = self.target.position(label)
        # Weka's curves, and so its areas, count an unlabelled row as negative.
        positive = self._pooled("actual") == position
        if positive.all() or not positive.any():
            raise DataError(f"A curve needs test rows both with the class {label!r} and without it.")
        weighs = self._pooled("weights") > 0
        scores = self._pooled("distributions")[weighs, position]
        return Curve.of(positive[weighs], scores, self._pooled("weights")[weighs])


def _plots() -> Any:
    """The plots build on results, and need Matplotlib, so they are imported only when one is asked for."""
    return importlib.import_module("wekabridge.report")


def _plain(figures: Mapping[Any, float] | pd.Series[float]) -> dict[str, float | None]:
    return {str(name): float(value) if math.isfinite(value) else None for name, value in figures.items()}
