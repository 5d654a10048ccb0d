"""`verify`: given only a run's files, do plain Weka and a fresh reckoning find what its record says?"""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wekabridge.bridge.plain import plain_output
from wekabridge.errors import WekaBridgeError
from wekabridge.evaluation import Result, cross_validate
from wekabridge.evaluation.metrics import METRICS
from wekabridge.io import read
from wekabridge.learners import WekaClassifier, load_model
from wekabridge.progress import progress_bar
from wekabridge.runs import Run, Study, layout
from wekabridge.runs.final_model import tested_point
from wekabridge.runs.handover import class_options
from wekabridge.runs.record import PUBLISHED, Evaluation, Part, Recipe
from wekabridge.runs.run import Recorded, read_json
from wekabridge.runs.splits import Split
from wekabridge.runs.spread import spread_of
from wekabridge.runs.study import Measurement, open_any
from wekabridge.runs.trial import Trial
from wekabridge.runs.uncertainty import compare
from wekabridge.studies.figures import detection, overall
from wekabridge.studies.papers import paper_named
from wekabridge.studies.reproduction import published_cells
from wekabridge.workers import Workers

# Of an evaluation's keys, the files don't determine these: the rows that they hold were prepared already.
UNDETERMINED = {"searched_by", "train_seconds", "test_seconds", "engine", "unseen", "is_resampled", "weka", "title"}


class Verdict(NamedTuple):
    check: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class Verification:
    """What `verify` found. It is true if all of its `checks` passed; `in_weka` counts those that ran plain Weka."""

    checks: list[Verdict]
    in_weka: int

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self.checks)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        lines = [f"{'ok    ' if passed else 'FAILED'}  {check}: {detail}" for check, passed, detail in self.checks]
        confirmed = "Plain Weka confirms the run." if self.in_weka else "The files fit, but Weka lacks this learner."
        return "\n".join([*lines, confirmed if self.passed else "The run is NOT confirmed."])


class Repetition(NamedTuple):
    """An evaluation done again from its files."""

    verdict: Verdict
    trial: Trial | None = None
    result: Result | None = None


class Discrepancy(WekaBridgeError):
    """The record says something that its files don't bear out."""


def verify(
    run: Run | Study | str | os.PathLike[str], *, n_jobs: int | None = -1, progress: bool = False
) -> Verification:
    """A check of every figure and name that a run's files determine, with a plain `java -cp weka.jar` for each model.

    Parameters
    ----------
    run
        A run that has a folder, or the folder. What is on disk is checked.
    n_jobs, progress
        As for `select`.
    """
    found = open_any(run.folder if isinstance(run, Recorded) else run)
    if isinstance(found, Study):
        return _verify_study(found, n_jobs, progress)
    assert isinstance(found, Run)
    return _verify_run(found, n_jobs, progress)


def _verify_study(study: Study, n_jobs: int | None, progress: bool) -> Verification:
    sample = study.record.evaluations
    checks = [each.verdict for each in _repeat_all(study, sample, n_jobs, progress)]
    return Verification(
        [*checks, _verdict("the cells", partial(_check_cells, study)), _check_files(study)], len(sample)
    )


def _verify_run(run: Run, n_jobs: int | None, progress: bool) -> Verification:
    record = run.record
    evaluations = [record.test, record.baseline, *record.evaluations]
    done = _repeat_all(run, evaluations, n_jobs, progress)
    own = _verdict("names and summaries", partial(_check_record, run, done[0], done[1], n_jobs))
    papers = [_verdict("the paper's tables", partial(_check_paper, run))] if record.study else []
    checks = [*(each.verdict for each in done), own, *papers, _check_files(run)]
    return Verification(checks, sum(each.weka is not None for each in evaluations))


def _repeat_all(
    run: Recorded[Any], evaluations: list[Evaluation], n_jobs: int | None, progress: bool
) -> list[Repetition]:
    done: list[Repetition] = []
    with progress_bar(progress) as bar:
        advance = bar.stage("Running plain Weka")
        for repetition in Workers(run, n_jobs).map(_repeat, evaluations):
            done.append(repetition if len(done) < 2 else Repetition(repetition.verdict))  # The rest would fill memory.
            advance(len(done), len(evaluations))
    return done


def _check_files(run: Recorded[Any]) -> Verdict:
    damage = [f"{name} {problem}" for name in run.record.files if (problem := run.damage(name))]
    return Verdict("files", not damage, "; ".join(damage) or f"{len(run.record.files)} checksums match")


