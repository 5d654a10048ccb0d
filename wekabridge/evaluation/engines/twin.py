"""A twin in Weka's place, with Weka behind it for whatever it declines."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from time import perf_counter
from typing import Any

import numpy as np

from wekabridge.data import Bools
from wekabridge.evaluation.engines.base import Grid, Outcome, Task
from wekabridge.evaluation.engines.weka import WekaEngine
from wekabridge.twins import check
from wekabridge.twins.base import Decider, Declined, Trainer, Twin, TwinSplit

CELLS_PER_TASK = 4_000_000  # Bounds the distributions that one task holds.


@dataclass(eq=False)
class TwinEngine(WekaEngine):
    twin: Twin
    _trainers: dict[int, Trainer] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.is_trusted = True  # It was checked where it was chosen.

    def __getstate__(self) -> dict[str, Any]:
        """A worker elsewhere may have another Weka or processor, so it checks the twin again."""
        return {name: value for name, value in vars(self).items() if name != "is_trusted"} | {"_trainers": {}}

    @cached_property
    def is_trusted(self) -> bool:
        return bool(check.agrees(self.twin, self.scheme, check.sample_of(twin_split(self.grid, 0), self.twin, 0)))

    def tasks(self, masks: Bools, workers: int) -> Iterator[Task]:
        """Subsets that share their work stay together. Then it is a lazy twin's rows that go to several workers."""
        folds, classes = self.grid.folds, len(self.grid.target.attribute.labels)
        size, even = self.twin.subsets_per_call, workers // math.gcd(workers, len(folds))
        most_rows = max(len(test) for _, test in folds)
        if self.twin.is_lazy:
            pieces = even * math.ceil(most_rows * size * classes / (CELLS_PER_TASK * even))
        else:
            pieces, size = 1, max(1, min(size, len(masks) // even, CELLS_PER_TASK // (most_rows * classes)))
        for first in range(0, len(masks), size):
            for fold, (_, test) in enumerate(folds):
                step = math.ceil(len(test) / pieces)
                for start in range(0, len(test), step):
                    yield Task(fold, masks[first : first + size], first, slice(start, start + step))

    def run(self, task: Task) -> Outcome:
        if not self.is_trusted:
            return super().run(task)
        try:
            started = perf_counter()
            trainer, masks = self._trainer(task), self.masks_of(task)
            if not self.wants_distributions and isinstance(trainer, Decider):
                predicted = trainer.likeliest(masks)[:, task.rows].astype(float)
                return Outcome(predicted, np.empty((*predicted.shape, 0)), perf_counter() - started, 0.0)
            models = trainer.train(masks)
            trained = perf_counter()
            distributions = models.distributions(task.rows)
        except Declined:
            return super().run(task)
        seconds = trained - started, perf_counter() - trained
        return Outcome.of_weka(distributions, self.grid.target, *seconds, models.measures()[0])

    def _trainer(self, task: Task) -> Trainer:
        """Only subsets come back to a fold. Should two threads race, both make the same."""
        trainer = self._trainers.get(task.fold) or self.twin.prepare(twin_split(self.grid, task.fold))
        if task.masks is not None:
            self._trainers[task.fold] = trainer
        return trainer


def twin_split(grid: Grid, fold: int) -> TwinSplit:
    train, test = grid.folds[fold]
    return TwinSplit(grid.train.for_twins, train, grid.train.weights[train], grid.queries.features.values[test])
