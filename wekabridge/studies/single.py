"""`select`: one selector on one table, tested against all features."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from wekabridge.checks import require_count
from wekabridge.progress import progress_bar
from wekabridge.runs import Run, layout
from wekabridge.runs.approach import DEFAULT_METHOD, Approach
from wekabridge.runs.description import described, parameters
from wekabridge.runs.final_model import FinalModel, final_model
from wekabridge.runs.record import Outcome, Spread
from wekabridge.runs.run import read_json
from wekabridge.runs.spread import Procedure, Repeat, answers, derived_seeds, outcome_of, spread_of
from wekabridge.runs.tables import PreparedData, Source, fingerprint, prepare
from wekabridge.runs.workspace import Workspace
from wekabridge.studies.assembly import Request, assemble, folder_path


def select(
    data: Source,
    selector: Any = None,
    learner: Any = None,
    test: Source | None = None,
    out: str | os.PathLike[str] | None = None,
    seed: int = 0,
    *,
    target: str | None = None,
    task: str | None = None,
    drop: Sequence[str] = (),
    keep: Sequence[str] = (),
    cv: Any = None,
    groups: Any = None,
    time: Any = None,
    sample_weight: Any = None,
    train_rows: int | Literal["auto"] | None = "auto",
    repeats: int = 1,
    outer_folds: int | None = None,
    reading: Mapping[str, Any] | None = None,
    resume: bool = False,
    engine: Literal["auto", "weka"] = "auto",
    n_jobs: int | None = -1,
    client: Any = None,
    progress: bool = False,
    command: Sequence[str] = (),
    **settings: Any,
) -> Run:
    """A feature selection, tested against all features on rows that it never saw.

    Columns that give the class away or name the rows are left out first, as the audit finds them.

    Parameters
    ----------
    data, test : path, list of paths, Dataset or DataFrame
        The table, and the test rows. Without `test`, about a third of `data` is held out.
    selector
        A method's name, with any settings (``"hybfs top=10"``); one of our selectors; or any scikit-learn
        selector or Pipeline. It is copied, not changed.
    learner
        A Weka scheme or any classifier, imbalanced-learn's Pipeline too. The default is the method's own.
    out
        A new or empty folder for the run and its report. Without it, nothing is written.
    seed
        Decides the splits, and each `random_state` of the selector that was left at None or 0.
    target, task, drop
        The class column; "classification" if its numbers are labels; columns to leave out.
    keep
        Features that are always selected, whatever the audit finds.
    cv, groups, time
        What governs the held-out rows and the search's folds alike: a scikit-learn splitter, whose last split
        is the held-out one; a column or array of groups that stay whole; one of times, so that models are
        tested on later rows only.
    sample_weight
        The rows' weights, if a Dataset doesn't bring them.
    train_rows
        The most rows that the final model trains on: "auto" for the preset's, None for all.
    repeats, outer_folds
        Also select with more seeds, or inside each fold of a cross-validation, and report the spread.
    reading
        Keywords of `read` for the files.
    resume
        Go on with an interrupted run in `out`.
    engine, n_jobs, client
        "weka" turns the twins off; the threads; a Dask client. None changes the result.
    progress
        Show a progress bar and the notes on standard error.
    command
        The command line that the record gives for repeating the run.
    **settings
        Parameters of the selector, such as `search`, `metric`, `max_features` or `preset`.

    Examples
    --------
    >>> from sklearn.feature_selection import SelectKBest
    >>> from wekabridge.datasets import synthetic_flows
    >>> run = select(synthetic_flows(300), SelectKBest(k=4), "J48")
    >>> run.scores["features"].to_dict()
    {'selected': 4, 'all': 18, 'guess': 0}
    """
    require_count("seed", seed, least=0)
    require_count("repeats", repeats)
    if outer_folds is not None:
        require_count("outer_folds", outer_folds, least=2)
    if train_rows not in (None, "auto"):
        require_count("train_rows", train_rows)
    path = folder_path(out, resume=resume)
    drop, keep = ([names] if isinstance(names, str) else list(names) for names in (drop, keep))
    if isinstance(cv, int):
        settings, cv = {"folds": cv} | settings, None
    if selector is None:
        selector = _default_method(path, settings, learner)
    approach = Approach.of(selector, learner, keep, **settings).seeded(seed)
    if cv is None and time is None and hasattr(own := getattr(approach.selector, "cv", None), "split"):
        cv = own  # Rows that the search must keep apart, the held-out rows must too.
    with progress_bar(progress) as bar:
        workspace = Workspace(engine, n_jobs, client, bar)
        tables = prepare(
            data, test, target=target, task=task, drop=drop, keep=approach.kept, cv=cv, groups=groups, time=time,
            sample_weight=sample_weight, reading=reading,
        )  # fmt: skip
        asked = {"method": approach.name, "seed": seed, **parameters(approach.selector)}
        asked |= described({
            "learner": asked.get("learner", approach.learner), "keep": approach.kept, "drop": drop,
            "target": tables.design.data.target, "train_rows": train_rows, "repeats": repeats,
            "outer_folds": outer_folds, "split": {"cv": cv, "groups": groups, "time": time},
        })  # fmt: skip
        request = Request("select", asked, fingerprint(tables.design), tables.inputs, command)

        def work(workspace: Workspace) -> tuple[FinalModel, dict[str, Any]]:
            procedure = Procedure(approach, tables.design, train_rows, workspace.for_one_task())
            folds = tables.design.outer_folds(outer_folds, seed) if outer_folds else []
            final, parts = _first_run(procedure, tables, seed, workspace)
            seeds = derived_seeds(seed, repeats + len(folds))
            return final, parts | _spreads(procedure, final, seeds, folds, workspace)

        return assemble(request, work, workspace, path, resume=resume)


def _default_method(path: Path | None, settings: Mapping[str, Any], learner: Any) -> str:
    """A search alone means the plain wrapper. A run of format 1 is resumed with the default that it had."""
    if path and (path / layout.REQUEST).exists() and "format_version" not in read_json(path / layout.REQUEST):
        return "wrapper" if "search" in settings or learner else "goa-knn"
    return "wrapper" if "search" in settings else DEFAULT_METHOD


def _first_run(
    procedure: Procedure, tables: PreparedData, seed: int, workspace: Workspace
) -> tuple[FinalModel, dict[str, Any]]:
    design = tables.design
    split = design.split(seed)
    notes = [*tables.notes, *([] if design.test else [design.held_out_note(split)])]
    workspace.progress.note([*notes, *(finding.message for finding in tables.findings)])
    selection = procedure.approach.fit(design.for_selection(split), workspace, "search", seed=seed)
    final = final_model(selection, split, seed, workspace, procedure.train_rows)
    workspace.progress.note(final.notes)
    return final, {"columns": tables.columns, "audit": tables.findings, "notes": [*notes, *final.notes]}


def _spreads(
    procedure: Procedure, final: FinalModel, seeds: list[int], folds: list[Any], workspace: Workspace
) -> dict[str, Spread]:
    """The first of the `seeds` was the run's own; each repeat and then each fold takes the next."""

    def spread(stage: str, first: list[Outcome], repeats: list[Repeat]) -> Spread:
        tasks = {repeat.name: repeat for repeat in repeats}
        others = answers(Procedure.outcome, procedure, tasks, Outcome, workspace, stage)
        return spread_of([*first, *others.values()], list(final.parts["features"]))

    count, spreads = len(seeds) - len(folds), {}
    if count > 1:
        own = outcome_of(seeds[0], final.selection, final.parts["test"], final.parts["test"].confusion)
        spreads["repeats"] = spread(
            "Repeating", [own], [Repeat(f"repeat-{at + 1}", seeds[at]) for at in range(1, count)]
        )
    if folds:
        in_folds = [Repeat(f"fold-{at + 1}", seeds[count + at], fold) for at, fold in enumerate(folds)]
        spreads["outer_folds"] = spread("Outer folds", [], in_folds)
    return spreads
