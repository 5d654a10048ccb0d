"""The rows that subsets are scored on: encoded once, and cut into training and test rows."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from wekabridge.data import Attribute, Bools, Ints, Schema, Table, as_frame, as_labels, require_columns
from wekabridge.errors import DataError
from wekabridge.evaluation.folds import cross_validation_folds
from wekabridge.learners.inputs import refuse_infinity
from wekabridge.twins.split import EncodedSplit


@dataclass(frozen=True)
class Splits:
    """`table` has the features and then the class; given test rows follow the training rows."""

    table: Table
    labels: "pd.Index[Any]"  # The classes as the user gave them, in Weka's order.
    classes: Ints  # -1 where the label is missing, and `n_classes` where only the test rows have it.
    pairs: list[tuple[Ints, Ints]]  # Each split's training and test positions.

    @classmethod
    def of(cls, X: Any, y: Any, folds: int, seed: int, test: tuple[Any, Any] | None) -> Self:
        features, labels = _paired(X, y)
        # The class may share a feature's name, and a subset's header must still be valid.
        target = max(features.columns, key=len) + "_class"
        schema = Schema((*Schema.of(features), Attribute.nominal(target, labels)))
        frame, declared = features.assign(**{target: labels.array}), labels.cat.categories
        if test is None:
            pairs = cross_validation_folds(labels, folds, seed)
        else:
            test_features, test_labels = _paired(*test)
            if not isinstance(test[0], pd.DataFrame) and test_features.shape[1] == features.shape[1]:
                test_features.columns = features.columns
            pairs = [(np.arange(len(labels)), len(labels) + np.arange(len(test_labels)))]
            frame = _stacked(schema, frame, test_features.assign(**{target: test_labels.array}))
            labels = pd.concat([labels.astype(object), test_labels.astype(object)])
        refuse_infinity(frame)
        table = schema.encode(frame)
        classes = np.where(labels.isna(), -1, np.nan_to_num(table.values[:, -1], nan=len(declared))).astype(np.int64)
        return cls(table, declared, classes, pairs)

    @property
    def features(self) -> Schema:
        return Schema(self.table.schema.attributes[:-1])

    @property
    def n_classes(self) -> int:
        return len(self.labels)

    def rows_of(self, split: int) -> EncodedSplit:
        train, test = self.pairs[split]
        train, values = train[self.classes[train] >= 0], self.table.values[:, :-1]
        return EncodedSplit(
            values[train], self.classes[train], values[test], self.features.label_counts, self.n_classes
        )

    def subtable(self, mask: Bools, rows: Ints) -> Table:
        """These rows of the masked features, and their class."""
        columns = np.flatnonzero(np.append(mask, True)).tolist()
        schema = Schema(tuple(self.table.schema.attributes[column] for column in columns))
        pools = {at: self.table.pools[column] for at, column in enumerate(columns) if column in self.table.pools}
        return Table(schema, self.table.values[np.ix_(rows, np.array(columns))], pools)


def _paired(X: Any, y: Any) -> "tuple[pd.DataFrame, pd.Series[Any]]":
    features, labels = as_frame(X), as_labels(y)
    if len(features) != len(labels):
        raise DataError(f"X has {len(features):,} rows, but y has {len(labels):,} labels.")
    if features.empty or not labels.count():
        raise DataError("Scoring needs at least one feature and one labelled row.")
    return features, labels


def _stacked(schema: Schema, train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    require_columns(schema.names, test.columns)
    return pd.concat([train, test[schema.names]], ignore_index=True)
