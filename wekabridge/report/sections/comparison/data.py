"""The data sets as they were used, what was sampled or cut short, and the cells that failed."""

from collections.abc import Iterator

from wekabridge.report.blocks import Block, Bullets
from wekabridge.report.table import ReportTable
from wekabridge.report.text import counted
from wekabridge.runs.study import KEYS, Study

TITLE = "Data and failures"
MOST_NOTES = 20


def blocks(study: Study) -> Iterator[Block]:
    for name, data in study.record.data.items():
        cells = [cell for cell in study.record.cells if cell.data == name and cell.repeat == 1 and cell.fold <= 1]
        notes = dict.fromkeys(f"{cell.selector}: {note}" for cell in cells for note in cell.choice.notes)
        size = f"{counted(data.rows, 'row')} and {counted(len(data.features), 'feature')}, to predict {data.target}."
        yield Bullets(name, [size, *data.notes, *list(notes)[:MOST_NOTES]])
    failed = study.scores.groupby([*KEYS, "error"], sort=False).size()
    if len(failed):
        yield ReportTable.of("failures", "The cells that failed", failed.reset_index(name="cells"))
