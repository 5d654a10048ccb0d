"""Each class's recall, which shows what an average hides."""

from collections.abc import Iterator

from wekabridge.report.blocks import Block
from wekabridge.report.table import ReportTable
from wekabridge.runs.record import Form
from wekabridge.runs.study import Study

TITLE = "Classes"


def blocks(study: Study) -> Iterator[Block]:
    for number, (data, recalls) in enumerate(study.recalls.groupby("data", sort=False), start=1):
        wide = recalls.set_index(["selector", "learner", "class"])["recall"].unstack(sort=False).add_prefix("of ")
        forms: dict[str, Form] = dict.fromkeys(wide.columns, "rate")
        note = "Pooled over the splits."
        yield ReportTable.of(f"recall-{number}", f"Recall in {data}", wide.reset_index(), forms, note=note, unfolded=10)
