"""Tables as users hold them (`Dataset`), as Weka describes them (`Schema`) and as Weka stores them (`Table`)."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekabridge.errors import DataError

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Kind: TypeAlias = Literal["numeric", "nominal", "string", "date", "relational"]

# Text is nominal unless it has this many values and hardly any of them repeat.
FREE_TEXT_MIN_VALUES = 20
FREE_TEXT_DISTINCT_SHARE = 0.9


def label_text(value: object) -> str:
    """Spell a value as a Weka label. 1 and 1.0 are one label, since pandas turns one into the other freely."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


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
        """Declare a column by its dtype: `category`, `bool` and repeating text are nominal, `string` is a string."""
        if isinstance(column.dtype, pd.CategoricalDtype) or pd.api.types.is_bool_dtype(column):
            return cls.nominal(name, column)
        if pd.api.types.is_numeric_dtype(column):
            return cls(name, "numeric")
        if pd.api.types.is_datetime64_any_dtype(column):
            return cls(name, "date")
        count = column.count()
        free_text = count >= FREE_TEXT_MIN_VALUES and column.nunique() > FREE_TEXT_DISTINCT_SHARE * count
        if free_text or getattr(column.dtype, "name", "") == "string":
            return cls(name, "string")
        return cls.nominal(name, column)

    @classmethod
    def nominal(cls, name: str, column: pd.Series[Any]) -> Attribute:
        """Declare any column as labels: in its categories' order if it has one, else sorted."""
        categories = column.astype("category").cat.categories
        return cls(name, "nominal", tuple(map(label_text, categories)))


@dataclass(frozen=True)
class Schema:
    """The names, types and label order of a table: what Weka calls a header."""

    attributes: tuple[Attribute, ...]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Schema:
        return cls(tuple(Attribute.of(str(name), column) for name, column in frame.items()))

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

    def encode(self, frame: pd.DataFrame) -> Table:
        """Turn a frame into Weka's numbers, matching columns and labels by name. Unseen labels become missing."""
        columns = {str(name): column for name, column in frame.items()}
        require_columns(self.names, columns)
        table = Table(self, np.empty((len(frame), len(self))))
        for position, attribute in enumerate(self):
            column = columns[attribute.name]
            if attribute.kind == "nominal":
                codes, found = pd.factorize(column)
                declared = {label: code for code, label in enumerate(attribute.labels)}
                recoded = np.array([*(declared.get(label_text(label), np.nan) for label in found), np.nan])[
                    codes
                ]
                if unseen := int((np.isnan(recoded) & (codes >= 0)).sum()):
                    table.unseen[attribute.name] = unseen
                table.values[:, position] = recoded
            elif attribute.kind == "string":
                codes, found = pd.factorize(column)
                table.pools[position] = list(map(str, found))
                table.values[:, position] = np.where(codes < 0, np.nan, codes)
            else:
                table.values[:, position] = column.to_numpy(dtype=float, na_value=np.nan)
        return table


@dataclass
class Table:
    """Rows as Weka stores them: one double a cell, with NaN for missing.

    A nominal cell is its label's position, a date is milliseconds since 1970 in UTC, and a string or
    relational cell is a position in its column's entry of `pools`.
    """

    schema: Schema
    values: Floats
    pools: dict[int, list[Any]] = field(default_factory=dict)
    weights: Floats | None = None
    unseen: dict[str, int] = field(default_factory=dict)

    def to_frame(self) -> pd.DataFrame:
        columns: dict[str, Any] = {}
        for position, attribute in enumerate(self.schema):
            cells = self.values[:, position]
            if attribute.kind in ("nominal", "string"):
                codes = np.nan_to_num(cells, nan=-1).astype(np.int64)
                labels = attribute.labels if attribute.kind == "nominal" else self.pools[position]
                decoded = pd.Series(pd.Categorical.from_codes(codes, pd.Index(labels, dtype=str)))
                columns[attribute.name] = decoded if attribute.kind == "nominal" else decoded.astype("string")
            else:
                columns[attribute.name] = cells
        return pd.DataFrame(columns)


@dataclass(eq=False)
class Dataset:
    """A table with what a DataFrame can't hold: its class column, row weights and relation name.

    `notes` says, in sentences for the user, whatever reading had to decide or change.
    """

    frame: pd.DataFrame
    target: str = ""
    weights: Floats = field(default_factory=lambda: np.empty(0))
    relation: str = "data"
    attribute_weights: Mapping[str, float] = field(default_factory=dict)
    date_formats: Mapping[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.target = self.target or self.frame.columns[-1]
        require_columns([self.target], self.frame.columns)
        if not len(self.weights):
            self.weights = np.ones(len(self.frame))

    @property
    def X(self) -> pd.DataFrame:
        return self.frame.drop(columns=self.target)

    @property
    def y(self) -> pd.Series[Any]:
        return self.frame[self.target]

    @property
    def schema(self) -> Schema:
        return Schema.of(self.frame)


def require_columns(wanted: Iterable[str], present: Iterable[str]) -> None:
    """Raise a DataError that names the first absent column and its nearest match."""
    known = dict.fromkeys(present)
    for name in wanted:
        if name not in known:
            near = difflib.get_close_matches(str(name), list(map(str, known)), n=1)
            hint = f" Did you mean {near[0]!r}?" if near else ""
            raise DataError(f"There is no column {name!r}.{hint}")


def as_frame(X: Any) -> pd.DataFrame:
    """Features as a DataFrame with text for names; an array's columns become x0, x1, ... as in scikit-learn."""
    if isinstance(X, pd.DataFrame):
        return X.rename(columns=str)
    return pd.DataFrame(np.asarray(X)).infer_objects().add_prefix("x")


def as_labels(y: Any) -> pd.Series[Any]:
    """Class labels as a categorical Series: in their categories' order if they have one, else sorted."""
    labels = y if isinstance(y, pd.Series) else pd.Series(y)
    return labels.astype("category").rename("class" if labels.name is None else str(labels.name))
