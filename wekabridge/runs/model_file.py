"""A run's .model file on its own. It takes prepared rows, and would answer raw ones wrongly without a word."""

from __future__ import annotations

import contextlib
import functools
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from wekabridge import learners
from wekabridge.data import Dataset
from wekabridge.errors import DataError, RunError
from wekabridge.evaluation.predictions import predict_table
from wekabridge.learners.inputs import matched_features
from wekabridge.runs import layout
from wekabridge.runs.run import Run, open_run


@functools.wraps(learners.load_model)
def load_model(path: str | PathLike[str], **options: Any) -> Any:
    model, file = learners.load_model(path, **options), Path(path).expanduser()
    if (run := _run_of(file)) or model.relation_.endswith(layout.PREPARED):
        model.require_form_ = functools.partial(_require_prepared, file, run.folder if run else None)
    return model


def predict_by_file(path: Path, model: Any, rows: Dataset) -> pd.DataFrame:
    """The predictions of the `model` that was loaded from `path`. If it is a run's, raw rows are refused."""
    if run := _run_of(path):
        return run.predict(rows, prepared=True)
    if model.relation_.endswith(layout.PREPARED):
        _require_prepared(path, None, model, rows)
    return predict_table(model, rows.frame)


def _run_of(path: Path) -> Run | None:
    with contextlib.suppress(RunError):
        run = open_run(path.resolve().parent)
        if layout.PREPROCESSING in run.record.files and layout.checksum(path) == run.record.files.get(layout.MODEL):
            return run
    return None


def _require_prepared(path: Path, folder: Path | None, model: Any, rows: Any) -> None:
    """Beside its run, the rows' values tell. Elsewhere only their relation's name can."""
    if isinstance(rows, Dataset) and rows.relation.endswith(layout.PREPARED):
        return
    if folder is None:
        raise DataError(
            f"{path} is a run's model, which takes prepared rows, like the whole Dataset of the run's test.arff. "
            "Give these rows to its run folder, which prepares them."
        )
    open_run(folder).require_form(matched_features(model, rows), prepared=True)