def _require_same(place: str, recorded: Any, found: Any) -> None:
    """Compare JSON values or parts of a record, allowing for rounding in the last digits."""
    recorded, found = (each.to_dict() if isinstance(each, Part) else each for each in (recorded, found))
    if isinstance(recorded, dict) and isinstance(found, dict) and recorded.keys() == found.keys():
        for key in recorded:
            _require_same(f"{place}.{key}".strip("."), recorded[key], found[key])
    elif isinstance(recorded, list | tuple) and isinstance(found, list | tuple) and len(recorded) == len(found):
        for at, pair in enumerate(zip(recorded, found, strict=True)):
            _require_same(f"{place}[{at}]", *pair)
    elif not (recorded == found or _are_close(recorded, found)):
        raise Discrepancy(f"the record has {place} {recorded!r:.200}, but the files give {found!r:.200}")


def _are_close(one: Any, other: Any) -> bool:
    return all(isinstance(each, int | float) for each in (one, other)) and math.isclose(one, other, abs_tol=1e-9)


def _verdict(name: str, check: Callable[[], str]) -> Verdict:
    try:
        return Verdict(name, True, check())
    except (WekaBridgeError, OSError) as error:
        return Verdict(name, False, str(error))


def _repeat(run: Recorded[Any], evaluation: Evaluation) -> Repetition:
    if evaluation.weka is None:
        return Repetition(_verdict(evaluation.name, partial(_check_matrix, evaluation)))
    try:
        trial, result = _confirmed(evaluation.scheme, evaluation.weka, run.folder, evaluation.features)
    except (WekaBridgeError, OSError) as error:
        return Repetition(Verdict(evaluation.name, False, str(error)))
    return Repetition(_verdict(evaluation.name, partial(_check_figures, evaluation, trial, result)), trial, result)


def _confirmed(scheme: str, recipe: Recipe, folder: Path, features: list[str]) -> tuple[Trial, Result]:
    """Our own evaluation of the files. Plain Weka prints few digits, so it confirms this, and this the record."""
    train = read(folder / recipe.train, layout=False)
    # A paper's data sets each have a class of their own, which is the one column that is no feature.
    if len(others := train.frame.columns.difference(features)) != 1:
        raise Discrepancy(f"{recipe.train} doesn't hold just the record's features and a class")
    train = train.with_target(others[0])
    test = recipe.test and read(folder / recipe.test, target=train.target)
    testing = ["-T", recipe.test] if recipe.test else ["-x", str(recipe.folds), "-s", str(recipe.seed)]
    printed = plain_output(scheme, folder, ["-t", recipe.train, *testing, *class_options(train)])
    trial = Trial(WekaClassifier(scheme), train, test or None)
    result = trial.run() if test else cross_validate(trial.learner, train, folds=recipe.folds, seed=recipe.seed)
    lines = {tuple(line.split()) for line in printed.splitlines()}
    for line in result.to_text().splitlines():
        if line.strip() and not line.startswith("===") and tuple(line.split()) not in lines:
            raise Discrepancy(f"plain Weka doesn't print our line {' '.join(line.split())!r}")
    return trial, result


def _check_figures(evaluation: Evaluation, trial: Trial, result: Result) -> str:
    curves = [curve.label for curve in evaluation.roc]
    found = trial.record(evaluation.name, result, curves).model_dump(exclude=UNDETERMINED)
    # A later release may work out more figures than the record has.
    found["figures"] = {name: found["figures"].get(name) for name in evaluation.figures}
    _require_same("", evaluation.model_dump(exclude=UNDETERMINED), found)
    counts = np.array(evaluation.confusion)
    return f"the same figures: {counts.trace():,.10g} of {counts.sum():,.10g} rows right"


def _check_matrix(evaluation: Evaluation) -> str:
    if evaluation.scheme.startswith("weka."):
        raise Discrepancy("the record names no files for this Weka scheme")
    _require_scores("", evaluation.by_metric | {"mcc": evaluation.mcc}, evaluation)
    return "its figures fit its confusion matrix; Weka lacks the learner, so it wasn't trained again"


def _require_scores(place: str, scores: dict[str, Any], counted: Evaluation | Measurement) -> None:
    for name in scores.keys() & METRICS.keys():
        if not METRICS[name].needs_distributions:
            _require_same(
                f"{place} {name}".strip(), scores[name], METRICS[name].of_confusion(counted.confusion, counted.labels)
            )


