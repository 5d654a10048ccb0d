"""Replaying a classifier's test. A buffer records neither the class nor the seed, so the likely ones are tried."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from time import monotonic
from typing import Any

from wekabridge.data import Dataset, label_text
from wekabridge.evaluation import Result, cross_validate, evaluate, evaluate_fitted, percentage_split
from wekabridge.learners import WekaClassifier, WekaRegressor
from wekabridge.replaying import figures
from wekabridge.replaying.files import with_class
from wekabridge.replaying.job import Job
from wekabridge.replaying.outcome import Attempt, model_figure
from wekabridge.replaying.script import Script

LIKELY_SEEDS = (0, *range(2, 11), 42, 100, 123)
SEARCH_SECONDS = 30
_TEST_HEADING = re.compile(
    r"(?m)^=== ((?:Stratified c|C)ross-validation|(?:Evaluation|Error) on (?:training|test) \w+) ===[ \t]*$"
)
_MODEL = re.compile(r"(?s)=== Classifier model \(full training set\) ===(.*?)Time taken to build model")


def classify(job: Job, script: Script, data: Dataset, test: Dataset | None) -> Attempt:
    """The attempt that comes closest to the job's output."""
    started = monotonic()
    names = [data.target] if job.target is not None else fitting_classes(job, data) or [data.target]
    best = None
    for name in names:
        attempt = _attempt(job, script.copy(), name, data, test)
        if best is None or attempt.n_differing < best.n_differing:
            best, target = attempt, name
        if not best.n_differing or best.has_same_model or monotonic() - started > SEARCH_SECONDS:
            break
    assert best is not None
    if job.target is None:
        for each in (script, best.script):
            each.notes.append(f"The class is taken to be {target!r}. A buffer doesn't name it; --target does.")
    # A figure or two are no other shuffle's doing, and no shuffle changes the model.
    if best.n_differing > 2 and best.has_same_model is not False:
        for other, what in _other_shuffles(job):
            if monotonic() - started > SEARCH_SECONDS:
                break
            without_model = replace(other, output=_MODEL.sub("", job.output))
            if not _attempt(without_model, script.copy(), target, data, test).n_differing:
                found = _attempt(other, script.copy(), target, data, test)
                found.script.notes.append(f"A buffer doesn't record how its rows were shuffled. {what} reproduces it.")
                return found
    return best


def fitting_classes(job: Job, data: Dataset) -> list[str]:
    """The columns that the output could be about, the likeliest first."""
    labels, backwards = figures.class_labels(job.output), list(data.schema)[::-1]
    if labels:
        return [a.name for a in backwards if {label.strip() for label in a.labels} == set(labels)]
    if "Correlation coefficient" not in job.output:
        return []
    numeric = [a.name for a in backwards if a.kind in ("numeric", "date")]
    # Linear models print the class before an equals sign.
    return sorted(numeric, key=lambda name: f"\n{name} =" not in job.output)


def _other_shuffles(job: Job) -> Iterator[tuple[Job, str]]:
    if job.mode == "split" and job.keep_order is None:
        yield replace(job, keep_order=True), "Keeping their order"
    if job.mode in ("folds", "split") and job.seed is None:
        yield from ((replace(job, seed=seed), f"Seed {seed}") for seed in LIKELY_SEEDS)


def _attempt(job: Job, script: Script, target: str, data: Dataset, test: Dataset | None) -> Attempt:
    data = _for_weka(script, "data", data, target, job)
    test = test and _for_weka(script, "test", test, target, job)
    tests = _recorded_tests(job)
    recorded_model = _MODEL.search(job.output)
    model_text = None
    if recorded_model or not tests:
        model = script.let("model", WekaRegressor if data.is_regression else WekaClassifier, job.scheme)
        model_text = script.let("model", model.fit, data).model_text()
    recorded, replayed = model_figure(recorded_model and recorded_model[1], model_text)
    if "training" in tests and job.mode != "training":  # The command line reports this too.
        fit = _tested(replace(job, mode="training"), script, "on_training_rows", data, test)
        for side, text in ((recorded, tests["training"]), (replayed, fit.to_text(entropy=True))):
            side |= {f"On training data: {name}": value for name, value in figures.evaluation_figures(text).items()}
    result = _tested(job, script, "result", data, test)
    recorded |= figures.evaluation_figures(tests.get("training" if job.mode == "training" else "held out", ""))
    replayed |= figures.evaluation_figures(result.to_text(entropy=True))
    script.lines.append("print(result)")
    output = str(result) if model_text is None else f"{model_text.strip()}\n\n{result}"
    return Attempt(recorded, replayed, result, output, script)


def classify_with_saved(job: Job, script: Script, model: Any, test: Dataset) -> Attempt:
    """Weka's ``-l MODEL -T TEST``."""
    test = with_class(script, "test", test, model.schema_.names[model.class_index_])
    result = script.let("result", evaluate_fitted, model, test, costs=job.costs)
    script.lines.append("print(result)")
    recorded = figures.evaluation_figures(_recorded_tests(job).get("held out", ""))
    return Attempt(recorded, figures.evaluation_figures(result.to_text(entropy=True)), result, str(result), script)


def _for_weka(script: Script, name: str, data: Dataset, target: str, job: Job) -> Dataset:
    """Weka takes numbers for quantities, however few they are, unless the output shows that they were labels."""
    data = with_class(script, name, data, target)
    labels = set(figures.class_labels(job.output))
    if data.y.dtype.kind not in "iuf":
        return data
    regression = not labels.issuperset(map(label_text, data.y.dropna().unique()))
    return data if regression == data.is_regression else script.let(name, data.for_task, regression)


def _recorded_tests(job: Job) -> dict[str, str]:
    """The output's evaluation on the "training" data, and on "held out" rows."""
    parts = _TEST_HEADING.split(job.output)
    return {
        "training" if "training" in heading else "held out": f"=== Summary ===\n{body}"
        for heading, body in zip(parts[1::2], parts[2::2], strict=True)
        if not heading.endswith("training split")
    }


def _tested(job: Job, script: Script, name: str, data: Dataset, test: Dataset | None) -> Result:
    how: dict[str, Any] = {"keep_order": True} if job.keep_order else {"seed": 1 if job.seed is None else job.seed}
    if job.mode == "folds":
        return script.let(name, cross_validate, job.scheme, data, folds=job.folds, **how, costs=job.costs, n_jobs=-1)
    if job.mode == "split":
        return script.let(name, percentage_split, job.scheme, data, percent=job.percent, **how, costs=job.costs)
    return script.let(name, evaluate, job.scheme, data, test if job.mode == "test set" else data, costs=job.costs)
