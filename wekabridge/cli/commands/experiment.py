"""`wekabridge experiment`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from wekabridge.cli import options
from wekabridge.cli.options import Force
from wekabridge.cli.output import print_class, print_json, print_notes, print_reading_notes, print_table, records_of
from wekabridge.cli.reading import Reading, with_reading_options
from wekabridge.cli.scheduler import connected

if TYPE_CHECKING:
    from wekabridge.data import Dataset
    from wekabridge.evaluation import Experiment

Files = Annotated[list[Path], Argument(metavar="DATA", help="One file for each data set.")]
Schemes = Annotated[
    list[str],
    Option("--scheme", metavar="SCHEME", help="Repeat it for each scheme. The first is the baseline."),
]
Runs = Annotated[int, Option("--runs", metavar="N", help="How often to repeat the cross-validation or split.")]
Folds = Annotated[int | None, Option("--folds", metavar="N", help="The folds of each cross-validation. Default: 10.")]
FirstRun = Annotated[int, Option("--seed", metavar="N", min=0, help="The first run's seed; the others count on.")]
Metric = Annotated[
    str | None,
    Option("--metric", metavar="NAME", help="What to compare, such as macro_f1 or any of the Experimenter's figures. "
           "Default: percent_correct, or for regression root_relative_squared_error."),
]  # fmt: skip
Positive = Annotated[
    list[str] | None,
    Option("--positive", metavar="CLASS", help="The class that detection figures are about. Default: the attacks of "
           "intrusion data, or else the first."),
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
    folds: Folds = None,
    split: options.Split = None,
    keep_order: options.KeepOrder = False,
    groups: options.Groups = None,
    time: options.Time = None,
    metric: Metric = None,
    positive: Positive = None,
    significance: Significance = 0.05,
    target: options.Target = None,
    task: options.TaskOption = None,
    drop: options.Drop = None,
    out: Out = None,
    force: Force = False,
    seed: FirstRun = 1,
    engine: options.EngineOption = options.Engine.auto,
    jobs: options.Jobs = -1,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    *,
    reading: Reading,
) -> None:
    """Compare schemes on data sets by repeated cross-validation and Weka's corrected paired t-test."""
    options.only_one(folds=folds, split=split)
    options.only_one(split=split, groups=groups, time=time)
    options.only_if(split is not None, "--split", keep_order=keep_order)

    from wekabridge.bridge.jvm import start_soon

    start_soon()

    from wekabridge.evaluation import Experiment
    from wekabridge.evaluation.comparison import is_time, require_metric, require_significance
    from wekabridge.io import require_writable
    from wekabridge.io.formats import require_known
    from wekabridge.progress import progress_bar

    require_writable([out], files, force)
    if out:
        require_known(out)
    require_significance(significance)
    datasets, regression = _read(files, target, task, drop or [], groups or time, reading)
    plan = Experiment(
        schemes, datasets, runs=runs, folds=10 if folds is None else folds, first_run=seed, regression=regression,
        percent=split, keep_order=keep_order, groups=groups, time=time, positive=positive or None,
        engine="weka" if metric and is_time(metric) else engine,
    )  # fmt: skip
    if metric and not metric.lower().startswith("measure"):  # Only a trained model knows its measures.
        require_metric(metric, plan.metrics)
    with connected(scheduler) as client, progress_bar() as bar:
        results = plan.run(n_jobs=jobs, client=client, progress=bar.stage("Training and testing"))
    if out:
        results.save(out)
    metric = metric or results.default_metric
    table = results.compare(metric, significance=significance)
    wins = results.wins(metric, significance=significance).reset_index()
    print_notes(table.attrs["notes"])
    if as_json:
        summary: dict[str, Any] = {"metric": metric, "significance": significance, "runs": len(plan.runs)}
        summary |= {"folds": plan.folds, "targets": {name: data.target for name, data in plan.datasets.items()}}
        print_json(summary | {"results": records_of(table.reset_index()), "wins": records_of(wins)})
        return
    print_table(results.formatted(table, metric), f"{metric}, {_design(plan)}, corrected t-test at {significance:g}")
    if len(schemes) > 2 or len(files) > 1:
        print_table(wins, "Significant wins and losses, over all pairs of schemes and all data sets")


def _read(
    files: list[Path], target: str | None, task: options.Task | None, drop: list[str], by: str | None, reading: Reading
) -> tuple[list[Dataset], bool]:
    """The data sets, with their notes and audits shown, and whether the task is regression. `by` splits the rows."""
    from wekabridge.data import require_columns
    from wekabridge.evaluation import audit
    from wekabridge.io import read
    from wekabridge.preprocessing.infinity import without_infinity

    tables = [
        read(file, target=target, needed=lambda name: name not in drop, **reading.keywords([file], files))
        for file in files
    ]
    require_columns(drop, [name for data in tables for name in data.frame.columns])
    tables = [without_infinity(data.without(data.frame.columns.intersection(drop))) for data in tables]
    regression = any(data.is_regression for data in tables) if task is None else task is options.Task.regression
    tables = [data.for_task(regression) for data in tables]
    for data in tables:
        print_class(data, named=len(tables) > 1)
        data.notes += map(str, audit(data.without([by] if by else [])))
    print_reading_notes(*tables)
    return tables, regression


def _design(plan: Experiment) -> str:
    if plan.percent is not None:
        return f"{len(plan.runs)} x {plan.percent:g}% split"
    by = f" by {column!r}" if (column := plan.groups or plan.time) else ""
    return f"{len(plan.runs)} x {plan.folds}-fold cross-validation{by}"
