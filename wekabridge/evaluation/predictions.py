"""Fitted models at the edge of an evaluation: their text, their header, and their predictions as a table."""

from __future__ import annotations

import warnings
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wekabridge.bridge import models
from wekabridge.data import Dataset, Schema, Table, label_text
from wekabridge.data.classes import respelled, respelling_notes
from wekabridge.data.columns import kind_of
from wekabridge.errors import DataError
from wekabridge.evaluation.examples import Examples
from wekabridge.evaluation.learner import as_estimator
from wekabridge.evaluation.target import Target, unseen_note

if TYPE_CHECKING:
    from wekabridge.evaluation.result import Result


def trained_model(scheme: str, data: Dataset) -> Any:
    """Our estimator for a scheme, trained by Weka on all the rows."""
    return as_estimator(scheme, regression=data.is_regression).fit(data)


def model_text(scheme: str, data: Dataset) -> str:
    """The text of `trained_model`, without the time that importing scikit-learn takes."""
    return models.text(models.train(scheme, Examples.of(data, regression=data.is_regression).instances()))


def header_of(model: Any) -> Dataset:
    """A table with the columns, labels and class that a classifier or regressor was trained on, and no rows."""
    if model.class_index_ < 0:
        raise DataError("The model is a clusterer, which predicts no class. Use `wekabridge predict`.")
    schema = model.schema_
    header = Dataset.from_table(Table(schema, np.empty((0, len(schema)))), target=schema.names[model.class_index_])
    header.declares_types = True
    return header


def in_known_spelling(rows: Dataset, known: Schema) -> Dataset:
    """New rows, with a column respelt if it has none of the known labels as it stands, such as `TCP` for `tcp`."""
    frame, notes = rows.frame.copy(deep=False), []
    for attribute in known:
        if attribute.kind == "nominal" and attribute.name in frame and kind_of(frame[attribute.name]) == "nominal":
            cells = frame[attribute.name]
            if set(attribute.labels).isdisjoint(map(label_text, cells.dropna().unique())):
                frame[attribute.name] = respelled(cells, attribute.labels)
                notes += respelling_notes(cells, frame[attribute.name])
    return replace(rows, frame=frame, notes=[*rows.notes, *notes])


def predict_table(model: Any, frame: pd.DataFrame) -> pd.DataFrame:
    """`predicted` and any probabilities, with the frame's index.

    ``attrs["notes"]`` counts unseen categories.
    """
    from wekabridge.learners import Classifier
    from wekabridge.learners.inputs import UnseenCategoryWarning

    with warnings.catch_warnings(action="ignore", category=UnseenCategoryWarning):
        if isinstance(model, Classifier):
            shares = model.distributions(frame)
            predicted = Target("predicted", shares.columns).decode(models.likeliest(shares.to_numpy()))
        else:
            shares, predicted = None, model.predict(frame)
    table = _with_probabilities(pd.DataFrame({"predicted": predicted}, frame.index), shares)
    table.attrs["notes"] = [unseen_note(name, count) for name, count in model.count_unseen(frame).items()]
    return table


def tested_table(result: Result) -> pd.DataFrame:
    """Each tested row's number from 1, its fold, its actual and predicted class, and any probabilities."""
    table = _with_probabilities(result.predictions, None if result.target.labels is None else result.probabilities)
    table.insert(0, "row", table.index + 1)
    return table


def _with_probabilities(predictions: pd.DataFrame, probabilities: pd.DataFrame | None) -> pd.DataFrame:
    """Predictions, followed by the same rows' probabilities in a column p(LABEL) for each class."""
    if probabilities is None:
        return predictions
    named = probabilities.rename(columns=lambda label: f"p({label_text(label)})")
    return pd.concat([predictions, named], axis="columns")
