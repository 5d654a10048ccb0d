"""The one container of features and classes: checked once, encoded once, and cut many times."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.bridge.transfer import to_java
from wekabridge.data import Attribute, Bools, Dataset, Floats, Ints, Schema, Table, as_frame, as_labels, matched_labels
from wekabridge.errors import DataError, SettingError
from wekabridge.evaluation.target import Target, as_quantities
from wekabridge.twins.base import TwinTable


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows to learn from or to test on.

    Attributes
    ----------
    X
        The features as the user gave them, since a Pipeline may want text or a sparse matrix.
    y : Series
        With the features' index; categorical unless this is regression.
    weights : array
    class_position : int or None
        How many features come before the class in Weka's header; None for all of them.
    declared : Schema or None
        The features' header, where a Dataset or the table that these rows came from settles it.
    """

    X: Any
    y: pd.Series[Any]
    weights: Floats
    class_position: int | None = None
    declared: Schema | None = None
    relation: str = "data"
    is_sparse: bool = False

    @classmethod
    def of(cls, X: Any, y: Any = None, sample_weight: Any = None, *, regression: bool = False) -> Examples:
        """From features and classes, or from a Dataset, which brings its weights, its header and its class's place."""
        if isinstance(X, Examples):
            return X
        count = len(X.frame) if isinstance(X, Dataset) else X.shape[0] if hasattr(X, "shape") else len(X)
        if not count:
            raise DataError("There are no rows to evaluate on.")
        if isinstance(X, Dataset):
            if y is not None:
                raise SettingError("A Dataset has its own class column. Give it alone, or give its X and y.")
            return cls._of_dataset(X, sample_weight, regression)
        index = X.index if isinstance(X, pd.Series) else pd.RangeIndex(count)
        features = as_frame(X) if isinstance(X, pd.DataFrame) else pd.DataFrame(index=index)
        rowwise = X.tocsr() if hasattr(X, "tocsr") else X
        return cls(rowwise, _classes(y, features, regression), _weights(sample_weight, np.ones(count)))

    @classmethod
    def _of_dataset(cls, data: Dataset, sample_weight: Any, regression: bool) -> Examples:
        if data.is_regression and not regression:
            raise DataError(
                f"The class {data.target!r} is numeric. Predict it with WekaRegressor or another regressor, "
                "or make it labels with astype('category')."
            )
        X, y = data.X, data.y
        plain_labels = isinstance(y.dtype, pd.CategoricalDtype) and y.cat.categories.inferred_type == "string"
        # Labels as a file gives them need none of the checks for which scikit-learn would have to be imported.
        classes = as_labels(y) if plain_labels and y.count() and not regression else _classes(y, X, regression)
        header = Schema(tuple(attribute for attribute in data.schema if attribute.name != data.target))
        position = list(data.frame.columns).index(data.target)
        return cls(X, classes, _weights(sample_weight, data.weights), position, header, data.relation, data.sparse)

    def __len__(self) -> int:
        return len(self.y)

    def __getstate__(self) -> dict[str, Any]:
        """A worker encodes the rows faster than it would receive them twice."""
        return {name: value for name, value in vars(self).items() if name not in ("features", "frame", "for_twins")}

    @property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @cached_property
    def target(self) -> Target:
        return Target.of(self.y)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The features under their names, which for an array are x0, x1 and so on."""
        return as_frame(self.X).set_axis(self.y.index)

    @cached_property
    def schema(self) -> Schema:
        """The features' header."""
        return Schema.of(self.frame) if self.declared is None else self.declared

    @cached_property
    def classes(self) -> Floats:
        """The classes as Weka stores them."""
        return self.target.encode(self.y)

    @cached_property
    def features(self) -> Table:
        """The features as Weka stores them."""
        encode = self.schema.encode_sparse if self.is_sparse else lambda frame: self.schema.encode(frame, sparse=True)
        table = encode(self.frame)
        cells: Any = table.values
        if np.isinf(cells.data if table.is_sparse else cells).any():
            from wekabridge.learners.inputs import refuse_infinity

            refuse_infinity(table.to_frame())
        return table

    @cached_property
    def for_twins(self) -> TwinTable:
        """One for all the learners and folds, which share through it whatever they derive from the rows."""
        position = len(self.schema) if self.class_position is None else self.class_position
        return TwinTable.of(self.features, self._class_attribute(self.target), position, self.classes)

    @property
    def table(self) -> Table:
        """All the rows as Weka stores them, with the class in its place."""
        return self.subtable()[0]

    def take(self, rows: Ints) -> Examples:
        """These rows, under the header of the whole."""
        if len(rows) == len(self) and (np.diff(rows) == 1).all():
            return self
        header: Schema | None
        if isinstance(self.X, pd.DataFrame):
            X, header = self.X.iloc[rows], self.schema
        else:
            from sklearn.utils import _safe_indexing

            X, header = _safe_indexing(self.X, rows), self.declared
        return replace(self, X=X, y=self.y.iloc[rows], weights=self.weights[rows], declared=header)

    def with_features(self, mask: Bools) -> Examples:
        """These features, with the class still between the same ones."""
        if mask.all():
            return self
        X = self.X.loc[:, mask] if isinstance(self.X, pd.DataFrame) else self.frame.loc[:, mask]
        return replace(self, X=X, class_position=self.position_among(mask), declared=self._header_of(mask))

    def spelt_like(self, known: Target) -> Examples:
        """As test rows: with their classes spelt as the training rows' are."""
        return self if known.labels is None else replace(self, y=as_labels(matched_labels(self.y, known.labels)))

    def matched_to(self, train: Examples) -> Examples:
        """As test rows: under the training rows' header, by name if both have names and else by position."""
        frame, names = self.frame, train.schema.names
        if not (_has_names(self.X) and _has_names(train.X)) and not set(names) <= set(frame.columns):
            if frame.shape[1] != len(names):
                raise DataError(f"The test rows have {frame.shape[1]} features, and the training rows {len(names)}.")
            frame = frame.set_axis(names, axis="columns")
        return replace(train, X=frame, y=self.y, weights=self.weights, declared=train.schema)

    def position_among(self, mask: Bools) -> int:
        return int(mask[: self.class_position].sum())

    def subtable(self, rows: Any = slice(None), mask: Bools | None = None) -> tuple[Table, int]:
        """These rows of the masked features with their class, as Weka stores them, and the class's position."""
        return self._with_class(rows, mask, self.target, self.classes[rows])

    def instances(self, rows: Any = slice(None), mask: Bools | None = None) -> Any:
        """`subtable`, in Java."""
        table, position = self.subtable(rows, mask)
        return to_java(table, self.relation, position)

    def without_classes(self, rows: Any, mask: Bools, target: Target) -> Any:
        """In Java, as queries for a model that was trained on `target`."""
        table, position = self._with_class(rows, mask, target, np.full_like(self.weights[rows], np.nan))
        return to_java(table, self.relation, position)

    def to_dataset(self) -> Dataset:
        """The whole table again. Text that the header declares nominal keeps all of the header's labels."""
        frame = self.frame.copy(deep=False)
        for attribute in self.schema:
            if attribute.kind == "nominal" and not isinstance(frame[attribute.name].dtype, pd.CategoricalDtype):
                frame[attribute.name] = Schema((attribute,)).encode(frame).to_frame()[attribute.name].array
            elif attribute.kind == "string":
                frame[attribute.name] = frame[attribute.name].astype("string")
        frame.insert(self.position_among(np.ones(len(self.schema), dtype=bool)), self.target.name, self.y.array)
        return Dataset(
            frame, self.target.name, self.weights, self.relation, sparse=self.is_sparse,
            attribute_weights={a.name: a.weight for a in self.schema if a.weight != 1},
            date_formats={a.name: a.date_format for a in self.schema if a.date_format},
            bag_schemas={a.name: a.inner for a in self.schema if a.inner},
        )  # fmt: skip

    def unseen_in(self, test: Examples) -> dict[str, int]:
        """By column, the test cells with a label, or a class, that these rows don't declare."""
        unseen = {}
        if isinstance(self.X, pd.DataFrame) and isinstance(test.X, pd.DataFrame):
            shared = (a for a in self.schema if a.kind == "nominal" and a.name in test.frame)
            unseen = Schema(tuple(shared)).encode(test.frame).unseen
        return unseen | self.target.unseen_in(test.y)

    def _header_of(self, mask: Bools) -> Schema:
        return Schema(tuple(self.schema.attributes[column] for column in np.flatnonzero(mask)))

    def _class_attribute(self, target: Target) -> Attribute:
        name = target.name
        while name in self.frame:  # An array's columns get their names only after its class has one.
            name += "_"
        return replace(target.attribute, name=name)

    def _with_class(self, rows: Any, mask: Bools | None, target: Target, classes: Floats) -> tuple[Table, int]:
        mask = np.ones(len(self.schema), dtype=bool) if mask is None else mask
        whole, columns, position = self.features, np.flatnonzero(mask).tolist(), self.position_among(mask)
        cells: Any = whole.values[rows] if mask.all() else whole.values[:, columns][rows]
        if whole.is_sparse:
            from scipy.sparse import csr_array, hstack

            cells = hstack([cells[:, :position], csr_array(classes[:, None]), cells[:, position:]], format="csr")
            cells.sort_indices()
        else:
            cells = np.concatenate([cells[:, :position], classes[:, None], cells[:, position:]], axis=1)
        attributes = list(self._header_of(mask))
        attributes.insert(position, self._class_attribute(target))
        columns.insert(position, -1)
        pools = {at: whole.pools[column] for at, column in enumerate(columns) if column in whole.pools}
        return Table(Schema(tuple(attributes)), cells, pools, self.weights[rows]), position


def _classes(y: Any, features: pd.DataFrame, regression: bool) -> pd.Series[Any]:
    from wekabridge.learners import inputs

    return inputs.numeric_target(as_quantities(y), features) if regression else inputs.class_labels(y, features)


def _weights(sample_weight: Any, default: Floats) -> Floats:
    if sample_weight is None and default.any():
        return default
    from wekabridge.learners import inputs

    weights = inputs.row_weights(default if sample_weight is None else sample_weight, len(default))
    assert weights is not None
    return weights


def _has_names(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns)
