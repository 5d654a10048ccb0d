"""Writing a run folder: one run at a time, never over anything else, and each file whole or not at all."""

import contextlib
import json
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import filelock

from wekabridge.errors import DataError, RunError, SettingError
from wekabridge.io.atomic import replacing
from wekabridge.runs import layout
from wekabridge.runs.migration import request_from_format_1
from wekabridge.runs.record import Input, Part, Provenance
from wekabridge.runs.run import Shape, read_json, validated

HALF_WRITTEN = re.compile(r"\.[0-9a-f]{32}\.\w+")  # What `replacing` leaves if the process is killed.
# The parts of a request whose values would tell the user nothing.
DIGESTS = {"data": "other data, or other options for reading it", "own_code": "another version of your own code"}


class Folder:
    """A claimed run folder. It notes the checksum of each file that `verify` will look at."""

    def __init__(self, path: Path, request: Mapping[str, Any]) -> None:
        self.path = path
        self.request = {"format_version": layout.FORMAT_VERSION, **request}
        self.checksums: dict[str, str] = {}
        self.has_format_1_request = False

    @property
    def is_finished(self) -> bool:
        return (self.path / layout.RESULT).exists()

    def place(self, name: str) -> Path:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        return self.path / name

    def archive(self, name: str) -> Path:
        return self.place(f"{layout.ARCHIVES}/{name}.txt")

    def set_aside(self, name: str) -> None:
        self.archive(name).replace(self.archive(f"{name}-format-1"))

    def saved(self, name: str, shape: type[Shape]) -> Shape | None:
        """What `save` kept of a finished task. Format 1 split the rows otherwise, so its tasks are done again."""
        file = self.path / layout.ARCHIVES / f"{name}.json"
        if self.has_format_1_request or not file.exists():
            return None
        try:
            return validated(shape, read_json(file), file)
        except RunError as error:
            raise RunError(f"{error} Delete that file and resume, to have it computed again.") from None

    def save(self, name: str, part: Part) -> None:
        self.write_json(f"{layout.ARCHIVES}/{name}.json", part.to_dict())

    def write_text(self, name: str, text: str) -> None:
        with replacing(self.place(name)) as temporary:
            temporary.write_text(text, encoding="utf-8")

    def write_json(self, name: str, value: object) -> None:
        self.write_text(name, json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False) + "\n")

    def seal(self, name: str) -> None:
        self.checksums[name] = layout.checksum(self.path / name)

    def finish(self, record: Provenance) -> None:
        """The record is written last, so a folder that has one is complete."""
        self.write_json(layout.REQUEST, self.request)
        self.write_json(layout.RESULT, record.to_dict())


def require_usable(path: Path, *, resume: bool) -> None:
    """Refuse, without touching it, a folder that isn't empty, unless it holds a run to resume."""
    if path.exists() and not path.is_dir():
        raise RunError(f"{path} is a file. Give a new or empty folder for the run.")
    if (path / layout.REQUEST).exists():
        if not resume:
            raise RunError(
                f"{path} already holds a run. Give a new folder, or --resume (resume=True) to go on with it."
            )
    elif others := [entry for entry in path.glob("*") if not _is_ours(entry)]:
        raise RunError(f"{path} holds something else, such as {min(others).name}. Give a new or empty folder.")


@contextlib.contextmanager
def claimed(path: Path, request: Mapping[str, Any], inputs: Sequence[Input], *, resume: bool) -> Iterator[Folder]:
    """Lock a folder for the run that `request` describes: everything that decides its numbers.

    Format 1 knew its data by the checksums of the `inputs`.
    """
    require_usable(path, resume=resume)
    existed = path.exists()
    path.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(path / layout.LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise RunError(f"Another run is writing {path} right now. Wait for it, or give another folder.") from None
    folder, is_new = Folder(path, request), not (path / layout.REQUEST).exists()
    try:
        with lock:
            require_usable(path, resume=resume)  # A run may have come and gone before the lock was ours.
            if is_new:
                folder.write_json(layout.REQUEST, folder.request)
            else:
                _require_same(folder, inputs)
            for entry in path.rglob(".*"):
                if HALF_WRITTEN.fullmatch(entry.name):
                    entry.unlink()
            yield folder
    except (DataError, SettingError):
        if is_new and not _has_scores(path):
            _release(path, remove=not existed)
        raise


def _is_ours(entry: Path) -> bool:
    return entry.name == layout.LOCK or bool(HALF_WRITTEN.fullmatch(entry.name))


def _require_same(folder: Folder, inputs: Sequence[Input]) -> None:
    started, request = read_json(folder.path / layout.REQUEST), json.loads(json.dumps(folder.request))
    if "format_version" not in started and "data" in started:
        folder.has_format_1_request = True
        started = request_from_format_1(started, request, inputs)
    for key in (*request, *started):
        if started.get(key) != request.get(key):
            change = DIGESTS.get(key, f"{key} {started.get(key)!r}, not {request.get(key)!r}")
            raise RunError(
                f"The run in {folder.path} was started with {change}. Resume it as it was, or give a new folder."
            )


def _has_scores(path: Path) -> bool:
    """Whether any subset was scored: an archive's first line is its header, and a failure's score is nan."""
    lines = (line for file in (path / layout.ARCHIVES).glob("*") for line in file.read_bytes().splitlines()[1:])
    return any(b"nan" not in line for line in lines)


def _release(path: Path, *, remove: bool) -> None:
    """Undo the claim after bad input, so that the corrected command can use the same folder."""
    shutil.rmtree(path / layout.ARCHIVES, ignore_errors=True)
    for name in (layout.REQUEST, layout.LOCK):
        (path / name).unlink(missing_ok=True)
    if remove:
        with contextlib.suppress(OSError):
            path.rmdir()
