"""What each step of a method kept."""

from collections.abc import Iterator

from wekabridge.report.blocks import Block
from wekabridge.report.table import ReportTable
from wekabridge.runs import Record

TITLE = "Stages"


def blocks(record: Record) -> Iterator[Block]:
    if record.stages:
        rows = [{"stage": name, "size": len(kept), "features": kept} for name, kept in record.stages.items()]
        yield ReportTable.of("stages", "What each stage kept", rows)
