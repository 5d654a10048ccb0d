"""`audit` reports what makes a score look better than it is, and `screen` acts on it."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Bools, Dataset, Ints, require_columns
from wekabridge.errors import DataError
from wekabridge.evaluation.findings import dates, identifiers, labels
from wekabridge.evaluation.findings.copies import Hashes, first_copies, holds_tables, row_hashes, stored_cells
from wekabridge.evaluation.findings.finding import Finding, Suspicion
from wekabridge.evaluation.findings.sample import Column, sampled_rows

MOST_NAMED = 5


def audit(train: Dataset | pd.DataFrame, test: Dataset | pd.DataFrame | None = None) -> list[Finding]:
    """The reasons to doubt a score on this data: ids, addresses, telling dates, second labels and repeated rows.

    `train` is the table, whose class is a DataFrame's last column. With `test`, rows in both are counted too.
    Clean data gives an empty list, and nothing is changed.

    >>> from wekabridge.datasets import synthetic_flows
    >>> flows = synthetic_flows(500)
    >>> audit(flows)
    []
    >>> flows.frame.insert(0, "verdict", flows.y.map({"normal": "pass", "attack": "block"}))
    >>> [(finding.kind, finding.column) for finding in audit(flows)]
    [('leak', 'verdict')]
    """
    examination = _Examination(train)
    about_columns = [suspicion.finding(name) for name, suspicion in examination.suspicions.items()]
    return [*about_columns, *examination.repeats(examination.row_ids, test)]


def screen(
    data: Dataset | pd.DataFrame, keep: Iterable[str] = (), *, test: Dataset | pd.DataFrame | None = None
) -> tuple[Dataset, list[Finding]]:
    """`data` without the columns that would flatter a score, and the audit's findings, which name them.

    Ids of rows and of groups, addresses, dates that tell the class and second labels are left out. Honest strong
    features stay. A column that could be either raises a DataError. The columns named in `keep` stay in any case.
    With `test`, the findings also count the rows in both tables.

    >>> from wekabridge.datasets import synthetic_flows
    >>> flows = synthetic_flows(500)
    >>> flows.frame.insert(0, "id", range(500))
    >>> screened, findings = screen(flows)
    >>> "id" in screened.frame, [finding.column for finding in findings if finding.left_out]
    (False, ['id'])
    """
    examination = _Examination(data)
    data, suspicions = examination.data, examination.suspicions
    keep = [keep] if isinstance(keep, str) else list(keep)
    require_columns(keep, data.frame.columns)
    actions = {name: suspicion.action for name, suspicion in suspicions.items() if name not in keep}
    if doubtful := [name for name, action in actions.items() if action == "ask"]:
        raise DataError(_question({name: suspicions[name] for name in doubtful}))
    unwanted = [name for name, action in actions.items() if action == "leave out"]
    if unwanted and len(unwanted) == data.frame.shape[1] - 1:
        reasons = _reasons({name: suspicions[name] for name in unwanted})
        raise DataError(f"No feature is left to learn from. {reasons} --keep COLUMN (keep= in Python) keeps one.")
    findings = [suspicion.finding(name, left_out=name in unwanted) for name, suspicion in suspicions.items()]
    screened = replace(data, frame=data.frame.drop(columns=unwanted), notes=list(data.notes))
    return screened, [*findings, *examination.repeats(unwanted, test)]


class _Examination:
    """One look at a table: the `suspicions` against its columns, in their order, and the hashes of its rows."""

    def __init__(self, data: Dataset | pd.DataFrame) -> None:
        self.data = data if isinstance(data, Dataset) else Dataset(data)
        self._columns = {str(name): cells for name, cells in self.data.frame.items()}
        self._hashes = row_hashes(self._columns.values(), len(self.data.frame))
        self.row_ids: list[str] = []
        found = {} if holds_tables(self.data.y) or not self.data.y.count() else self._judge_columns()
        self.suspicions = {name: found[name] for name in self._columns if name in found}

    def repeats(self, ignored: list[str], test: Dataset | pd.DataFrame | None) -> Iterator[Finding]:
        """Rows that repeat others but for the `ignored` columns, where an id would hide them."""
        hashes = self._hashes_without(ignored)
        if repeats := int((~first_copies(hashes)).sum()):
            message = (
                f"{_share(repeats, len(hashes))} rows repeat an earlier row. "
                "Copies on both sides of a split make scores look better."
            )
            yield Finding("duplicates", message, rows=repeats)
        if test is None:
            return
        frame = test.frame if isinstance(test, Dataset) else test
        if self.data.target not in frame.columns:
            ignored = [*ignored, self.data.target]
            hashes = self._hashes_without(ignored)
        compared = self._columns.keys() - ignored
        require_columns(sorted(compared), frame.columns)
        theirs = row_hashes((cells for name, cells in frame.items() if name in compared), len(frame))
        if shared := int(pd.Index(theirs).isin(hashes).sum()):
            yield Finding("overlap", f"{_share(shared, len(frame))} test rows are also training rows.", rows=shared)

    def _hashes_without(self, names: list[str]) -> Hashes:
        return self._hashes - row_hashes(map(self._columns.__getitem__, names), len(self._hashes))

    def _judge_columns(self) -> dict[str, Suspicion]:
        classes = pd.factorize(self.data.y)[0] + 1
        sizes = np.bincount(classes)
        features = [
            cells
            for name, cells in self._columns.items()
            if name != self.data.target and not holds_tables(cells) and not _is_scattered(cells, classes, sizes)
        ]
        y, columns = self._sample(features, self._hashes)
        found: dict[str, Suspicion | None] = {}
        for column in columns:
            if dates.is_date(column):
                found[column.name] = dates.telling_date(column, _classes(y))
            elif suspicion := identifiers.address(column) or identifiers.row_id(column):
                found[column.name] = suspicion
        columns = [column for column in columns if column.name not in found]
        self.row_ids = [name for name, suspicion in found.items() if suspicion and suspicion.kind == "row_id"]
        if self.row_ids:  # They may have hidden copies.
            y, columns = self._sample([column.whole for column in columns], self._hashes_without(self.row_ids))
        if y.is_labels:
            found |= labels.second_labels(columns, y, self._beside_class())
        elif y.numbers is not None:
            found |= labels.second_quantities(columns, y)
        for column in columns:
            so_far = found.get(column.name)
            if so_far is None or so_far.action != "leave out":
                found[column.name] = identifiers.group_id(column, _classes(y)) or so_far
        return {name: suspicion for name, suspicion in found.items() if suspicion}

    def _sample(self, features: list[pd.Series[Any]], hashes: Hashes) -> tuple[Column, list[Column]]:
        """The class and these features. A copy counts once, or any column would seem to name groups of one class."""
        counted = first_copies(hashes)
        if not counted.all() and _repeat_by_chance(features, counted):
            counted[:] = True
        rows = sampled_rows(self.data.y, counted)
        return Column(self.data.y, counted, rows), [Column(cells, counted, rows) for cells in features]

    def _beside_class(self) -> set[str]:
        names = list(self._columns)
        place = names.index(self.data.target)
        return set(names[max(place - 1, 0) : place + 2])


def _classes(y: Column) -> Ints:
    """The sampled rows' classes. A quantity's are its quarters."""
    return y.codes if y.is_labels else y.codes * 4 // len(y.values)


def _repeat_by_chance(features: list[pd.Series[Any]], distinct: Bools) -> bool:
    """Whether the columns allow so few different rows that separate cases would often be alike."""
    some = np.flatnonzero(distinct)[:1000]
    possible = accumulate((cells.iloc[some].nunique(dropna=False) for cells in features), operator.mul)
    return not any(count > 20 * distinct.sum() for count in possible)


def _is_scattered(cells: pd.Series[Any], classes: Ints, class_sizes: Ints) -> bool:
    """Whether a sparse column is zero in most rows of every class. Such a one is no id and no label."""
    stored = stored_cells(cells)
    if stored is None:
        return False
    filled, counts = np.unique(classes[stored[0]], return_counts=True)
    return not ((counts > class_sizes[filled] / 2) & (counts > 1)).any()


def _question(doubtful: dict[str, Suspicion]) -> str:
    named = list(doubtful)[:MOST_NAMED]
    drop, keep = (" ".join(f"{option} {name!r}" for name in named) for option in ("--drop", "--keep"))
    return (
        f"{_reasons(doubtful)} The rows can't show whether that is a leak or an honest feature. If a new row "
        f"wouldn't have it before its class is known, leave it out with {drop}; if it is a real feature, say so "
        f"with {keep}. In Python, drop it from the table, or pass keep={named!r}."
    )


def _reasons(suspicions: dict[str, Suspicion]) -> str:
    sentences = [f"Column {name!r} {suspicion.reason}." for name, suspicion in suspicions.items()]
    if len(sentences) > MOST_NAMED:
        sentences[MOST_NAMED:] = [f"So it is with {len(sentences) - MOST_NAMED:,} more, which `wekabridge info` names."]
    return " ".join(sentences)


def _share(count: int, total: int) -> str:
    percent = "under 0.1%" if count < total / 1000 else f"{count / total:.1%}"
    return f"{count:,} of {total:,} ({percent})"
