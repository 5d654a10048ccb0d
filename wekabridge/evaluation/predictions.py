"""A fitted learner's predictions for new rows, as the table that commands and runs give."""

import warnings
from typing import Any

import pandas as pd

from wekabridge.data import label_text
from wekabridge.evaluation.target import Target
from wekabridge.learners import Classifier
from wekabridge.learners.classifier import likeliest
from wekabridge.learners.inputs import UnseenCategoryWarning


def predict_table(model: Any, frame: pd.DataFrame) -> pd.DataFrame:
    """`predicted` and any probabilities, with the frame's index.

    ``attrs["notes"]`` counts unseen categories.
    """
    with warnings.catch_warnings(action="ignore", category=UnseenCategoryWarning):
        if isinstance(model, Classifier):
            shares = model.distributions(frame)
            predicted = Target("predicted", shares.columns).decode(likeliest(shares.to_numpy()))
        else:
            shares, predicted = None, model.predict(frame)
    table = prediction_table(pd.DataFrame({"predicted": predicted}, frame.index), shares)
    table.attrs["notes"] = [unseen_note(name, count) for name, count in model.count_unseen(frame).items()]
    return table


def prediction_table(predictions: pd.DataFrame, probabilities: pd.DataFrame | None) -> pd.DataFrame:
    """Predictions, followed by the same rows' probabilities in a column p(LABEL) for each class."""
    if probabilities is None:
        return predictions
    named = probabilities.rename(columns=lambda label: f"p({label_text(label)})")
    return pd.concat([predictions, named], axis="columns")


def unseen_note(column: str, count: int) -> str:
    return f"Column {column!r} has an unseen category in {count:,} of its rows; Weka takes it as missing."
