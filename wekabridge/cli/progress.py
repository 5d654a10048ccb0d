"""A progress bar on standard error, or one line for each stage where that isn't a terminal."""

import contextlib
from collections.abc import Callable, Iterable, Iterator

from rich import progress as bars
from rich.console import Console

from wekabridge.cli.output import print_notes
from wekabridge.runs.observer import Observer


class ProgressBar(Observer):
    def __init__(self, display: bars.Progress) -> None:
        self._display = display

    def stage(self, title: str) -> Callable[[int, int], None]:
        for earlier in self._display.task_ids:
            self._display.remove_task(earlier)
        if self._display.disable:
            self._display.console.print(f"{title}...")
        task = self._display.add_task(title, total=None)
        return lambda done, planned: self._display.update(task, completed=done, total=planned)

    def note(self, notes: Iterable[object]) -> None:
        print_notes(notes)


@contextlib.contextmanager
def progress_bar() -> Iterator[Observer]:
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    columns = (
        bars.TextColumn("{task.description}"),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
    )
    display = bars.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )
    with contextlib.nullcontext() if display.disable else display:
        yield ProgressBar(display)