def _check_record(run: Run, own: Repetition, baseline: Repetition, n_jobs: int | None) -> str:
    record, request = run.record, read_json(run.folder / layout.REQUEST)
    settings = record.settings.to_dict()
    for key in settings.keys() & request.keys():
        _require_same(f"settings.{key}", settings[key], request[key])
    _require_same("seed", record.seed, request.get("seed"))
    names = ("train.arff", "test.arff", "baseline/train.arff")
    train, test, wide = (read(run.folder / name, target=record.target) for name in names)
    _require_same("selected", record.selected, list(train.X.columns))
    _require_same("features", list(record.features), list(wide.X.columns))
    _require_same("rows", record.rows, {"train": len(train.frame), "test": len(test.frame)})
    _require_same("the baseline's scheme", record.baseline.scheme, record.scheme)
    for name, spread in record.spreads.items():
        _require_same(name, spread, spread_of(spread.runs, list(record.features)))
    if record.repeats:
        first = record.repeats.runs[0]
        own_run = [record.seed, record.selected, record.test.accuracy]
        _require_same("the first repeat", [first.seed, first.selected, first.accuracy], own_run)
    if not record.test.weka:
        _require_same("test.features", record.test.features, record.selected)
    elif own.trial and own.result and baseline.trial and baseline.result:
        _check_model(run, own.trial, baseline.trial, n_jobs)
        if layout.TEST_ROWS in record.files or record.comparison.is_paired:
            groups, repeats = pd.read_csv(run.file(layout.TEST_ROWS)).to_numpy().T
            _require_same("the rows of test-rows.csv", len(test.frame), len(groups))
            again_compared = compare(own.result, baseline.result, train, test.weights, groups, repeats.astype(bool))
            _require_same("comparison", record.comparison, again_compared)
    return "the class, the features, the rows, the settings and every summary fit the files"


def _check_model(run: Run, own: Trial, baseline: Trial, n_jobs: int | None) -> None:
    record, model = run.record, load_model(run.file(layout.MODEL))
    # Training changes some schemes' options, such as RandomTree's number of features.
    _require_same("scheme", record.scheme.split()[0], model.scheme.split()[0])
    _require_same("target", record.target, model.schema_.names[model.class_index_])
    assert own.test is not None
    assert baseline.test is not None
    if record.comparison.is_paired:
        _require_same("ranges", record.ranges, Trial.of(own.learner, Split(own.train, own.test)).ranges)
    if not record.test.is_resampled:  # Each subset was resampled anew, and the files have only two.
        shared = (own.learner, Split(baseline.train, baseline.test), "auto")
        front = Workers(shared, n_jobs).map(tested_point, map(Part.to_dict, record.front))
        _require_same("front", record.front, list(front))


def _check_cells(study: Study) -> str:
    sample, cells = {each.name: each for each in study.record.evaluations}, study.record.cells
    for cell in cells:
        found = cell.measurement
        if again := sample.pop(cell.name, None):
            _require_same(cell.name, [cell.choice.selected, found.confusion], [again.features, again.confusion])
        # Rows that the learner left unclassified are in no cell of the matrix, but count in the scores.
        if not found.error and not np.sum(found.confusion) < found.test_rows:
            _require_scores(cell.name, found.scores, found)
    _require_same("evaluations of no cell", list(sample), [])
    return f"{len(study.record.evaluations)} of the {len(cells):,} were repeated, and all scores fit their matrices"


def _check_paper(run: Run) -> str:
    """Each published figure must be the paper's, and each line of ours that of one evaluation of its protocol."""
    record = run.record
    assert record.study is not None
    papers = {table.name: published_cells(table) for table in paper_named(record.settings.method).tables}
    for table in record.study.tables:
        lines: dict[tuple[str, str], dict[str, Any]] = {}
        for cell in table.cells:
            if cell.source != PUBLISHED:
                lines.setdefault((cell.row, cell.source), {})[cell.figure] = cell.values[0]
            elif cell not in papers.get(table.name, ()):
                raise Discrepancy(f"the paper's {table.name} doesn't give {cell.values} as {cell.row}'s {cell.figure}")
        for (row, source), figures in lines.items():
            if not any(_fits(figures, found) for found in _figures_for(record.evaluations, row, source)):
                raise Discrepancy(f"no evaluation gives the figures of {row}, {source}, in {table.name}")
    return "the published figures are the paper's, and ours for the first seed are those of its evaluations"


def _figures_for(evaluations: list[Evaluation], row: str, source: str) -> Iterator[dict[str, float]]:
    under = [each for each in evaluations if each.name.rpartition(": ")[0].endswith(source)]
    for each in [each for each in under if each.name.endswith(f": {row}")] or under:
        yield from (overall(each), detection(each))


def _fits(recorded: dict[str, Any], found: dict[str, float]) -> bool:
    return all(_are_close(recorded[name], found[name]) for name in recorded.keys() & found.keys())
