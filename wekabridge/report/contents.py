"""A run's page: its heading, and its sections in order. A new section is a file in sections/ and a word here."""

import importlib
from typing import Any

from wekabridge.report.blocks import Page, Section
from wekabridge.report.sources import RunOrPath, opened
from wekabridge.report.text import counted
from wekabridge.runs import Study

SECTIONS = ("paper", "result", "front", "search", "rankings", "stages", "errors", "spread", "data", "again")
STUDY_SECTIONS = ("scores", "significance", "classes", "features", "searches", "data")
NOUNS = {"selector": "selector", "learner": "learner", "data": "data set"}


def page_of(run: RunOrPath) -> Page:
    if isinstance(run := opened(run), Study):
        sizes = " by ".join(counted(run.scores[key].nunique(), noun) for key, noun in NOUNS.items())
        lead = (
            f"With {counted(len(run.scores.groupby(['repeat', 'fold'])), 'split')} of each data set, the same for all."
        )
        sections = [*_sections(STUDY_SECTIONS, run, "comparison."), *_sections(("again",), run.record)]
        return Page(f"wekabridge compare · seed {run.record.seed}", sizes, lead, sections)
    record = run.record
    preset = [f"{record.settings.preset} preset"] if record.settings.preset else []
    eyebrow = " · ".join([f"wekabridge {record.kind}", *preset, f"seed {record.seed}"])
    if record.study:
        heading, lead = f"{record.settings.method}: the paper's figures and ours", record.study.citation
    else:
        heading = (
            f"{record.settings.method} kept {len(record.selected):,} of {counted(len(record.features), 'feature')}"
        )
        rows = record.rows
        lead = f"To predict {record.target}, trained on {counted(rows.train, 'row')} and tested on {rows.test:,}."
    return Page(eyebrow, heading, lead, _sections(SECTIONS, record))


def _sections(names: tuple[str, ...], record: Any, folder: str = "") -> list[Section]:
    """Each module has a `TITLE`, and `blocks(record)`, which gives none where the section doesn't apply."""
    modules = {name: importlib.import_module(f"wekabridge.report.sections.{folder}{name}") for name in names}
    found = (Section(name, module.TITLE, list(module.blocks(record))) for name, module in modules.items())
    return [section for section in found if section.blocks]
