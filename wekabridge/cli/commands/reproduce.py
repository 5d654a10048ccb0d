"""`wekabridge reproduce`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wekabridge.cli.options import Engine, EngineOption, Jobs, Json, Scheduler, Seed
from wekabridge.cli.running import (
    Out,
    Preset,
    PresetOption,
    Repeats,
    Resume,
    SearchRows,
    command_as_typed,
    present,
)
from wekabridge.cli.scheduler import connected

Paper = Annotated[str, Argument(metavar="hybfs|chi2-corr|ga-mi|goa-knn", help="The paper's method.")]
DataDir = Annotated[
    Path | None,
    Option("--data-dir", metavar="DIR", help="The published data files. Default: WEKABRIDGE_DATA, else download."),
]


def reproduce(
    paper: Paper,
    out: Out,
    data_dir: DataDir = None,
    preset: PresetOption = Preset.quick,
    search_rows: SearchRows = None,
    repeats: Repeats = 1,
    seed: Seed = 0,
    resume: Resume = False,
    engine: EngineOption = Engine.auto,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Rebuild a paper's tables: as published, as described, and with the test rows held out."""
    from wekabridge import studies
    from wekabridge.cli.progress import progress_bar
    from wekabridge.runs.folder import require_usable

    require_usable(out, resume=resume)
    settings = studies.StudySettings(paper, preset.value, seed, repeats, search_rows)
    with connected(scheduler) as client, progress_bar() as observer:
        run = studies.reproduce(
            settings, out, data_dir=data_dir, command=command_as_typed(), observer=observer, resume=resume,
            engine=engine.value, n_jobs=jobs, client=client,
        )  # fmt: skip
    present(run, as_json=as_json)
