"""A table as users hold it."""

from __future__ import annotations

import operator
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wekabridge.data.classes import holds_quantities, some_labels
from wekabridge.data.columns import Floats, has_time_zone, is_declared_by, milliseconds_of, require_columns
from wekabridge.data.frames import ATTRIBUTE_WEIGHTS, as_frame, as_labels, is_sparse
from wekabridge.data.liac import frame_of_liac
from wekabridge.data.remembering import remembered, remembering
from wekabridge.data.schema import Attribute, Schema, Table
from wekabridge.errors import DataError, SettingError


@dataclass(eq=False, repr=False)
class Dataset:
    """A `frame`, with what that can't hold: its class column, its rows' `weights` and its `relation` name.

    `target` is the last column unless given. `attribute_weights`, `date_formats` (Java patterns) and
    `bag_schemas` (of relational columns) keep the rest of an ARFF header, by column name. `notes` says,
    in sentences for the user, whatever reading had to decide or change. `sparse` rows leave out their
    zeros in Weka and in files; a frame with sparse columns always has them.

    Readers fill in the rest. `declares_types` is true for a format whose header says which columns are
    numeric. `class_candidates` are the columns that the file points to when no class was named and the last
    column isn't plainly it: `X` and `y` then ask, until `with_target` has settled it. In a `multi_label`
    table they are its labels, of which only one may stay. `file_columns` are the names that a training table
    had before any column was dropped.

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
    declares_types: bool = False
    class_candidates: tuple[str, ...] = ()
    multi_label: bool = False
    file_columns: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.frame = as_frame(self.frame)
        if self.frame.columns.empty:
            raise DataError("The table has no columns.")
        self.target = str(self.target) or self.frame.columns[-1]
        require_columns([self.target], self.frame.columns)
        self.weights = np.asarray(self.weights, dtype=float) if len(self.weights) else np.ones(len(self.frame))
        self.sparse = self.sparse or is_sparse(self.frame)
        self._check_weights()
        if not self.multi_label and self.target != self.frame.columns[-1]:
            self.class_candidates = ()
        self.class_candidates = tuple(name for name in self.class_candidates if name in self.frame)
        self._known_schema: tuple[object, list[Any], Schema] | None = None

    def __repr__(self) -> str:
        n_rows, n_columns = self.frame.shape
        target = "not chosen" if self.class_question else repr(self.target)
        return f"<Dataset {self.relation!r}: {n_rows:,} rows, {n_columns:,} columns, class {target}>"

    def _repr_html_(self) -> str:
        """The first and last rows as a notebook shows them, below what the frame can't tell. All text is escaped."""
        from html import escape

        # Only the corners are rendered, however large the table. pandas leaves out the middle of what is left.
        rows, columns = (np.r_[:size] if size <= 40 else np.r_[:20, size - 20 : size] for size in self.frame.shape)
        table = self.frame.iloc[rows, columns].to_html(max_rows=10, max_cols=20, na_rep="?")
        remarks = [*filter(None, [self.class_question]), *self.notes]
        items = "".join(f"<li>{escape(remark)}</li>" for remark in remarks)
        return f"<div><p><b>{escape(repr(self)[1:-1])}</b></p>{table}{f'<ul>{items}</ul>' if items else ''}</div>"

    @classmethod
    def from_table(cls, table: Table, relation: str = "data", target: str = "") -> Dataset:
        """A `table` of Weka's numbers as a Dataset, named `relation`, whose class is `target` or the last column."""
        return cls(
            table.to_frame(),
            target,
            table.row_weights,
            relation,
            attribute_weights={a.name: a.weight for a in table.schema if a.weight != 1},
            date_formats={a.name: a.date_format for a in table.schema if a.date_format},
            bag_schemas={a.name: a.inner for a in table.schema if a.inner},
            sparse=table.is_sparse,
            declares_types=True,
        )

    @property
    def X(self) -> pd.DataFrame:
        """Every column but the class. Any attribute weights go with it, in its `attrs`."""
        self.require_class()
        features = self.frame.drop(columns=self.target)
        if self.attribute_weights:
            features.attrs[ATTRIBUTE_WEIGHTS] = dict(self.attribute_weights)
        return features

    @property
    def y(self) -> pd.Series[Any]:
        """The class column."""
        self.require_class()
        return self.frame[self.target]

    @property
    def schema(self) -> Schema:
        """The header that Weka gets for this table. It is worked out again only if the frame may have changed it."""
        weights = dict(self.frame.attrs.get(ATTRIBUTE_WEIGHTS, {})), dict(self.attribute_weights)
        key, dtypes = (self.frame.columns.tolist(), weights), self.frame.dtypes.tolist()
        # Dtypes are compared by identity, since pandas calls the same labels in another order equal.
        if (known := self._known_schema) and known[0] == key and all(map(operator.is_, known[1], dtypes)):
            return known[2]
        schema = Schema(tuple(map(self._with_declarations, Schema.of(self.frame))))
        if all(map(is_declared_by, dtypes)):
            self._known_schema = key, dtypes, schema
        return schema

    @property
    def class_question(self) -> str | None:
        """What must be answered before anything is predicted, if the class is in doubt."""
        candidates = self.class_candidates
        if self.multi_label and set(candidates) - {self.target}:
            cause = f"{self.relation!r} has {len(candidates)} label columns ({some_labels(candidates)})."
            remedy = "Name the one to predict, and the others are left out"
        elif candidates and self.target == self.frame.columns[-1] and self.target not in candidates:
            cause = f"In {self.relation!r}, {candidates[0]!r} looks like the class, but {self.target!r} comes last."
            remedy = "Name the one to predict"
        else:
            return None
        return f"{cause} {remedy}: --target COLUMN, or in Python read(..., target={candidates[0]!r})."

    @property
    def is_regression(self) -> bool:
        """Whether the class is quantities: declared numeric by its file, or else more than a few whole numbers."""
        return self.y.dtype.kind in "iufM" if self.declares_types else holds_quantities(self.y)

    def require_class(self) -> None:
        """Raise a DataError that asks which column is the class, if that is in doubt."""
        if question := self.class_question:
            raise DataError(question)

    def with_target(self, name: str) -> Dataset:
        """The same table with the column `name` as its class, and without a multi-label table's other labels."""
        labels = self.class_candidates if self.multi_label else ()
        data = replace(self, target=name, class_candidates=(), multi_label=False)
        if name not in labels or not (others := [label for label in labels if label != name]):
            return data
        note = f"Left out the {len(others)} other labels: {some_labels(others)}. --raw (layout=False) keeps them."
        return replace(data.without(others), notes=[*self.notes, note])

    def without(self, columns: Collection[str]) -> Dataset:
        """The same table without these `columns`, none of which may be the class."""
        require_columns(columns, self.frame.columns)
        if self.target in columns:
            raise SettingError(
                f"{self.target!r} is the class, so it can't be left out. "
                "Name another class with --target (target= in Python)."
            )
        return replace(self, frame=self.frame.drop(columns=list(columns))) if len(columns) else self

    def for_task(self, regression: bool | None = None) -> Dataset:
        """The table with a numeric class as quantities if `regression`, else as labels. None asks `is_regression`."""
        name, y = self.target, self.y
        regression = self.is_regression if regression is None else regression
        if y.dtype.kind not in "iufM":
            if regression:
                raise DataError(f"The class {name!r} of {self.relation} isn't numeric, so this can't be regression.")
            return self
        frame = self.frame.copy(deep=False)
        if regression:
            frame[name] = milliseconds_of(y) if y.dtype.kind == "M" else y
            note = f"The class {name!r} is numeric, so this is regression. --task classification makes it labels."
        else:
            frame[name] = as_labels(y)
            note = f"The class {name!r} holds numbers, taken as labels. --task regression makes them quantities."
        return replace(self, frame=frame, notes=[*self.notes, note], declares_types=True)

    def take(self, rows: ArrayLike) -> Dataset:
        """The rows at the positions in `rows`, with their weights, numbered from 0 again."""
        positions = np.asarray(rows) if np.size(rows) else np.empty(0, dtype=int)
        frame = self.frame.iloc[positions].reset_index(drop=True)
        return replace(self, frame=frame, weights=self.weights[positions], notes=list(self.notes))

    def with_class_last(self) -> Dataset:
        """The same table with its class as the last column, where Weka looks for it."""
        return replace(self, frame=self.frame[[*self.frame.columns.drop(self.target), self.target]])

    def to_frame(self) -> pd.DataFrame:
        """The frame, with the class, the weights and the rest of the header in its `attrs`, for `write` to find."""
        facts = {"target": self.target, "relation": self.relation, "declares_types": self.declares_types}
        declared = {"attribute_weights": dict(self.attribute_weights), "date_formats": dict(self.date_formats)}
        return remembering(self.frame, self.weights, facts | declared)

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
            # A pattern no longer fits a column that has since gained or lost its time zone.
            fits = has_time_zone(self.date_formats[name]) == has_time_zone(attribute.date_format)
            return (
                replace(attribute, date_format=self.date_formats[name]) if fits or self._is_empty(name) else attribute
            )
        if name in self.bag_schemas and self._bags_fit(attribute):
            return replace(attribute, kind="relational", inner=self.bag_schemas[name])
        return attribute

    def _is_empty(self, name: str) -> bool:
        return not self.frame[name].count()

    def _bags_fit(self, attribute: Attribute) -> bool:
        """Whether a relational column still has the shape that it was declared with."""
        if attribute.inner is None:
            return self._is_empty(attribute.name)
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
    if not isinstance(data, list | tuple) and not hasattr(data, "__array__") and not hasattr(data, "tocsc"):
        raise DataError(
            f"A {type(data).__name__} is not a table. Give a Dataset, a DataFrame, an array or a list of rows."
        )
    frame = data.to_frame() if isinstance(data, pd.Series) else data
    facts = remembered(frame) if isinstance(frame, pd.DataFrame) else {}
    if isinstance(frame, pd.DataFrame) and (named := [n for n in frame.index.names if n not in (None, *frame)]):
        frame = frame.reset_index(named)
    dataset = Dataset(frame, **facts)
    if isinstance(frame, list | tuple) or getattr(frame, "dtype", None) == np.dtype(object):
        # NumPy makes an array of anything.
        for cell in dataset.frame.iloc[0] if len(dataset.frame) else ():
            if not pd.api.types.is_scalar(cell) and not isinstance(cell, pd.DataFrame):
                raise DataError(
                    f"A table's cells are numbers, text or dates, but this one has a {type(cell).__name__}."
                )
    return dataset
