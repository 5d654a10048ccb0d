"""`wekabridge reproduce`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wekabridge.cli.options import Engine, EngineOption, Jobs, Json, Scheduler, Seed
from wekabridge.cli.running import Out, PresetOption, Repeats, Resume, SearchRows, row_limits, run_and_present, typed
from wekabridge.studies.papers import PAPERS

Paper = Annotated[str, Argument(metavar="|".join(PAPERS), help="The paper's method.")]
DataDir = Annotated[
    Path | None,
    Option("--data-dir", metavar="DIR", help="The published data files. Default: WEKABRIDGE_DATA, else download."),
]
Readings = Annotated[
    bool, Option("--readings", help="Also vary what the paper leaves open, and put compact beside its method.")
]


def reproduce(
    paper: Paper,
    out: Out,
    data_dir: DataDir = None,
    preset: PresetOption = None,
    search_rows: SearchRows = None,
    repeats: Repeats = 1,
    readings: Readings = False,
    seed: Seed = 0,
    resume: Resume = False,
    engine: EngineOption = Engine.auto,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Rebuild a paper's tables: as published, as described, and with the test rows held out."""
    from wekabridge import studies

    settings = typed(preset=preset, engine=engine, readings=readings) | row_limits(search_rows=search_rows)
    make = partial(
        studies.reproduce, paper, data_dir, out, seed, repeats=repeats, resume=resume, n_jobs=jobs, **settings
    )
    run_and_present(make, scheduler, as_json=as_json)
