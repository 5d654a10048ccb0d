"""Arguments and options that mean the same in every command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wekabridge.errors import SettingError


class Engine(StrEnum):
    auto = "auto"
    weka = "weka"


class Task(StrEnum):
    classification = "classification"
    regression = "regression"


DataFiles = Annotated[list[Path], Argument(metavar="DATA", help="One file, or several read as one table.")]
TestFile = Annotated[Path | None, Option("--test", metavar="FILE", help="A file of test rows.")]
Target = Annotated[str | None, Option("--target", metavar="COLUMN", help="The class column. Default: the last.")]
Drop = Annotated[list[str] | None, Option("--drop", metavar="COLUMN", help="Leave this column out, such as an id.")]
TaskOption = Annotated[
    Task | None,
    Option("--task", help="Whether a class of numbers is labels or quantities. Default: by its values."),
]
Split = Annotated[
    float | None,
    Option("--split", metavar="PERCENT", help="Train on this share of the rows; test on the rest."),
]
KeepOrder = Annotated[bool, Option("--keep-order", help="Don't shuffle before --split.")]
Keep = Annotated[
    list[str] | None,
    Option("--keep", metavar="COLUMN", help="Keep this column, though it looks like an id or a second label."),
]
Groups = Annotated[
    str | None,
    Option("--groups", metavar="COLUMN", help="Keep rows with one value here on one side of every split."),
]
Time = Annotated[
    str | None, Option("--time", metavar="COLUMN", help="Always test on rows that are later, by this column.")
]
Seed = Annotated[int, Option("--seed", metavar="N", min=0, help="The same seed gives the same result.")]
Jobs = Annotated[int, Option("--jobs", metavar="N", help="Threads to use; -1 is one for each core.")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
Force = Annotated[bool, Option("--force", help="Replace output files that exist, but never an input.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
EngineOption = Annotated[
    Engine, Option("--engine", help="weka turns the accelerated twins off. The result is the same.")
]


def only_one(**values: object) -> None:
    """Refuse options, named as keywords, that exclude each other."""
    if len(given := _given(values)) > 1:
        raise SettingError(f"Give only one of {' and '.join(given)}.")


def only_if(condition: bool, what: str, **values: object) -> None:
    """Refuse options, named as keywords, that apply only to `what`, unless the condition holds."""
    if not condition and (given := _given(values)):
        raise SettingError(f"{given[0]} applies only to {what}.")


def _given(values: dict[str, object]) -> list[str]:
    return [f"--{name.replace('_', '-')}" for name, value in values.items() if value is not None and value is not False]
