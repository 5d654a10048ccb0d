"""Reading a finished run, which needs no JVM, and applying it to new rows."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import pydantic

from wekabridge.errors import RunError
from wekabridge.runs import layout
from wekabridge.runs.schema import ResultFile

if TYPE_CHECKING:
    import pandas as pd

Shape = TypeVar("Shape", bound=pydantic.BaseModel)


@dataclass(frozen=True, repr=False)
class Run:
    """A finished run of `select` or `reproduce`. `result` is its result.json."""

    path: Path
    result: dict[str, Any]

    def __repr__(self) -> str:
        return (
            f"<Run {str(self.path)!r}: {len(self.selected)} features, accuracy {self.result['test']['accuracy']:.4f}>"
        )

    @property
    def selected(self) -> list[str]:
        return list(self.result["selected"])

    @property
    def input_types(self) -> dict[str, str]:
        """The raw columns that `predict` needs, and the kind of each, as `read` takes them for `types`."""
        return {name: self.result["features"][name] for name in self.selected}

    def file(self, name: str) -> Path:
        """One of the run's files, which must be as the run wrote it."""
        if problem := self.damage(name):
            raise RunError(f"{self.path / name} {problem}.")
        return self.path / name

    def damage(self, name: str) -> str | None:
        if not (self.path / name).is_file():
            return "is missing"
        return (
            None if layout.checksum(self.path / name) == self.result["files"].get(name) else "has changed since the run"
        )

    def predict(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The predicted class and each class's probability, for raw rows that have the selected columns.

        The run's preprocessing is applied first. ``attrs["notes"]`` counts cells that were taken as missing.
        """
        from wekabridge.data import Dataset, as_frame, require_columns
        from wekabridge.evaluation.predictions import predict_table
        from wekabridge.learners import load_model
        from wekabridge.preprocessing import from_json, without_infinity
        from wekabridge.runs.preparing import unseen_notes

        frame = as_frame(frame)
        require_columns(self.selected, frame.columns)
        raw = without_infinity(Dataset(frame[self.selected]))
        rows = raw.frame
        for step in from_json(self.file(layout.PREPROCESSING).read_text(encoding="utf-8")):
            rows = step.transform(rows)
        table = predict_table(load_model(self.file(layout.MODEL)), rows)
        table.attrs["notes"] = [*raw.notes, *unseen_notes(raw.frame, rows), *table.attrs["notes"]]
        return table


def open_run(path: str | os.PathLike[str]) -> Run:
    """Open the folder that `wekabridge select` or `wekabridge reproduce` wrote."""
    folder = Path(path).expanduser()
    file = folder / layout.RESULT
    if not file.is_file():
        if (folder / layout.REQUEST).is_file():
            raise RunError(f"The run in {folder} hasn't finished. Give its command again with --resume.")
        raise RunError(f"{folder} is not a run folder: it has no {layout.RESULT}.")
    result = read_json(file)
    version = result.get("format_version")
    if isinstance(version, int) and version > layout.FORMAT_VERSION:
        raise RunError(
            f"{file} has format {version}, and this wekabridge reads up to {layout.FORMAT_VERSION}. Upgrade it."
        )
    validated(ResultFile, result, file)
    return Run(folder, result)


def validated(shape: type[Shape], result: dict[str, Any], file: Path) -> Shape:
    try:
        return shape.model_validate(result)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "its top"
        raise RunError(f"{file} is damaged at {place}: {first['msg']}.") from None


def read_json(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise RunError(f"{path} is damaged: {error}.") from None
    if not isinstance(found, dict):
        raise RunError(f"{path} is damaged: it doesn't hold a JSON object.")
    return found
