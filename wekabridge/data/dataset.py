"""A table as users hold it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wekabridge.data.columns import Floats, require_columns
from wekabridge.data.frames import ATTRIBUTE_WEIGHTS, as_frame, is_sparse
from wekabridge.data.liac import frame_of_liac
from wekabridge.data.schema import Attribute, Schema, Table
from wekabridge.errors import DataError


@dataclass(eq=False, repr=False)
class Dataset:
    """A table with what a DataFrame can't hold: its class column, row weights and relation name.

    `target` is the last column unless given. `attribute_weights`, `date_formats` (Java patterns) and
    `bag_schemas` (of relational columns) keep the rest of an ARFF header, by column name. `notes` says,
    in sentences for the user, whatever reading had to decide or change. `sparse` rows leave out their
    zeros in Weka and in files; a frame with sparse columns always has them.

    >>> data = Dataset(pd.DataFrame({"depth": [1.5, 2.0], "soil": ["sand", "clay"]}), weights=[1, 3])
    >>> data
    <Dataset 'data': 2 rows, 2 columns, class 'soil'>
    >>> data.take([1]).weights
    array([3.])
    """

    frame: pd.DataFrame
    target: str = ""
    weights: Floats = field(default_factory=lambda: np.empty(0))
    relation: str = "data"
    attribute_weights: Mapping[str, float] = field(default_factory=dict)
    date_formats: Mapping[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    bag_schemas: Mapping[str, Schema] = field(default_factory=dict)
    sparse: bool = False

    def __post_init__(self) -> None:
        self.frame = as_frame(self.frame)
        if self.frame.columns.empty:
            raise DataError("The table has no columns.")
        self.target = str(self.target) or self.frame.columns[-1]
        require_columns([self.target], self.frame.columns)
        self.weights = np.asarray(self.weights, dtype=float) if len(self.weights) else np.ones(len(self.frame))
        self.sparse = self.sparse or is_sparse(self.frame)
        self._check_weights()

    def __repr__(self) -> str:
        n_rows, n_columns = self.frame.shape
        return f"<Dataset {self.relation!r}: {n_rows:,} rows, {n_columns:,} columns, class {self.target!r}>"

    @classmethod
    def from_table(cls, table: Table, relation: str = "data", target: str = "") -> Dataset:
        return cls(
            table.to_frame(),
            target,
            table.row_weights,
            relation,
            attribute_weights={a.name: a.weight for a in table.schema if a.weight != 1},
            date_formats={a.name: a.date_format for a in table.schema if a.date_format},
            bag_schemas={a.name: a.inner for a in table.schema if a.inner},
            sparse=table.is_sparse,
        )

    @property
    def X(self) -> pd.DataFrame:
        """Every column but the class. Any attribute weights go with it, in its `attrs`."""
        features = self.frame.drop(columns=self.target)
        if self.attribute_weights:
            features.attrs[ATTRIBUTE_WEIGHTS] = dict(self.attribute_weights)
        return features

    @property
    def y(self) -> pd.Series[Any]:
        """The class column."""
        return self.frame[self.target]

    @property
    def schema(self) -> Schema:
        """The header that Weka gets for this table."""
        return Schema(tuple(map(self._with_declarations, Schema.of(self.frame))))

    def take(self, rows: ArrayLike) -> Dataset:
        """The rows at these positions, with their weights, numbered from 0 again."""
        positions = np.asarray(rows) if np.size(rows) else np.empty(0, dtype=int)
        frame = self.frame.iloc[positions].reset_index(drop=True)
        return replace(self, frame=frame, weights=self.weights[positions], notes=list(self.notes))

    def with_class_last(self) -> Dataset:
        """The same table with its class as the last column, where Weka looks for it."""
        return replace(self, frame=self.frame[[*self.frame.columns.drop(self.target), self.target]])

    def to_table(self, *, sparse: bool = False) -> Table:
        """The rows and their weights as Weka stores them. With `sparse`, sparse rows stay so."""
        self._check_weights()
        encode = self.schema.encode_sparse if sparse and self.sparse else self.schema.encode
        return replace(encode(self.frame), weights=self.weights)

    def _check_weights(self) -> None:
        if self.weights.shape != (len(self.frame),):
            raise DataError(
                f"There are {self.weights.size:,} weights for {len(self.frame):,} rows. "
                "Dataset.take picks rows together with their weights."
            )
        if not (fit := np.isfinite(self.weights) & (self.weights >= 0)).all():
            row = fit.argmin()
            raise DataError(f"Row {row + 1} has the weight {self.weights[row]}. A weight is 0 or more.")

    def _with_declarations(self, attribute: Attribute) -> Attribute:
        name = attribute.name
        if name in self.attribute_weights:
            attribute = replace(attribute, weight=self.attribute_weights[name])
        if name in self.date_formats and attribute.kind == "date":
            return replace(attribute, date_format=self.date_formats[name])
        if name in self.bag_schemas and self._bags_fit(attribute):
            return replace(attribute, kind="relational", inner=self.bag_schemas[name])
        return attribute

    def _bags_fit(self, attribute: Attribute) -> bool:
        """Whether a relational column still has the shape that it was declared with."""
        if attribute.inner is None:
            return not self.frame[attribute.name].count()
        found, declared = (
            [(a.name, a.kind, a.labels) for a in schema]
            for schema in (attribute.inner, self.bag_schemas[attribute.name])
        )
        return found == declared


def as_dataset(data: Any) -> Dataset:
    """A Dataset from a frame, Series, array, sparse matrix or liac-arff dict. A named index is kept."""
    if isinstance(data, Dataset):
        return data
    if isinstance(data, Mapping):
        if not {"attributes", "data"} <= data.keys():
            raise DataError("A dict must have liac-arff's keys 'attributes' and 'data'. Or give a DataFrame.")
        return Dataset(frame_of_liac(data), relation=data.get("relation") or "data")
    frame = data.to_frame() if isinstance(data, pd.Series) else data
    if isinstance(frame, pd.DataFrame) and (named := [n for n in frame.index.names if n not in (None, *frame)]):
        frame = frame.reset_index(named)
    return Dataset(frame)
