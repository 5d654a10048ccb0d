"""A run's own model: the selected features tested against all of them, and what the record says of both."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.columns import kind_of
from wekabridge.errors import WekaBridgeError
from wekabridge.evaluation import Result
from wekabridge.evaluation.metrics import as_metric
from wekabridge.runs import handover
from wekabridge.runs.approach import Selection
from wekabridge.runs.description import rankings_of, search_of
from wekabridge.runs.record import Evaluation, FrontPoint, RowCounts
from wekabridge.runs.splits import Split
from wekabridge.runs.trial import Trial, curve_labels, model_rows
from wekabridge.runs.uncertainty import compare, result_scores
from wekabridge.runs.workspace import Workspace
from wekabridge.selection.methods.searching import SearchingMethod
from wekabridge.workers import Workers


@dataclass(frozen=True)
class FinalModel:
    """The trained model, the selection behind it, and their `parts` of the record."""

    selection: Selection
    model: Any
    parts: dict[str, Any]
    notes: list[str]


def final_model(
    selection: Selection, split: Split, seed: int, workspace: Workspace, train_rows: Any = "auto"
) -> FinalModel:
    """Train and test on the subset and on all features, and write the files of the workspace's folder."""
    workspace.progress.stage("Testing")
    rows, selector = model_rows(selection, split, seed, train_rows), selection.selector
    subset, everything = (Trial.of(selection.learner, each) for each in (rows.with_features(selection.selected), rows))
    tasks = [("all features", "baseline/", everything), ("selected features", "", subset)]
    (baseline_result, baseline), (result, test) = Workers(workspace, workspace.n_jobs).map(_test, tasks)
    if baseline.engine != test.engine:  # Times compare only within one engine.
        timed = subset.run(baseline.engine)
        times = {name: getattr(timed, name) for name in ("engine", "train_seconds", "test_seconds")}
        test = test.model_copy(update=times)
    test, baseline = _with_metric(test, result, selector), _with_metric(baseline, baseline_result, selector)
    groups = np.arange(len(rows.test.frame)) if rows.test_groups is None else pd.factorize(rows.test_groups)[0]
    notes = [*selection.notes, *rows.train.notes, *rows.test.notes]
    if workspace.folder is not None:
        handover.write_test_rows(workspace.folder, groups, rows.repeats())
        notes += handover.write_model(workspace.folder, selection, subset, result)
    parts: dict[str, Any] = {
        "target": split.train.target,
        "features": {name: kind_of(column) for name, column in split.train.X.items()},
        "selected": selection.selected,
        "ranges": subset.ranges,
        "rows": RowCounts(train=len(subset.train.frame), test=len(rows.test.frame)),
        "scheme": test.scheme,
        "test": test,
        "baseline": baseline,
        "comparison": compare(result, baseline_result, subset.train, rows.test.weights, groups, rows.repeats()),
        "preprocessing": {name: touched._asdict() for name, touched in getattr(selector, "touched_", {}).items()},
        "rankings": rankings_of(selector),
        "stages": getattr(selector, "stages_", {}),
        "search": search_of(selector),
    }
    if hasattr(selector, "front_"):
        points, advance = selector.front_.to_dict("records"), workspace.progress.stage("Testing the front")
        parts["front"] = []
        for point in Workers((selection.learner, rows, workspace.engine), workspace.n_jobs).map(tested_point, points):
            parts["front"].append(point)
            advance(len(parts["front"]), len(points))
    return FinalModel(selection, result.model, parts, notes)


def tested_point(shared: tuple[Any, Split, str], point: dict[str, Any]) -> FrontPoint:
    learner, rows, engine = shared
    result = Trial.of(learner, rows.with_features(point["features"])).run(engine)
    return FrontPoint.model_validate(point | {"held_out": result_scores(result)})


def _with_metric(evaluation: Evaluation, result: Result, selector: Any) -> Evaluation:
    """With the test rows' value of the metric that the search used, or of each part of its mix."""
    if not isinstance(selector, SearchingMethod) or selector.metric is None:
        return evaluation
    values: dict[str, float | None] = {}
    for metric in map(as_metric, selector.metric if isinstance(selector.metric, Mapping) else [selector.metric]):
        try:
            priced = replace(result, costs=result.target.cost_matrix(selector.costs))
            values[metric.name] = priced.score(metric, selector.positive)
        except (WekaBridgeError, ValueError):  # The test rows may have a class too many or too few for it.
            values[metric.name] = None
    return Evaluation.model_validate(evaluation.to_dict() | {"searched_by": values})


def _test(workspace: Workspace, task: tuple[str, str, Trial]) -> tuple[Result, Evaluation]:
    name, prefix, trial = task
    result = trial.run(workspace.engine, keep_model=not prefix)
    more: dict[str, Any] = {"is_resampled": True} if trial.is_resampled else {}
    if workspace.folder is not None:
        recipe = trial.export(workspace.folder, prefix)
        more |= {"weka": recipe} if trial.is_in_weka else {}
    return result, trial.record(name, result, curve_labels(result), **more)
