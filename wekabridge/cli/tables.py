"""What the commands that train or predict do to a table between reading it and handing it to Weka."""

from __future__ import annotations

import math
from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wekabridge.cli.output import print_notes
from wekabridge.errors import DataError

if TYPE_CHECKING:
    from wekabridge.data import Dataset, Schema


class Task(StrEnum):
    classification = "classification"
    regression = "regression"


TaskOption = Annotated[
    Task | None,
    Option("--task", help="Whether a class of numbers is labels or quantities. Default: by its values."),
]


def input_types(schema: Schema, target: str | None) -> dict[str, str]:
    """The `types=` that make another file's columns the same kinds as these features."""
    return {a.name: a.kind for a in schema if a.name != target and a.kind != "relational"}


def without_infinity(data: Dataset) -> Dataset:
    """The table with its infinite cells missing, and a note that counts them."""
    frame, counts = data.frame.copy(deep=False), {}
    for name, column in data.frame.items():
        if column.dtype.kind == "f" and (infinite := column.isin([math.inf, -math.inf])).any():
            frame[name], counts[name] = column.mask(infinite), int(infinite.sum())
    places = ", ".join(f"{count:,} in {name!r}" for name, count in counts.items())
    notes = [f"Infinite cells are treated as missing: {places}."] if counts else []
    return replace(data, frame=frame, notes=[*data.notes, *notes])


def with_task(data: Dataset, *, regression: bool) -> Dataset:
    """The table with a class column that suits the task, and a note wherever that was a choice."""
    from wekabridge.data import as_labels

    name, numeric = data.target, data.y.dtype.kind in "iuf"
    if regression and not numeric:
        raise DataError(f"The class {name!r} of {data.relation} isn't numeric, so this can't be regression.")
    if not numeric:
        return data
    if regression:
        note = f"The class {name!r} is numeric, so this is regression. --task classification makes it labels."
        return replace(data, notes=[*data.notes, note])
    frame = data.frame.copy(deep=False)
    frame[name] = as_labels(data.y)
    note = f"The numbers in the class {name!r} are taken as labels. --task regression makes them quantities."
    return replace(data, frame=frame, notes=[*data.notes, note])


def print_reading_notes(*tables: Dataset) -> None:
    """Each table's notes, under its name if there are several."""
    for data in tables:
        print_notes(f"{data.relation}: {note}" if len(tables) > 1 else note for note in data.notes)
