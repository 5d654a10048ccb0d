"""What the commands that write a run folder share."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from wekabridge.cli.output import print_json
from wekabridge.cli.scheduler import connected


class Preset(StrEnum):
    quick = "quick"
    paper = "paper"


Out = Annotated[Path, Option("--out", metavar="RUN", help="A new or empty folder for the run.")]
PresetOption = Annotated[
    Preset | None, Option("--preset", help="quick, the default, bounds the work; paper is the published setting.")
]
Resume = Annotated[bool, Option("--resume", help="Go on with an interrupted run in --out.")]
Repeats = Annotated[int, Option("--repeats", metavar="N", min=1, help="Run with N seeds, and report the spread.")]
SearchRows = Annotated[
    int | None, Option("--search-rows", metavar="N", min=0, help="Search on a sample of N rows; 0 is all.")
]


def typed(**options: Any) -> dict[str, Any]:
    """The options that were given, as the library takes them."""
    return {name: str(it) if isinstance(it, StrEnum) else it for name, it in options.items() if it is not None}


def row_limits(**options: int | None) -> dict[str, Any]:
    """Limits on rows as the library takes them, where all rows is None."""
    return {name: limit or None for name, limit in typed(**options).items()}


def run_and_present(make: Callable[..., Any], scheduler: str | None, *, as_json: bool) -> None:
    """Make a run with a progress bar, and print its result."""
    from wekabridge.learners import UnseenCategoryWarning
    from wekabridge.report import show_run
    from wekabridge.selection.methods.searching import SearchWarning

    command = ["wekabridge", *(word for word in sys.argv[1:] if word != "--resume")]
    with connected(scheduler) as client, warnings.catch_warnings():
        for category in (SearchWarning, UnseenCategoryWarning):  # What they say is among the run's notes.
            warnings.simplefilter("ignore", category)
        run = make(client=client, command=command, progress=True)
    if as_json:
        print_json(run.result)
    else:
        show_run(run)
