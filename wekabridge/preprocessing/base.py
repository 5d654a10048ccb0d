"""What every step shares: it learns a few numbers for each column, and changes one column at a time."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted

from wekabridge.data import Attribute, Bools, Dataset, Floats, Kind, Schema, as_frame, require_columns
from wekabridge.data.schema import encode_column
from wekabridge.errors import DataError

# What a step learned about one column, in types that JSON keeps exactly.
Rule = dict[str, Any]

# Separate arrays spare a copy of the table, but with a hundred of them pandas is slow, and warns.
MOST_SEPARATE_COLUMNS = 90


class Touched(NamedTuple):
    """How many `rows` and `cells` a step changed, and the `total_rows` that it saw."""

    rows: int
    cells: int
    total_rows: int

    @property
    def share(self) -> float:
        """The changed rows as a fraction of all rows."""
        return self.rows / max(self.total_rows, 1)


class ColumnStep(OneToOneFeatureMixin, TransformerMixin, BaseEstimator, ABC):
    """A transformer that treats each column alone, and so applies to any of those that it was fitted on.

    Attributes
    ----------
    rules_ : dict
        What was learned, by column name. Columns without a rule pass through.
    touched_ : Touched
        The rows and cells of the training data that the step changes.
    """

    kinds: ClassVar[tuple[Kind, ...]] = ("numeric",)
    rules_: dict[str, Rule]
    touched_: Touched
    feature_names_in_: NDArray[Any]

    @abstractmethod
    def _learn(self, column: pd.Series[Any], attribute: Attribute, y: Any) -> Rule | None:
        """The rule for a column of one of `kinds`, or None to leave it alone. `y` is as `fit` was given it."""

    @abstractmethod
    def _apply(self, column: pd.Series[Any], rule: Rule) -> tuple[Any, Bools]:
        """The column's new cells, and which of them changed."""

    def _check_settings(self) -> None:
        """Raise a SettingError for a parameter that makes no sense."""

    def _check_result(self, before: pd.DataFrame, after: pd.DataFrame) -> None:
        """Warn of whatever new rows lost."""

    @property
    def n_features_in_(self) -> int:
        return len(self.feature_names_in_)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's rule from these rows."""
        for _ in self._fit_columns(_frame(X), _classes(X, y)):
            pass
        return self

    def fit_transform(self, X: Any, y: Any = None) -> pd.DataFrame:
        """Learn the rules and apply them, in one pass."""
        frame = _frame(X)
        return _assembled(dict(self._fit_columns(frame, _classes(X, y))), frame)

    def transform(self, X: Any) -> pd.DataFrame:
        """Apply the rules to some or all of the fitted columns, matched by name."""
        check_is_fitted(self)
        frame = _frame(X)
        if not isinstance(X, pd.DataFrame | Dataset):
            if frame.shape[1] != self.n_features_in_:
                raise DataError(
                    f"X has {frame.shape[1]} features, but {type(self).__name__} is expecting "
                    f"{self.n_features_in_} features as input. Give a DataFrame to use only some columns."
                )
            frame.columns = pd.Index(self.feature_names_in_)
        require_columns(frame.columns, self.feature_names_in_)
        columns = {
            str(name): self._apply(column, self.rules_[str(name)])[0] if name in self.rules_ else column.array
            for name, column in frame.items()
        }
        changed = _assembled(columns, frame)
        self._check_result(frame, changed)
        return changed

    def _fit_columns(self, frame: pd.DataFrame, y: Any) -> Iterator[tuple[str, Any]]:
        """Fit, yielding each new column, so that a caller who needs none holds only one at a time."""
        self._check_settings()
        if not len(frame):
            raise DataError(f"{type(self).__name__} has no rows to learn from.")
        rules, rows, cells = {}, np.zeros(len(frame), dtype=bool), 0
        for attribute in Schema.of(frame):
            column = frame[attribute.name]
            rule = self._learn(column, attribute, y) if attribute.kind in self.kinds else None
            if rule is None:
                yield attribute.name, column.array
                continue
            rules[attribute.name] = rule
            values, changed = self._apply(column, rule)
            rows |= changed
            cells += int(np.count_nonzero(changed))
            yield attribute.name, values
        self.rules_ = rules
        self.touched_ = Touched(int(np.count_nonzero(rows)), cells, len(frame))
        self.feature_names_in_ = frame.columns.to_numpy(dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = []  # The output is a DataFrame.
        return tags


def encoded(column: pd.Series[Any], labels: list[str] | None = None) -> Floats:
    """A new array of a column's numbers or, given labels, of each cell's position among them."""
    name = str(column.name)
    attribute = Attribute(name, "numeric") if labels is None else Attribute(name, "nominal", tuple(labels))
    return encode_column(attribute, column)


def _assembled(columns: dict[str, Any], original: pd.DataFrame) -> pd.DataFrame:
    frame = pd.DataFrame(columns, index=original.index, copy=len(columns) > MOST_SEPARATE_COLUMNS)
    frame.attrs = original.attrs
    return frame


def _classes(X: Any, y: Any) -> Any:
    return X.y if y is None and isinstance(X, Dataset) else y


def _frame(X: Any) -> pd.DataFrame:
    if isinstance(X, Dataset):
        return X.X
    if not isinstance(X, pd.DataFrame):
        check_array(X, dtype=None, ensure_all_finite=False, input_name="X")
    return as_frame(X)
