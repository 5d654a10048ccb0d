"""From a file to its job, from the job to an attempt, and from an attempt that differs to its likely causes."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from wekabridge.bridge import jvm
from wekabridge.bridge.analysis import setup_as_xml
from wekabridge.data import Dataset
from wekabridge.errors import DataError, WekaBridgeError
from wekabridge.evaluation.costs import read_costs
from wekabridge.io.source import open_text
from wekabridge.learners import load_model
from wekabridge.replaying import buffer, command_line
from wekabridge.replaying.classifying import classify, classify_with_saved, fitting_classes
from wekabridge.replaying.experimenter import Setup, experiment, parse_setup
from wekabridge.replaying.exploring import cluster, select_attributes
from wekabridge.replaying.figures import class_labels
from wekabridge.replaying.files import Places, filtered, with_class
from wekabridge.replaying.guard import harmless
from wekabridge.replaying.job import Job
from wekabridge.replaying.outcome import MODEL, Attempt, Replay
from wekabridge.replaying.relation import split_relation
from wekabridge.replaying.script import Script

FilePath = str | os.PathLike[str]

MOST_BYTES = 100_000_000
_SERIALISED = b"\xac\xed"
_COMMAND = re.compile(r"\s*(\$ )?(\S*java(\.exe)?\s|weka\.\S+\s)")


def replay(
    source: FilePath,
    data: FilePath | Sequence[FilePath] | None = None,
    *,
    test: FilePath | None = None,
    target: str | None = None,
    seed: int | None = None,
    encoding: str = "utf-8",
) -> Replay:
    """Run again what a file from Weka describes, and compare the figures. Nothing is written.

    Parameters
    ----------
    source : path or str
        An Explorer's output buffer, a file with a ``java weka... -t ...`` command and any of its output, or an
        Experimenter's .xml or .exp file. A buffer or a command may also be given as text.
    data : path or list of paths, optional
        The data, as it was before any filters or after them, or a folder that holds it. By default it is looked
        for beside `source` and in the working directory.
    test : path, optional
        The supplied test set, if there was one.
    target, seed : optional
        The class and the seed, which a buffer doesn't record. By default the likely ones are tried.
    encoding
        That of the text in `source` and in the data.
    """
    given = [] if data is None else [data] if isinstance(data, str | os.PathLike) else data
    is_text = isinstance(source, str) and ("\n" in source or _COMMAND.match(source) is not None)
    path = Path() if is_text else Path(source).expanduser()
    places = Places([Path(each).expanduser() for each in given], path.parent, encoding)
    content = str(source) if is_text else _content(path, encoding)
    try:
        job = _parse(content)
    except DataError as error:
        raise DataError(f"{'The text' if is_text else path} can't be replayed: {error}") from error
    if isinstance(job, Setup):
        cause = "The results may be from another setup or other rows. " + _version_cause()
        return experiment(job, places, target).outcome([cause])
    job = replace(job, target=job.target if target is None else target, seed=job.seed if seed is None else seed)
    return _run(job, places, None if test is None else Path(test).expanduser())


def _content(path: Path, encoding: str) -> bytes | str:
    """The bytes of a serialised experiment, or else text."""
    if not path.is_file():
        raise DataError(f"There is no file {path}.")
    if path.stat().st_size > MOST_BYTES:
        raise DataError(
            f"{path} has over {MOST_BYTES // 10**6} MB. Give Weka's output or setup, and the data as --data."
        )
    if (content := path.read_bytes()).startswith(_SERIALISED):
        return content
    with open_text(path, encoding) as file:
        return file.read()


def _parse(content: bytes | str) -> Job | Setup:
    if isinstance(content, bytes):
        return parse_setup(setup_as_xml(content))
    text = content.lstrip()
    if text.startswith("<"):
        return parse_setup(text)
    # Pasted output is often indented.
    text = "".join(line.lstrip() + "\n" for line in re.split(r"\r\n?|\n", text))
    if "=== Run information ===" in text or (buffer.START.search(text) and re.search(r"(?m)^Relation:", text)):
        return buffer.parse_buffer(text)
    if command_line.START.search(text):
        return command_line.parse_command_line(text)
    raise DataError("it is no Explorer's buffer, `java weka...` command, or Experimenter's .xml or .exp file.")


def _run(job: Job, places: Places, test_file: Path | None) -> Replay:
    job = replace(job, scheme=harmless(job.scheme), search=job.search and harmless(job.search))
    script = Script()
    if isinstance(job.costs, str):
        job = replace(job, costs=read_costs(places.require(job.costs)))
    if test_file is None and job.test_file:
        test_file = places.require(job.test_file, "--test")
    test = places.read(script, "test", test_file) if test_file and job.mode == "test set" else None
    if job.model_file and test:
        model = script.let("model", load_model, places.require(job.model_file))
        return classify_with_saved(job, script, model, test).outcome([f"The test rows may differ. {_version_cause()}"])
    if test is None and job.mode == "test set":
        raise DataError("The scheme was tested on a supplied test set. Give that file with --test.")
    data = places.read(script, "data", _training_file(job, places))
    script, data, test = _as_filtered(job, script, data, test)
    if job.target is not None:
        data = with_class(script, "data", data, _column(job.target, data))
        script.notes.append(f"The class is {data.target!r}.")
    script.define("scheme", job.scheme)
    attempt = {"classify": classify, "cluster": cluster, "select": select_attributes}[job.task](job, script, data, test)
    if differences := list(_differences(job, data)):
        attempt.script.notes.extend([] if attempt.differing else differences)
    return attempt.outcome(differences or _causes(job, attempt))


def _as_filtered(
    job: Job, script: Script, data: Dataset, test: Dataset | None
) -> tuple[Script, Dataset, Dataset | None]:
    """Filters spare the class. So if the output's labels don't appear, the Preprocess tab probably had none set."""
    target = job.target if isinstance(job.target, str) else [*fitting_classes(job, data), data.target][0]
    tables = filtered(usual := script.copy(), job.relation, target, data, test)
    if test is None and class_labels(job.output) and not fitting_classes(job, tables[0]):
        with contextlib.suppress(WekaBridgeError):
            others = filtered(script, job.relation, None, data, None)
            if fitting_classes(job, others[0]):
                return script, *others
    return usual, *tables


def _training_file(job: Job, places: Places) -> Path:
    if places.only_file:
        return places.only_file
    if job.train_file is None and not job.relation:
        raise DataError("No training file is named. Give it with --data.")
    return places.with_relation(job.relation) if job.train_file is None else places.require(job.train_file)


def _column(target: str | int, data: Dataset) -> str:
    names = data.frame.columns
    if isinstance(target, int) and target >= len(names):
        raise DataError(f"The class is column {target + 1}, but the data has {len(names)} columns.")
    return target if isinstance(target, str) else str(names[target])


def _differences(job: Job, data: Dataset) -> Iterator[str]:
    """How the table is not the one that a buffer describes."""
    n_rows, n_columns = data.frame.shape
    if job.n_rows not in (None, n_rows):
        yield f"The rows differ: Weka had {job.n_rows:,}, and the data has {n_rows:,}."
    if absent := sorted({*job.columns, *job.ignored} - {name.strip() for name in data.frame.columns}):
        yield f"The columns differ: the data lacks {', '.join(map(repr, absent[:5]))}."
    elif job.n_columns not in (None, n_columns):
        yield f"The columns differ: Weka had {job.n_columns:,}, and the data has {n_columns:,}."


def _causes(job: Job, attempt: Attempt) -> list[str]:
    """Why figures may differ on a table of the right shape."""
    rows = "The rows may differ in their values or order" + (
        ", or a filter had another class." if split_relation(job.relation)[1] else "."
    )
    if attempt.differing == [MODEL] and len(attempt.recorded) > 1:
        return [f"Only the model's text differs. {_version_cause()}"]
    if attempt.n_differing <= max(2, len(attempt.recorded) // 10) < len(attempt.recorded):
        return ["Nearly all else matches, so those figures may have been edited or miscopied.", _version_cause()]
    if attempt.has_same_model is False:
        return [f"The model differs too, so the seed is not the cause. {rows}", _version_cause()]
    if job.mode in ("folds", "split") and job.seed is None and job.task == "classify":
        return ["The seed may differ: a buffer doesn't record it. If you know it, give --seed.", rows, _version_cause()]
    return ["The test rows may differ." if job.mode == "test set" else rows, _version_cause()]


def _version_cause() -> str:
    return f"Weka's version may differ: this is {jvm.versions()['weka']}."
