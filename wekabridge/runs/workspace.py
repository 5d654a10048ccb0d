"""Where and how work is done. None of it changes a number."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from wekabridge.checks import require_choice
from wekabridge.progress import Progress
from wekabridge.runs.folder import Folder
from wekabridge.workers import thread_count


@dataclass(frozen=True)
class Workspace:
    """The engine, the threads or Dask client, the listener, and the run folder if there is one."""

    engine: Any = "auto"
    n_jobs: int | None = 1
    client: Any = None
    progress: Progress = field(default_factory=Progress)
    folder: Folder | None = None

    def __post_init__(self) -> None:
        require_choice("engine", self.engine, ("auto", "weka"))
        thread_count(self.n_jobs)

    def for_one_task(self) -> Self:
        """For one of several tasks that run side by side. A cluster's workers may not share our disk."""
        return replace(self, n_jobs=1, client=None, progress=Progress(), folder=None if self.client else self.folder)
