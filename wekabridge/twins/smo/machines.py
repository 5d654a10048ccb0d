"""SMO on any number of classes: the inputs, the two-class problems, and how their machines' decisions combine."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins import filters
from wekabridge.twins.base import Declined, TwinSplit
from wekabridge.twins.java_random import JavaRandom
from wekabridge.twins.smo import fdlibm
from wekabridge.twins.smo.rows import Rows
from wekabridge.twins.smo.solver import Solver, outputs

if TYPE_CHECKING:
    from wekabridge.twins.smo import SMOTwin

REST = -1
SCALINGS = {0: filters.normalize, 1: filters.standardize}
LARGEST_SQUARE = 1e70


class Problem(NamedTuple):
    """What one machine learns: two classes, or one and the rest, and their rows in the solver's order."""

    negative: int
    positive: int
    rows: Ints
    signs: Floats
    bounds: Floats


class SMOTrainer:
    def __init__(self, twin: SMOTwin, split: TwinSplit) -> None:
        table = split.table
        kept = (table.classes[split.train] >= 0) & (split.weights > 0)
        train, self.weights = split.train[kept], split.weights[kept]
        if not len(train) or table.n_classes < 2 or any(f.kind == "nominal" and not f.labels for f in table.features):
            raise Declined("There are no rows, or no labels, to learn from.")
        self.twin, self.classes, self.n_classes = twin, table.classes[train], table.n_classes
        self.present = np.flatnonzero(np.bincount(self.classes))
        self.problems = list(self._extended_problems() if twin.is_extended else self._pairwise_problems())

        values = np.concatenate([table.values[train], split.test])
        with np.errstate(all="ignore"):  # What overflows is declined, by the subsets that have it.
            filters.replace_missing(values, self.weights, table.label_counts)
            self.inputs, self.feature_of_input = filters.nominal_to_binary(values, table.label_counts)
            if twin.scaling in SCALINGS:
                SCALINGS[twin.scaling](self.inputs, self.weights)

    def _pairwise_problems(self) -> Iterator[Problem]:
        random = JavaRandom(self.twin.seed)
        for negative, positive in combinations(range(self.n_classes), 2):
            if negative in self.present or positive in self.present:
                yield self._problem(negative, positive, random)

    def _extended_problems(self) -> Iterator[Problem]:
        against_rest = self.twin.is_one_against_rest and len(self.present) > 2
        for negative, positive in (
            [(REST, each) for each in self.present] if against_rest else combinations(self.present, 2)
        ):
            yield self._problem(negative, positive, JavaRandom(self.twin.seed))

    def _problem(self, negative: int, positive: int, random: JavaRandom) -> Problem:
        is_positive = self.classes == positive
        sides = (
            np.flatnonzero(~is_positive if negative == REST else self.classes == negative),
            np.flatnonzero(is_positive),
        )
        rows = np.concatenate(sides)
        rows = rows[random.shuffled(len(rows))]
        weights, signs = self.weights[rows], np.where(is_positive[rows], 1.0, -1.0)
        if self.twin.is_balanced:
            negatives, positives = (filters.total(self.weights[side]) for side in sides)
            weights = weights * (negatives + positives) / (2 * np.where(signs > 0, positives, negatives))
        return Problem(negative, positive, rows, signs, self.twin.cost * weights)

    def train(self, masks: Bools) -> Answers:
        return Answers(np.array([self._distributions(mask) for mask in masks]))

    def _distributions(self, mask: Bools) -> Floats:
        rows = Rows.of(self.inputs, np.flatnonzero(mask[self.feature_of_input]))
        if not rows.squares.max() < LARGEST_SQUARE:
            raise Declined("The inputs are large enough to overflow.")
        test = rows.take(slice(len(self.classes), None))
        scores = np.zeros((len(test.starts), self.n_classes))
        if not self.problems:
            scores[:, self.present] = 1
        for problem in self.problems:
            decisions = self._decisions(problem, rows.take(problem.rows), test)
            if not self.twin.is_one_against_rest:
                scores[:, problem.positive] += decisions > 0
                scores[:, problem.negative] += decisions <= 0
            else:
                scores[:, problem.positive] = decisions
                if problem.negative != REST:
                    scores[:, problem.negative] = -decisions
        if self.twin.is_one_against_rest:
            decided = scores[:, self.present]
            scores[:, self.present] = fdlibm.exp(decided - decided.max(axis=1, keepdims=True))
        return scores / filters.total(scores)[:, None]

    def _decisions(self, problem: Problem, train: Rows, test: Rows) -> Floats:
        if (problem.signs == problem.signs[0]).all():
            return np.full(len(test.starts), problem.signs[0])
        twin = self.twin
        solver = Solver.of(twin.kernel, train, problem.signs, problem.bounds, twin.tolerance, twin.epsilon)
        threshold = solver.solve()
        return outputs(solver.machine, test) - threshold


@dataclass(frozen=True)
class Answers:
    """Each machine is tested as soon as it is trained, so that only one is ever in memory."""

    found: Floats

    def distributions(self, rows: slice) -> Floats:
        return self.found[:, rows]

    def measures(self) -> list[Mapping[str, float]]:
        return [{} for _ in self.found]
