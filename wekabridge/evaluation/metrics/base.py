"""What a metric is, and the ways in which users name one."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from wekabridge.checks import refusal, require_positive
from wekabridge.errors import SettingError
from wekabridge.evaluation.confusion import Scores
from wekabridge.evaluation.metrics.predictions import Predictions


@dataclass(frozen=True)
class Metric:
    """A figure of merit for predictions, with its direction and its format.

    Parameters
    ----------
    name : str
        As it is typed, such as "macro_f1".
    label : str
        As it heads a column, such as "Macro-F1".
    compute : callable
        Takes `Predictions`, and gives one value for each of their models.
    greater_is_better : bool
    is_share : bool
        Whether it is shown as a percentage.
    needs_distributions : bool
        Whether `compute` reads the probabilities, and not only the predicted classes.

    Examples
    --------
    >>> alarms = METRICS["false_alarm_rate"]
    >>> alarms.format(alarms.of_confusion([[8, 2], [1, 9]], ["normal", "attack"])), alarms.greater_is_better
    ('20.00%', False)
    """

    name: str
    label: str
    compute: Callable[[Predictions], Scores]
    greater_is_better: bool = True
    is_share: bool = False
    needs_distributions: bool = False

    @classmethod
    def of(cls, function: Callable[..., float], *, greater_is_better: bool = True) -> Metric:
        """A metric from ``function(y_true, y_pred)``, or from a scorer of scikit-learn's.

        For a loss, set `greater_is_better` to False.
        """
        from wekabridge.evaluation.metrics import callables

        name = getattr(function, "__name__", None) or getattr(getattr(function, "func", None), "__name__", "score")
        is_scorer = callables.is_scorer(function)
        compute = partial(callables.by_scorer if is_scorer else callables.by_function, function)
        return cls(name, name, compute, greater_is_better, needs_distributions=is_scorer)

    def merit(self, predictions: Predictions) -> Scores:
        """The values for these `predictions`, with higher for better, as a search wants them."""
        values = self.compute(predictions)
        return values if self.greater_is_better else -values

    def of_confusion(self, matrix: Any, labels: Any, **settings: Any) -> float:
        """The value for a `matrix`, actual by predicted, with these `labels`. `settings` are those of `Predictions`."""
        return float(self.compute(Predictions.of_confusion(matrix, labels, **settings))[0])

    def format(self, value: float) -> str:
        """A `value` as tables show it."""
        return f"{value:.2%}" if self.is_share else f"{value:.4f}"


MetricLike: TypeAlias = str | Metric | Mapping[str, float] | Callable[..., float]

METRICS: dict[str, Metric] = {}


def register(metric: Metric) -> None:
    """Make a metric known by its name."""
    METRICS[metric.name] = metric


def metric_named(name: str) -> Metric:
    key = str(name).lower().replace("-", "_")
    if key not in METRICS:
        near = difflib.get_close_matches(key, METRICS, n=1)
        hint = f" Did you mean {near[0]!r}?" if near else ""
        raise SettingError(f"The metric is {name!r}.{hint} Give one of {', '.join(map(repr, METRICS))}.")
    return METRICS[key]


def as_metric(metric: MetricLike) -> Metric:
    """From a name, a function, or a mix of names such as ``{"accuracy": 0.5, "f1": 0.5}``."""
    if isinstance(metric, Metric):
        return metric
    if isinstance(metric, str):
        return metric_named(metric)
    if callable(metric):
        return Metric.of(metric)
    if not isinstance(metric, Mapping) or not metric:
        raise refusal("The metric", metric, "a name, a function, or a mix such as {'accuracy': 0.5, 'f1': 0.5}")
    parts = [(metric_named(name), require_positive(f"The weight of {name}", share)) for name, share in metric.items()]
    name = ",".join(f"{part.name}={share:g}" for part, share in parts)
    return Metric(name, name, partial(_mixed, parts), needs_distributions=any(m.needs_distributions for m, _ in parts))


def _mixed(parts: list[tuple[Metric, float]], predictions: Predictions) -> Scores:
    total: Scores = np.sum([share * part.merit(predictions) for part, share in parts], axis=0)
    return total
