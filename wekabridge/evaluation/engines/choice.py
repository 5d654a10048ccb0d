"""Which engine does a learner's work on a grid."""

from dataclasses import replace
from typing import Any, get_args

import numpy as np

from wekabridge.bridge import models, schemes
from wekabridge.bridge.catalogue import short_name
from wekabridge.bridge.texts import with_strings
from wekabridge.checks import require_choice
from wekabridge.errors import SettingError
from wekabridge.evaluation.engines.base import Engine, Grid
from wekabridge.evaluation.engines.twin import TwinEngine, twin_split
from wekabridge.evaluation.engines.weka import WekaEngine
from wekabridge.evaluation.learner import scheme_of
from wekabridge.twins.base import Workload
from wekabridge.twins.choice import EngineChoice, TwinChoice, choose_twin, suits_twins


def choose_engine(learner: Any, grid: Grid, engine: str, *, wants_distributions: bool = True) -> Engine:
    """For models that are thrown away: a twin if one serves the learner on these rows, else the learner itself."""
    require_choice("engine", engine, get_args(EngineChoice))
    scheme = scheme_of(learner)
    if scheme is None:
        from wekabridge.evaluation.engines.estimator import EstimatorEngine

        return EstimatorEngine(grid, "scikit-learn", learner, wants_distributions=wants_distributions)
    if np.ptp(grid.train.weights) and not models.heeds_weights(scheme, "classifier"):
        raise SettingError(
            f"{short_name(scheme.split()[0])} would ignore the rows' weights. Leave the weights out, "
            "or wrap it in WeightedInstancesHandlerWrapper."
        )
    grid = _with_strings(scheme, grid)
    twin, notes = TwinChoice(None) if engine == "weka" else _twin_for(scheme, grid, insist=engine == "accelerated")
    notes += tuple(
        note for rows in dict.fromkeys([grid.train, grid.queries]) for note in rows.features.rounding_notes()
    )
    if twin is not None:
        return TwinEngine(grid, "accelerated", scheme, twin, notes=notes, wants_distributions=wants_distributions)
    models.require_suitable(schemes.create(scheme, "classifier"), grid.train.instances(slice(0)))
    return WekaEngine(grid, "weka", scheme, notes=notes)


def _with_strings(scheme: str, grid: Grid) -> Grid:
    rows = grid.train
    if (header := with_strings(scheme, rows.schema, rows.frame)) is rows.schema:
        return grid
    texts = replace(rows, declared=header)
    return Grid(texts, texts if grid.test is rows else grid.test, grid.folds)


def _twin_for(scheme: str, grid: Grid, *, insist: bool) -> TwinChoice:
    rows, target = grid.train, grid.train.target.attribute
    if not all(suits_twins(each.features, target) for each in {rows, grid.queries}):
        return TwinChoice(None)
    if any(np.isnan(rows.classes[train]).all() for train, _ in grid.folds):
        return TwinChoice(None)
    train_rows, test_rows = (
        np.mean([(len(train), len(test)) for train, test in grid.folds], axis=0).astype(int).tolist()
    )
    work = Workload.of(rows.schema, len(target.labels), train_rows, test_rows)
    return choose_twin(scheme, work, len(grid.folds), lambda: twin_split(grid, 0), insist=insist)
