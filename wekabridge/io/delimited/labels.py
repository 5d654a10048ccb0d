"""A column of text as labels or as free text."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.classes import loosely
from wekabridge.data.columns import FREE_TEXT_DISTINCT_SHARE, FREE_TEXT_MIN_VALUES, as_seen
from wekabridge.io.delimited.column import TextColumn
from wekabridge.io.delimited.numbers import PLAIN
from wekabridge.io.delimited.spelling import unguarded

# Among more labels than this, near twins are to be expected.
MAX_COMPARED_LABELS = 100
# A spelling this much rarer than its twin is probably a slip.
SLIP_SHARE = 0.1


def labels_of(column: TextColumn, kind: str | None) -> Any:
    """Sorted categories; or strings, if that is the `kind` or hardly any text repeats."""
    # Weka writes a bare ? for a gap, Excel #N/A, and R a bare NA among quoted labels.
    gaps = column.no_value if column.is_declared_text else column.where(lambda text: text in ("?", "#N/A"))
    absent = (gaps & ~column.quoted) | column.where(lambda text: not text) | (column.counts == 0)
    labels = [None if gone else unguarded(text) for text, gone in zip(column.texts, absent, strict=True)]
    distinct, count = {label for label in labels if label is not None}, column.rows(~absent)
    if kind == "string" or (
        kind is None and count >= FREE_TEXT_MIN_VALUES and len(distinct) > FREE_TEXT_DISTINCT_SHARE * count
    ):
        return pd.array(np.array(labels, dtype=object)[column.codes], dtype="string")
    if kind is None and not column.is_declared_text and len(distinct) <= MAX_COMPARED_LABELS:
        labels = _with_twins_settled(column, labels)
    for label in column.among(column.no_value & ~absent & ~column.quoted):
        if label.lower() != "none":
            column.note(f"keeps {label!r} as a label. Among labels, only empty cells and ? are missing.")
    order = sorted({label for label in labels if label is not None})
    if all(map(PLAIN["."].fullmatch, order)):
        order.sort(key=float)
    positions = {label: position for position, label in enumerate(order)}
    codes = np.array([-1 if label is None else positions[label] for label in labels], np.int32)
    return pd.Categorical.from_codes(codes[column.codes], pd.Index(order, dtype=str))


def _with_twins_settled(column: TextColumn, labels: list[str | None]) -> list[str | None]:
    """Join labels that look the same, and refuse a rare one that is nearly another."""
    counts = Counter[str]()
    for label, count in zip(labels, column.counts.tolist(), strict=True):
        if label is not None:
            counts[label] += count
    usual: dict[str, str] = {}
    joined: dict[str | None, str] = {}
    for label, count in counts.most_common():
        twin = usual.setdefault(loosely(label), label)
        if twin == label:
            continue
        if as_seen(twin) == as_seen(label):
            joined[label] = twin
            column.note(f"spells {twin!r} in two ways, which were read as one label.")
        elif len(loosely(label)) > 2 and count <= max(1, SLIP_SHARE * counts[twin]):
            raise column.error(
                np.array([own == label for own in labels]),
                f"is nearly the label {twin!r}. Correct it, or keep both: {column.forcing('nominal')}.",
            )
        else:
            column.note(f"has both {twin!r} and {label!r}, which are different labels.")
    return [joined.get(label, label) for label in labels]
