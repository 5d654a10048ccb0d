"""Weka's view of a table: a header, and one double for each cell."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import columns
from wekabridge.data.columns import Floats, Ints, Kind
from wekabridge.data.frames import ATTRIBUTE_WEIGHTS, column_names, is_sparse, sparse_frame

BLOCK_CELLS = 1 << 19
# A bag is a plain DataFrame, so the weights of its rows, if it has any, travel in its `attrs`.
BAG_WEIGHTS = "weights"


def row_blocks(n_rows: int, n_columns: int, at_least: int = 1) -> Iterator[slice]:
    """Runs of rows that are small enough to copy freely."""
    step = max(at_least, BLOCK_CELLS // max(1, n_columns))
    return (slice(start, min(start + step, n_rows)) for start in range(0, n_rows, step))


@dataclass(frozen=True)
class Attribute:
    """One column's declaration."""

    name: str
    kind: Kind
    labels: tuple[str, ...] = ()
    date_format: str | None = None
    weight: float = 1.0
    inner: Schema | None = None

    @classmethod
    def of(cls, name: str, column: pd.Series[Any]) -> Attribute:
        """Declare a column by its dtype. Categories, truth values and text that repeats are nominal."""
        match kind := columns.kind_of(column):
            case "nominal":
                return cls.nominal(name, column)
            case "date":
                return cls(name, kind, date_format=columns.date_format_of(column))
            case "relational":
                return cls(name, kind, inner=Schema.of(pd.concat(list(column.dropna()))))
        return cls(name, kind)

    @classmethod
    def nominal(cls, name: str, column: pd.Series[Any]) -> Attribute:
        """Declare any column as labels: in its categories' order if it has one, else sorted."""
        return cls(name, "nominal", columns.labels_of(column))


@dataclass(frozen=True)
class Schema:
    """The names, types and label order of a table's `attributes`: what Weka calls a header.

    >>> schema = Schema.of(pd.DataFrame({"depth": [1.5, 2.0], "soil": ["sand", "clay"]}))
    >>> schema.encode(pd.DataFrame({"soil": ["sand"], "depth": [4]})).values
    array([[4., 1.]])
    >>> Schema.from_dict(schema.to_dict()) == schema
    True
    """

    attributes: tuple[Attribute, ...]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Schema:
        """The header that Weka would have for this `frame`."""
        attributes = (
            Attribute(name, "numeric") if dtype.kind in "iuf" else Attribute.of(name, frame.iloc[:, at])
            for at, (name, dtype) in enumerate(zip(column_names(frame), frame.dtypes, strict=True))
        )
        weights = frame.attrs.get(ATTRIBUTE_WEIGHTS, {})
        return cls(tuple(replace(a, weight=weights[a.name]) if a.name in weights else a for a in attributes))

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Schema:
        """The schema that `to_dict` gave as `saved`."""

        def attribute(labels: Any = (), inner: Any = None, **rest: Any) -> Attribute:
            return Attribute(labels=tuple(labels), inner=inner and cls.from_dict(inner), **rest)

        return cls(tuple(attribute(**entry) for entry in saved["attributes"]))

    def to_dict(self) -> dict[str, Any]:
        """The schema in the types that JSON has."""
        return {
            "attributes": [
                vars(attribute)
                | {"labels": list(attribute.labels), "inner": attribute.inner and attribute.inner.to_dict()}
                for attribute in self
            ]
        }

    def __iter__(self) -> Iterator[Attribute]:
        return iter(self.attributes)

    def __len__(self) -> int:
        return len(self.attributes)

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self]

    @property
    def label_counts(self) -> Ints:
        """The number of labels of each attribute; 0 where it isn't nominal."""
        return np.array([len(attribute.labels) for attribute in self], dtype=np.int64)

    def types(self, without: str | None = None) -> dict[str, str]:
        """The `types=` that make another file's columns the same kinds as these, but for the one named `without`."""
        return {a.name: a.kind for a in self if a.name != without and a.kind != "relational"}

    def encode(self, frame: pd.DataFrame, *, sparse: bool = False) -> Table:
        """A `frame` as Weka's numbers, with columns and labels matched by name. Unseen labels are missing.

        With `sparse`, a frame that has sparse columns gives a sparse table.
        """
        if sparse and is_sparse(frame):
            return self.encode_sparse(frame)
        table = Table(self, np.empty((len(frame), len(self))))
        table._fill_dense(self._in_order(frame))
        return table

    def encode_sparse(self, frame: pd.DataFrame) -> Table:
        """As `encode`, but any `frame` gives a sparse table."""
        table = Table(self, np.empty((0, len(self))))
        table._fill_sparse(self._in_order(frame))
        return table

    def _in_order(self, frame: pd.DataFrame) -> list[pd.Series[Any]]:
        by_name = dict(zip(column_names(frame), (column for _, column in frame.items()), strict=True))
        columns.require_columns(self.names, by_name)
        return [by_name[name] for name in self.names]


def encode_column(attribute: Attribute, column: pd.Series[Any]) -> Floats:
    """A new array of one column's cells, as `Schema.encode` gives them."""
    return np.array(Table(Schema((attribute,)), np.empty((0, 1)))._encode(0, column), dtype=np.float64)


