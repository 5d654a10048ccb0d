"""A paper's tables, with our figures beside the published ones."""

from collections.abc import Iterator
from functools import partial

from wekabridge.report import plots
from wekabridge.report.blocks import Block, Bullets, Plot, Row, Terms, Text
from wekabridge.report.papers import SideBySide
from wekabridge.report.sections.result import facts
from wekabridge.runs import Record
from wekabridge.runs.record import PUBLISHED

TITLE = "The paper's tables"


def blocks(record: Record) -> Iterator[Block]:
    if not (study := record.study):
        return
    seeds = f"means of {len(study.seeds)} seeds, with 95% intervals" if len(study.seeds) > 1 else "from one seed"
    key = Terms(
        "What the columns mean",
        {PUBLISHED: "The paper's own figure, not measured here.", **study.protocols},
        f"▼ ▲ Ours is worse than published, by so much (percentage points, for rates). Ours are {seeds}. "
        "A dash means no figure.",
    )
    yield Row([key, Bullets("What was really used", [f"The preset was {facts(record).get('Preset')}.", *record.notes])])
    yield from map(SideBySide.of, study.tables)
    if sources := dict.fromkeys(curve.source for curve in study.curves):
        yield Row([Plot("ROC", partial(plots.plot_study_roc, record, source=each), (3.3, 3.2)) for each in sources])
        yield Text(f"Ours, for the first seed, with {study.curves[0].label} as the positive class.", "note")
