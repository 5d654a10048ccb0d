"""The class column: whether it holds labels or quantities, and how other rows spell its labels."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.columns import as_seen, distinct_values, label_text, meaning_of
from wekabridge.data.frames import as_labels
from wekabridge.errors import DataError

MOST_CODED_CLASSES = 30


def holds_quantities(y: pd.Series[Any]) -> bool:
    """Whether a class column's cells are quantities or dates. A few whole numbers that repeat are coded labels."""
    if y.dtype.kind not in "iuf":
        return y.dtype.kind == "M"
    values = y.dropna().unique()
    return len(values) > min(MOST_CODED_CLASSES, len(y) / 2) or not all(float(v).is_integer() for v in values)


def loosely(label: str) -> str:
    """What a label has in common with its other spellings: in another case, padded, or ending in a full stop."""
    return unicodedata.normalize("NFKC", label).casefold().strip().removesuffix(".")


def matched_labels(y: Any, known: Iterable[Any]) -> pd.Series[Any]:
    """Test labels, as categories, spelled as the `known` labels of the training rows are.

    Labels that are really new stay as they are. If all of them are, that is a DataError.

    >>> matched_labels(["high.", "low.", "none."], ["high", "low"]).tolist()
    ['high', 'low', 'none.']
    """
    known = list(known)
    labels = respelled(as_labels(y), known)
    found = labels.cat.remove_unused_categories().cat.categories.tolist()
    if found and known and {*map(label_text, found)}.isdisjoint(map(label_text, known)):
        raise DataError(
            f"None of the test labels of {labels.name!r} ({some_labels(found)}) is among the training labels "
            f"({some_labels(known)}). Spell them alike, and check that the same column is the class in both."
        )
    return labels


def respelled(labels: pd.Series[Any], known: Iterable[Any], *, is_class: bool = True) -> pd.Series[Any]:
    """Categories, with each that can only be another spelling of a known label replaced by that label.

    A feature may well get new values that are much like old ones, so its labels must look the very same.
    """

    def gist(label: Any) -> float | str:
        return meaning_of(loosely(label_text(label))) if is_class else as_seen(label_text(label))

    known = list(known)
    codes, own = distinct_values(labels)
    texts, uses = set(map(label_text, known)), Counter(map(gist, known))
    # A column that has both a and A tells them apart.
    present = {label_text(own[code]) for code in np.unique(codes[codes >= 0])}
    spelling = {gist(label): label for label in known if uses[gist(label)] == 1 and label_text(label) not in present}
    new = [label if label_text(label) in texts else spelling.get(gist(label), label) for label in own]
    if new == own:
        return labels
    merged, categories = pd.factorize(np.array(new, dtype=object))
    cells = pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(categories.tolist()))
    return pd.Series(cells, labels.index, name=labels.name)


def respelling_notes(before: pd.Series[Any], after: pd.Series[Any]) -> list[str]:
    """A sentence on the labels that `respelled` replaced, if there are any."""
    kept = set(map(label_text, distinct_values(after)[1]))
    gone = [label for label in distinct_values(before)[1] if label_text(label) not in kept]
    note = f"In column {after.name!r}, {some_labels(gone)} were taken for other spellings of the first file's labels."
    return [note] if gone else []


def some_labels(labels: Any, most: int = 5) -> str:
    """The first few labels or names, for a message."""
    return ", ".join(repr(label_text(label)) for label in labels[:most]) + ", ..." * (len(labels) > most)
