"""`wekabridge info`: what a table holds, and what the audit finds in it."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from wekabridge.cli.options import DataFiles, Json, Target, TestFile
from wekabridge.cli.output import print_json, print_notes, print_table
from wekabridge.cli.reading import Reading, with_reading_options

if TYPE_CHECKING:
    from wekabridge.data import Dataset

SHOWN_LABELS = 5
SHOWN_COLUMNS = 300


@with_reading_options
def info(
    data: DataFiles,
    test: TestFile = None,
    target: Target = None,
    as_json: Json = False,
    *,
    reading: Reading,
) -> None:
    """Show a table's column types, missing and infinite cells and class balance, and audit it for leaks."""
    import pandas as pd

    from wekabridge import io
    from wekabridge.data.summary import class_balance, column_summaries
    from wekabridge.evaluation import audit
    from wekabridge.io.formats import options_taken

    options = reading.keywords(data) | options_taken(data, {"dates": False})
    train, *held_out = io.read_together([data, test] if test else [data], target=target, **options)
    notes = list(dict.fromkeys(note for part in (train, *held_out) for note in part.notes))
    columns = column_summaries(train)
    if question := train.class_question:
        likely = train.class_candidates[0]
        notes.append(f"{question} Here {likely!r} is shown as the class.")
        train, *held_out = (part.with_target(likely) for part in (train, *held_out))
    print_notes(notes)
    findings = audit(train, *held_out)
    if as_json:
        summary = {"relation": train.relation, "rows": len(train.frame), "target": train.target}
        details = {
            "columns": columns,
            "classes": class_balance(train),
            "findings": list(map(asdict, findings)),
        }
        test_rows = len(held_out[0].frame) if held_out else None
        print_json({**summary, **details, "test_rows": test_rows, "notes": notes})
        return
    print(f"{train.relation}: {len(train.frame):,} rows, {len(columns):,} columns, class {train.target!r}\n")
    shown = columns if len(columns) <= SHOWN_COLUMNS else [*columns[: SHOWN_COLUMNS - 1], columns[-1]]
    table = pd.DataFrame(shown)[["name", "type", "missing", "infinite"]].rename(columns={"name": "column"})
    print_table(table.assign(values=list(map(_values_text, shown))))
    if len(shown) < len(columns):
        print(f"{len(columns) - len(shown):,} more columns come before the last one. --json lists them all.\n")
    print_class_balance(train)
    print("Audit" if findings else "Audit: no leaking columns, row ids or repeated rows.")
    for finding in findings:
        print(f"- {finding}")


def print_class_balance(data: Dataset) -> None:
    import pandas as pd

    from wekabridge.data.summary import class_balance

    if balance := class_balance(data):
        shares = [f"{count / max(1, len(data.frame)):.1%}" for count in balance.values()]
        print_table(pd.DataFrame({"class": list(balance), "rows": list(balance.values()), "share": shares}))


def _values_text(facts: dict[str, Any]) -> str:
    if "labels" in facts:
        more = len(facts["labels"]) - SHOWN_LABELS
        return ", ".join(facts["labels"][:SHOWN_LABELS]) + (f" and {more:,} more" if more > 0 else "")
    ends = [facts[end] for end in ("min", "max") if end in facts]
    return " to ".join(f"{end:.10g}" if isinstance(end, float) else end for end in ends)
