"""`wekabridge evaluate`."""

import warnings
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from wekabridge.cli.options import DataFiles, Drop, Jobs, Json, Scheduler, Seed, Target, TestFile
from wekabridge.cli.output import print_json, print_notes, print_table
from wekabridge.cli.reading import Reading, with_reading_options
from wekabridge.cli.saving import Force, require_free, require_free_table
from wekabridge.cli.scheduler import connected
from wekabridge.cli.tables import TaskOption, read_train_and_test
from wekabridge.errors import DataError, SettingError

_COST_FORMAT = "It needs the numbers of rows and columns on one line, then a line of costs for each row."

Scheme = Annotated[
    str, Option("--scheme", metavar="SCHEME", help="A classifier and its options, such as 'J48 -C 0.1'.")
]
Folds = Annotated[int | None, Option("--folds", metavar="N", help="Cross-validate. This is the default, with 10.")]
Split = Annotated[
    float | None,
    Option("--split", metavar="PERCENT", help="Train on this share of the rows; test on the rest."),
]
KeepOrder = Annotated[bool, Option("--keep-order", help="Don't shuffle before --split.")]
Costs = Annotated[Path | None, Option("--costs", metavar="FILE", help="A cost matrix, as the Explorer saves it.")]
Positive = Annotated[
    list[str] | None, Option("--positive", metavar="CLASS", help="Give detection figures for this class.")
]
Normal = Annotated[
    list[str] | None,
    Option("--normal", metavar="CLASS", help="Give detection figures for all other classes."),
]
Entropy = Annotated[bool, Option("--entropy", help="Add Weka's entropy figures.")]
Save = Annotated[
    Path | None,
    Option("--save", metavar="FILE", help="Save the model, trained on all of DATA, as Weka does."),
]
Predictions = Annotated[
    Path | None, Option("--predictions", metavar="FILE", help="Write each tested row's prediction.")
]


@with_reading_options
def evaluate(
    files: DataFiles,
    scheme: Scheme,
    test: TestFile = None,
    folds: Folds = None,
    split: Split = None,
    keep_order: KeepOrder = False,
    target: Target = None,
    task: TaskOption = None,
    drop: Drop = None,
    costs: Costs = None,
    positive: Positive = None,
    normal: Normal = None,
    entropy: Entropy = False,
    save: Save = None,
    predictions: Predictions = None,
    force: Force = False,
    seed: Seed = 1,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: Json = False,
    *,
    reading: Reading,
) -> None:
    """Test a Weka scheme by cross-validation, on a test file or on a percentage split."""
    if sum(way is not None for way in (test, folds, split)) > 1:
        raise SettingError("Give only one of --test, --folds and --split.")
    if keep_order and split is None:
        raise SettingError("--keep-order applies only to --split.")
    if scheduler and (test or split):
        raise SettingError("--scheduler applies only to cross-validation.")
    if save and predictions and save.resolve() == predictions.resolve():
        raise SettingError(f"--save and --predictions both name {save}. Give each its own file.")
    require_free(save, force=force)
    require_free_table(predictions, force=force)

    from wekabridge import evaluation
    from wekabridge.evaluation.predictions import prediction_table
    from wekabridge.evaluation.target import Target as ClassColumn
    from wekabridge.io import write
    from wekabridge.learners import WekaClassifier, WekaRegressor
    from wekabridge.learners.inputs import UnseenCategoryWarning

    data, held_out = read_train_and_test(files, test, target, task, reading, drop or ())
    model = (WekaRegressor if data.y.dtype.kind in "iuf" else WekaClassifier)(scheme)
    matrix = _read_costs(costs) if costs else None
    if positive or normal:  # A misspelt class shouldn't come to light only after training.
        known = ClassColumn.of(data.y)
        (known.including(held_out.y) if held_out else known).positives(positive, normal)
    findings = list(map(str, evaluation.audit(data, held_out)))
    print_notes(findings)
    with (
        warnings.catch_warnings(action="ignore", category=UnseenCategoryWarning),
        connected(scheduler) as client,
    ):
        if held_out:
            tables = data.X, data.y, held_out.X, held_out.y
            weights = {"sample_weight": data.weights, "test_weight": held_out.weights}
            result = evaluation.evaluate(model, *tables, **weights, costs=matrix)
        elif split is not None:
            result = evaluation.percentage_split(model, data, None, split, seed, keep_order=keep_order, costs=matrix)
        else:
            count = 10 if folds is None else folds
            result = evaluation.cross_validate(model, data, None, count, seed, costs=matrix, n_jobs=jobs, client=client)
    print_notes(result.notes)

    detection = result.detection(positive, normal=normal) if positive or normal else None
    if as_json:
        extra: dict[str, Any] = {} if detection is None else {"detection": detection.to_dict()}
        print_json(result.to_dict() | extra | {"audit": findings})
    else:
        print(f"Scheme: {result.scheme}\n\n{result.to_text(entropy=entropy)}")
        if detection is not None:
            print_table(detection.to_frame().T, "=== Detection ===")
    if save:
        (result.model if held_out else model.fit(data.X, data.y, data.weights)).save(save)
    if predictions:
        shares = None if result.target.labels is None else result.probabilities
        table = prediction_table(result.predictions, shares)
        table.insert(0, "row", table.index + 1)
        write(table, predictions)


def _read_costs(path: Path) -> list[list[float]]:
    """Weka's own reader of .cost files drops whatever a row has too much."""
    from wekabridge.io.source import open_text

    with open_text(path) as file:
        lines = [line.partition("%")[0].split() for line in file]
    try:
        size, *rows = ([float(cell) for cell in line] for line in lines if line)
    except ValueError as error:
        raise DataError(f"{path} is not a cost matrix ({error}). {_COST_FORMAT}") from error
    if any([len(rows), len(row)] != size for row in rows):
        raise DataError(f"The rows of {path} don't fit the size on its first line. {_COST_FORMAT}")
    return rows
