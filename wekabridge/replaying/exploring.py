"""Replaying the Cluster and Select attributes tabs."""

from __future__ import annotations

import re
from typing import Any

from wekabridge.data import Dataset
from wekabridge.errors import DataError
from wekabridge.learners import WekaClusterer, WekaFilter, WekaSelector
from wekabridge.replaying.figures import line_figures
from wekabridge.replaying.files import with_class
from wekabridge.replaying.job import Job
from wekabridge.replaying.outcome import Attempt, model_figure
from wekabridge.replaying.script import Script

_CLUSTER_MODEL = re.compile(r"(?s)=== Clustering model \(full training set\) ===(.*?)Time taken to build model")
_CLUSTERED = "Clustered Instances"
_SELECTION = re.compile(r"(?s)=== Attribute [Ss]election [^\n]*===(.*)")


def cluster(job: Job, script: Script, data: Dataset, test: Dataset | None) -> Attempt:
    has_class = job.target is not None
    ignored = [name for name in job.ignored if name in data.frame and not (has_class and name == data.target)]
    if len(ignored) == data.frame.shape[1]:
        raise DataError("Every column is ignored, so there is nothing to cluster.")
    if ignored:
        if not has_class:  # A Dataset always has one, which can't be left out.
            data = with_class(script, "data", data, data.frame.columns.drop(ignored)[-1])
        data = script.let("data", data.without, ignored)

    def fitted(rows: Dataset) -> Any:
        model = script.let("model", WekaClusterer, job.scheme)
        if has_class:
            return script.let("model", model.fit, rows)
        weights = script.attribute(rows, "weights") if (rows.weights != 1).any() else None
        return script.let("model", model.fit, script.attribute(rows, "frame"), sample_weight=weights)

    model, tested = fitted(data), test or data
    found = _CLUSTER_MODEL.search(job.output)
    recorded, replayed = model_figure(found and found[1], model.model_text())
    if job.mode == "split":
        shuffle, size = script.let("shuffle", WekaFilter, "Randomize -S 1"), len(data.frame)
        data, cut = script.let("data", shuffle.fit_transform, data), size * int(job.percent) // 100
        model = fitted(script.let("train", data.take, range(cut)))
        tested = script.let("test", data.take, range(cut, size))
    elif test and has_class:
        tested = with_class(script, "test", test, data.target)
    result = script.let("result", model.evaluate, tested if has_class else script.attribute(tested, "frame"))
    script.lines.append("print(result)")
    for figures, text in ((recorded, job.output), (replayed, result.text)):
        figures |= line_figures("".join(text.rpartition(_CLUSTERED)[1:])) if _CLUSTERED in text else {}
    return Attempt(recorded, replayed, result, f"{model.model_text().strip()}\n\n{result.text}", script)


def select_attributes(job: Job, script: Script, data: Dataset, test: Dataset | None) -> Attempt:
    if data.y.dtype.kind in "iuf" and not data.is_regression:
        data = script.let("data", data.for_task, True)
    selector = script.let("selector", WekaSelector, job.scheme, search=job.search)
    result: Any
    if job.mode == "folds":
        result = script.let(
            "result", selector.cross_validate, data, folds=job.folds, seed=1 if job.seed is None else job.seed
        )
        output = result.text
        script.lines.append("print(result)")
    else:
        result = script.let("selector", selector.fit, data)
        output = result.model_text()
        script.lines.append("print(selector.model_text())")
    recorded, replayed = (
        line_figures(found[1]) if (found := _SELECTION.search(text)) else {} for text in (job.output, output)
    )
    return Attempt(recorded, replayed, result, output, script)
