"""From the user's tables to the rows that a final model trains and is tested on."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from wekabridge.data import Dataset, Schema, as_labels, label_text, require_columns
from wekabridge.data.sampling import stratified_sample
from wekabridge.errors import DataError
from wekabridge.evaluation.predictions import unseen_note
from wekabridge.evaluation.target import Target
from wekabridge.preprocessing import without_infinity

if TYPE_CHECKING:
    from collections.abc import Collection

    from wekabridge.selection.methods import Method

TRAINING_SHARE = 0.67
FEATURE_KINDS = ("numeric", "nominal")


class Split(NamedTuple):
    train: Dataset
    test: Dataset

    def with_features(self, names: Collection[str]) -> Split:
        return Split(with_features(self.train, names), with_features(self.test, names))


def with_features(data: Dataset, names: Collection[str]) -> Dataset:
    """These features, in the table's order, and then the class."""
    return replace(data, frame=data.frame[[*(name for name in data.frame.columns if name in names), data.target]])


def usable(data: Dataset, features: Collection[str] | None = None) -> Dataset:
    """The labelled rows, with numeric and nominal features only (or those given), and a note on each change."""
    if (data.weights != 1).any() or data.attribute_weights:
        raise DataError(f"{data.relation} has row or attribute weights, which these methods would ignore. Remove them.")
    if data.y.dtype.kind in "iuf":
        raise DataError(
            f"The class {data.target!r} is numeric, and selection needs labels. Name another column with --target, "
            "or give --task classification if the numbers are labels."
        )
    if features is None:
        kinds = {attribute.name: attribute.kind for attribute in data.schema if attribute.name != data.target}
        features = [name for name, kind in kinds.items() if kind in FEATURE_KINDS]
        if others := [f"{name!r} ({kind})" for name, kind in kinds.items() if name not in features]:
            data = noted(data, f"Only numeric and nominal columns are features. Left out: {', '.join(others)}.")
        if not features:
            raise DataError(f"{data.relation} has no numeric or nominal column apart from its class.")
    require_columns(features, data.frame.columns)
    data = without_infinity(with_features(data, features))
    data.frame[data.target] = as_labels(data.y).cat.rename_categories(label_text)
    if unlabelled := int(data.y.isna().sum()):
        data = noted(data.take(np.flatnonzero(data.y.notna())), f"{unlabelled:,} rows have no class, and are left out.")
    if data.frame.empty:
        raise DataError(f"{data.relation} has no rows with a class.")
    return data


def noted(data: Dataset, note: str) -> Dataset:
    return replace(data, notes=[*data.notes, note])


def hold_out(data: Dataset, seed: int, train_rows: int | None = None) -> Split:
    """A stratified sample for training, by default two thirds of the rows, and the rest for testing."""
    size = train_rows or max(1, round(TRAINING_SHARE * len(data.frame)))
    is_training = np.zeros(len(data.frame), dtype=bool)
    is_training[stratified_sample(data.y, size, seed)] = True
    if is_training.all():
        raise DataError(f"{len(is_training)} rows leave none to test on. Give more rows, or a test file.")
    return Split(data.take(np.flatnonzero(is_training)), data.take(np.flatnonzero(~is_training)))


def sampled(data: Dataset, size: int | None, seed: int, purpose: str) -> Dataset:
    if not size or size >= len(data.frame):
        return data
    sample = data.take(stratified_sample(data.y, size, seed))
    return noted(sample, f"{purpose} a stratified sample of {len(sample.frame):,} of the {len(data.frame):,} rows.")


def preprocessed(selector: Method, data: Dataset) -> Dataset:
    features = selector.preprocess(data.X)
    frame = features.assign(**{data.target: data.y.array})
    return Dataset(frame, data.target, relation=data.relation, notes=[*data.notes, *unseen_notes(data.frame, features)])


def unseen_notes(raw: pd.DataFrame, prepared: pd.DataFrame) -> list[str]:
    """Count the cells that had a value and lost it."""
    counts = {
        name: int((column.isna().to_numpy() & raw[name].notna().to_numpy()).sum()) for name, column in prepared.items()
    }
    return [unseen_note(str(name), count) for name, count in counts.items() if count]


def with_one_header(train: Dataset, test: Dataset) -> Split:
    """Give the test rows the training rows' labels, as plain Weka requires. Only classes are added to those."""
    features = Schema(train.schema.attributes[:-1]).encode(test.frame).to_frame()
    classes = Target.of(train.y).including(test.y).require_labels()
    notes = unseen_notes(test.frame, features)
    if unseen := int((~test.y.isin(train.y.unique())).sum()):
        notes.append(f"{unseen:,} test rows have a class that training lacks; they count as errors.")
    train_frame = train.X.assign(**{train.target: train.y.cat.set_categories(classes).array})
    test_frame = features.assign(**{train.target: test.y.cat.set_categories(classes).array})
    return Split(replace(train, frame=train_frame), replace(test, frame=test_frame, notes=[*test.notes, *notes]))


def final_rows(selector: Method, split: Split, seed: int, train_rows: int | None = None) -> Split:
    """What the final model sees of the rows that the selector was fitted on, and of the test rows."""
    train, test = (replace(data, notes=[]) for data in (split.train, split.test))
    if len(selector.training_rows_) < len(train.frame):
        train = train.take(selector.training_rows_)
    limit = selector.budget_.train_rows if train_rows is None else train_rows
    train = sampled(train, limit, seed, "The final model trained on")
    test = sampled(test, selector.budget_.test_rows if train_rows != 0 else None, seed, "It was tested on")
    return with_one_header(preprocessed(selector, train), preprocessed(selector, test))
