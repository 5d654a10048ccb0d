"""Whatever users hold their features and labels in, as pandas objects."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.columns import distinct_values
from wekabridge.errors import DataError

ATTRIBUTE_WEIGHTS = "attribute_weights"  # The key, in a frame's attrs, of its columns' weights by name.
TYPES_GUESSED = "types_guessed"  # True, in a frame's attrs, if its file declared no types.


def as_frame(X: Any) -> pd.DataFrame:
    """Features as a DataFrame with text for names; an array's columns become x0, x1 and so on."""
    if isinstance(X, pd.DataFrame):
        names = column_names(X)
        if names == list(X.columns):
            return X.copy(deep=False)
        return X.set_axis(names, axis="columns")
    if hasattr(X, "tocsc"):
        frame = sparse_frame(X)
    else:
        # Left to itself, NumPy would turn the numbers in a list of mixed rows into text.
        array = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
        if array.dtype.names:
            return pd.DataFrame(array)
        if array.ndim not in (1, 2):
            raise DataError(
                f"A table has rows and columns, but this {type(X).__name__} has {array.ndim} dimensions. "
                "Give a DataFrame, such as a Dataset's X, or an array of rows."
            )
        frame = pd.DataFrame(array).infer_objects()
    frame.columns = pd.Index([f"x{position}" for position in range(frame.shape[1])])
    return frame


def as_labels(y: Any) -> pd.Series[Any]:
    """Class labels as a categorical Series: in their categories' order if they have one, else sorted."""
    labels = y if isinstance(y, pd.Series) else pd.Series(y)
    if isinstance(labels.dtype, pd.SparseDtype):
        labels = pd.Series(labels.to_numpy(), labels.index, name=labels.name)
    if labels.dtype == object:
        distinct_values(labels)  # Refuses cells that can't be labels, naming the column.
    return labels.astype("category").rename("class" if labels.name is None else str(labels.name))


def with_class(features: pd.DataFrame, target: pd.Series[Any]) -> pd.DataFrame:
    """The features and then the class, with the features' attrs, which `concat` drops."""
    frame = pd.concat([features, target], axis="columns")
    frame.attrs = features.attrs
    return frame


def column_names(frame: pd.DataFrame) -> list[str]:
    """A frame's column names as text, which must tell them apart."""
    names = list(map(str, frame.columns.tolist()))
    if len(set(names)) < len(names):
        name, count = Counter(names).most_common(1)[0]
        raise DataError(f"{count} columns are named {name!r}. Weka needs a different name for each.")
    return names


def is_sparse(frame: pd.DataFrame) -> bool:
    return any(isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes)


def sparse_frame(matrix: Any) -> pd.DataFrame:
    """A SciPy sparse matrix as sparse columns, whose left-out cells are zero."""
    columns = matrix.tocsc().astype(float)
    columns.sum_duplicates()
    frame: pd.DataFrame = pd.DataFrame.sparse.from_spmatrix(columns)  # type: ignore[attr-defined]
    # pandas 3.0 takes the left-out cells for missing.
    for _, column in frame.items() if frame.shape[1] and frame.dtypes.iloc[0].fill_value != 0 else ():
        column.array.fill_value = 0.0
    return frame
