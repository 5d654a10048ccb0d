"""`compare`: selectors by learners by data sets by seeds, on the same splits."""

from __future__ import annotations

import inspect
import itertools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from wekabridge.checks import require_count
from wekabridge.errors import RunError, SettingError, WekaBridgeError
from wekabridge.evaluation.metrics import Predictions, metric_named
from wekabridge.progress import progress_bar
from wekabridge.report import write_report
from wekabridge.runs import layout
from wekabridge.runs.approach import Approach, as_learner
from wekabridge.runs.description import described
from wekabridge.runs.record import Evaluation
from wekabridge.runs.spread import answers, derived_seeds
from wekabridge.runs.study import Choice, Measurement, StudiedData, Study, StudyCell, StudyRecord, open_study
from wekabridge.runs.tables import PreparedData, fingerprint, prepare
from wekabridge.runs.workspace import Workspace
from wekabridge.studies.assembly import Request, folder_path, in_folder
from wekabridge.studies.grid import Position, StudyGrid

REPEATS = 10
FEWEST_EXPORTS = 6


def compare(
    data: Mapping[str, Any],
    selectors: Mapping[str, Any],
    learners: Mapping[str, Any],
    repeats: int | None = None,
    out: str | os.PathLike[str] | None = None,
    seed: int = 0,
    *,
    outer_folds: int | None = None,
    rows: int | None = None,
    metric: str = "accuracy",
    resume: bool = False,
    engine: Literal["auto", "weka"] = "auto",
    n_jobs: int | None = -1,
    client: Any = None,
    progress: bool = False,
    command: Sequence[str] = (),
) -> Study:
    """Every selector with every learner on every data set, on the same splits, with tests of significance.

    A subset is selected once and given to every learner. But a general wrapper that has no learner of its own,
    such as "wrapper" or "compact", selects anew around each. A cell that fails is reported, and the rest go on.

    Parameters
    ----------
    data : dict
        By name: a path, Dataset or DataFrame; a pair of those, for training and testing; or a dict of the
        arguments of `select` that concern data, such as ``{"data": "flows.csv", "groups": "host"}``.
    selectors, learners : dict
        By name, as for `select`. A selector of None keeps all features. The first is the t-tests' baseline.
    repeats
        The seeds, each of which holds out its own third of the rows. The default is 10, or 1 with `outer_folds`.
    out
        A new or empty folder; or that of an earlier study, whose cells are used again.
    outer_folds
        Cross-validate in each repeat, in place of holding out a third.
    rows
        Use a stratified sample of at most this many rows of each table.
    metric
        The name of the metric that the tests and the ranks are of. Every cell has all metrics that apply.
    resume
        Needed only to change or remove something of the finished study in `out`.
    seed, engine, n_jobs, client, progress, command
        As for `select`.

    Examples
    --------
    >>> from sklearn.feature_selection import SelectKBest
    >>> from wekabridge.datasets import synthetic_flows
    >>> study = compare({"flows": synthetic_flows(90)}, {"all": None, "top": SelectKBest(k=3)}, {"tree": "J48"}, 2)
    >>> study.scores[["selector", "repeat", "features"]].to_numpy().tolist()
    [['all', 1, 18], ['all', 2, 18], ['top', 1, 3], ['top', 2, 3]]
    """
    folds = outer_folds and require_count("outer_folds", outer_folds, least=2)
    count = require_count("repeats", (1 if folds else REPEATS) if repeats is None else repeats)
    seeds = derived_seeds(require_count("seed", seed, least=0), count)
    metric, path = metric_named(metric).name, folder_path(out, resume=out is not None or resume)
    approaches = _each("selector", selectors, lambda it: None if it is None else Approach.of(it))
    models = _each("learner", learners, as_learner)
    with progress_bar(progress) as bar:
        workspace = Workspace(engine, n_jobs, client, bar)
        bar.stage("Reading")
        tables = _each("data set", data, lambda it: _prepared(it, rows, seed, metric, has_folds=bool(folds)))
        designs = {name: each.design for name, each in tables.items()}
        cuts = {
            (name, repeat): design.outer_folds(folds, own)
            for name, design in designs.items() for repeat, own in enumerate(seeds, start=1) if folds
        }  # fmt: skip
        settings = described({
            "seed": seed, "repeats": count, "outer_folds": folds, "rows": rows, "metric": metric,
            "data": {name: fingerprint(design) for name, design in designs.items()},
            "selectors": {name: each and each.selector for name, each in approaches.items()}, "learners": models,
        })  # fmt: skip
        if path and not resume:
            _require_extension(path, settings)
        request = Request("compare", settings, None, [it for each in tables.values() for it in each.inputs], command)
        # Each saved cell is named for all that decides it, so the folder needs no request of its own.
        with in_folder({"command": "compare"}, request.inputs, workspace, path, resume=True) as workspace:
            grid = StudyGrid(designs, approaches, models, cuts, workspace.for_one_task())
            cells = _cells(grid, _positions(grid, seeds, folds), workspace)
            exported = _exported(grid, cells, workspace)
            notes = [f"{failed:,} of {len(cells):,} cells failed."] if (failed := _failures(cells)) else []
            bar.note(notes)
            record = StudyRecord(
                **request.provenance(workspace), metric=metric, cells=cells, evaluations=exported, notes=notes,
                data={name: _described(each) for name, each in tables.items()},
            )  # fmt: skip
            if workspace.folder:
                workspace.folder.finish(record)
                write_report(Study(record, path))
    return Study(record, path)


