"""One pandas column at a time: which kind of attribute it is, and its cells as Weka's numbers."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from wekabridge.errors import DataError

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Kind: TypeAlias = Literal["numeric", "nominal", "string", "date", "relational"]

# Text is nominal unless it has this many values and hardly any of them repeat.
FREE_TEXT_MIN_VALUES = 20
FREE_TEXT_DISTINCT_SHARE = 0.9
EXACT_INTEGERS = 2**53

_KIND_OF_DTYPE: dict[str, Kind] = {
    "b": "nominal", "i": "numeric", "u": "numeric", "f": "numeric", "c": "numeric",
    "m": "numeric", "M": "date",
}  # fmt: skip
_KIND_OF_OBJECTS: dict[str, Kind] = {
    "integer": "numeric", "floating": "numeric", "mixed-integer-float": "numeric", "decimal": "numeric",
    "date": "date", "datetime": "date", "datetime64": "date",
}  # fmt: skip


def label_text(value: object) -> str:
    """Spell a value as a Weka label. 1 and 1.0 are one label, since pandas swaps them freely."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def require_columns(wanted: Iterable[str], present: Iterable[str]) -> None:
    """Raise a DataError that names the first absent column and its nearest match."""
    known = dict.fromkeys(present)
    for name in wanted:
        if name not in known:
            spellings = {str(other).casefold(): str(other) for other in known}
            near = difflib.get_close_matches(str(name).casefold(), list(spellings), n=1)
            hint = f" Did you mean {spellings[near[0]]!r}?" if near else ""
            raise DataError(f"There is no column {name!r}.{hint}")


def is_declared_by(dtype: Any) -> bool:
    """Whether a dtype settles a column's attribute, whatever its cells are."""
    return dtype.kind in "biuf" or dtype.name in ("category", "string")


def kind_of(column: pd.Series[Any]) -> Kind:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype) or dtype.name.startswith("dictionary"):
        return "nominal"
    if dtype.kind in _KIND_OF_DTYPE:
        return _KIND_OF_DTYPE[dtype.kind]
    if dtype.name == "string":
        return "string"
    present = column.dropna()
    if kind := _KIND_OF_OBJECTS.get(types.infer_dtype(present)):
        return kind
    if len(present) and isinstance(present.iloc[0], pd.DataFrame):
        return "relational"
    distinct = len(distinct_values(present)[1])
    free_text = len(present) >= FREE_TEXT_MIN_VALUES and distinct > FREE_TEXT_DISTINCT_SHARE * len(present)
    return "string" if free_text else "nominal"


def distinct_values(column: pd.Series[Any]) -> tuple[NDArray[Any], list[Any]]:
    """Each cell's position among the column's distinct values (-1 where missing), and those values."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy(), column.dtype.categories.tolist()
    try:
        if isinstance(column.dtype, np.dtypes.ObjectDType) or getattr(column.dtype, "storage", "") == "python":
            # pandas compares an array of nothing but text only up to each first NUL; one None prevents that.
            codes, objects = pd.factorize(np.append(column.to_numpy(dtype=object), np.array([None])))
            return codes[:-1], objects.tolist()
        codes, values = pd.factorize(column)
    except (TypeError, NotImplementedError) as error:
        raise DataError(
            f"Column {column.name!r} holds containers ({error}). Each cell of the argument must be "
            "a string, a number, a date or a DataFrame."
        ) from error
    return codes, values.tolist()


def labels_of(column: pd.Series[Any]) -> tuple[str, ...]:
    """A column's labels: in its categories' order if it has one, else sorted."""
    values = distinct_values(column)[1]
    if not isinstance(column.dtype, pd.CategoricalDtype):
        if column.dtype.kind == "b" or (values and all(isinstance(value, bool) for value in values)):
            values = [False, True]
        values.sort(key=lambda value: (0, value) if isinstance(value, Real) else (1, label_text(value)))
    return tuple(dict.fromkeys(map(label_text, values)))


def label_codes(column: pd.Series[Any], declared: Mapping[str, int]) -> tuple[Floats, int]:
    """Each cell's position among the declared labels, and the number of cells with some other label."""
    cells, values = distinct_values(column)
    codes = np.array([*(declared.get(label_text(value), np.nan) for value in values), np.nan])
    unseen = np.flatnonzero(np.isnan(codes[:-1]))
    if not len(unseen):
        return codes[cells], 0
    # pandas reads the labels TRUE and 1.50 as True and 1.5, which have lost their spelling.
    by_meaning = {meaning_of(label): code for label, code in declared.items()}
    by_look = {as_seen(label): code for label, code in declared.items()}
    for position in unseen:
        text = label_text(values[position])
        is_number = isinstance(values[position], Real)
        codes[position] = by_meaning.get(meaning_of(text), np.nan) if is_number else by_look.get(as_seen(text), np.nan)
    return codes[cells], int((np.isnan(codes[cells]) & (cells >= 0)).sum())


