"""How long work says what it is doing: silently, or with the one progress bar on standard error."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress


class Progress:
    """A listener to long work. This one ignores everything; `progress_bar` gives one that shows it."""

    def stage(self, title: str) -> Callable[[int, int], None]:
        """Begin a stage, and give a function to call with the work done and the work planned."""
        return lambda done, planned: None

    def note(self, notes: Iterable[object]) -> None:
        """Pass on what the user should know before the work ends."""


class _Bar(Progress):
    def __init__(self, display: rich.progress.Progress) -> None:
        self._display = display

    def stage(self, title: str) -> Callable[[int, int], None]:
        for earlier in self._display.task_ids:
            self._display.remove_task(earlier)
        if self._display.disable:
            print(f"{title}...", file=sys.stderr)
        task = self._display.add_task(title, total=None)
        return lambda done, planned: self._display.update(task, completed=done, total=planned)

    def note(self, notes: Iterable[object]) -> None:
        for note in notes:
            print(f"Note: {note}", file=sys.stderr)


@contextlib.contextmanager
def progress_bar(shown: bool = True) -> Iterator[Progress]:
    """A bar with the time spent and left or, where standard error is no terminal, a line for each stage."""
    if not shown:
        yield Progress()
        return
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(), bars.TimeRemainingColumn(), console=console, transient=True,
        redirect_stdout=False, disable=not (console.is_terminal or console.is_jupyter),
    )  # fmt: skip
    with contextlib.nullcontext() if display.disable else display:
        yield _Bar(display)
