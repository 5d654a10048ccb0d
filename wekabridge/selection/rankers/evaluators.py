"""Ranking by Weka's attribute evaluators, each by the quickest route that gives Weka's numbers."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from wekabridge.bridge.catalogue import short_name
from wekabridge.bridge.evaluators import attribute_scores
from wekabridge.bridge.options import CommandLine
from wekabridge.data import Floats
from wekabridge.errors import DataError
from wekabridge.evaluation.workers import Workers
from wekabridge.selection.rankers.contingency import Sample
from wekabridge.selection.rankers.problem import Problem

WEKA_RANKERS = {
    "relieff": "ReliefFAttributeEval",
    "info-gain": "InfoGainAttributeEval",
    "gain-ratio": "GainRatioAttributeEval",
    "symmetrical-uncertainty": "SymmetricalUncertAttributeEval",
    "correlation": "CorrelationAttributeEval",
}
RELIEFF_ROWS = 20_000
# These see nothing but one feature's counts against the class.
_COUNTING = {WEKA_RANKERS[name] for name in ("info-gain", "gain-ratio", "symmetrical-uncertainty")}


def weka_ranking(
    problem: Problem,
    name: str,
    line: CommandLine,
    *,
    engine: str,
    sample: Sample,
    seed: int,
    n_jobs: int | None,
) -> pd.Series[Any]:
    evaluator = short_name(line.name)
    all_pairs = evaluator == WEKA_RANKERS["relieff"] and line.values("-M") == ["-1"]
    if sample == "auto":
        sample = RELIEFF_ROWS if all_pairs else None
    problem = problem.sampled(sample, seed, f"{name} used")

    kinds = {attribute.kind for attribute in problem.schema}
    shortcuts = engine == "auto" and problem.target.labels and kinds <= {"numeric", "nominal"}
    workers = Workers(problem, n_jobs)
    if shortcuts and all_pairs and not line.values("-W"):
        scores = _relieff(workers, neighbours=int(line.values("-K")[0] or 0))
    elif shortcuts and evaluator in _COUNTING:
        scores = np.concatenate(
            list(
                workers.map(
                    lambda rows, feature: attribute_scores(str(line), rows.tally(feature)), problem.schema
                )
            )
        )
    else:
        scores = attribute_scores(str(line), problem.table())
    if not (finite := np.isfinite(scores)).all():
        raise DataError(
            f"{evaluator} gives {scores[finite.argmin()]} for {problem.schema.names[finite.argmin()]!r}. "
            "Drop that column, or rank by another method."
        )
    return problem.ranking(scores, name)


def _relieff(workers: Workers[Problem], neighbours: int) -> Floats:
    from wekabridge.accelerated.relieff import relieff_weights

    problem = workers.shared
    return relieff_weights(
        problem.table().values[:, :-1],
        problem.schema.label_counts,
        np.nan_to_num(problem.y, nan=-1).astype(np.int64),
        len(problem.target.labels),
        neighbours,
        map_blocks=lambda weigh, blocks: workers.map(lambda _, block: weigh(block), blocks),
    )
