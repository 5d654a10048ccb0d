"""Ranking by Weka's attribute evaluators, each by the quickest route that gives Weka's numbers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.bridge.catalogue import short_name
from wekabridge.bridge.evaluators import attribute_scores, takes_weights
from wekabridge.bridge.options import CommandLine
from wekabridge.checks import require_count
from wekabridge.data import Attribute, Floats, Schema, Table
from wekabridge.errors import DataError
from wekabridge.selection.rankers.contingency import COUNTING_RANKERS, Sample
from wekabridge.selection.rankers.counting import discretise
from wekabridge.selection.rankers.problem import Problem
from wekabridge.workers import Workers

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
    evaluator, scheme, options = short_name(line.name), str(line), dict(line.options)
    if (problem.weights != 1).any() and not takes_weights(scheme):
        raise DataError(
            f"The rows have weights, which Weka's {evaluator} doesn't take. "
            f"Rank without them, or by one of {', '.join(COUNTING_RANKERS)}."
        )
    all_pairs = False
    if evaluator == WEKA_RANKERS["relieff"]:
        neighbours, queries = (int(options[flag] or 0) for flag in ("-K", "-M"))
        require_count("ReliefF's number of neighbours (-K)", neighbours)
        all_pairs = queries < 0
    if evaluator in _COUNTING:
        problem = problem.labelled()  # Weka's discretisation refuses rows without a class.
    if sample == "auto":
        sample = RELIEFF_ROWS if all_pairs else None
    problem = problem.sampled(sample, seed, f"{name} used")

    kinds = {attribute.kind for attribute in problem.schema}
    shortcuts = engine == "auto" and problem.target.labels and kinds <= {"numeric", "nominal"}
    workers = Workers(problem, n_jobs)
    if shortcuts and all_pairs and "-W" not in options:
        scores = _relieff(workers, neighbours)
    elif shortcuts and evaluator in _COUNTING and "-B" not in options:
        scores = np.concatenate(list(workers.map(partial(_score_batch, scheme), problem.batches())))
    else:
        scores = attribute_scores(scheme, problem.table())
    if not (finite := np.isfinite(scores)).all():
        raise DataError(
            f"{evaluator} gives {scores[finite.argmin()]} for {problem.schema.names[finite.argmin()]!r}. "
            "Check the options, drop that column, or rank by another method."
        )
    return problem.ranking(scores, name)


def _score_batch(scheme: str, problem: Problem, features: Sequence[Attribute]) -> Floats:
    """Hand Weka only these features, already cut where it would cut them.

    That spares it sorting the whole table once for each feature, and naming bins by their ranges,
    which it can't do for very small numbers.
    """
    columns = discretise(problem, features, teacher=problem)
    schema = Schema((*map(_as_nominal, features, columns), problem.target))
    return attribute_scores(scheme, Table(schema, np.column_stack([*columns, problem.y])))


def _as_nominal(feature: Attribute, codes: Floats) -> Attribute:
    labels = feature.labels or tuple(map(str, range(int(np.nanmax(codes, initial=0)) + 1)))
    return Attribute(feature.name, "nominal", labels)


def _relieff(workers: Workers[Problem], neighbours: int) -> Floats:
    from wekabridge.twins.relieff.weights import relieff_weights

    problem = workers.shared
    return relieff_weights(
        problem.table().values[:, :-1],
        problem.schema.label_counts,
        np.nan_to_num(problem.y, nan=-1).astype(np.int64),
        len(problem.target.labels),
        min(neighbours, len(problem)),
        map_blocks=lambda weigh, blocks: workers.map(lambda _, block: weigh(block), blocks),
    )
