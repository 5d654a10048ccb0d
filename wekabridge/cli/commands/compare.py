"""`wekabridge compare`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wekabridge.cli.options import Engine, EngineOption, Jobs, Json, Scheduler
from wekabridge.cli.running import run_and_present, typed

Plan = Annotated[Path, Argument(metavar="PLAN", help="A TOML file with the data, selectors and learners.")]
Out = Annotated[Path, Option("--out", metavar="RUN", help="A new folder, or that of a study to go on with or add to.")]
Resume = Annotated[bool, Option("--resume", help="Replace the finished study in --out, though the plan has changed.")]


def compare(
    plan: Plan,
    out: Out,
    resume: Resume = False,
    engine: EngineOption = Engine.auto,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Run selectors by learners by data sets by seeds, with tests of significance, into a run folder."""
    from wekabridge import studies

    make = partial(
        studies.compare, **studies.read_plan(plan), out=out, resume=resume, n_jobs=jobs, **typed(engine=engine)
    )
    run_and_present(make, scheduler, as_json=as_json)
