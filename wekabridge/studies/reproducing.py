"""`wekabridge reproduce`: from a study to a finished run folder."""

import time
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sklearn.exceptions import ConvergenceWarning

from wekabridge import datasets
from wekabridge.checks import require_choice
from wekabridge.evaluation import audit
from wekabridge.runs import Run, layout, open_run
from wekabridge.runs.folder import claimed
from wekabridge.runs.observer import Observer
from wekabridge.runs.recording import input_records, versions
from wekabridge.runs.repeating import derived_seeds
from wekabridge.studies import chi2_corr, ga_mi, goa_knn, hybfs
from wekabridge.studies.lab import Lab
from wekabridge.studies.study import PUBLISHED, StudySettings, Table

STUDIES = {"hybfs": hybfs.STUDY, "chi2-corr": chi2_corr.STUDY, "ga-mi": ga_mi.STUDY, "goa-knn": goa_knn.STUDY}


def reproduce(
    settings: StudySettings,
    out: Path,
    *,
    data_dir: Path | None,
    command: Sequence[str],
    observer: Observer,
    resume: bool = False,
    engine: str = "auto",
    n_jobs: int | None = 1,
    client: Any = None,
) -> Run:
    """Rebuild a paper's tables, once for each seed, beside its published figures."""
    require_choice("The study", settings.study, STUDIES)
    started, study = time.monotonic(), STUDIES[settings.study]
    inputs = [record for name, split in study.datasets for record in input_records(_files(name, split, data_dir), name)]
    request = {"command": "reproduce", **asdict(settings), "data": [record["sha256"] for record in inputs]}
    # A network that is trained for a paper's number of epochs isn't meant to converge.
    with (
        claimed(out, request, resume=resume) as folder,
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        if (out / layout.RESULT).exists():
            return open_run(out)
        seeds = derived_seeds(settings.seed, settings.repeats)
        labs = [Lab(settings, seed, data_dir, folder, observer, engine, n_jobs, client) for seed in seeds]
        for lab in labs:
            study.recipe(lab)
        first = labs[0]
        assert first.headline_rows is not None
        notes = list(dict.fromkeys([*first.notes, *first.headline["notes"]]))
        findings = audit(first.headline_rows.train, first.headline_rows.test)
        observer.note([*notes, *findings])
        folder.finish(
            {
                "kind": "reproduce",
                "command": list(command),
                "settings": {"method": settings.study, **asdict(settings)},
                "seed": settings.seed,
                **first.headline,
                "study": {
                    "citation": study.citation,
                    "protocols": dict(study.protocols),
                    "seeds": seeds,
                    "tables": [_table_record(table, labs) for table in study.tables],
                    "curves": first.curves,
                },
                "evaluations": first.evaluations,
                "notes": notes,
                "audit": list(map(asdict, findings)),
                "inputs": inputs,
                "versions": versions(),
                "seconds": time.monotonic() - started,
            }
        )
    return open_run(out)


def _files(name: str, split: str, data_dir: Path | None) -> list[Path]:
    if not datasets.files(name, split, data_dir):
        datasets.load(name, split, data_dir=data_dir, sample=1)  # Downloads them, or says where to put them.
    return datasets.files(name, split, data_dir)


def _table_record(table: Table, labs: list[Lab]) -> dict[str, Any]:
    """A cell has one value for each seed, or the single published one."""
    cells = [
        {
            "row": cell.row,
            "figure": cell.figure,
            "source": cell.source,
            "values": [lab.cells[cell] for lab in labs],
        }
        for cell in labs[0].cells
        if cell.table == table.name
    ]
    published = [
        {"row": row, "figure": figure, "source": PUBLISHED, "values": [value]}
        for row, values in table.published.items()
        for figure, value in zip(table.figures, values, strict=False)
        if value is not None
    ]
    return {
        "name": table.name,
        "title": table.title,
        "note": table.note,
        "rows": list(dict.fromkeys(cell["row"] for cell in (*cells, *published))),
        "figures": list(table.figures),
        "sources": list(dict.fromkeys(cell["source"] for cell in (*published, *cells))),
        "cells": [*published, *cells],
    }
