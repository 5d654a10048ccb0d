"""`wekabridge info`: what a table holds, and what the audit finds in it."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from wekabridge.cli.options import DataFiles, Json, Target, TestFile
from wekabridge.cli.output import print_json, print_notes, print_table
from wekabridge.cli.reading import Reading, with_reading_options

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.data import Dataset

SHOWN_LABELS = 5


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
    from wekabridge.evaluation import audit

    train, *held_out = io.read_together([data, test] if test else [data], target=target, **reading.keywords(data))
    notes = list(dict.fromkeys(note for part in (train, *held_out) for note in part.notes))
    print_notes(notes)
    findings = audit(train, *held_out)
    columns = [_describe(a.name, a.kind, a.labels, train.frame[a.name]) for a in train.schema]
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
    table = pd.DataFrame(columns)[["name", "type", "missing", "infinite"]].rename(columns={"name": "column"})
    print_table(table.assign(values=list(map(_values_text, columns))))
    print_class_balance(train)
    print("Audit" if findings else "Audit: no leaking columns, row ids or repeated rows.")
    for finding in findings:
        print(f"- {finding}")


def class_balance(data: Dataset) -> dict[str, int] | None:
    """The number of rows of each class, or None if the class is not labels."""
    import numpy as np

    from wekabridge.data import columns
    from wekabridge.evaluation.target import is_regression

    if columns.kind_of(data.y) not in ("nominal", "numeric") or is_regression(data.y):
        return None
    labels = columns.labels_of(data.y)
    codes, _ = columns.label_codes(data.y, {label: code for code, label in enumerate(labels)})
    counts = np.bincount(codes[~np.isnan(codes)].astype(int), minlength=len(labels))
    return dict(zip(labels, counts.tolist(), strict=True))


def print_class_balance(data: Dataset) -> None:
    import pandas as pd

    if balance := class_balance(data):
        shares = [f"{count / max(1, len(data.frame)):.1%}" for count in balance.values()]
        print_table(pd.DataFrame({"class": list(balance), "rows": list(balance.values()), "share": shares}))


def _describe(name: str, kind: str, labels: tuple[str, ...], column: pd.Series[Any]) -> dict[str, Any]:
    import numpy as np

    from wekabridge.data.columns import numbers_of

    facts: dict[str, Any] = {"name": name, "type": kind, "missing": int(column.isna().sum()), "infinite": 0}
    if kind == "nominal":
        facts["labels"] = list(labels)
    elif kind == "date" and column.count():
        facts |= {"min": str(column.min()), "max": str(column.max())}
    elif kind == "numeric":
        values = numbers_of(column)
        facts["infinite"] = int(np.isinf(values).sum())
        if len(finite := values[np.isfinite(values)]):
            facts |= {"min": float(finite.min()), "max": float(finite.max())}
    return facts


def _values_text(facts: dict[str, Any]) -> str:
    if "labels" in facts:
        more = len(facts["labels"]) - SHOWN_LABELS
        return ", ".join(facts["labels"][:SHOWN_LABELS]) + (f" and {more:,} more" if more > 0 else "")
    ends = [facts[end] for end in ("min", "max") if end in facts]
    return " to ".join(f"{end:.10g}" if isinstance(end, float) else end for end in ends)