@dataclass
class Table:
    """Rows as Weka stores them: one double a cell, with NaN for missing.

    A nominal cell is its label's position, a date is milliseconds since 1970 in UTC, and a string or
    relational cell is a position in its column's entry of `pools`, which holds texts or Tables.
    Only for a caller who asked for `sparse` can `values` be a SciPy CSR array.

    Encoding counts, by column, the cells with an `unseen` label and the integers that were `rounded`.
    """

    schema: Schema
    values: Floats
    pools: dict[int, list[Any]] = field(default_factory=dict)
    weights: Floats | None = None
    unseen: dict[str, int] = field(default_factory=dict)
    rounded: dict[str, int] = field(default_factory=dict)

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.values, np.ndarray)

    @property
    def row_weights(self) -> Floats:
        return np.ones(self.values.shape[0]) if self.weights is None else self.weights

    def rounding_notes(self) -> list[str]:
        """`rounded`, in sentences."""
        return [
            f"Column {name!r} has an integer with more digits than Weka's numbers keep in {count:,} of its rows, "
            "which was rounded. If these are codes, use --type COLUMN=nominal, or .astype('category')."
            for name, count in self.rounded.items()
        ]

    def column_in_place(self, position: int) -> tuple[Floats, Any]:
        """An array and an index into it, through which a column's stored cells can be read and changed."""
        values: Any = self.values
        return (values.data, values.indices == position) if self.is_sparse else (values.T, position)

    def to_frame(self) -> pd.DataFrame:
        """The table as users hold it. Numbers stored column by column are shared, not copied."""
        if self.is_sparse:
            frame = sparse_frame(self.values)
        else:
            frame = pd.DataFrame(np.asfortranarray(self.values), copy=False)
        decoded = {
            position: self._decode(position, frame[position].to_numpy())
            for position, attribute in enumerate(self.schema)
            if attribute.kind != "numeric"
        }
        for position, column in decoded.items():
            frame.isetitem(position, column)
        frame.columns = pd.Index(self.schema.names)
        return frame

    def _decode(self, position: int, cells: Floats) -> Any:
        attribute = self.schema.attributes[position]
        if attribute.kind == "date":
            dates = pd.Series(cells.round().astype("datetime64[ms]"))
            return dates.dt.tz_localize("UTC") if columns.has_time_zone(attribute.date_format) else dates
        codes = np.where(np.isnan(cells), -1, cells).astype(np.int32)
        if attribute.kind == "nominal":
            return pd.Categorical.from_codes(codes, pd.Index(attribute.labels, dtype=str))
        pool = self.pools[position]
        if attribute.kind == "string":
            return pd.array([*pool, None], dtype="string")[codes]
        bags = np.full(len(pool) + 1, None, dtype=object)
        for code, bag in enumerate(pool):
            bags[code] = bag.to_frame()
            if (bag.row_weights != 1).any():
                bags[code].attrs[BAG_WEIGHTS] = tuple(bag.row_weights)
        return bags[codes]

    def _encode(self, position: int, column: pd.Series[Any]) -> Floats:
        attribute = self.schema.attributes[position]
        if attribute.kind == "numeric":
            return columns.numbers_of(column)
        if attribute.kind == "date":
            milliseconds = columns.milliseconds_of(column)
            columns.require_same_zoning(column, attribute.date_format)
            return milliseconds
        if attribute.kind == "nominal":
            declared = {label: code for code, label in enumerate(attribute.labels)}
            cells, unseen = columns.label_codes(column, declared)
            if unseen:
                self.unseen[attribute.name] = unseen
            return cells
        if attribute.inner is not None:
            self.pools[position] = [_encode_bag(attribute.inner, bag) for bag in column.dropna()]
            return np.where(column.notna(), column.notna().cumsum() - 1, np.nan)
        codes, values = columns.distinct_values(column)
        pool: dict[str, int] = {}
        merged = [pool.setdefault(columns.label_text(value), len(pool)) for value in values]
        self.pools[position] = list(pool)
        return np.array([*merged, np.nan], dtype=np.float64).take(codes)

    def _count_rounded(self, ordered: list[pd.Series[Any]]) -> None:
        for attribute, column in zip(self.schema, ordered, strict=True):
            if attribute.kind == "numeric" and (rounded := columns.rounded_integers(column)):
                self.rounded[attribute.name] = len(rounded)

    def _fill_dense(self, ordered: list[pd.Series[Any]]) -> None:
        encoded = [
            column.to_numpy()  # Not copied as doubles until its rows are due.
            if attribute.kind == "numeric" and isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf"
            else self._encode(position, column)
            for position, (attribute, column) in enumerate(zip(self.schema, ordered, strict=True))
        ]
        # Filling whole columns of a row-major array would miss the cache at every cell.
        for rows in row_blocks(len(self.values), len(encoded) * 4, at_least=1024) if encoded else ():
            self.values[rows] = np.array([cells[rows] for cells in encoded], dtype=float).T
        self._count_rounded(ordered)

    def _fill_sparse(self, ordered: list[pd.Series[Any]]) -> None:
        from scipy.sparse import csc_array

        stored, rows = [], []
        for position, (attribute, column) in enumerate(zip(self.schema, ordered, strict=True)):
            array: Any = column.array
            if attribute.kind == "numeric" and isinstance(array, pd.arrays.SparseArray) and array.fill_value == 0:
                stored.append(array.sp_values.astype(float))
                rows.append(array.sp_index.to_int_index().indices)
            else:
                cells = self._encode(position, column)
                # A left-out string or bag would stand for whichever one a reader met first.
                rows.append(np.arange(len(cells)) if position in self.pools else np.flatnonzero(cells))
                stored.append(cells[rows[-1]])
        starts = np.cumsum([0, *map(len, rows)])
        shape = (len(ordered[0]), len(ordered))
        self.values = csc_array((np.concatenate(stored), np.concatenate(rows), starts), shape=shape).tocsr()
        self._count_rounded(ordered)


def _encode_bag(schema: Schema, bag: pd.DataFrame) -> Table:
    table = schema.encode(bag)
    if len(bag.attrs.get(BAG_WEIGHTS, ())) == len(bag):
        table.weights = np.array(bag.attrs.get(BAG_WEIGHTS, ()), dtype=float)
    return table
