"""`wekabridge evaluate`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from wekabridge.cli import options
from wekabridge.cli.models import Allow, TrainedOn, loaded_model, reading_for
from wekabridge.cli.options import Force
from wekabridge.cli.output import print_class, print_json, print_notes, print_reading_notes, print_table
from wekabridge.cli.reading import Reading, with_reading_options
from wekabridge.cli.scheduler import connected
from wekabridge.errors import SettingError

if TYPE_CHECKING:
    from wekabridge.data import Dataset

Scheme = Annotated[
    str | None, Option("--scheme", metavar="SCHEME", help="A classifier and its options, such as 'J48 -C 0.1'.")
]
ModelFile = Annotated[
    Path | None, Option("--model", metavar="FILE", help="In place of --scheme: test this saved model on DATA.")
]
Folds = Annotated[int | None, Option("--folds", metavar="N", help="Cross-validate. This is the default, with 10.")]
Costs = Annotated[Path | None, Option("--costs", metavar="FILE", help="A cost matrix, as the Explorer saves it.")]
Positive = Annotated[
    list[str] | None, Option("--positive", metavar="CLASS", help="Give detection figures for this class.")
]
Normal = Annotated[
    list[str] | None,
    Option("--normal", metavar="CLASS", help="Give detection figures for all other classes."),
]
Entropy = Annotated[bool, Option("--entropy", help="Add Weka's entropy figures.")]
NoModel = Annotated[bool, Option("--no-model", help="Don't print the model, which saves training it on all rows.")]
Save = Annotated[
    Path | None,
    Option("--save", metavar="FILE", help="Save the model, trained on all of DATA, as Weka does."),
]
Predictions = Annotated[
    Path | None, Option("--predictions", metavar="FILE", help="Write each tested row's prediction.")
]


@with_reading_options
def evaluate(
    files: options.DataFiles,
    scheme: Scheme = None,
    model_file: ModelFile = None,
    test: options.TestFile = None,
    folds: Folds = None,
    split: options.Split = None,
    keep_order: options.KeepOrder = False,
    groups: options.Groups = None,
    time: options.Time = None,
    target: options.Target = None,
    task: options.TaskOption = None,
    drop: options.Drop = None,
    costs: Costs = None,
    positive: Positive = None,
    normal: Normal = None,
    entropy: Entropy = False,
    no_model: NoModel = False,
    save: Save = None,
    predictions: Predictions = None,
    force: Force = False,
    trained_on: TrainedOn = None,
    allow: Allow = None,
    seed: options.Seed = 1,
    engine: options.EngineOption = options.Engine.auto,
    jobs: options.Jobs = -1,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    *,
    reading: Reading,
) -> None:
    """Test a Weka scheme by cross-validation, on a test file or on a percentage split; or test a saved model."""
    if (scheme is None) == (model_file is None):
        raise SettingError("Give either --scheme, to train and test a scheme, or --model, to test a saved model.")
    options.only_one(model=model_file, test=test, folds=folds, split=split)
    options.only_one(groups=groups, time=time)
    by_folds = model_file is None and test is None and split is None
    options.only_if(by_folds, "cross-validation", groups=groups, time=time, scheduler=scheduler)
    options.only_if(split is not None, "--split", keep_order=keep_order)
    options.only_if(model_file is not None, "--model", trained_on=trained_on, allow=allow)
    options.only_if(model_file is None, "--scheme", task=task, save=save)

    from wekabridge.bridge.jvm import start_soon

    start_soon()

    from wekabridge import evaluation, io
    from wekabridge.evaluation.costs import read_costs
    from wekabridge.evaluation.predictions import model_text, tested_table, trained_model
    from wekabridge.io.formats import require_known

    io.require_writable([save, predictions], [*files, test, costs, model_file, trained_on], force)
    if predictions:
        require_known(predictions)
    matrix = read_costs(costs) if costs else None
    shown = not (as_json or no_model)
    if model_file:
        model = loaded_model(model_file, trained_on, allow, target, reading, files)
        data, held_out = _rows_for(model, model_file, files, reading, trained_on), None
    else:
        paths = [*files, test] if test else files
        tables = io.read_train_and_test(files, test, target=target, drop=drop or (), **reading.keywords(paths))
        model, (data, held_out) = None, _prepared(*tables, task)
    if positive or normal:
        _require_classes(positive, normal, data, held_out)
    splitting = [column for column in (groups, time) if column is not None]
    if data.target in splitting:
        raise SettingError(
            f"{data.target!r} is the class, so it can't also split the rows. Name the class with --target."
        )
    data, all_columns = data.without(splitting), data.frame
    findings = evaluation.audit(data, held_out)
    print_notes(findings)

    how: dict[str, Any] = {"costs": matrix, "engine": engine}
    if model_file:
        result = evaluation.evaluate_fitted(model, data, costs=matrix)
    elif held_out:
        result = evaluation.evaluate(scheme, data, held_out, keep_model=shown or bool(save), **how)
        model = result.model
    elif split is not None:
        result = evaluation.percentage_split(
            scheme, data, None, split, seed, keep_order=keep_order, keep_model=False, **how
        )
    else:
        count = 10 if folds is None else folds
        if splitting:
            how |= {"groups": all_columns[splitting[0]], "cv": evaluation.ForwardInTime(count) if time else None}
        with connected(scheduler) as client:
            result = evaluation.cross_validate(scheme, data, None, count, seed, n_jobs=jobs, client=client, **how)
    print_notes(result.notes)

    if save:
        model = trained_model(result.scheme, data) if model is None else model
        model.save(save)
    if predictions:
        io.write(tested_table(result), predictions)
    detection = result.detection(positive, normal=normal) if positive or normal else None
    if as_json:
        extra = {} if detection is None else {"detection": detection.to_dict()}
        print_json(result.to_dict() | extra | {"target": data.target, "audit": list(map(str, findings))})
        return
    print(f"Scheme: {result.scheme}\n")
    if not no_model:
        text = model_text(result.scheme, data) if model is None else model.model_text()
        print(f"=== Classifier model{'' if model_file else ' (full training set)'} ===\n\n{text.strip()}\n")
    print(result.to_text(entropy=entropy))
    if detection is not None:
        print_table(detection.to_frame().T, "=== Detection ===")


def _prepared(data: Dataset, held_out: Dataset | None, task: options.Task | None) -> tuple[Dataset, Dataset | None]:
    """The tables as Weka takes them, with what had to be decided printed."""
    from wekabridge.evaluation.predictions import in_known_spelling
    from wekabridge.preprocessing.infinity import without_infinity

    held_out = held_out and in_known_spelling(held_out, data.schema)
    regression = data.is_regression if task is None else task is options.Task.regression
    tables = [without_infinity(table).for_task(regression) for table in (data, held_out) if table]
    print_class(data)
    print_reading_notes(*tables)
    return tables[0], tables[1] if held_out else None


def _rows_for(model: Any, model_file: Path, files: list[Path], reading: Reading, trained_on: Path | None) -> Dataset:
    from wekabridge.evaluation.predictions import header_of, in_known_spelling
    from wekabridge.io import read_train_and_test
    from wekabridge.runs import predict_by_file

    header = header_of(model)
    with reading_for(model_file):
        rows = read_train_and_test(header, files, **reading.keywords(files, [trained_on] if trained_on else []))[1]
    assert rows is not None
    task = options.Task.regression if header.is_regression else options.Task.classification
    rows = _prepared(in_known_spelling(rows, model.schema_), None, task)[0]
    predict_by_file(model_file, model, rows.take(range(min(len(rows.frame), 1000))))  # Refuses raw rows for a run's.
    return rows


def _require_classes(positive: Any, normal: Any, data: Dataset, held_out: Dataset | None) -> None:
    """A misspelt class shouldn't come to light only after training."""
    from wekabridge.evaluation.target import Target

    known = Target.of(data.y)
    (known.including(held_out.y) if held_out else known).positives(positive, normal)
