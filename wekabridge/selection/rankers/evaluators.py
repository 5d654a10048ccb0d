"""Ranking by Weka's attribute evaluators, each by the quickest route that gives Weka's numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wekabridge.bridge import evaluators
from wekabridge.bridge.catalogue import short_name
from wekabridge.checks import require_count
from wekabridge.data import Attribute, Floats, Schema, Table
from wekabridge.errors import DataError
from wekabridge.selection.components import RANKERS
from wekabridge.selection.rankers.base import Ranker, RankingTask
from wekabridge.selection.rankers.counting import batches, discretise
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


@dataclass
class WekaRanker(Ranker):
    """Ranks by one of Weka's attribute evaluators.

    Parameters
    ----------
    scheme
        Such as "OneRAttributeEval -B 3".
    """

    scheme: str

    def takes_weights(self) -> bool:
        return evaluators.takes_weights(self.scheme)

    def scores(self, task: RankingTask) -> Floats:
        line = evaluators.attribute_evaluator(self.scheme)
        evaluator, scheme, options = short_name(line.name), str(line), dict(line.options)
        all_pairs = False
        if evaluator == WEKA_RANKERS["relieff"]:
            neighbours, queries = (int(options[flag] or 0) for flag in ("-K", "-M"))
            require_count("ReliefF's number of neighbours (-K)", neighbours)
            all_pairs = queries < 0
        if evaluator in _COUNTING:
            task = task.labelled()  # Weka's discretisation refuses rows without a class.
        most = RELIEFF_ROWS if all_pairs else None
        task = task.sampled(
            most if task.sample == "auto" else task.sample, f"{evaluator.removesuffix('AttributeEval')} used"
        )

        schema = task.examples.schema
        shortcuts = task.engine == "auto" and task.has_labels and {a.kind for a in schema} <= {"numeric", "nominal"}
        workers = Workers(task, task.n_jobs)
        if shortcuts and all_pairs and "-W" not in options:
            scores = _relieff(workers, neighbours)
        elif shortcuts and evaluator in _COUNTING and "-B" not in options:
            scores = np.concatenate(list(workers.map(partial(_score_batch, scheme), batches(task))))
        else:
            scores = evaluators.attribute_scores(scheme, replace(task.examples, class_position=None).table)
        if not (finite := np.isfinite(scores)).all():
            raise DataError(
                f"{evaluator} gives {scores[finite.argmin()]} for {schema.names[finite.argmin()]!r}. "
                "Check the options, drop that column, or rank by another method."
            )
        return scores


RANKERS.update({name: partial(WekaRanker, scheme) for name, scheme in WEKA_RANKERS.items()})


def _score_batch(scheme: str, task: RankingTask, features: Sequence[Attribute]) -> Floats:
    """Hand Weka only these features, already cut where it would cut them.

    That spares it sorting the whole table once for each feature, and naming bins by their ranges,
    which it can't do for very small numbers.
    """
    columns = discretise(task, features, teacher=task)
    schema = Schema((*map(_as_nominal, features, columns), task.examples.target.attribute))
    return evaluators.attribute_scores(scheme, Table(schema, np.column_stack([*columns, task.examples.classes])))


def _as_nominal(feature: Attribute, codes: Floats) -> Attribute:
    labels = feature.labels or tuple(map(str, range(int(np.nanmax(codes, initial=0)) + 1)))
    return Attribute(feature.name, "nominal", labels)


def _relieff(workers: Workers[RankingTask], neighbours: int) -> Floats:
    from wekabridge.twins.relieff.weights import relieff_weights

    examples = workers.shared.examples
    return relieff_weights(
        examples.schema.encode(examples.frame).values,
        examples.schema.label_counts,
        np.nan_to_num(examples.classes, nan=-1).astype(np.int64),
        len(examples.target.require_labels()),
        min(neighbours, len(examples)),
        map_blocks=lambda weigh, blocks: workers.map(lambda _, block: weigh(block), blocks),
    )
