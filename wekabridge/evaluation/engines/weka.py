"""Weka's own classifiers. A plain scheme needs no pandas in a fold, which on small data would take longer than Weka."""

from dataclasses import dataclass
from time import perf_counter

import numpy as np

from wekabridge.bridge import models
from wekabridge.bridge.experiment import measures
from wekabridge.evaluation.engines.base import Engine, Outcome, Task


@dataclass(eq=False)
class WekaEngine(Engine):
    scheme: str

    def run(self, task: Task) -> Outcome:
        grid, (train, test) = self.grid, self.grid.folds[task.fold]
        distributions, facts, training, testing = [], [], 0.0, 0.0
        for mask in self.masks_of(task):
            started = perf_counter()
            model = models.train(self.scheme, grid.train.instances(train, mask))
            trained = perf_counter()
            # IBk's answer for a row depends on the rows before it.
            queries = grid.queries.without_classes(test[: task.rows.stop], mask, grid.train.target)
            distributions.append(models.distributions(model, queries)[task.rows.start :])
            training, testing = training + trained - started, testing + perf_counter() - trained
            facts.append(measures(model))
        return Outcome.of_weka(np.array(distributions), grid.target, training, testing, facts[0])
