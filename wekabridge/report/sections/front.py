"""The front of size against score, with each subset's scores on the test rows."""

from collections.abc import Iterator
from functools import partial

from wekabridge.report import plots
from wekabridge.report.blocks import FULL, Block, Plot
from wekabridge.report.sections.result import FORMS, by_heading
from wekabridge.report.table import ReportTable
from wekabridge.runs import Record

TITLE = "Size against score"


def blocks(record: Record) -> Iterator[Block]:
    if not record.front:
        return
    caption = (
        "The subset was chosen by the selector's own score on training rows, before any of these was tested. "
        "To pick another by its test score makes that score optimistic too."
    )
    yield Plot("The front", partial(plots.plot_front, record), (FULL, 3.4), caption)
    rows = [
        {"size": point.size, "own score": point.score, **by_heading(point.held_out), "features": point.features}
        for point in record.front
    ]
    yield ReportTable.of("front", "Each subset of the front, on the test rows", rows, FORMS, unfolded=15)
