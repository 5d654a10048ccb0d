"""The rankers that Weka's core lacks. They share one discretisation and one set of counts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, gammaln

from wekabridge.checks import require_choice
from wekabridge.data import Floats, Ints
from wekabridge.errors import DataError
from wekabridge.selection.components import RANKERS
from wekabridge.selection.rankers import counting
from wekabridge.selection.rankers.base import Ranker, RankingTask, Sample
from wekabridge.selection.rankers.counting import Coded, cross_table, entropy
from wekabridge.workers import Workers

CELLS_PER_TASK = 500_000  # Less work than this isn't worth handing to a thread.
CUT_POINT_ROWS = 200_000
FCBF_TOLERANCE = 1e-8


class Contingency:
    """Features discretised once, to be ranked by FCBF, mRMR, mutual information and chi-square.

    A missing value is a value of its own, and rows without a class are left out. Information is in bits.

    Parameters
    ----------
    X, y
        Features and their labels, or a Dataset alone.
    bins
        The number of equal-width bins. With None, Weka's supervised discretisation (Fayyad and Irani)
        chooses them, just as for its information gain.
    sample, random_state
        With "auto", supervised cut points are learned from at most 200,000 rows, and then all rows are
        counted. A number of rows takes a stratified sample for everything; None takes no sample.
    weights, regression, n_jobs
        As for `rank_several`. These rankers need a class of labels.

    Examples
    --------
    >>> X = pd.DataFrame({"port": list("aabbcc"), "copy": list("xxyyzz"), "noise": list("pqpqpq")})
    >>> counts = Contingency(X, [0, 0, 1, 1, 1, 1])
    >>> counts.rank("mutual-information").round(3).to_dict()
    {'port': 0.918, 'copy': 0.918, 'noise': 0.0}
    >>> counts.fcbf()["kept"].to_dict()
    {'port': True, 'copy': False, 'noise': False}
    """

    def __init__(
        self,
        X: Any,
        y: Any = None,
        *,
        bins: int | None = None,
        sample: Sample = "auto",
        random_state: int = 0,
        weights: Any = None,
        regression: bool | None = None,
        n_jobs: int | None = 1,
    ) -> None:
        self._task = task = RankingTask.of(X, y, weights, regression, seed=random_state, sample=sample, bins=bins)
        if not task.has_labels:
            raise DataError(
                f"The class {task.examples.target.name!r} is taken as a quantity, and these rankers need labels. "
                "If it does hold labels, make it nominal; else rank by relieff or correlation."
            )
        task.require_numbers_or_labels()
        task = teacher = task.labelled()
        schema = task.examples.schema
        if sample != "auto":
            task = teacher = task.sampled(sample, "The counts come from")
        elif bins is None and any(attribute.kind != "nominal" for attribute in schema):
            teacher = task.sampled(CUT_POINT_ROWS, "Cut points were learned from")

        self._features = pd.Index(schema.names, name="feature")
        self._is_supervised = [bins is None and attribute.kind != "nominal" for attribute in schema]
        self._weights = task.examples.weights if task.examples.is_weighted else None
        self._workers = Workers(task, n_jobs)
        found = self._workers.map(partial(counting.discretise, teacher=teacher, bins=bins), counting.batches(task))
        cells = zip(schema, (column for batch in found for column in batch), strict=True)
        columns = [counting.pooled(feature, column, task.notes) for feature, column in cells]
        self._codes, self._sizes = np.stack([c.codes for c in columns]), np.array([c.size for c in columns])
        self._classes = Coded.of(task.examples.classes)
        self._entropy = np.array([entropy(column, self._weights) for column in columns])
        self._class_entropy = entropy(self._classes, self._weights)
        self._relevance = self._information(self._classes, np.arange(len(columns)))

    @property
    def notes(self) -> list[str]:
        """Whatever was sampled, pooled or left out."""
        return self._task.notes

    def rank(self, method: str) -> pd.Series[Any]:
        """A ranking by `method`: "fcbf", "mrmr", "mutual-information" or "chi-square", as `wb.rank` gives it."""
        require_choice("method", method, COUNTING_RANKERS)
        return RankingTask(self._task.examples, shared={"counts": self}).ranking(CountingRanker(method), method)

    def mutual_information(self) -> pd.Series[Any]:
        """Each feature's mutual information with the class, in column order."""
        return pd.Series(self._relevance, self._features, copy=True)

    def chi_square(self) -> pd.DataFrame:
        """Pearson's test of each feature against the class: `statistic`, `dof` and `p_value`.

        Supervised cuts are chosen by looking at the class, so their p-value is multiplied by the number of choices.
        """
        tests = [
            _pearson(cross_table(self._column(at), self._classes, self._weights)) for at in range(len(self._codes))
        ]
        table = pd.DataFrame(tests, self._features, ["statistic", "dof", "p_value"])
        rows, cuts = self._codes.shape[1], np.where(self._is_supervised, self._sizes - 1, 0)
        choices = gammaln(rows) - gammaln(cuts + 1) - gammaln(rows - cuts)
        return table.assign(p_value=(table["p_value"] * np.exp(choices.clip(max=700))).clip(upper=1))

    def fcbf(self) -> pd.DataFrame:
        """Yu and Liu's filter: `uncertainty` with the class, `kept`, and `redundant_with` which feature.

        In order of falling symmetrical uncertainty with the class, each survivor removes the later
        features that have at least as much in common with it as with the class.
        """
        relevance = _uncertainty(self._relevance, self._entropy + self._class_entropy)
        removed_by = np.full(len(relevance), None)
        waiting = np.argsort(-relevance, kind="stable")
        while len(waiting):
            survivor, waiting = waiting[0], waiting[1:]
            shared = self._information(self._column(survivor), waiting)
            overlap = _uncertainty(shared, self._entropy[survivor] + self._entropy[waiting])
            redundant = overlap >= relevance[waiting] - FCBF_TOLERANCE
            removed_by[waiting[redundant]] = self._features[survivor]
            waiting = waiting[~redundant]
        table = {"uncertainty": relevance, "kept": pd.isna(removed_by), "redundant_with": removed_by}
        return pd.DataFrame(table, self._features)

    def mrmr(self) -> pd.DataFrame:
        """Peng, Long and Ding's order: each feature's `place`, its `relevance` and its `redundancy` then.

        Each step takes the feature with the most mutual information with the class, less its mean with
        those already taken. Constant features come last: their score of 0 would beat useful ones.
        """
        order: list[int] = []
        overlap = np.zeros(len(self._codes))
        waiting = np.flatnonzero(self._entropy > 0)
        while len(waiting):
            merit = self._relevance[waiting] - overlap[waiting] / max(1, len(order))
            order.append(waiting[merit.argmax()])
            waiting = waiting[waiting != order[-1]]
            overlap[waiting] += self._information(self._column(order[-1]), waiting)
        earlier = np.argsort([*order, *np.flatnonzero(self._entropy <= 0)])
        table = {"place": earlier + 1, "relevance": self._relevance, "redundancy": overlap / earlier.clip(1)}
        return pd.DataFrame(table, self._features)

    def _column(self, at: int) -> Coded:
        return Coded(self._codes[at], int(self._sizes[at]))

    def _information(self, column: Coded, features: Ints) -> Floats:
        """The mutual information of a column with each of these features."""

        def joint(_: object, part: Ints) -> Floats:
            size = int(self._sizes[part].max(initial=1))
            return counting.joint_entropies(column, self._codes[part], size, self._weights)

        step = max(1, CELLS_PER_TASK // len(column.codes))
        parts = np.split(features, range(step, len(features), step))
        together = np.concatenate(list(self._workers.map(joint, parts))) if len(parts) > 1 else joint(None, features)
        shared: Floats = self._entropy[features] - (together - entropy(column, self._weights))
        return shared.clip(0)


def chi_square(X: Any, y: Any = None, **settings: Any) -> pd.DataFrame:
    """Test each feature's table of counts against the class: `statistic`, `dof` and `p_value`.

    The settings are those of `Contingency`. Without `bins`, a number's p-value is on the safe side.

    Examples
    --------
    >>> flags = pd.DataFrame({"syn": [True] * 10 + [False] * 10})
    >>> chi_square(flags, ["dos"] * 9 + ["normal"] * 11).loc["syn"].round(4).to_dict()
    {'statistic': 16.3636, 'dof': 1.0, 'p_value': 0.0001}
    """
    return Contingency(X, y, **settings).chi_square()


def _pearson(observed: Floats) -> tuple[float, int, float]:
    observed = observed[observed.any(axis=1)][:, observed.any(axis=0)]
    dof = (observed.shape[0] - 1) * (observed.shape[1] - 1)
    if not dof:
        return 0.0, 0, 1.0
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    statistic = float(((observed - expected) ** 2 / expected).sum())
    return statistic, dof, float(chdtrc(dof, statistic))


def _uncertainty(information: Floats, entropies: Floats) -> Floats:
    uncertainty: Floats = np.divide(2 * information, entropies, out=np.zeros(len(entropies)), where=entropies > 0)
    return uncertainty


#: Scores in column order. FCBF's and mRMR's verdict is an order, so their scores are made to follow it.
COUNTING_RANKERS: dict[str, Callable[[Contingency], pd.Series[Any]]] = {
    "fcbf": lambda counts: (table := counts.fcbf())["uncertainty"] - ~table["kept"],
    "mrmr": lambda counts: len(places := counts.mrmr()["place"]) + 1.0 - places,
    "mutual-information": Contingency.mutual_information,
    "chi-square": lambda counts: counts.chi_square()["statistic"],
}


@dataclass
class CountingRanker(Ranker):
    """Ranks by one of `Contingency`'s methods."""

    method: str

    def takes_weights(self) -> bool:
        return True

    def scores(self, task: RankingTask) -> pd.Series[Any]:
        if "counts" not in task.shared:
            task.shared["counts"] = Contingency(
                task.examples, bins=task.bins, sample=task.sample, random_state=task.seed, n_jobs=task.n_jobs
            )
        task.notes.extend(task.shared["counts"].notes)
        return COUNTING_RANKERS[self.method](task.shared["counts"])


RANKERS.update({name: partial(CountingRanker, name) for name in COUNTING_RANKERS})