def as_seen(label: str) -> str:
    """What a label has in common with spellings that can only mean the same, such as TRUE and true."""
    truth = label.lower() in ("true", "false")
    return label.lower() if truth else unicodedata.normalize("NFC", label).replace("\xa0", " ")


def meaning_of(label: str) -> float | str:
    """What all spellings of one number or truth value have in common."""
    try:
        return float(label)
    except ValueError:
        return label.lower() if label.lower() in ("true", "false") else label


def numbers_of(column: pd.Series[Any]) -> Floats:
    """Cells as doubles; a duration is its seconds."""
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype.kind in "cM":
        raise DataError(f"Column {column.name!r} should hold real numbers, but its dtype is {column.dtype}.")
    if column.dtype.kind in "biuf":
        plain = isinstance(column.dtype, np.dtype)
        return column.to_numpy(dtype=float) if plain else column.to_numpy(dtype=float, na_value=np.nan)
    cells, values = distinct_values(column)
    numbers: Floats = np.full(len(values) + 1, np.nan)
    for position in np.unique(cells[cells >= 0]):
        try:
            numbers[position] = float(values[position])
        except (TypeError, ValueError):
            raise DataError(
                f"Column {column.name!r} should hold numbers, but row {np.argmax(cells == position) + 1} "
                f"holds {values[position]!r}."
            ) from None
    return numbers.take(cells)


def rounded_integers(column: pd.Series[Any]) -> list[int]:
    """The integers in a column that no double equals."""
    if column.dtype.kind in "iu":
        integers = (column if isinstance(column.dtype, np.dtype) else column.dropna()).to_numpy()
        small = max(int(integers.max(initial=0)), -int(integers.min(initial=0))) <= EXACT_INTEGERS
        large = [] if small else integers.tolist()
    else:
        large = [cell for cell in column if isinstance(cell, int)] if column.dtype == object else []
    return [value for value in large if float(value) != value]


def milliseconds_of(column: pd.Series[Any]) -> Floats:
    """Dates as milliseconds since 1970. Those without a time zone count as UTC; text must be ISO 8601."""
    if column.dtype.kind in "biuf" and column.count():
        raise DataError(f"Column {column.name!r} should hold dates, but it holds numbers.")
    cells = column.astype(object) if isinstance(column.dtype, pd.ArrowDtype | pd.CategoricalDtype) else column
    dates = pd.to_datetime(cells, utc=True, format="ISO8601", errors="coerce")
    if (unread := dates.isna() & column.notna()).any():
        raise DataError(
            f"Column {column.name!r} should hold dates such as 2024-12-31 23:59:59, but row "
            f"{unread.argmax() + 1} holds {column.iloc[int(unread.argmax())]!r}."
        )
    exact = dates.dt.tz_localize(None).to_numpy()
    whole = exact.astype("datetime64[ms]")
    milliseconds: Floats = whole.astype(np.int64) + (exact - whole) / np.timedelta64(1, "ms")
    return milliseconds


def date_format_of(column: pd.Series[Any]) -> str:
    """The shortest ISO 8601 pattern, in Java's letters, that holds a column of dates."""
    fraction = ".SSS" if np.nansum(milliseconds_of(column) % 1000) else ""
    return f"yyyy-MM-dd'T'HH:mm:ss{fraction}{'XXX' if _is_zoned(column) else ''}"


def require_same_zoning(column: pd.Series[Any], date_format: str | None) -> None:
    """Refuse dates without a time zone where the format has one, and the reverse: their zone would be a guess."""
    if column.count() and (zoned := _is_zoned(column)) != has_time_zone(date_format):
        remedy = (
            "Convert them to the zone that those were in, and take it off: .dt.tz_convert(zone).dt.tz_localize(None)"
            if zoned
            else "Say which zone they are in, with .dt.tz_localize(zone), or in a file with an offset such as +09:00"
        )
        raise DataError(
            f"The dates in column {column.name!r} have {'a' if zoned else 'no'} time zone, unlike those that they "
            f"go with. {remedy}."
        )


def _is_zoned(column: pd.Series[Any]) -> bool:
    return any(pd.Timestamp(first).tzinfo for first in column.dropna().iloc[:1])


def has_time_zone(date_format: str | None) -> bool:
    return bool(re.search("[XZz]", re.sub("'[^']*'", "", date_format or "")))
