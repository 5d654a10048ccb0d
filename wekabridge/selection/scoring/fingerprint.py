"""A digest of all that decides a subset's score, by which a checkpoint knows its own scorer."""

import hashlib
import re
from dataclasses import replace
from typing import Any

import numpy as np

from wekabridge.evaluation.engines import Grid
from wekabridge.evaluation.learner import describe
from wekabridge.evaluation.metrics import Metric, Predictions
from wekabridge.own_code import code_digest


def fingerprint_of(learner: Any, grid: Grid, metric: Metric, truth: Predictions, size_penalty: float) -> str:
    """The same on any machine and engine, and from any file that holds the same table."""
    digest = hashlib.sha256()
    texts = [re.sub(r" at 0x\w+", "", describe(learner)), metric.name, size_penalty, _probed(metric, truth)]
    texts += filter(None, [code_digest(learner)])
    arrays: list[Any] = [truth.actual, truth.weights, *(side for fold in grid.folds for side in fold)]
    for rows in dict.fromkeys([grid.train, grid.queries]):
        table: Any = rows.features
        texts += [[(a.name, a.kind, a.labels, a.weight) for a in rows.schema], rows.target.attribute.labels]
        texts += [rows.position_among(np.ones(len(rows.schema), dtype=bool)), table.pools]
        cells = (table.values.data, table.values.indices, table.values.indptr) if table.is_sparse else (table.values,)
        arrays += [*cells, rows.classes, rows.weights]
    digest.update(repr(texts).encode(errors="backslashreplace"))
    for array in arrays:
        digest.update(np.where(np.isnan(array), np.inf, array).astype("<f8").tobytes())  # NaN has many spellings.
    return digest.hexdigest()[:16]


def _probed(metric: Metric, truth: Predictions) -> str:
    """A function has no name to trust, so it is known by what it makes of some fixed predictions."""
    rows, classes = np.arange(len(truth.actual)), len(truth.labels)
    predicted = np.where(rows % 3 == 0, rows // 3 % classes, np.maximum(truth.actual, 0))
    shares = 0.5 * (predicted[:, None] == np.arange(classes)) + 0.5 / classes
    return f"{metric.merit(replace(truth, predicted=predicted[None], distributions=shares[None]))[0]:.9g}"
