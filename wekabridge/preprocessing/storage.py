"""Fitted steps as JSON, which keeps every number exactly and, unlike a pickle, runs nothing when read."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from wekabridge.errors import DataError, SettingError
from wekabridge.preprocessing.base import ColumnStep, Touched
from wekabridge.preprocessing.steps import (
    Discretizer,
    Imputer,
    IQRCapper,
    MinMaxScaler,
    NominalCoder,
    SupervisedDiscretizer,
)

_STEPS = {
    step.__name__: step for step in (Imputer, IQRCapper, MinMaxScaler, Discretizer, SupervisedDiscretizer, NominalCoder)
}


def to_json(steps: Iterable[ColumnStep]) -> str:
    """Fitted `steps` as JSON text.

    >>> import pandas as pd
    >>> text = to_json([MinMaxScaler().fit(pd.DataFrame({"bytes": [0, 8], "packets": [1, 3]}))])
    >>> [scaler] = from_json(text)
    >>> scaler.transform(pd.DataFrame({"packets": [2]}))
       packets
    0      0.5
    """
    return json.dumps(list(map(_record, steps)), indent=1, allow_nan=False, default=np.generic.item)


def from_json(text: str) -> list[ColumnStep]:
    """The fitted steps that `to_json` wrote as `text`."""
    try:
        return list(map(_step, json.loads(text)))
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise DataError(f"The stored preprocessing is damaged ({type(error).__name__}: {error}).") from error


def _record(step: ColumnStep) -> dict[str, Any]:
    if type(step) not in _STEPS.values():
        raise SettingError(f"{type(step).__name__} can't be stored as JSON. These can: {', '.join(_STEPS)}.")
    check_is_fitted(step)
    return {
        "step": type(step).__name__,
        "parameters": step.get_params(),
        "columns": step.feature_names_in_.tolist(),
        "rules": step.rules_,
        "touched": step.touched_._asdict(),
    }


def _step(record: dict[str, Any]) -> ColumnStep:
    step: ColumnStep = _STEPS[record["step"]](**record["parameters"])
    step.feature_names_in_ = np.array(record["columns"], dtype=object)
    step.rules_ = dict(record["rules"])
    step.touched_ = Touched(**record["touched"])
    step._check_settings()
    # Applying every rule to one missing row shows a damaged one now, and not in mid-prediction.
    step.transform(np.full((1, step.n_features_in_), np.nan))
    return step
