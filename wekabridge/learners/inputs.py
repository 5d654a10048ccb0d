"""What an estimator is given, checked as scikit-learn expects and turned into frames.

scikit-learn's own validation makes one array of numbers, which would lose categories, dates and text.
"""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from wekabridge.data import Dataset, Floats, as_frame, as_labels, holds_quantities, label_text, require_columns
from wekabridge.data.columns import kind_of, numbers_of
from wekabridge.data.frames import TYPES_GUESSED
from wekabridge.errors import DataError, SettingError
from wekabridge.preprocessing.unseen import UnseenCategoryWarning as UnseenCategoryWarning


def target_and_weights(X: Any, y: Any, sample_weight: Any = None) -> tuple[Any, Any]:
    """y and `sample_weight`; or, if X is a Dataset, its class and, unless others are given, its weights."""
    if not isinstance(X, Dataset):
        return y, sample_weight
    if y is not None:
        raise SettingError("A Dataset has its own class column. Give it alone, or give its X and y.")
    return X.y, X.weights if sample_weight is None else sample_weight


def refuse_numeric_class(X: Any) -> None:
    """Weka would predict a number where a classifier predicts labels, so neither is done unasked."""
    if isinstance(X, Dataset) and X.is_regression:
        raise DataError(
            f"The class {X.target!r} is numeric. Predict it with WekaRegressor or a class of wekabridge.regressors;"
            " or, if its numbers are labels, "
            "give data.for_task(regression=False)."
        )


def fit_features(estimator: Any, X: Any) -> pd.DataFrame:
    """X, or a Dataset's features, as a frame. Records `n_features_in_`, and `feature_names_in_` if X has names."""
    frame = _frame(X)
    if 0 in frame.shape:
        raise DataError(f"X has {frame.shape[0]} rows and {frame.shape[1]} columns; it needs at least one of each.")
    refuse_infinity(frame)
    record_features(estimator, list(frame.columns), _has_names(X))
    return frame


def record_features(estimator: Any, names: list[str], named: bool) -> None:
    estimator.n_features_in_ = len(names)
    estimator._input_names = names
    if named:
        estimator.feature_names_in_ = np.asarray(names, dtype=object)
    else:
        vars(estimator).pop("feature_names_in_", None)


def matched_features(estimator: Any, X: Any) -> pd.DataFrame:
    """The columns that `fit_features` saw, in that order: by name where both have names, else by position."""
    check_is_fitted(estimator, "n_features_in_")
    names, owner = estimator._input_names, type(estimator).__name__
    if isinstance(X, Dataset):  # In a file of new rows that lacks the class, a feature is taken for it.
        X = X.frame if X.target in names else X.X
    frame = _frame(X)
    had_names, has_names = hasattr(estimator, "feature_names_in_"), _has_names(X)
    if (had_names and has_names) or (isinstance(X, pd.DataFrame) and frame.columns.isin(names).any()):
        require_columns(names, frame.columns)
        return frame if list(frame.columns) == names else frame[names]
    if frame.shape[1] != len(names):
        raise DataError(f"X has {frame.shape[1]} features, but {owner} is expecting {len(names)} features as input.")
    if had_names or has_names:
        side = f"X does not have valid feature names, but {owner} was fitted with them"
        if has_names:
            side = f"X has feature names, but {owner} was fitted without them"
        warnings.warn(f"{side}, so columns are matched by position.", stacklevel=2)
    return frame.set_axis(names, axis="columns")


def class_labels(y: Any, features: pd.DataFrame) -> pd.Series[Any]:
    """y as a categorical column for `features`: in its categories' order if it has one, else sorted."""
    column = _target(y, features)
    if pd.api.types.is_float_dtype(column):
        known = column.dropna().to_numpy(dtype=float)
        if (known != np.round(known)).any():
            raise DataError("Unknown label type: y is continuous. Give class labels, or use WekaRegressor for numbers.")
    return _distinct_labels(column)


def numeric_target(y: Any, features: pd.DataFrame) -> pd.Series[Any]:
    """y as a column of floats for `features`."""
    column = _target(y, features)
    if isinstance(column.dtype, pd.CategoricalDtype) or not pd.api.types.is_numeric_dtype(column):
        raise DataError(f"y holds labels ({column.dtype}), not numbers. Predict labels with WekaClassifier.")
    return column.astype(float)


