"""What every kind of run goes through: claiming its folder, its work, its record and its report."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from wekabridge.errors import RunError, SettingError
from wekabridge.report import write_report
from wekabridge.runs import Record, Run, layout, open_run
from wekabridge.runs.description import versions
from wekabridge.runs.final_model import FinalModel
from wekabridge.runs.folder import claimed, require_usable
from wekabridge.runs.record import Input
from wekabridge.runs.workspace import Workspace


@dataclass(frozen=True)
class Request:
    """What was asked. `settings` and the `data`'s fingerprint are all that decides the numbers."""

    kind: str
    settings: dict[str, Any]
    data: Any
    inputs: list[Input]
    command: Sequence[str]
    started: float = field(default_factory=time.monotonic)

    def provenance(self, workspace: Workspace) -> dict[str, Any]:
        """The request's part of a record, once the work is done."""
        return {
            "format_version": layout.FORMAT_VERSION,
            "kind": self.kind,
            "command": list(self.command),
            "settings": self.settings,
            "seed": self.settings["seed"],
            "inputs": self.inputs,
            "versions": versions(),
            "seconds": time.monotonic() - self.started,
            "files": dict(sorted(workspace.folder.checksums.items())) if workspace.folder else {},
        }


def folder_path(out: str | os.PathLike[str] | None, *, resume: bool) -> Path | None:
    """The place for a run, checked before any data is read."""
    if out is None:
        if resume:
            raise SettingError("There is nothing to resume without a folder. Give out= too.")
        return None
    require_usable(path := Path(out).expanduser(), resume=resume)
    return path


@contextlib.contextmanager
def in_folder(
    asked: dict[str, Any], inputs: list[Input], workspace: Workspace, path: Path | None, *, resume: bool
) -> Iterator[Workspace]:
    """The workspace with the folder at `path` claimed for what was `asked`, if there is to be one."""
    if path is None:
        yield workspace
        return
    with claimed(path, asked, inputs, resume=resume) as folder:
        yield replace(workspace, folder=folder)


def assemble(
    request: Request,
    work: Callable[[Workspace], tuple[FinalModel, dict[str, Any]]],
    workspace: Workspace,
    path: Path | None,
    *,
    resume: bool,
) -> Run:
    """Do the `work`, which gives the run's model and the rest of its record, unless the folder has it already."""
    asked = {"command": request.kind, **request.settings, "data": request.data}
    with in_folder(asked, request.inputs, workspace, path, resume=resume) as workspace:
        if (folder := workspace.folder) and folder.is_finished:
            run = _whole(open_run(folder.path))
        else:
            final, parts = work(workspace)
            record = Record(**request.provenance(workspace), **final.parts, **parts)
            run = Run(record, path, final.selection, final.model)
            if folder:
                folder.finish(record)
        if folder:
            write_report(run)
    return run


def _whole(run: Run) -> Run:
    for name in run.record.files:
        if problem := run.damage(name):
            raise RunError(
                f"The run had finished, but {run.folder / name} {problem}. "
                f"Delete its {layout.RESULT} and resume, to have the files written again."
            )
    return run
