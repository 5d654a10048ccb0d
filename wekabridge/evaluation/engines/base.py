"""What every engine is asked, and what it answers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wekabridge.bridge.models import likeliest
from wekabridge.data import Bools, Floats
from wekabridge.evaluation.examples import Examples
from wekabridge.evaluation.splits import Fold
from wekabridge.evaluation.target import Target


@dataclass(frozen=True, eq=False)
class Grid:
    """Each fold trains on positions in `train` and tests positions in `test`, which are often the same rows."""

    train: Examples
    test: Examples
    folds: list[Fold]

    @classmethod
    def held_out(cls, train: Examples, test: Examples) -> Grid:
        return cls(train, test.spelt_like(train.target), [(np.arange(len(train)), np.arange(len(test)))])

    @cached_property
    def target(self) -> Target:
        """The training rows' classes, and then any that only the test rows have."""
        return self.train.target if self.test is self.train else self.train.target.including(self.test.y)

    @cached_property
    def actual(self) -> Floats:
        """The classes of `test`, as positions among the target's."""
        return self.train.classes if self.test is self.train else self.target.encode(self.test.y)

    @cached_property
    def queries(self) -> Examples:
        """The test rows under the training rows' header."""
        return self.test if self.test is self.train else self.test.matched_to(self.train)


class Task(NamedTuple):
    fold: int
    masks: Bools | None = None  # Subsets by features; None for one model on all of them.
    first: int = 0  # The position of `masks[0]` in its batch.
    rows: slice = slice(None)  # Of the fold's test rows.


class Outcome(NamedTuple):
    """What one task's models predicted. Classes are numbers, or positions among the target's, with NaN for none."""

    predicted: Floats  # By subset and row.
    distributions: Floats  # By subset, row and class.
    train_seconds: float
    test_seconds: float
    measures: Mapping[str, float] = {}  # Weka's facts on the first subset's model, such as its size.
    model: Any = None  # The first subset's, where it is an estimator.

    @classmethod
    def of_weka(cls, distributions: Floats, target: Target, *rest: Any) -> Outcome:
        """From distributions over the training rows' classes alone, with Weka's choice among them."""
        if target.labels is None:
            return cls(distributions[..., 0], distributions, *rest)
        if unknown := len(target.labels) - distributions.shape[-1]:
            distributions = np.pad(distributions, [(0, 0), (0, 0), (0, unknown)])
        return cls(likeliest(distributions), distributions, *rest)


@dataclass(eq=False)
class Engine(ABC):
    """One learner on one grid. It can be pickled, and run on several threads."""

    grid: Grid
    name: str  # "accelerated", "weka" or "scikit-learn".
    notes: tuple[str, ...] = field(default=(), kw_only=True)
    wants_distributions: bool = field(default=True, kw_only=True)  # If not, an outcome's may be empty.

    def tasks(self, masks: Bools, workers: int) -> Iterator[Task]:
        """The work on a batch of subsets, in pieces that keep so many workers busy."""
        for first in range(len(masks)):
            for fold in range(len(self.grid.folds)):
                yield Task(fold, masks[first : first + 1], first)

    @abstractmethod
    def run(self, task: Task) -> Outcome: ...

    def masks_of(self, task: Task) -> Bools:
        return np.ones((1, len(self.grid.train.schema)), dtype=bool) if task.masks is None else task.masks
