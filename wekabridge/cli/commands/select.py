"""`wekabridge select`."""

from functools import partial
from typing import Annotated

from typer import Option

from wekabridge.cli.options import (
    DataFiles,
    Drop,
    Engine,
    EngineOption,
    Groups,
    Jobs,
    Json,
    Scheduler,
    Seed,
    Target,
    TaskOption,
    TestFile,
    Time,
)
from wekabridge.cli.reading import Reading, with_reading_options
from wekabridge.cli.running import Out, PresetOption, Repeats, Resume, SearchRows, row_limits, run_and_present, typed
from wekabridge.errors import SettingError

Method = Annotated[
    str | None,
    Option(
        "--method",
        metavar="NAME",
        help="compact (the default), any other method with its settings, such as 'hybfs top=10', or module:Name.",
    ),
]
Search = Annotated[
    str | None, Option("--search", metavar="NAME", help="A search, such as 'ga population=20', or module:Name.")
]
Learner = Annotated[str | None, Option("--learner", metavar="SCHEME", help="A Weka classifier, such as 'J48 -C 0.1'.")]
Metric = Annotated[
    str | None,
    Option("--metric", metavar="NAME", help="Such as accuracy or macro_f1, or a mix such as accuracy=0.5,f1=0.5."),
]
Positive = Annotated[
    list[str] | None, Option("--positive", metavar="CLASS", help="The class to detect, for metrics that need one.")
]
Folds = Annotated[int | None, Option("--folds", metavar="N", help="The folds on which the search scores a subset.")]
SizePenalty = Annotated[
    float | None,
    Option("--size-penalty", metavar="SHARE", help="The part of the fitness that rewards few features."),
]
MinFeatures = Annotated[int | None, Option("--min-features", metavar="N", help="Select at least this many.")]
MaxFeatures = Annotated[int | None, Option("--max-features", metavar="N", help="Select at most this many.")]
Keep = Annotated[
    list[str] | None, Option("--keep", metavar="COLUMN", help="Always select this feature, whatever the audit finds.")
]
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
    groups: Groups = None,
    time: Time = None,
    method: Method = None,
    preset: PresetOption = None,
    search: Search = None,
    learner: Learner = None,
    metric: Metric = None,
    positive: Positive = None,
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

    Without --test, about a third of DATA is held out for the test.
    """
    from wekabridge import studies

    settings = typed(
        task=task, drop=drop, keep=keep, preset=preset, search=search, metric=metric and _mix(metric),
        positive=positive, folds=folds, size_penalty=size_penalty, min_features=min_features,
        max_features=max_features, max_evaluations=max_evaluations, max_seconds=max_seconds, patience=patience,
        engine=engine,
    ) | row_limits(search_rows=search_rows, train_rows=train_rows)  # fmt: skip
    make = partial(
        studies.select, files, method, learner, test, out, seed, target=target, groups=groups, time=time,
        repeats=repeats, outer_folds=outer_folds, reading=reading.keywords([*files, *filter(None, [test])]),
        resume=resume, n_jobs=jobs, **settings,
    )  # fmt: skip
    run_and_present(make, scheduler, as_json=as_json)


def _mix(metric: str) -> str | dict[str, float]:
    if "=" not in metric:
        return metric
    try:
        return {name.strip(): float(weight) for name, weight in (part.split("=") for part in metric.split(","))}
    except ValueError:
        raise SettingError(f"--metric is {metric!r}. Give a name, or a mix such as accuracy=0.5,f1=0.5.") from None
