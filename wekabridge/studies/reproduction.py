"""`reproduce`: a paper's tables rebuilt, beside its published figures."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from sklearn.exceptions import ConvergenceWarning

from wekabridge import datasets
from wekabridge.checks import require_choice, require_count
from wekabridge.evaluation import audit
from wekabridge.progress import progress_bar
from wekabridge.runs import Run
from wekabridge.runs.final_model import FinalModel, final_model
from wekabridge.runs.record import PUBLISHED, PaperCell, PaperResults, PaperTable
from wekabridge.runs.spread import derived_seeds
from wekabridge.runs.tables import finding_records, input_records
from wekabridge.runs.workspace import Workspace
from wekabridge.studies.assembly import Request, assemble, folder_path
from wekabridge.studies.figures import DEFINITIONS, RATE
from wekabridge.studies.paper import PublishedTable, Reproduction
from wekabridge.studies.papers import paper_named


def reproduce(
    paper: str,
    data_dir: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    seed: int = 0,
    *,
    preset: Literal["quick", "paper"] = "quick",
    search_rows: int | Literal["auto"] | None = "auto",
    repeats: int = 1,
    readings: bool = False,
    resume: bool = False,
    engine: Literal["auto", "weka"] = "auto",
    n_jobs: int | None = -1,
    client: Any = None,
    progress: bool = False,
    command: Sequence[str] = (),
) -> Run:
    """A paper's tables: as published, as described, and with the test rows held out.

    Parameters
    ----------
    paper
        The paper's name, such as "goa-knn".
    data_dir
        The folder of the published data files. The default is WEKABRIDGE_DATA, and else they are downloaded.
    preset
        "quick" bounds the work; "paper" is the published setting.
    search_rows
        The most rows that a search sees: "auto" for the preset's, None for all.
    repeats
        The number of seeds. The run's own model is the held-out one of the paper's method, with the first.
    readings
        Also vary what the paper leaves open, and put `CompactSelector` beside its method. It takes longer.
    out, seed, resume, engine, n_jobs, client, progress, command
        As for `select`.
    """
    chosen, path = paper_named(paper), folder_path(out, resume=resume)
    require_choice("preset", preset, ("quick", "paper"))
    seeds = derived_seeds(require_count("seed", seed, least=0), require_count("repeats", repeats))
    folder = None if data_dir is None else Path(data_dir).expanduser()
    inputs = [each for name, split in chosen.datasets for each in input_records(_files(name, split, folder), name)]
    asked = {"method": paper, "study": paper, "preset": preset, "seed": seed, "repeats": repeats}
    asked |= {"search_rows": search_rows, **({"readings": True} if readings else {})}
    request = Request("reproduce", asked, [each.sha256 for each in inputs], inputs, command)
    settings = {"preset": preset, **({} if search_rows == "auto" else {"search_rows": search_rows})}

    def work(workspace: Workspace) -> tuple[FinalModel, dict[str, Any]]:
        loaded: dict[str, Any] = {}
        passes = [Reproduction(each, settings, folder, workspace, readings, each == seed, loaded) for each in seeds]
        first, *others = passes
        selection, split = chosen.recipe(first)
        final = final_model(selection, split, seed, workspace)
        for other in others:
            chosen.recipe(other)
        notes, findings = list(dict.fromkeys([*first.notes, *final.notes])), audit(split.train, split.test)
        workspace.progress.note([*notes, *findings])
        filled = {place.table for place in first.values}
        study = PaperResults(
            citation=chosen.citation, protocols=dict(chosen.protocols), seeds=seeds, curves=first.curves,
            tables=[_table(table, passes) for table in chosen.tables if table.name in filled],
        )  # fmt: skip
        parts = {"study": study, "evaluations": first.evaluations, "notes": notes, "audit": finding_records(findings)}
        return final, parts | {"columns": list(split.train.frame.columns)}

    # A network that is trained for a paper's number of epochs isn't meant to converge.
    with progress_bar(progress) as bar, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return assemble(request, work, Workspace(engine, n_jobs, client, bar), path, resume=resume)


def published_cells(table: PublishedTable) -> list[PaperCell]:
    return [
        PaperCell(row=row, figure=figure, source=PUBLISHED, values=[value])
        for row, values in table.published.items()
        for figure, value in zip(table.figures, values, strict=False)
        if value is not None
    ]


def _files(name: str, split: str, data_dir: Path | None) -> list[Path]:
    if not datasets.files(name, split, data_dir):
        datasets.load(name, split, data_dir=data_dir, sample=1)  # Downloads them, or says where to put them.
    return datasets.files(name, split, data_dir)


def _table(table: PublishedTable, passes: list[Reproduction]) -> PaperTable:
    published = published_cells(table)
    ours = [
        PaperCell(**place._asdict(), values=[each.values.get(place) for each in passes])
        for place in passes[0].values
        if place.table == table.name
    ]
    return PaperTable(
        name=table.name, title=table.title, note=table.note, figures=list(table.figures),
        definitions={figure: DEFINITIONS.get(figure, RATE) for figure in table.figures},
        rows=list(dict.fromkeys(cell.row for cell in (*ours, *published))),
        sources=list(dict.fromkeys(cell.source for cell in (*published, *ours))), cells=[*published, *ours],
    )  # fmt: skip