def any_target(y: Any, features: pd.DataFrame, X: Any = None) -> pd.Series[Any]:
    """y for a scheme that takes either kind of class: floats are numbers, and all else is labels.

    The class of a Dataset `X`, or of a file that declares no types, is what reading it would make of it.
    """
    column = _target(y, features)
    if isinstance(X, Dataset):
        numeric = X.is_regression
    else:
        guessed = getattr(y, "attrs", {}).get(TYPES_GUESSED)
        numeric = pd.api.types.is_float_dtype(column) and (not guessed or holds_quantities(column))
    return column.astype(float) if numeric else _distinct_labels(column)


def row_weights(sample_weight: Any, n_rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=float)
    if weights.shape not in ((), (n_rows,)):
        raise DataError(f"sample_weight has shape {weights.shape}; expected one weight for each of {n_rows} rows.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise DataError("sample_weight holds a negative, infinite or missing weight; each must be 0 or more.")
    if not weights.any():
        raise DataError("Every sample weight is zero; at least one must be positive.")
    return np.broadcast_to(weights, n_rows).copy()


def refuse_infinity(frame: pd.DataFrame) -> None:
    """One infinite cell makes a column's range infinite, and Weka then scales all its other cells to 0."""
    for name, column in frame.items():
        holds_floats = column.dtype.kind == "f" or (column.dtype == object and kind_of(column) == "numeric")
        if holds_floats and (count := np.isinf(numbers_of(column)).sum()):
            raise DataError(
                f"Column {name!r} holds infinity in {count} of its rows. "
                "Make those missing with .replace([np.inf, -np.inf], np.nan), or cap them."
            )


def with_labels_of(y: Any, labels: pd.Series[Any]) -> pd.Series[Any]:
    """Labels that came back from Weka as text, as the values that they were in y."""
    originals = {label_text(label): label for label in as_labels(y).cat.categories}
    return labels.cat.rename_categories(lambda text: originals.get(text, text))


def tag_inputs(tags: Any) -> Any:
    """scikit-learn's tags, saying what these functions accept."""
    tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
    return tags


def _distinct_labels(column: pd.Series[Any]) -> pd.Series[Any]:
    labels = as_labels(column)
    texts = labels.cat.categories.map(label_text)
    if not texts.is_unique:
        twins = labels.cat.categories[texts.duplicated(keep=False)].tolist()
        raise DataError(f"y holds {twins}, which are one label to Weka. Give y one type, as with astype(str).")
    return labels


def _has_names(X: Any) -> bool:
    return isinstance(X, Dataset) or (isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns))


def _frame(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return as_frame(X)
    if isinstance(X, Dataset):
        return X.X
    try:
        checked = check_array(_typed_cells(X), dtype=None, accept_sparse=True, ensure_all_finite=False)
    except ValueError as error:
        raise DataError(f"X is not a table of rows and columns. {error}") from None
    return as_frame(checked)


def _typed_cells(values: Any) -> Any:
    """Left to itself, NumPy would turn the numbers in a list of mixed types into text."""
    return np.array(values, dtype=object) if isinstance(values, list | tuple) else values


def _target(y: Any, features: pd.DataFrame) -> pd.Series[Any]:
    """y with the index of `features`, and a name that none of them has."""
    if y is None:
        raise DataError("This estimator requires y to be passed, but the target y is None.")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if not isinstance(y, pd.Series | pd.Categorical):
        try:
            y = column_or_1d(_typed_cells(y), warn=True)
        except ValueError as error:
            raise DataError(str(error)) from None
    if len(y) != len(features):
        raise DataError(f"X has {len(features)} rows but y has {len(y)}; they must be the same.")
    column = pd.Series(y).infer_objects().set_axis(features.index)
    if column.isna().all():
        raise DataError("Every value of y is missing (NaN).")
    name = "class" if column.name is None else str(column.name)
    if column.name is not None and name in features and features[name].equals(column):
        raise DataError(f"X still holds the class column {name!r}, which gives the answer away. Drop it from X.")
    while name in features:
        name += "_"
    refuse_infinity(column.to_frame(name))
    return column.rename(name)
