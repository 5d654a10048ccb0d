"""`wekabridge experiment`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wekabridge.cli.options import Drop, Jobs, Json, Scheduler, Target
from wekabridge.cli.output import print_json, print_table
from wekabridge.cli.reading import Reading, with_reading_options
from wekabridge.cli.saving import Force, require_free_table
from wekabridge.cli.scheduler import connected
from wekabridge.cli.tables import Task, TaskOption, print_reading_notes, with_task, without_columns

if TYPE_CHECKING:
    from wekabridge.data import Dataset

Files = Annotated[list[Path], Argument(metavar="DATA", help="One file for each data set.")]
Schemes = Annotated[
    list[str],
    Option("--scheme", metavar="SCHEME", help="Repeat it for each scheme. The first is the baseline."),
]
Runs = Annotated[int, Option("--runs", metavar="N", help="How often to repeat the cross-validation.")]
Folds = Annotated[int, Option("--folds", metavar="N", help="The folds of each cross-validation.")]
FirstRun = Annotated[int, Option("--seed", metavar="N", min=0, help="The first run's seed; the others count on.")]
Metric = Annotated[
    str | None,
    Option("--metric", metavar="NAME", help="What to compare. Default: percent_correct, or for regression "
           "root_relative_squared_error."),
]  # fmt: skip
Significance = Annotated[float, Option("--significance", metavar="LEVEL", help="The two-sided test's level.")]
Out = Annotated[
    Path | None,
    Option("--out", metavar="FILE", help="Write every fold's figures; the Experimenter opens .arff."),
]


@with_reading_options
def experiment(
    files: Files,
    schemes: Schemes,
    runs: Runs = 10,
    folds: Folds = 10,
    metric: Metric = None,
    significance: Significance = 0.05,
    target: Target = None,
    task: TaskOption = None,
    drop: Drop = None,
    out: Out = None,
    force: Force = False,
    seed: FirstRun = 1,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: Json = False,
    *,
    reading: Reading,
) -> None:
    """Compare schemes on data sets by repeated cross-validation and Weka's corrected paired t-test."""
    require_free_table(out, force=force)

    from rich.console import Console
    from rich.progress import Progress

    from wekabridge.evaluation import Experiment
    from wekabridge.evaluation.comparison import require_metric, require_significance

    require_significance(significance)
    datasets, regression = _read(files, target, task, drop or [], reading)
    plan = Experiment(schemes, datasets, runs=runs, folds=folds, first_run=seed, regression=regression)
    if metric and not metric.lower().startswith("measure"):  # Only a trained model knows its measures.
        require_metric(metric, plan.metrics)
    console = Console(stderr=True)
    with (
        connected(scheduler) as client,
        Progress(console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        line = bar.add_task("Folds")
        results = plan.run(
            n_jobs=jobs,
            client=client,
            progress=lambda done, total: bar.update(line, completed=done, total=total),
        )
    if out:
        results.save(out)
    metric = metric or results.default_metric
    table = results.compare(metric, significance=significance).reset_index()
    if as_json:
        rows = table.astype(object).where(table.notna(), None).to_dict("records")
        print_json({"metric": metric, "significance": significance, "runs": runs, "folds": folds, "results": rows})
    else:
        print_table(table, f"{metric}, {runs} x {folds}-fold cross-validation, corrected t-test at {significance:g}")


def _read(
    files: list[Path], target: str | None, task: Task | None, drop: list[str], reading: Reading
) -> tuple[list[Dataset], bool]:
    """The data sets, with their notes and audits shown, and whether the task is regression."""
    from wekabridge.data import require_columns
    from wekabridge.evaluation import audit
    from wekabridge.evaluation.target import is_regression
    from wekabridge.io import read
    from wekabridge.preprocessing import without_infinity

    tables = [
        read(file, target=target, needed=lambda name: name not in drop, **reading.keywords([file], files))
        for file in files
    ]
    require_columns(drop, [name for data in tables for name in data.frame.columns])
    tables = [without_infinity(without_columns(data, data.frame.columns.intersection(drop))) for data in tables]
    numeric = any(is_regression(data.y, [file]) for data, file in zip(tables, files, strict=True))
    regression = numeric if task is None else task is Task.regression
    tables = [with_task(data, regression=regression) for data in tables]
    for data in tables:
        data.notes += map(str, audit(data))
    print_reading_notes(*tables)
    return tables, regression
