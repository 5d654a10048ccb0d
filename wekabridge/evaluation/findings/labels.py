"""Second labels: columns that are finer or coarser copies of the class.

Numbers alone can't tell one from an honest feature. Giving milk marks the mammals just as `label` marks the normal
rows of `attack_cat`. So names, values and the other columns are weighed too, and what stays in doubt is asked.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np
import pandas as pd

from wekabridge.data import Ints
from wekabridge.evaluation.findings.finding import Suspicion
from wekabridge.evaluation.findings.sample import EXACT, MIN_ROWS, Column, agreement, agreement_in_order, words_of

# The agreement of a copy with 1 slip in 60 rows.
NEARLY_EXACT = 0.93
# More numbers than this, of which each class has a range, are a measurement.
MOST_ORDERED_CODES = 15
LABEL_WORDS = {"label", "labels", "lbl", "target", "truth", "gt", "annotation", "annotator", "predicted"}
# These name a label when they lead: `attack_type` and `is_attack` do, but not `heart_attack` or `ticket_class`.
LEADING_WORDS = {
    "y", "class", "classification", "outcome", "verdict", "diagnosis", "prediction", "pred", "attack", "anomaly",
    "malicious", "malware", "intrusion", "threat",
}  # fmt: skip
# These do only when they stand alone: `sub_category` does, but not `protocol_type`.
GROUPING_WORDS = {
    "category", "cat", "subcategory", "type", "subtype", "subclass", "superclass", "family", "group", "kind",
    "result", "status", "tag", "sub", "super", "main", "coarse", "fine", "detailed", "binary", "multi", "multiclass",
}  # fmt: skip
FILLER_WORDS = {"is", "has", "flag", "true", "actual", "final", "original"} | GROUPING_WORDS
# Names such as these, with a number, say nothing.
BLANK_WORDS = {"col", "column", "var", "att", "attr", "attribute", "feat", "feature", "field", "out"}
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

    @classmethod
    def of(cls, column: Column, y: Column) -> _Likeness:
        """A missing cell may be one more value, or a gap in a copy."""
        views = [(column.codes, y.codes)]
        if 0.5 < (present := column.present).mean() < 1:
            views.append((column.codes[present], y.codes[present]))
        return cls(column, max(agreement(*view) for view in views), max(agreement(*view[::-1]) for view in views))

    @property
    def strength(self) -> float:
        return max(self.finer, self.coarser)


def second_labels(columns: Sequence[Column], y: Column, beside_class: set[str]) -> dict[str, Suspicion]:
    """What speaks against each of `columns` as a copy of a class of labels, by name."""
    likenesses = [_Likeness.of(column, y) for column in columns if column.is_labels]
    n_strong = sum(alike.finer >= 0.5 for alike in likenesses)
    found = {
        alike.column.name: suspicion
        for alike in likenesses
        if alike.strength >= 0.2 and (suspicion := _copy(alike, y, among_strong=n_strong > 2))
    }
    traits = [alike for alike in likenesses if alike.coarser >= 0.4 and alike.column.name not in found]
    for alike in traits:
        if alike.coarser >= NEARLY_EXACT and not _is_trait(alike, traits, y, alike.column.name in beside_class):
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


def _copy(alike: _Likeness, y: Column, *, among_strong: bool) -> Suspicion | None:
    """The verdict on a column of labels by its name and values. `among_strong` says that others tell much too."""
    column = alike.column
    one_to_one = min(alike.finer, alike.coarser) >= NEARLY_EXACT
    sort = "a copy" if one_to_one else "a finer copy" if alike.finer > alike.coarser else "a coarser copy"
    second_label = Suspicion("leak", f"is a second label, {sort} of the class {y.name!r}")
    in_doubt = Suspicion("leak", f"looks like a second label, {sort} of the class {y.name!r}", "ask")
    named = _named_as_label(column, y) or _shares_labels(column, y)
    if named or (column.words and set(column.words) <= GROUPING_WORDS):
        sure, doubtful = (0.8, 0.5) if named else (EXACT, 0.8)
        if alike.strength >= sure:
            return second_label
        if any(agreement(column.codes, marked) >= EXACT for marked in y.each_against_rest()):
            return Suspicion("leak", f"is a second label, which cuts across the class {y.name!r}")
        if alike.strength >= doubtful:
            return in_doubt
    if len(y.values) > 2 and (one_to_one or (alike.coarser >= NEARLY_EXACT and _marks_normal_rows(column.codes, y))):
        return second_label if alike.coarser >= EXACT else in_doubt
    if one_to_one or alike.finer >= EXACT:
        action: Literal["keep", "ask"] = "keep" if _is_quantity(column, y, among_strong=among_strong) else "ask"
        return Suspicion("leak", f"alone gives the class {y.name!r} away", action)
    return None


def _is_trait(alike: _Likeness, traits: Sequence[_Likeness], y: Column, is_beside_class: bool) -> bool:
    """Whether a column that the class decides is one of several traits in which the classes differ.

    Then it is no surprise that one has no exception. It takes more of them if its name or place gives cause for doubt.
    """
    words = set(alike.column.words)
    is_plain = any(len(word) > 2 for word in words - BLANK_WORDS) and words.isdisjoint(LEADING_WORDS | GROUPING_WORDS)
    needed = 1 if is_plain and not is_beside_class else 2
    others = (other for other in traits if _differ(alike.column, other.column))
    return len(list(islice(others, needed))) == needed and not _spell_out(traits, y)


def _giveaway(column: Column, y: Column) -> Suspicion | None:
    """The verdict on a column that tells the class by being there at all, or by ranges of its numbers."""
    if len(column.counts) > len(column.values) and agreement(y.codes, present := column.present * 1) >= EXACT:
        reason = f"is filled in for only some labels of {y.name!r}"
        if _named_as_label(column, y):
            return Suspicion("leak", reason)
        if len(y.values) == 2 or _marks_normal_rows(present, y):
            return Suspicion("leak", reason, "ask")
    if column.numbers is not None and agreement_in_order(column.codes, y.codes) >= EXACT:
        # A measurement may well separate the classes: finding it is what a selection is for. Its name may well be y.
        named = _named_as_label(column, y) and column.words != ["y"]
        return Suspicion("leak", f"alone gives the class {y.name!r} away", "ask" if named else "keep")
    return None


def _named_as_label(column: Column, y: Column) -> bool:
    """Whether a column's name has a word for a label, the class's name, or one of the class's labels."""
    telling = [word for word in column.words if word not in FILLER_WORDS]
    if LABEL_WORDS.intersection(telling) or LEADING_WORDS.intersection(telling[:1]):
        return True
    of_class = {word for word in y.words if len(word) > 2} - GROUPING_WORDS - LEADING_WORDS - BLANK_WORDS
    # Numbered columns, such as `gene1` and `gene9`, are no kin.
    if of_class and of_class <= set(column.words) and column.words != y.words:
        return True
    rest = "".join(telling)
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


def _is_quantity(column: Column, y: Column, *, among_strong: bool) -> bool:
    """Whether numbers that decide the class are unlike codes for labels."""
    if column.numbers is None or len(column.values) <= len(y.values):
        return False
    if column.is_measured or len(column.values) > MOST_ORDERED_CODES:
        changes = np.count_nonzero(np.diff(y.codes[np.argsort(column.codes, kind="stable")]))
        if column.is_measured or changes <= len(y.values) + 0.01 * len(y.codes):
            return True
    steps = np.diff(column.values)
    return among_strong and len(set(steps)) > 2 and bool(steps.mean() > 3)


def _differ(one: Column, other: Column) -> bool:
    return one is not other and min(agreement(one.codes, other.codes), agreement(other.codes, one.codes)) < EXACT


def _spell_out(traits: Sequence[_Likeness], y: Column) -> bool:
    """Whether these are the class in one-hot form: a column for each label, named alike."""
    stems = {tuple(alike.column.words[:1]) for alike in traits}
    marks = all(alike.coarser >= EXACT and len(alike.column.counts) == 2 for alike in traits)
    return marks and len(stems) == 1 and len(y.values) - 1 <= len(traits) <= len(y.values)
