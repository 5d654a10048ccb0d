"""Whether a file's last column can be taken for its class, when the user has named none."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import pandas as pd

from wekabridge.data import Dataset
from wekabridge.io.expected import numbered
from wekabridge.io.formats import relation_of

# Names that can hardly mean anything but the class, and names that may well.
PLAINLY_CLASS = re.compile(r"(?:class|label|target)(?:es|s|name|label|value|variable)?|outcome|diagnosis|species")
MAYBE_CLASS = re.compile(
    r".*(?:class|label|target|outcome|diagnos|species|surviv|churn|fraud|result|response|decision|category).*"
    r"|y|(?:is)?(?:attack|anomaly|malicious|spam)(?:cat|type|name)?|type"
)
# MEKA ends a relation's name with its options: the first n columns are labels, or the last n if n is negative.
MEKA_LABELS = re.compile(r"(?<=:)(.*?)\s*-C\s+(-?[1-9]\d*)(?![\w.])")
MULAN_LABEL = re.compile(r"""<(?:\w+:)?label\s+name\s*=\s*(["'])(.*?)\1""")
# Without Mulan's list of labels, it takes so many columns of 0 and 1 after nothing but numbers.
FEWEST_UNLISTED_LABELS = 4


def with_class_candidates(data: Dataset) -> Dataset:
    """The table with the columns, if any, that look more like its class than its last one does."""
    *others, last = names = data.frame.columns.tolist()
    if data.target != last or data.class_candidates or MAYBE_CLASS.fullmatch(_simplified(last)):
        return data
    candidates = [name for name in others if PLAINLY_CLASS.fullmatch(_simplified(name))]
    if not candidates and len(names) > 3 and _first_stands_out(data.frame):
        candidates = names[:1]
    candidates = [name for name in candidates if data.frame[name].nunique() > 1]
    return replace(data, class_candidates=tuple(candidates)) if candidates else data


def naming_its_class(data: Dataset) -> Dataset:
    """The table from a file that says which column is its class, so that no other is a candidate."""
    return replace(data, class_candidates=(data.target,))


def with_labels_found(data: Dataset, path: Path) -> Dataset:
    """An ARFF table, with its labels marked if it is one of MEKA's or Mulan's multi-label ones."""
    names = data.frame.columns.tolist()
    meka = MEKA_LABELS.search(data.relation)
    count = int(meka[2]) if meka else 0
    labels = names[:count] if count > 0 else names[count:] if count else _mulan_labels(data.frame, path)
    if not 0 < len(labels) < len(names):
        return data
    return replace(data, class_candidates=tuple(labels), multi_label=True)


def with_class(data: Dataset, target: str) -> Dataset:
    """The table with the class that the user named. Once it has one label, its relation mustn't count several."""
    settled = data.with_target(target)
    if data.multi_label and settled.frame.shape != data.frame.shape:
        return replace(settled, relation=MEKA_LABELS.sub(r"\1", data.relation).rstrip(": "))
    return settled


def _simplified(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())


def _first_stands_out(frame: pd.DataFrame) -> bool:
    """Whether the first column has labels of its own, and all the others are alike, as votes or measurements are."""
    first, *others = frame.dtypes.tolist()
    if not isinstance(first, pd.CategoricalDtype):
        return False
    if all(isinstance(dtype, pd.CategoricalDtype) for dtype in others):
        shared = set(others[-1].categories)
        return shared.isdisjoint(first.categories) and all(not shared.isdisjoint(d.categories) for d in others)
    # Where columns have names, a last one of numbers is as likely to be a quantity to predict.
    return all(dtype.kind == "f" for dtype in others) and frame.columns.tolist() == numbered(frame.shape[1])


def _mulan_labels(frame: pd.DataFrame, path: Path) -> list[str]:
    """Mulan lists the labels in NAME.xml, which NAME-train.arff and NAME-test.arff share."""
    from html import unescape

    stem = relation_of(path)
    for name in (stem, re.sub(r"[-_](?:train|test)\w*$", "", stem)):
        if (listing := path.with_name(f"{name}.xml")).is_file():
            with listing.open(encoding="utf-8", errors="replace") as file:
                labels = [unescape(found[2]) for found in MULAN_LABEL.finditer(file.read(1 << 26))]
            if labels and all(label in frame for label in labels):
                return labels
    dtypes = frame.dtypes.tolist()
    count = len(list(takewhile(lambda dtype: list(getattr(dtype, "categories", ())) == ["0", "1"], dtypes[::-1])))
    if count < FEWEST_UNLISTED_LABELS or any(dtype.kind != "f" for dtype in dtypes[:-count]):
        return []
    labels = frame.columns[-count:].tolist()
    # One column called class among flags is a class, but Class1 to Class14 are labels.
    return [] if sum(bool(MAYBE_CLASS.fullmatch(_simplified(label))) for label in labels) == 1 else labels
