"""From predictions on rows that no search saw, to the size that loses nothing measurable."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import isotonic_regression

from wekabridge.data import Floats, Ints
from wekabridge.evaluation.metrics import Metric, Predictions

HALVES = 40
LEAST_EVIDENCE = 3.0  # Standard errors. More than the usual two, since each of a dozen sizes gets a try.
SMALL_GROUP = 5


def pooled(parts: Sequence[Predictions]) -> Predictions:
    """Several trials' rows as one set. Each has a model for each size."""
    shares = [part.distributions for part in parts if part.distributions is not None]
    return replace(
        parts[0],
        actual=np.concatenate([part.actual for part in parts]),
        weights=np.concatenate([part.weights for part in parts]),
        predicted=np.hstack([part.predicted for part in parts]),
        distributions=np.hstack(shares) if shares else None,
    )


def rising_to_peak(scores: Floats) -> Floats:
    """The nearest curve that rises and then falls. One lucky size would otherwise be chosen, or set the bar."""
    curves = [
        np.concatenate([isotonic_regression(scores[:peak]).x, isotonic_regression(scores[peak:], increasing=False).x])
        for peak in range(1, len(scores))
    ]
    return min(curves, key=lambda curve: np.square(curve - scores).sum(), default=scores)


def paired_errors(predictions: Predictions, metric: Metric, seed: int) -> Floats:
    """The standard error of the difference between each two models, for any metric.

    Over random halves of the rows, a figure varies as much as that of all the rows would over new samples.
    """
    rng, by_class = np.random.default_rng(seed), predictions.actual
    # Every other row in class order, so that a half lacks no class that it could have.
    halves = (np.lexsort((rng.random(len(by_class)), by_class))[half % 2 :: 2] for half in range(HALVES))
    scores = np.array([metric.merit(_rows_of(predictions, rows)) for rows in halves if len(rows)])
    return np.asarray(np.nan_to_num((scores[:, :, None] - scores[:, None]).std(axis=0)))


def beats_chance(predictions: Predictions, group_size: float) -> bool:
    """Whether the best two models are right measurably more often than their answers would be, given to other rows.

    One alone may be lucky. A small group is one piece of evidence, since its rows are right or wrong together.
    """
    pieces = len(predictions.actual) / min(group_size, SMALL_GROUP)
    count = len(predictions.labels) + 1
    actual = predictions.actual % count
    shares = np.bincount(actual, minlength=count) / len(actual)
    evidence = []
    for predicted in predictions.predicted % count:
        given = np.bincount(predicted, minlength=count) / len(actual)
        chance = shares @ given
        variance = (chance + chance**2 - (shares * given) @ (shares + given)) / pieces  # That of Cohen's kappa.
        evidence.append((np.mean(predicted == actual) - chance) / np.sqrt(np.maximum(variance, 1e-12)))
    return bool(np.sort(evidence)[-2:].mean() > LEAST_EVIDENCE)


def _rows_of(predictions: Predictions, rows: Ints) -> Predictions:
    shares = predictions.distributions
    return replace(
        predictions,
        actual=predictions.actual[rows],
        weights=predictions.weights[rows],
        predicted=predictions.predicted[:, rows],
        distributions=None if shares is None else shares[:, rows],
    )
