"""A finished run: reading it, which needs no JVM, and applying it to new rows."""

from __future__ import annotations

import json
import os
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import pydantic

from wekabridge.errors import DataError, RunError
from wekabridge.runs import layout
from wekabridge.runs.record import Provenance, Record

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.runs.approach import Selection

Shape = TypeVar("Shape", bound=pydantic.BaseModel)
AnyRecord = TypeVar("AnyRecord", bound=Provenance)


@dataclass(frozen=True, repr=False)
class Recorded(Generic[AnyRecord]):
    """A record, and the folder that holds it and its files, if one was written."""

    record: AnyRecord
    path: Path | None = None

    @cached_property
    def result(self) -> dict[str, Any]:
        """The record as result.json has it."""
        return self.record.to_dict()

    @property
    def folder(self) -> Path:
        if self.path is None:
            raise RunError("This run has no folder. Make it with out=.")
        return self.path

    def file(self, name: str) -> Path:
        """The run's file of this `name`, which must be as the run wrote it."""
        if problem := self.damage(name):
            raise RunError(f"{self.folder / name} {problem}.")
        return self.folder / name

    def damage(self, name: str) -> str | None:
        """What is wrong with the run's file of this `name`, or None if it is as the run wrote it."""
        if not (self.folder / name).is_file():
            return "is missing"
        return (
            None if layout.checksum(self.folder / name) == self.record.files.get(name) else "has changed since the run"
        )


@dataclass(frozen=True, repr=False)
class Run(Recorded[Record]):
    """A finished run of `select` or `reproduce`.

    Attributes
    ----------
    record, result
        All that the run found: typed, and as the dict that result.json holds.
    path : Path or None
        The run folder.
    selector, model
        The fitted selector and the final model. A run that was opened from its folder has None for both.
    """

    selection: Selection | None = None
    model: Any = None

    def __repr__(self) -> str:
        where = "" if self.path is None else f" {str(self.path)!r}"
        return f"<Run{where}: {len(self.selected)} features, accuracy {self.record.test.accuracy:.4f}>"

    def _repr_html_(self) -> str:
        import html

        names = html.escape(", ".join(self.selected))
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.notes)
        return f"{self.scores.to_html(float_format='{:.4f}'.format)}<p>Selected: {names}</p>{notes}"

    @property
    def selector(self) -> Any:
        return self.selection and self.selection.selector

    @property
    def selected(self) -> list[str]:
        return list(self.record.selected)

    @property
    def notes(self) -> list[str]:
        """What was decided or left out on the way, and then what the audit found."""
        return [*self.record.notes, *(finding.message for finding in self.record.audit)]

    @property
    def scores(self) -> pd.DataFrame:
        """The test scores with the selected features, with all, and of always guessing the commonest class."""
        import pandas as pd

        record = self.record
        rows = {
            "selected": (len(record.selected), record.test),
            "all": (len(record.features), record.baseline),
            "guess": (0, record.comparison.guess),
        }
        lines = {name: {"features": size, **scores.by_metric} for name, (size, scores) in rows.items() if scores}
        return pd.DataFrame.from_dict(lines, orient="index")

    @property
    def input_types(self) -> dict[str, str]:
        """The raw columns that `predict` needs, and the kind of each, as `read` takes them for `types`."""
        return {name: self.record.features[name] for name in self.selected}

    def predict(self, rows: Any, *, prepared: bool = False) -> pd.DataFrame:
        """The predicted class and each class's probability, for `rows`: a table with the selected columns.

        The rows are raw, as the run's data was, unless `prepared` says that they are as in its train.arff.
        Rows that are plainly of the other form are refused. ``attrs["notes"]`` counts cells taken as missing.
        """
        from wekabridge.data import Dataset, as_frame, require_columns
        from wekabridge.evaluation.predictions import predict_table
        from wekabridge.preprocessing import without_infinity
        from wekabridge.runs.prediction import unseen_notes, within

        frame = rows.frame if isinstance(rows, Dataset) else as_frame(rows)
        needed = self.selected if prepared or self._is_by_column else list(self.record.features)
        require_columns(needed, frame.columns)
        given = without_infinity(Dataset(frame[needed]))
        self.require_form(given.frame, prepared=prepared)
        ready = given.frame if prepared else self._treated(given.frame)
        table = predict_table(self._model, within(ready, self.record.ranges))
        table.attrs["notes"] = [*given.notes, *unseen_notes(given.frame, ready), *table.attrs["notes"]]
        return table

    def require_form(self, rows: pd.DataFrame, *, prepared: bool) -> None:
        """Refuse `rows` of the subset that are plainly raw where they should be `prepared`, or the reverse."""
        from wekabridge.runs.prediction import form_of

        if self.path is None or not self._steps or not self._is_by_column:
            return
        found = form_of(rows, self._treated(rows), self._training_rows)
        if found == "prepared" and not prepared:
            raise DataError(
                "These rows are prepared already, as the run's train.arff is, and the run would prepare them again. "
                f"Give raw rows, or give these to {self.folder / layout.MODEL} (in Python, prepared=True)."
            )
        if found == "raw" and prepared:
            raise DataError(
                f"These rows are raw, and {layout.MODEL} takes them prepared, as the run's train.arff is. "
                f"Give them to the run folder, {self.folder}, which prepares them."
            )

    def _treated(self, raw: pd.DataFrame) -> pd.DataFrame:
        from wekabridge.learners import UnseenCategoryWarning
        from wekabridge.runs.approach import transformed

        with warnings.catch_warnings(action="ignore", category=UnseenCategoryWarning):  # The notes count them.
            return transformed(raw, self._steps)[self.selected]

    @property
    def _is_by_column(self) -> bool:
        from wekabridge.preprocessing import ColumnStep

        return all(isinstance(step, ColumnStep) for step in self._steps)

    @cached_property
    def _steps(self) -> list[Any]:
        from wekabridge.preprocessing import from_json

        if self.selection is not None:
            return self.selection.steps
        if not self.record.files.keys() >= {layout.MODEL, layout.PREPROCESSING}:
            raise RunError(
                f"The run in {self.path} has a learner or a step of Python's, which a folder can't hold without "
                "pickles. Predict with the run that `select` returned, or train the learner on its train.arff."
            )
        return from_json(self.file(layout.PREPROCESSING).read_text(encoding="utf-8"))

    @cached_property
    def _model(self) -> Any:
        from wekabridge.learners import load_model

        return load_model(self.file(layout.MODEL)) if self.selection is None else self.model

    @cached_property
    def _training_rows(self) -> pd.DataFrame:
        from wekabridge.io import read

        return read(self.file("train.arff"), target=self.record.target).frame[self.selected]


