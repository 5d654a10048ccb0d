"""`wekabridge select`."""

import warnings
from dataclasses import asdict
from typing import Annotated

from typer import Option

from wekabridge.cli.options import (
    DataFiles,
    Drop,
    Engine,
    EngineOption,
    Jobs,
    Json,
    Scheduler,
    Seed,
    Target,
    TestFile,
)
from wekabridge.cli.reading import Reading, with_reading_options
from wekabridge.cli.running import (
    Out,
    Preset,
    PresetOption,
    Repeats,
    Resume,
    SearchRows,
    command_as_typed,
    present,
)
from wekabridge.cli.scheduler import connected
from wekabridge.cli.tables import TaskOption, read_train_and_test
from wekabridge.errors import SettingError

Method = Annotated[
    str | None,
    Option(
        "--method",
        metavar="NAME",
        help="hybfs, chi2-corr, ga-mi, goa-knn (the default), or wrapper: --search with --learner and nothing else.",
    ),
]
Search = Annotated[
    str | None, Option("--search", metavar="NAME", help="ga, goa, pso, aco, forward, backward or random.")
]
Learner = Annotated[str | None, Option("--learner", metavar="SCHEME", help="A Weka classifier, such as 'J48 -C 0.1'.")]
Metric = Annotated[
    str | None,
    Option("--metric", metavar="NAME", help="accuracy, f1, mcc, or a mix such as accuracy=0.5,f1=0.5."),
]
Folds = Annotated[int | None, Option("--folds", metavar="N", help="The folds on which the search scores a subset.")]
SizePenalty = Annotated[
    float | None,
    Option("--size-penalty", metavar="SHARE", help="The part of the fitness that rewards few features."),
]
MinFeatures = Annotated[int | None, Option("--min-features", metavar="N", help="Select at least this many.")]
MaxFeatures = Annotated[int | None, Option("--max-features", metavar="N", help="Select at most this many.")]
Keep = Annotated[list[str] | None, Option("--keep", metavar="COLUMN", help="Always select this feature.")]
MaxEvaluations = Annotated[
    int | None, Option("--max-evaluations", metavar="N", help="Score at most this many subsets.")
]
MaxSeconds = Annotated[float | None, Option("--max-seconds", metavar="N", help="Stop the search by the clock.")]
Patience = Annotated[int | None, Option("--patience", metavar="N", help="Stop after N generations without a gain.")]
TrainRows = Annotated[
    int | None,
    Option("--train-rows", metavar="N", min=0, help="Train the final model on N rows; 0 samples nothing."),
]
OuterFolds = Annotated[
    int | None, Option("--outer-folds", metavar="N", help="Also cross-validate the whole selection on DATA.")
]


@with_reading_options
def select(
    files: DataFiles,
    out: Out,
    test: TestFile = None,
    target: Target = None,
    task: TaskOption = None,
    drop: Drop = None,
    method: Method = None,
    preset: PresetOption = Preset.quick,
    search: Search = None,
    learner: Learner = None,
    metric: Metric = None,
    folds: Folds = None,
    size_penalty: SizePenalty = None,
    min_features: MinFeatures = None,
    max_features: MaxFeatures = None,
    keep: Keep = None,
    max_evaluations: MaxEvaluations = None,
    max_seconds: MaxSeconds = None,
    patience: Patience = None,
    search_rows: SearchRows = None,
    train_rows: TrainRows = None,
    repeats: Repeats = 1,
    outer_folds: OuterFolds = None,
    seed: Seed = 0,
    resume: Resume = False,
    engine: EngineOption = Engine.auto,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: Json = False,
    *,
    reading: Reading,
) -> None:
    """Select features, test them against all features in Weka, and write a run folder.

    Without --test, a stratified third of DATA is held out for the test.
    """
    from wekabridge import runs
    from wekabridge.cli.progress import progress_bar
    from wekabridge.runs.folder import require_usable
    from wekabridge.runs.preparing import FEATURE_KINDS
    from wekabridge.runs.recording import input_records
    from wekabridge.selection.methods.searching import SearchWarning

    settings = runs.Settings(
        method=method or ("wrapper" if search or learner else "goa-knn"), preset=preset.value, seed=seed,
        drop=tuple(drop or ()), search=search, learner=learner, metric=metric and _mix(metric), folds=folds,
        size_penalty=size_penalty, min_features=min_features, max_features=max_features,
        keep=tuple(keep) if keep else None, max_evaluations=max_evaluations, max_seconds=max_seconds,
        patience=patience, search_rows=search_rows, train_rows=train_rows, repeats=repeats, outer_folds=outer_folds,
    )  # fmt: skip
    require_usable(out, resume=resume)
    data, held_out = read_train_and_test(files, test, target, task, reading, settings.drop, FEATURE_KINDS)
    inputs = input_records(files, "train") + input_records([test] if test else [], "test")
    # What the warning says is among the run's notes.
    with (
        connected(scheduler) as client,
        progress_bar() as observer,
        warnings.catch_warnings(action="ignore", category=SearchWarning),
    ):
        run = runs.select(
            data, held_out, settings, out, inputs=inputs, command=command_as_typed(), observer=observer,
            reading=asdict(reading), resume=resume, engine=engine.value, n_jobs=jobs, client=client,
        )  # fmt: skip
    present(run, as_json=as_json)


def _mix(metric: str) -> str | dict[str, float]:
    if "=" not in metric:
        return metric
    try:
        return {name.strip(): float(weight) for name, weight in (part.split("=") for part in metric.split(","))}
    except ValueError:
        raise SettingError(f"--metric is {metric!r}. Give a name, or a mix such as accuracy=0.5,f1=0.5.") from None
