"""From the user's tables to a design: the rows and features that may be used, and the rule that splits them."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from wekabridge.data import Dataset, as_labels, label_text, require_columns
from wekabridge.data.columns import kind_of, milliseconds_of
from wekabridge.data.sampling import stratified_sample
from wekabridge.data.schema import encode_column
from wekabridge.errors import DataError, SettingError
from wekabridge.evaluation.findings import screen
from wekabridge.io import read_train_and_test
from wekabridge.preprocessing import without_infinity
from wekabridge.runs.layout import checksum
from wekabridge.runs.record import Finding, Input
from wekabridge.runs.splits import FEWEST_GROUPS, Design, groups_of_copies, with_features

Source: TypeAlias = "str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | Dataset | pd.DataFrame"

FEATURE_KINDS = ("numeric", "nominal")


@dataclass(frozen=True)
class PreparedData:
    """A design, and what a record says of where it came from."""

    design: Design
    columns: list[str]
    inputs: list[Input]
    findings: list[Finding]
    notes: list[str]

    def sampled(self, size: int | None, seed: int) -> PreparedData:
        """With a stratified sample of at most `size` rows of each table."""
        design, notes = self.design, list(self.notes)
        if size is None or max(len(each.frame) for each in (design.data, design.test) if each) <= size:
            return self
        rows = stratified_sample(design.data.y, size, seed)
        test = design.test and design.test.take(stratified_sample(design.test.y, size, seed))
        groups = None if design.groups is None else design.groups[rows]
        notes.append(f"A stratified sample of at most {size:,} rows of each table was used.")
        return replace(self, design=replace(design, data=design.data.take(rows), test=test, groups=groups), notes=notes)


def prepare(
    data: Source,
    test: Source | None = None,
    *,
    target: str | None = None,
    task: str | None = None,
    drop: Collection[str] = (),
    keep: Collection[str] = (),
    cv: Any = None,
    groups: Any = None,
    time: Any = None,
    sample_weight: Any = None,
    reading: Mapping[str, Any] | None = None,
) -> PreparedData:
    """Read the tables, and act on the audit. The parameters are those of `select`."""
    if groups is not None and time is not None:
        raise SettingError("Give either groups or a time to split by, not both.")
    key = groups if time is None else time
    options = {"optional": [key] if isinstance(key, str) else [], **(reading or {})}
    table, rows = read_train_and_test(data, test, target=target, drop=drop, kinds=FEATURE_KINDS, **options)
    columns = list(table.file_columns)
    table = table.for_task(regression=None if task is None else task == "regression")
    table, keys = _without_key(table, key, in_time=time is not None)
    if sample_weight is not None:
        table = replace(table, weights=sample_weight)
    keys = None if keys is None else keys[table.y.notna().to_numpy()]
    table = _with_kept(keep, table, columns)
    whole = labelled(table)
    table, findings = screen(whole, keep=keep)
    table = usable(table)
    rows = rows and usable(labelled(rows.for_task(regression=False)), list(table.X.columns))
    notes = [*table.notes, *(f"Test rows: {note}" for note in (rows.notes if rows else ()) if note not in table.notes)]
    if keys is None and cv is None:
        keys, note = _own_groups(whole, table, findings)
        notes += [note] * (keys is not None)
    return PreparedData(
        Design(table, rows, keys, cv, in_time=time is not None), columns,
        [*input_records(data, "train"), *input_records(test, "test")], finding_records(findings), notes,
    )  # fmt: skip


def labelled(data: Dataset) -> Dataset:
    """The rows that have a class, which must be labels."""
    if data.y.dtype.kind in "iufM":
        raise DataError(
            f"The class {data.target!r} is numeric, and selection needs labels. Name another column with --target "
            "(target= in Python), or give --task classification (task='classification') if the numbers are labels."
        )
    data = replace(data, frame=data.frame.copy(deep=False))
    data.frame[data.target] = as_labels(data.y).cat.rename_categories(label_text)
    if unlabelled := int(data.y.isna().sum()):
        data = noted(data.take(np.flatnonzero(data.y.notna())), f"{unlabelled:,} rows have no class, and are left out.")
    if data.frame.empty:
        raise DataError(f"{data.relation} has no rows with a class.")
    return data


def usable(data: Dataset, features: Collection[str] | None = None) -> Dataset:
    """The numeric and nominal features (or those given) and the class, with a note on each change."""
    if data.attribute_weights:
        raise DataError(f"{data.relation} has attribute weights, which selection would ignore. Remove them.")
    if features is None:
        kinds = {name: kind_of(column) for name, column in data.frame.items() if name != data.target}
        features = [str(name) for name, kind in kinds.items() if kind in FEATURE_KINDS]
        if others := [f"{name!r} ({kind})" for name, kind in kinds.items() if kind not in FEATURE_KINDS]:
            data = noted(data, f"Only numeric and nominal columns are features. Left out: {', '.join(others)}.")
        if not features:
            raise DataError(f"{data.relation} has no numeric or nominal column apart from its class.")
    require_columns(features, data.frame.columns)
    data = without_infinity(with_features(data, features))
    # As categories, text is nominal in every sample of the rows, and no later step has to infer that again.
    for name in features:
        if data.frame[name].dtype.kind not in "iuf" and not isinstance(data.frame[name].dtype, pd.CategoricalDtype):
            data.frame[name] = as_labels(data.frame[name])
    return data


def noted(data: Dataset, note: str) -> Dataset:
    return replace(data, notes=[*data.notes, note])


def fingerprint(design: Design) -> str:
    """A SHA-256 of the tables themselves and their groups, whatever files they came from."""
    digest = hashlib.sha256()
    for data in filter(None, (design.data, design.test)):
        schema = data.schema
        digest.update(repr([data.target, *((each.name, each.labels) for each in schema)]).encode())
        for column in (*(encode_column(each, data.frame[each.name]) for each in schema), data.weights):
            digest.update(np.nan_to_num(column + 0.0, nan=np.inf).tobytes())
    if design.groups is not None:
        digest.update(np.asarray(design.groups, dtype=float).tobytes())
    return digest.hexdigest()


def input_records(source: Source | None, role: str) -> list[Input]:
    if source is None or isinstance(source, Dataset | pd.DataFrame):
        return []
    paths = [source] if isinstance(source, str | os.PathLike) else source
    return [Input(role=role, path=str(path), sha256=checksum(Path(path).expanduser())) for path in paths]


def finding_records(findings: Sequence[Any]) -> list[Finding]:
    return [Finding(**asdict(finding)) for finding in findings]


def _without_key(table: Dataset, key: Any, *, in_time: bool) -> tuple[Dataset, Any]:
    """Each row's group or time as a number. A column that gives them is no feature."""
    if key is None:
        return table, None
    noun = "time" if in_time else "group"
    if isinstance(key, str):
        require_columns([key], table.frame.columns)
        if key == table.target:
            raise SettingError(f"{key!r} is the class, so it can't give the rows' {noun}s.")
        values, table = table.frame[key], table.without([key])
    elif np.ndim(key) != 1 or len(values := pd.Series(key)) != len(table.frame):
        raise SettingError(f"Give a column's name, or one {noun} for each of the {len(table.frame):,} rows.")
    if values.hasnans:
        raise DataError(f"{values.isna().sum():,} rows have no {noun}. Fill those cells, or leave the rows out.")
    if not in_time:
        return table, pd.factorize(values, sort=True)[0]
    if values.dtype.kind not in "iufM":
        raise DataError(
            f"The times, such as {str(values.iloc[0])!r}, are neither numbers nor dates. "
            "Read them as dates, with --type COLUMN=date:FORMAT (types= of `read` in Python)."
        )
    return table, milliseconds_of(values) if values.dtype.kind == "M" else values.to_numpy()


