"""What the audit reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

ColumnKind: TypeAlias = Literal["leak", "row_id", "group_id", "address", "date"]


@dataclass(frozen=True)
class Finding:
    """One reason to doubt a score. `str(finding)` says it in words.

    `column` is the column concerned, or `rows` counts the rows concerned. `left_out` says that `screen` took the
    column out of the table.
    """

    kind: ColumnKind | Literal["duplicates", "overlap"]
    message: str
    column: str | None = None
    rows: int | None = None
    left_out: bool = False

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Suspicion:
    """What speaks against a column, and what `screen` does about it. `reason` follows the column's name."""

    kind: ColumnKind
    reason: str
    action: Literal["leave out", "ask", "keep"] = "leave out"

    def finding(self, column: str, *, left_out: bool = False) -> Finding:
        if left_out:
            sequel = f"It is left out; --keep {column!r} (keep= in Python) keeps it."
            if self.kind == "date":
                sequel += " To select it, give it as numbers or text, not as dates."
        elif self.kind == "leak":
            sequel = "Leave it out unless it is known before the class is."
        else:
            sequel = "A learner can score with it and learn nothing that holds for new rows; leave it out."
        if self.kind == "group_id":
            sequel += f" To test on groups that were never seen, split with --groups {column!r} (groups= in Python)."
        return Finding(self.kind, f"Column {column!r} {self.reason}. {sequel}", column, left_out=left_out)
