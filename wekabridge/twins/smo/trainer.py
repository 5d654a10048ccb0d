"""SMO on any number of classes: the inputs, the two-class problems, and how their machines' decisions combine."""

from __future__ import annotations

import platform
from collections.abc import Iterator
from itertools import combinations, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins import filters
from wekabridge.twins.base import Declined, Models, TwinSplit, Unmeasured
from wekabridge.twins.java_random import JavaRandom
from wekabridge.twins.smo import fdlibm
from wekabridge.twins.smo.kernels import tabulated
from wekabridge.twins.smo.machine import Machine
from wekabridge.twins.smo.rows import RowSet, SparseRows
from wekabridge.twins.smo.settings import LINEAR, RBF, SAFE_SIZE
from wekabridge.twins.smo.solver import solve
from wekabridge.workers import stop_if_cancelled

if TYPE_CHECKING:
    from wekabridge.twins.smo import SMOTwin

REST = -1
SCALINGS = {0: filters.normalize, 1: filters.standardize}
LARGEST_TABLE = 2**24  # Cells.
USES_PER_PAIR = 0.6  # Roughly how many kernel values a machine needs, for each pair of its rows.


class Problem(NamedTuple):
    """What one machine learns: two classes, or one and the rest, and their rows in the solver's order."""

    negative: int
    positive: int
    rows: Ints
    signs: Floats
    bounds: Floats


class SMOTrainer:
    def __init__(self, twin: SMOTwin, split: TwinSplit) -> None:
        # Votes hide last bits, so the check against Weka can't be left to notice another exponential.
        if twin.kernel.kind == RBF and platform.machine().lower() not in ("x86_64", "amd64"):
            raise Declined("The JVM's exponential rounds differently on this processor.")
        table = split.table
        kept = (table.classes[split.train] >= 0) & (split.weights > 0)
        train, self.weights = split.train[kept], split.weights[kept]
        if not len(train):
            raise Declined("No row has both a class and a positive weight.")
        self.twin, self.classes, self.n_classes = twin, table.classes[train], table.n_classes
        self.present: list[int] = np.flatnonzero(np.bincount(self.classes)).tolist()
        self.problems = list(self._extended_problems() if twin.is_extended else self._pairwise_problems())

        self.values = np.concatenate([table.values[train], split.test])
        with np.errstate(all="ignore"):  # What overflows is declined, by the subsets that have it.
            filters.replace_missing(self.values, self.weights, table.label_counts)
            self.inputs, self.feature_of_input = filters.nominal_to_binary(self.values, table.label_counts)
            if twin.scaling in SCALINGS:
                SCALINGS[twin.scaling](self.inputs, self.weights)

    def _pairwise_problems(self) -> Iterator[Problem]:
        random = JavaRandom(self.twin.seed)
        for negative, positive in combinations(range(self.n_classes), 2):
            if negative in self.present or positive in self.present:
                yield self._problem(negative, positive, random)

    def _extended_problems(self) -> Iterator[Problem]:
        against_rest = self.twin.is_one_against_rest and len(self.present) > 2
        pairs = product([REST], self.present) if against_rest else combinations(self.present, 2)
        return (self._problem(negative, positive, JavaRandom(self.twin.seed)) for negative, positive in pairs)

    def _problem(self, negative: int, positive: int, random: JavaRandom) -> Problem:
        is_positive = self.classes == positive
        is_negative = ~is_positive if negative == REST else self.classes == negative
        sides = np.flatnonzero(is_negative), np.flatnonzero(is_positive)
        rows = np.concatenate(sides)
        rows = rows[random.shuffled(len(rows))]
        weights, signs = self.weights[rows], np.where(is_positive[rows], 1.0, -1.0)
        if self.twin.is_balanced:
            negatives, positives = (filters.total(self.weights[side]) for side in sides)
            weights = weights * (negatives + positives) / (2 * np.where(signs > 0, positives, negatives))
        return Problem(negative, positive, rows, signs, self.twin.cost * weights)

    def train(self, masks: Bools) -> Models:
        """Each machine is tested as soon as it is trained, so that only one is ever in memory."""
        found = np.array([self._distributions(mask) for mask in masks])
        return Unmeasured(lambda rows: found[:, rows], len(masks))

    def _rows(self, mask: Bools) -> SparseRows:
        """The training and then the test rows; with a table of the kernel where that is less work than its uses."""
        rows, function = SparseRows.of(self.inputs, np.flatnonzero(mask[self.feature_of_input])), self.twin.kernel
        if not rows.squares.max() < SAFE_SIZE:
            raise Declined("The inputs are large enough to overflow.")
        if function.kind in (LINEAR, RBF):  # The one is cheap, and the other has two values for a pair.
            return rows
        points = _points(self.values, np.flatnonzero(mask))
        trained, tested = points[: len(self.classes)].max() + 1, len(points) - len(self.classes)
        uses = sum(len(problem.rows) * (len(problem.rows) + tested // 2) for problem in self.problems)
        is_worth_it = trained * (points.max() + 1) <= min(USES_PER_PAIR * uses, LARGEST_TABLE)
        return tabulated(function, rows, points, trained) if is_worth_it else rows

    def _distributions(self, mask: Bools) -> Floats:
        rows = self._rows(mask)
        test = rows.take(slice(len(self.classes), None))
        _, distinct, copies = np.unique(test.points, return_index=True, return_inverse=True)
        queries, scores = RowSet.full(test.take(distinct)), np.zeros((self.n_classes, len(distinct)))
        if not self.problems:  # Only one class has rows.
            scores[self.present] = 1
        for problem in self.problems:
            stop_if_cancelled()
            decisions = self._decisions(problem, rows, queries)
            if not self.twin.is_one_against_rest:
                scores[problem.positive] += decisions > 0
                scores[problem.negative] += decisions <= 0
            else:
                scores[problem.positive] = decisions
                if problem.negative != REST:
                    scores[problem.negative] = -decisions
        if self.twin.is_one_against_rest:  # The softmax.
            scores[self.present] = fdlibm.exp(scores[self.present] - scores[self.present].max(axis=0))
        shares: Floats = (scores / filters.total(scores.T)).T[copies]
        return shares

    def _decisions(self, problem: Problem, rows: SparseRows, queries: RowSet) -> Floats:
        if (problem.signs == problem.signs[0]).all():
            return np.full(queries.fill.end, problem.signs[0])
        twin, train = self.twin, rows.take(problem.rows)
        machine = Machine.of(twin.kernel, train, problem.signs, problem.bounds, twin.tolerance, twin.epsilon)
        solve(machine)
        return machine.decisions(queries)


def _points(values: Floats, features: Ints) -> Ints:
    """A number for each row, counting from 0 in order of first appearance, which equal rows share."""
    points = np.zeros(len(values), np.int64)
    for feature in features:
        points, distinct = pd.factorize(points + 1j * values[:, feature])
        if len(distinct) == len(points):
            break
    return points