def _own_groups(whole: Dataset, table: Dataset, findings: Sequence[Any]) -> tuple[Any, str]:
    """Groups that the user didn't name. To drop their id isn't enough, since a group's rows are still alike."""
    for name in (each.column for each in findings if each.kind == "group_id" and each.left_out):
        if not whole.frame[name].hasnans and whole.frame[name].nunique() >= FEWEST_GROUPS:
            return pd.factorize(whole.frame[name])[0], f"Rows with the same {name!r} stay on one side of every split."
    return groups_of_copies(table.X), "Rows with the same features stay on one side of every split."


def _with_kept(keep: Collection[str], table: Dataset, present: Sequence[str]) -> Dataset:
    """The table in which each column to `keep` is a feature: text, such as an id, becomes labels."""
    require_columns(keep, present)
    table = replace(table, frame=table.frame.copy(deep=False))
    for name in keep:
        if name == table.target or name not in table.frame:
            raise SettingError(
                f"--keep (keep= in Python) names {name!r}, which is not a feature. Name a column "
                "that is not the class, is not dropped, and doesn't give the groups or times."
            )
        if (kind := kind_of(table.frame[name])) == "string":
            table.frame[name] = as_labels(table.frame[name])
        elif kind not in FEATURE_KINDS:
            raise SettingError(
                f"The {kind} column {name!r} is not a feature, so it can't be kept as it is. "
                "Make it numbers, or read it as labels with --type COLUMN=nominal (types= of `read` in Python)."
            )
    return table
