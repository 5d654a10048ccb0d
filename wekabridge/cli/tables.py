"""What the commands that train or predict do to a table between reading it and handing it to Weka."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wekabridge.cli.options import Task
from wekabridge.cli.options import TaskOption as TaskOption
from wekabridge.cli.output import print_reading_notes
from wekabridge.errors import DataError, SettingError

if TYPE_CHECKING:
    from collections.abc import Collection, Mapping

    from wekabridge.cli.reading import Reading
    from wekabridge.data import Dataset, Schema


def read_train_and_test(
    files: list[Path],
    test: Path | None,
    target: str | None,
    task: Task | None,
    reading: Reading,
    drop: Collection[str] = (),
    kinds: Collection[str] | None = None,
) -> tuple[Dataset, Dataset | None]:
    """The training rows, and any test rows. Those take the training columns' types, and add no labels.

    The test file needs no column that is in `drop`, or that isn't of the `kinds` that the command uses.
    """
    from wekabridge.evaluation.target import is_regression
    from wekabridge.io import read
    from wekabridge.preprocessing import without_infinity

    options = reading.keywords(files, [test] if test else [])
    train = without_columns(read(files, target=target, needed=lambda name: name not in drop, **options), drop)
    tables = [train, _read_test(test, train, target, reading.keywords([test], files), kinds)] if test else [train]
    tables = list(map(without_infinity, tables))
    regression = is_regression(tables[0].y, files) if task is None else task is Task.regression
    tables = [with_task(data, regression=regression) for data in tables]
    print_reading_notes(*tables)
    return tables[0], tables[1] if test else None


def without_columns(data: Dataset, drop: Collection[str]) -> Dataset:
    from wekabridge.data import require_columns

    require_columns(drop, data.frame.columns)
    if data.target in drop:
        raise SettingError(f"--drop names {data.target!r}, which is the class. Name another class with --target.")
    return replace(data, frame=data.frame.drop(columns=list(drop))) if len(drop) else data


def _read_test(
    path: Path, train: Dataset, target: str | None, options: dict[str, Any], kinds: Collection[str] | None
) -> Dataset:
    from wekabridge.data.columns import kind_of
    from wekabridge.io import read

    types = input_types(train.schema, train.target)
    types = {name: kind for name, kind in types.items() if kinds is None or kind in kinds}
    needed = {*types, train.target}.__contains__
    forced = {name: kind for name, kind in options.pop("types").items() if needed(name)}
    rows = read(path, target=target, types=strictly(types) | forced, needed=needed, **options)
    if train.target not in rows.frame:
        raise DataError(
            f"{path} lacks the class column {train.target!r}, which a test needs. "
            "For rows without a class, use `wekabridge predict`."
        )
    if kind_of(rows.frame[train.target]) != kind_of(train.y):
        # Not asked for at once, since a published file has its class only after reading.
        types[train.target] = kind_of(train.y)
        rows = read(path, target=train.target, types=strictly(types) | forced, needed=needed, **options)
    unused = [name for name in rows.frame.columns if name not in train.frame]
    return without_columns(replace(rows, target=train.target), unused)


def strictly(types: Mapping[str, str]) -> dict[str, str]:
    """Types that the user didn't force, so that a stray word or a row of units is an error, as in training."""
    return {name: "numeric:strict" if kind == "numeric" else kind for name, kind in types.items()}


def input_types(schema: Schema, target: str | None) -> dict[str, str]:
    """The `types=` that make another file's columns the same kinds as these features."""
    return {a.name: a.kind for a in schema if a.name != target and a.kind != "relational"}


def with_task(data: Dataset, *, regression: bool) -> Dataset:
    """The table with a class column that suits the task, and a note wherever that was a choice."""
    from wekabridge.data import as_labels
    from wekabridge.evaluation.target import as_quantities

    name, numeric = data.target, data.y.dtype.kind in "iufM"
    if regression and not numeric:
        raise DataError(f"The class {name!r} of {data.relation} isn't numeric, so this can't be regression.")
    if not numeric:
        return data
    frame = data.frame.copy(deep=False)
    frame[name] = as_quantities(data.y) if regression else as_labels(data.y)
    note = (
        f"The class {name!r} is numeric, so this is regression. --task classification makes it labels."
        if regression
        else f"The class {name!r} holds numbers, taken as labels. --task regression makes them quantities."
    )
    return replace(data, frame=frame, notes=[*data.notes, note])
