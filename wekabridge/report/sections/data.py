"""What the audit found, and what preprocessing changed."""

from collections.abc import Iterator

from wekabridge.report.blocks import Block, Bullets, Text
from wekabridge.report.table import ReportTable
from wekabridge.runs import Record

TITLE = "Data and audit"


def blocks(record: Record) -> Iterator[Block]:
    if record.audit:
        yield Bullets("The audit found", [finding.message for finding in record.audit], "warning")
    else:
        yield Text("The audit found no column that gives the class away or names the rows, and no repeated rows.")
    if rows := [
        {"step": step, "rows": it.rows, "share of rows": it.rows / max(it.total_rows, 1), "cells": it.cells}
        for step, it in record.preprocessing.items()
    ]:
        yield ReportTable.of(
            "preprocessing", "What each step changed in the training rows", rows, {"share of rows": "rate"}
        )