def open_run(path: str | os.PathLike[str]) -> Run:
    """Open the folder that `select` or `reproduce` wrote at `path`, in this release or an earlier one."""
    folder = Path(path).expanduser()
    if (result := read_result(folder)).get("kind") == "compare":
        raise RunError(f"{folder} holds a comparison, which has no model of its own. wb.open_study opens it.")
    return Run(validated(Record, result, folder / layout.RESULT), folder)


def read_result(folder: Path) -> dict[str, Any]:
    """A folder's result.json in today's format, not yet checked."""
    file = folder / layout.RESULT
    if not file.is_file():
        if (folder / layout.REQUEST).is_file():
            raise RunError(f"The run in {folder} hasn't finished. Start it again with --resume (resume=True).")
        raise RunError(f"{folder} is not a run folder: it has no {layout.RESULT}.")
    result = read_json(file)
    version = result.get("format_version")
    if isinstance(version, int) and version > layout.FORMAT_VERSION:
        raise RunError(
            f"{file} has format {version}, and this wekabridge reads up to {layout.FORMAT_VERSION}. Upgrade it."
        )
    if version != 1:
        return result
    from wekabridge.runs.migration import from_format_1

    try:
        return from_format_1(result)
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise RunError(f"{file} is damaged ({type(error).__name__}: {str(error).splitlines()[0]}).") from None


def validated(shape: type[Shape], found: dict[str, Any], file: Path) -> Shape:
    try:
        return shape.model_validate(found)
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
