"""Differences between two models' scores on the same test rows, each with a 95% interval.

The interval is a paired bootstrap's: both models are scored on the same random reweightings of the rows.
Rows of one group, or copies of one row, are no independent evidence, so they are reweighted together.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from wekabridge.data import Bools, Floats, Ints
from wekabridge.evaluation import confusion
from wekabridge.runs.record import Comparison, Interval, Overlap, Scores

if TYPE_CHECKING:
    from wekabridge.data import Dataset
    from wekabridge.evaluation import Result

RESAMPLES = 2_000
CELLS_AT_ONCE = 4_000_000


def scores_of(counts: Floats) -> Scores:
    """The scores of a confusion matrix."""
    return Scores(**{name: min(float(values), 1) for name, values in _scores(counts).items()})


def result_scores(result: Result) -> Scores:
    """As `scores_of`, but a row that the learner left unclassified counts against it."""
    return Scores(**{name: result.score(name) for name in Scores.model_fields})


def compare(
    selected: Result, everything: Result, train: Dataset, weights: Floats, groups: Ints, repeats: Bools
) -> Comparison:
    """Two results on the same test rows, which have these `weights` and `groups`; `repeats` marks training rows."""
    size = len(selected.labels)
    actual = _codes(selected, "actual")
    first, second = _codes(selected, "predicted"), _codes(everything, "predicted")
    commonest = np.bincount(train.y.cat.codes, train.weights).argmax()

    def score(predicted: Ints, rows: Any = slice(None)) -> Scores:
        return scores_of(confusion.confusion_matrix(actual[rows], predicted[rows], size, weights[rows]))

    found: dict[str, Any] = {"guess": score(np.full_like(actual, commonest)), "is_paired": True}
    if repeats.all():
        found["overlap"] = Overlap(rows=len(repeats))
    elif repeats.any():
        found["overlap"] = Overlap(rows=repeats.sum(), test=score(first, ~repeats), baseline=score(second, ~repeats))
    # Groups that hold the same outcomes are interchangeable, so one draw serves them all.
    kinds = np.unique(np.column_stack([actual, first, second, weights]), axis=0, return_inverse=True)[1].ravel()
    signatures = np.bincount(groups, np.random.RandomState(0).random_sample(kinds.max() + 1)[kinds])
    _, examples, counts = np.unique(signatures, return_index=True, return_counts=True)
    by_group = (_cells(groups, actual, predicted, weights, size)[examples] for predicted in (first, second))
    return Comparison(**found, **_intervals(*by_group, counts=counts, size=size))


def compare_unpaired(selected: Floats, everything: Floats) -> Comparison:
    """From two confusion matrices alone, as if the two models erred independently of each other."""
    size = len(selected)
    actual, first, second = np.array(
        [
            (at, one, other)
            for at in range(size)
            for one in selected[at].nonzero()[0]
            for other in everything[at].nonzero()[0]
        ]
    ).T
    counts = selected[actual, first] * everything[actual, second] / everything.sum(axis=1)[actual]
    kinds, ones = np.arange(len(counts)), np.ones(len(counts))
    by_kind = (_cells(kinds, actual, predicted, ones, size) for predicted in (first, second))
    return Comparison(guess=None, is_paired=False, **_intervals(*by_kind, counts=counts, size=size))


def _codes(result: Result, column: str) -> Ints:
    return np.asarray(result.predictions[column].cat.codes, dtype=np.int64)


def _scores(counts: Floats) -> dict[str, Floats]:
    return {name: getattr(confusion, name)(counts) for name in Scores.model_fields}


def _cells(units: Ints, actual: Ints, predicted: Ints, weights: Floats, size: int) -> Any:
    """Each unit's confusion matrix, with a last column for unclassified rows, as one sparse row."""
    cells = actual * (size + 1) + predicted % (size + 1)
    return sparse.csr_array((weights, (units, cells)), shape=(units.max() + 1, size * (size + 1)))


def _intervals(first: Any, second: Any, *, counts: Any, size: int) -> dict[str, Any]:
    def differences(draws: Any) -> Floats:
        one, other = ((draws @ cells).reshape(-1, size, size + 1) for cells in (first, second))
        ours, theirs = _scores(one), _scores(other)
        chance = 1 / np.maximum((one.sum(axis=-1) > 0).sum(axis=-1), 1)
        return np.column_stack([*(ours[name] - theirs[name] for name in ours), ours["balanced_accuracy"] - chance])

    # Unlike Generator's, RandomState's numbers never change with NumPy's version, so `verify` can repeat them.
    random, step = np.random.RandomState(0), max(1, CELLS_AT_ONCE // max(size**2, len(counts)))
    batches = (random.poisson(counts, (min(step, RESAMPLES - done), len(counts))) for done in range(0, RESAMPLES, step))
    ends = np.quantile(np.concatenate(list(map(differences, batches))), [0.025, 0.975], axis=0)
    found = np.vstack([differences(counts[None]), ends]).round(12).T
    *over_all, over_guess = (Interval(value=value, low=low, high=high) for value, low, high in found)
    return {"over_all_features": dict(zip(Scores.model_fields, over_all, strict=True)), "over_guess": over_guess}
