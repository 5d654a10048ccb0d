"""What the commands that write a run folder share."""

from __future__ import annotations

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wekabridge.cli.output import print_json

if TYPE_CHECKING:
    from wekabridge.runs import Run


class Preset(StrEnum):
    quick = "quick"
    paper = "paper"


Out = Annotated[Path, Option("--out", metavar="RUN", help="A new or empty folder for the run.")]
PresetOption = Annotated[Preset, Option("--preset", help="quick bounds the work; paper is the published setting.")]
Resume = Annotated[bool, Option("--resume", help="Go on with an interrupted run in --out.")]
Repeats = Annotated[int, Option("--repeats", metavar="N", min=1, help="Run with N seeds, and report the spread.")]
SearchRows = Annotated[
    int | None, Option("--search-rows", metavar="N", min=0, help="Search on a sample of N rows; 0 is all.")
]


def command_as_typed() -> list[str]:
    return ["wekabridge", *(word for word in sys.argv[1:] if word != "--resume")]


def present(run: Run, *, as_json: bool) -> None:
    """Write the report, and print the result."""
    from wekabridge.report import show_run, write_report

    write_report(run)
    if as_json:
        print_json(run.result)
    else:
        show_run(run)
