"""Any score function as a ranker, such as scikit-learn's `f_classif`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Floats, Ints
from wekabridge.errors import SettingError
from wekabridge.selection.rankers.base import Ranker, RankingTask

MOST_INDICATORS = 50  # For one nominal feature: those of its commonest labels.


@dataclass
class ScoreFunction(Ranker):
    """Ranks by ``function(X, y)``, which gives a score for each column, or those and then p-values.

    X is a frame of numbers without gaps; see `as_numbers`. A nominal feature gets the best score of its labels.
    A function with a `sample_weight` or a `random_state` gets those too.
    """

    function: Callable[..., Any]

    def takes_weights(self) -> bool:
        return "sample_weight" in inspect.signature(self.function).parameters

    def scores(self, task: RankingTask) -> Floats:
        task.require_numbers_or_labels()
        examples = task.labelled().sampled(None if task.sample == "auto" else task.sample, "It used").examples
        values, names = examples.schema.encode(examples.frame).values, examples.schema.names
        numbers, owners = as_numbers(values, examples.schema.label_counts)
        if gaps := int(np.isnan(values).sum()):
            task.notes.append(f"The score function saw {gaps:,} missing cells as their column's mean, or as no label.")
        place = pd.Series(owners).groupby(owners).cumcount()
        columns = pd.Index(
            [f"{names[owner]} {at}" if at else names[owner] for owner, at in zip(owners, place, strict=True)]
        )
        extras: dict[str, Any] = {"sample_weight": examples.weights} if examples.is_weighted else {}
        if getattr(inspect.signature(self.function).parameters.get("random_state"), "default", 0) is None:
            extras["random_state"] = task.seed
        answer = self.function(pd.DataFrame(numbers, examples.y.index, columns), _plain(examples.y), **extras)
        answer = answer[0] if isinstance(answer, tuple) else answer
        if isinstance(answer, pd.Series) and set(answer.index) == set(columns):
            answer = answer[columns]
        if np.shape(answer) != owners.shape:
            raise SettingError(f"The score function gave shape {np.shape(answer)}. It must give one score a column.")
        return best_of_each(np.asarray(answer, dtype=float), owners)


def as_numbers(values: Floats, label_counts: Ints, most: int = MOST_INDICATORS) -> tuple[Floats, Ints]:
    """Weka's cells as plain numbers, and the feature that each of their columns stands for.

    A missing number becomes its column's mean. Labels become up to `most` columns of 0 and 1, having no order.
    """
    missing = np.isnan(values)
    means = np.nansum(values, axis=0) / (~missing).sum(axis=0).clip(1)
    parts = list(np.where(missing, means, values).T[:, None])
    for at in np.flatnonzero(label_counts):
        counts = np.bincount(values[~missing[:, at], at].astype(int), minlength=1)
        commonest = np.argsort(-counts, kind="stable")[: np.clip(np.count_nonzero(counts), 1, most)]
        parts[at] = values[:, at] == commonest[:, None]
    return np.concatenate(parts, dtype=float).T, np.repeat(np.arange(len(parts)), list(map(len, parts)))


def best_of_each(scores: Floats, owners: Ints) -> Floats:
    """Each feature's highest score among the columns that `as_numbers` made of it."""
    return np.fmax.reduceat(scores, np.flatnonzero(np.diff(owners, prepend=-1)))


def _plain(y: "pd.Series[Any]") -> "pd.Series[Any]":
    return y.astype(y.cat.categories.dtype) if isinstance(y.dtype, pd.CategoricalDtype) else y
