"""`wekabridge verify`."""

from pathlib import Path
from typing import Annotated

import typer

from wekabridge.cli.options import Jobs, Json
from wekabridge.cli.output import print_json

RunFolder = Annotated[Path, typer.Argument(metavar="RUN", help="A folder that select or reproduce wrote.")]


def verify(folder: RunFolder, jobs: Jobs = -1, as_json: Json = False) -> None:
    """Repeat a run's evaluations with plain `java -cp weka.jar`. Exits with 1 if anything differs."""
    from wekabridge import runs
    from wekabridge.cli.progress import progress_bar

    run = runs.open_run(folder)
    with progress_bar() as observer:
        verdicts = runs.verify(run, observer=observer, n_jobs=jobs)
    passed = all(verdict.passed for verdict in verdicts)
    if as_json:
        print_json({"passed": passed, "checks": [verdict._asdict() for verdict in verdicts]})
    else:
        for verdict in verdicts:
            print(f"{'ok    ' if verdict.passed else 'FAILED'}  {verdict.check}: {verdict.detail}")
        print("Plain Weka confirms the run." if passed else "The run is NOT confirmed.")
    if not passed:
        raise typer.Exit(1)
