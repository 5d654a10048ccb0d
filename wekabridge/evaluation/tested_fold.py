"""What a learner that was trained on one fold predicted for its test rows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.bridge.evaluation import Prior, Tested
from wekabridge.data import Floats, Ints
from wekabridge.evaluation.engines import Engine, Task


@dataclass(frozen=True)
class TestedFold:
    """`rows` has the tested rows' positions, and `measures` Weka's facts on the model, such as its size."""

    rows: Ints
    tested: Tested
    train_seconds: float
    test_seconds: float
    measures: Mapping[str, float] = field(default_factory=dict)


def try_fold(engine: Engine, fold: int) -> TestedFold:
    return try_and_keep(engine, fold)[0]


def try_and_keep(engine: Engine, fold: int) -> tuple[TestedFold, Any]:
    """The tested fold, and the fitted estimator if the engine made one."""
    grid, (train, test), outcome = engine.grid, engine.grid.folds[fold], engine.run(Task(fold))
    prior = _prior(grid.train.classes[train], grid.train.weights[train])
    tested = Tested(prior, grid.actual[test], grid.test.weights[test], outcome.predicted[0], outcome.distributions[0])
    return TestedFold(test, tested, outcome.train_seconds, outcome.test_seconds, outcome.measures), outcome.model


def _prior(classes: Floats, weights: Floats) -> Prior:
    known = ~np.isnan(classes)
    which, values = pd.factorize(classes[known], sort=True)
    return Prior(values, np.bincount(which, weights[known]).astype(float))
