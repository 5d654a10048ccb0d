"""Opening a .model file, for the commands that take one."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from wekabridge.cli.reading import Reading
from wekabridge.errors import DataError, SettingError

TrainedOn = Annotated[
    Path | None, Option("--trained-on", metavar="FILE", help="The training file of a model without a header.")
]
Allow = Annotated[
    list[str] | None,
    Option("--allow", metavar="CLASS", help="Accept these Java classes too, such as 'org.example.*'."),
]


def loaded_model(
    path: Path,
    trained_on: Path | None,
    allow: list[str] | None,
    target: str | None,
    reading: Reading,
    files: list[Path],
) -> Any:
    """The model, with the header of `trained_on` if it has none. `files` are the command's other tables."""
    from wekabridge.io import read
    from wekabridge.learners import load_model

    training = read(trained_on, target=target, **reading.keywords([trained_on], files)) if trained_on else None
    if training:
        training.require_class()
    model = load_model(path, trained_on=training, allow=allow or ())
    if target is not None and target != (own := class_of(model)):
        raise SettingError(f"--target is {target!r}, but {path} predicts {own!r}. Leave --target out.")
    return model


def class_of(model: Any) -> str | None:
    """The column that a model predicts. A clusterer has none."""
    return model.schema_.names[model.class_index_] if model.class_index_ >= 0 else None


@contextlib.contextmanager
def reading_for(model_file: Path) -> Iterator[None]:
    """Rows that don't even have the types of a run's model are probably raw, and the error says so."""
    from wekabridge.runs.layout import RESULT

    try:
        yield
    except DataError as error:
        if not (model_file.parent / RESULT).is_file():
            raise
        raise DataError(
            f"{error} A run's model takes prepared rows, like those of its test.arff. "
            f"For raw rows, use `wekabridge predict {model_file.parent} DATA`."
        ) from error
