"""`wekabridge verify`."""

from pathlib import Path
from typing import Annotated

import typer

from wekabridge.cli.options import Jobs, Json
from wekabridge.cli.output import print_json

RunFolder = Annotated[Path, typer.Argument(metavar="RUN", help="A folder that select or reproduce wrote.")]


def verify(folder: RunFolder, jobs: Jobs = -1, as_json: Json = False) -> None:
    """Repeat a run's evaluations with plain `java -cp weka.jar`. Exits with 1 if anything differs."""
    from wekabridge import studies

    found = studies.verify(folder, n_jobs=jobs, progress=True)
    if as_json:
        print_json({"passed": found.passed, "checks": [verdict._asdict() for verdict in found.checks]})
    else:
        print(found)
    if not found.passed:
        raise typer.Exit(1)