def _each(noun: str, given: Any, make: Any) -> dict[str, Any]:
    if not isinstance(given, Mapping) or not given or not all(isinstance(name, str) and name for name in given):
        raise SettingError(f"Give one {noun} or more, in a dict by name.")
    made = {}
    for name, value in given.items():
        try:
            made[name] = make(value)
        except WekaBridgeError as error:
            raise type(error)(f"The {noun} {name!r}: {error}") from error
    return made


def _prepared(given: Any, rows: int | None, seed: int, metric: str, *, has_folds: bool) -> PreparedData:
    if isinstance(given, tuple) and len(given) == 2:
        given = {"data": given[0], "test": given[1]}
    arguments = dict(given) if isinstance(given, Mapping) else {"data": given}
    known = inspect.signature(prepare).parameters
    if "data" not in arguments or not arguments.keys() <= known.keys():
        raise SettingError(f"Its keys are {list(arguments)}. Give data, and any of {', '.join(list(known)[1:])}.")
    if has_folds and arguments.get("test") is not None:
        raise SettingError("It has test rows, which outer folds would leave unused. Give one or the other.")
    tables = prepare(**arguments).sampled(rows, seed)
    tables.design.split(seed)  # Whatever can't be split is refused before any work.
    if not (chosen := metric_named(metric)).needs_distributions:
        labels = list(tables.design.data.y.cat.categories)
        chosen.compute(Predictions.of_confusion([[1] * len(labels)] * len(labels), labels))
    return tables


def _described(tables: PreparedData) -> StudiedData:
    design = tables.design
    return StudiedData(
        target=design.data.target, rows=len(design.data.frame), features=list(design.data.X.columns),
        is_resampled=design.test is None and design.cv is None and not design.in_time,
        notes=[*tables.notes, *(finding.message for finding in tables.findings)],
    )  # fmt: skip


def _require_extension(path: Path, settings: dict[str, Any]) -> None:
    """A finished study's tables are replaced unasked only by tables that hold all of theirs."""
    if not (path / layout.RESULT).exists():
        return
    old = open_study(path).record.settings
    changed = [key for key in ("seed", "outer_folds") if old.get(key) != settings[key]]
    changed += ["repeats"] * (old.get("repeats", 0) > settings["repeats"])
    for part in ("data", "selectors", "learners"):
        changed += [repr(name) for name, value in old.get(part, {}).items() if settings[part].get(name, ...) != value]
    if changed:
        raise RunError(
            f"The study in {path} had another {changed[0]}, in its settings or its code. Give a new folder, or "
            "--resume (resume=True) to replace its tables; cells that are still the same aren't computed again."
        )


def _positions(grid: StudyGrid, seeds: list[int], folds: int | None) -> list[Position]:
    splits = [
        (repeat, fold, derived_seeds(seed, (folds or 0) + 1)[fold])
        for repeat, seed in enumerate(seeds, start=1)
        for fold in (range(1, folds + 1) if folds else [0])
    ]
    names = itertools.product(grid.designs, grid.approaches, grid.learners)
    return [Position(*name, *split) for name in names for split in splits]


def _cells(grid: StudyGrid, positions: list[Position], workspace: Workspace) -> list[StudyCell]:
    names = {at: grid.choice_name(at) for at in positions}
    # Taking the seeds in turn mixes quick tasks with slow ones, so the time left is soon about right.
    mixed = sorted(positions, key=lambda at: (at.repeat, at.fold))
    selections = {names[at]: at for at in mixed}
    choices = answers(StudyGrid.choose, grid, selections, Choice, workspace, "Selecting")
    tests = {at: grid.measurement_name(at) for at in mixed if not choices[names[at]].error}
    tasks = {name: (at, choices[names[at]].selected) for at, name in tests.items()}
    measured = answers(StudyGrid.measure, grid, tasks, Measurement, workspace, "Testing")
    return [
        StudyCell(
            **at._asdict(),
            choice=choices[names[at]],
            measurement=measured[tests[at]] if at in tests else Measurement(error=choices[names[at]].error),
        )
        for at in positions
    ]


def _failures(cells: list[StudyCell]) -> int:
    return sum(cell.measurement.error is not None for cell in cells)


def _exported(grid: StudyGrid, cells: list[StudyCell], workspace: Workspace) -> list[Evaluation]:
    """The rows of a few cells, for `verify`: every data set, selector and Weka learner at least once."""
    if not (folder := workspace.folder):
        return []
    workspace.progress.stage("Exporting a sample")
    waiting = [cell for cell in cells if not cell.measurement.error and cell.measurement.engine != "scikit-learn"]
    covered: set[tuple[str, Any]] = set()
    evaluations: list[Evaluation] = []

    def news(cell: StudyCell) -> set[tuple[str, Any]]:
        return {(key, getattr(cell, key)) for key in ("data", "selector", "learner")} - covered

    while waiting and (
        news(cell := max(waiting, key=lambda each: len(news(each)))) or len(evaluations) < FEWEST_EXPORTS
    ):
        covered |= news(cell)
        waiting = [
            each
            for each in waiting
            if (each.data, each.selector, each.learner) != (cell.data, cell.selector, cell.learner)
        ]
        at = Position(*(getattr(cell, key) for key in Position._fields))
        trial = grid.trial(at, cell.choice.selected)
        recipe = trial.export(folder, f"evaluations/{grid.measurement_name(at)}/")
        evaluations.append(trial.record(cell.name, trial.run(workspace.engine), weka=recipe))
    return evaluations
