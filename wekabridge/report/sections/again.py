"""What it takes to repeat the run: the command, the settings, the inputs and the software."""

import json
import shlex
from collections.abc import Iterator
from typing import Any

from wekabridge.report.blocks import Block, Code, Terms, Text

TITLE = "Repeating the run"


def blocks(record: Any) -> Iterator[Block]:
    if record.command:
        yield Code("The command", shlex.join(record.command), "For a POSIX shell; give --out a new folder.")
    yield Text(
        f"It took {record.seconds:,.0f} s. `wekabridge verify` on the run folder checks it in plain Weka.", "note"
    )
    if record.kind != "compare" and record.test.weka:
        how = "Train it on train.arff and test it on test.arff. `wekabridge gui` on the run folder opens the Explorer."
        yield Code("The scheme, to paste into Weka", record.scheme, how)
    yield Code("The settings", json.dumps(record.to_dict()["settings"], ensure_ascii=False))
    if search := getattr(record, "search", None):
        yield Code("The search's settings", search.algorithm)
    if record.inputs:
        yield Terms("Inputs and their SHA-256", [(each.role, f"{each.path}: {each.sha256}") for each in record.inputs])
    yield Terms("Versions", record.versions)
