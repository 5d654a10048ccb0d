"""Second labels: columns that are finer or coarser copies of the class.

Numbers alone can't tell one from an honest feature. Giving milk marks the mammals just as `label` marks the normal
rows of `attack_cat`. So names, values and the other columns are weighed too, and what stays in doubt is asked.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from wekabridge.data import Ints
from wekabridge.evaluation.findings.finding import Suspicion
from wekabridge.evaluation.findings.sample import EXACT, MIN_ROWS, Column, agreement, agreement_in_order, words_of

LABEL_WORDS = {
    "label", "labels", "lbl", "class", "classification", "target", "y", "truth", "gt", "outcome", "verdict",
    "diagnosis", "prediction", "predicted", "pred", "annotation", "annotator", "attack", "anomaly", "malicious",
    "malware", "intrusion", "threat",
}  # fmt: skip
# These name a label only when they stand alone: `sub_category` does, but not `protocol_type`.
GROUPING_WORDS = {
    "category", "cat", "subcategory", "type", "subtype", "subclass", "superclass", "family", "group", "kind",
    "result", "status", "tag", "sub", "super", "main", "coarse", "fine", "detailed", "binary", "multi", "multiclass",
}  # fmt: skip
NORMAL_LABELS = {"normal", "benign", "legitimate", "healthy", "ok", "clean"}
# Any two columns may share these, so they are no sign of kinship.
COMMON_WORDS = {
    "yes", "true", "false", "none", "not", "non", "other", "unknown", "low", "medium", "high", "good", "bad",
    "normal", "abnormal", "positive", "negative", "pos", "neg", "present", "absent",
}  # fmt: skip


@dataclass(frozen=True)
class _Likeness:
    """How far a column decides the class (`finer`), and the class the column (`coarser`)."""

    column: Column
    finer: float
    coarser: float

    @property
    def strength(self) -> float:
        return max(self.finer, self.coarser)


def second_labels(columns: Sequence[Column], y: Column, beside_class: set[str]) -> dict[str, Suspicion]:
    """What speaks against each of `columns` as a copy of a class of labels, by name."""
    likenesses = [
        _Likeness(column, agreement(column.codes, y.codes), agreement(y.codes, column.codes))
        for column in columns
        if column.is_labels
    ]
    found = {
        alike.column.name: suspicion for alike in likenesses if alike.strength >= 0.5 and (suspicion := _copy(alike, y))
    }
    # Where several columns go far to decide the class, a quantity that goes all the way is no surprise.
    if sum(alike.finer >= 0.5 for alike in likenesses) > 2:
        for alike in likenesses:
            name = alike.column.name
            if name in found and found[name].action == "ask" and _is_quantity(alike.column):
                found[name] = Suspicion("leak", f"alone gives the class {y.name!r} away", "keep")
    traits = [alike for alike in likenesses if alike.coarser >= 0.4 and alike.column.name not in found]
    exact = [alike for alike in traits if alike.coarser >= EXACT]
    for alike in exact:
        # Where the classes differ in several traits, one that has no exception is no surprise.
        among_traits = any(_differ(alike.column, other.column) for other in traits) and not _spell_out(traits, y)
        if not among_traits or (alike.column.name in beside_class and len(exact) == 1):
            found[alike.column.name] = Suspicion("leak", f"is decided by the class {y.name!r}", "ask")
    for column in columns:
        if column.name not in found and (suspicion := _giveaway(column, y)):
            found[column.name] = suspicion
    return found


def second_quantities(columns: Sequence[Column], y: Column) -> dict[str, Suspicion]:
    """The same for a numeric class: columns that are the class on another scale, or cut into ranges."""
    found = {}
    for column in columns:
        if column.is_labels:
            alike = agreement_in_order(y.codes, column.codes) >= EXACT
        elif column.numbers is not None and (present := column.present).sum() >= MIN_ROWS:
            ranks = pd.DataFrame({"column": column.codes[present], "class": y.codes[present]}).rank()
            alike = abs(ranks.corr().to_numpy()[0, 1]) > 0.9999
        else:
            continue
        if alike:
            action: Literal["leave out", "ask"] = "leave out" if _named_as_label(column, y) else "ask"
            found[column.name] = Suspicion("leak", f"is the class {y.name!r} on another scale", action)
    return found


def _copy(alike: _Likeness, y: Column) -> Suspicion | None:
    """The verdict on a column of labels, unless it depends on the other columns."""
    column = alike.column
    one_to_one = min(alike.finer, alike.coarser) >= 0.9
    sort = "a copy" if one_to_one else "a finer copy" if alike.finer > alike.coarser else "a coarser copy"
    second_label = Suspicion("leak", f"is a second label, {sort} of the class {y.name!r}")
    in_doubt = Suspicion("leak", f"looks like a second label, {sort} of the class {y.name!r}", "ask")
    if _named_as_label(column, y) or _shares_labels(column, y):
        return second_label if alike.strength >= 0.8 else in_doubt
    if column.words and set(column.words) <= GROUPING_WORDS and alike.strength >= 0.8:
        return second_label if alike.strength >= EXACT else in_doubt
    if len(y.values) > 2 and (one_to_one or (alike.coarser >= 0.9 and _marks_normal_rows(column.codes, y))):
        return second_label if alike.coarser >= EXACT else in_doubt
    if alike.finer >= EXACT:
        return Suspicion("leak", f"alone gives the class {y.name!r} away", "ask")
    return None


def _giveaway(column: Column, y: Column) -> Suspicion | None:
    """The verdict on a column that tells the class by being there at all, or by ranges of its numbers."""
    named = _named_as_label(column, y)
    if len(column.counts) > len(column.values):
        present = column.present.astype(np.int64)
        if agreement(y.codes, present) >= EXACT and (named or len(y.values) == 2 or _marks_normal_rows(present, y)):
            return Suspicion(
                "leak", f"is filled in for only some labels of {y.name!r}", "leave out" if named else "ask"
            )
    if column.numbers is not None and agreement_in_order(column.codes, y.codes) >= EXACT:
        # A measurement may well separate the classes: finding it is what a selection is for.
        return Suspicion("leak", f"alone gives the class {y.name!r} away", "ask" if named else "keep")
    return None


def _named_as_label(column: Column, y: Column) -> bool:
    """Whether a column's name has a word for a label, the class's name, or one of the class's labels."""
    words = set(column.words)
    if words & LABEL_WORDS - {"y"} or column.words[:1] == ["y"]:
        return True
    # `x1` and `x9` are no kin.
    of_class = {word for word in y.words if len(word) > 2} - GROUPING_WORDS - {"col", "column", "var", "att", "attr"}
    if of_class and of_class <= words and column.words != y.words:
        return True
    rest = "".join(word for word in column.words if word not in GROUPING_WORDS and word not in ("is", "has", "flag"))
    return y.numbers is None and y.is_labels and _is_telling(rest) and rest in map(_letters, y.texts)


def _shares_labels(column: Column, y: Column) -> bool:
    """Whether rows of some class carry that class's label in this column too, alone or with more words."""
    if column.numbers is not None or y.numbers is not None:
        return False
    for code, label in enumerate(map(_letters, y.texts)):
        if _is_telling(label):
            held, counts = np.unique(column.codes[(y.codes == code) & column.present], return_counts=True)
            if (
                len(held)
                and np.average([label in _letters(column.texts[value]) for value in held], weights=counts) > 0.8
            ):
                return True
    return False


def _letters(text: str) -> str:
    return "".join(words_of(text))


def _is_telling(letters: str) -> bool:
    return len(letters) > 2 and letters not in COMMON_WORDS


def _marks_normal_rows(codes: Ints, y: Column) -> bool:
    """Whether two values say just whether a row is normal."""
    normal = np.array([text.lower().rstrip(".") in NORMAL_LABELS for text in y.texts])[y.codes]
    return agreement(normal.astype(np.int64), codes) >= 0.9


def _is_quantity(column: Column) -> bool:
    """Whether a column holds numbers that lie too far apart, and too unevenly, to be codes for labels."""
    if column.numbers is None:
        return False
    steps = np.diff(column.values)
    return len(set(steps)) > 2 and bool(steps.mean() > 3)


def _differ(one: Column, other: Column) -> bool:
    return one is not other and min(agreement(one.codes, other.codes), agreement(other.codes, one.codes)) < EXACT


def _spell_out(traits: Sequence[_Likeness], y: Column) -> bool:
    """Whether these are the class in one-hot form: a column for each label, named alike."""
    stems = {tuple(alike.column.words[:1]) for alike in traits}
    marks = all(alike.coarser >= EXACT and len(alike.column.counts) == 2 for alike in traits)
    return marks and len(stems) == 1 and len(y.values) - 1 <= len(traits) <= len(y.values)
