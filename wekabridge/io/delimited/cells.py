"""Whether a column of text holds numbers, dates or labels, and the values of the first two."""

import re
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Bools, Floats
from wekabridge.errors import DataError, SettingError
from wekabridge.io.delimited import numbers
from wekabridge.io.delimited.column import TextColumn
from wekabridge.io.delimited.dates import ANY_DATE, ISO, date_readings
from wekabridge.io.delimited.labels import labels_of
from wekabridge.io.delimited.numbers import NumberStyle

Readings = list[dict[str, float]]

# With more different numbers than this, a column is a measurement, however many words it has.
FEW_NUMBERS = 12
# Quoted whole numbers are labels, as R's factors are, unless they are as varied as this.
MANY_LABELS = 100
RANGE = re.compile(r"[<>≤≥]=?\s?[\d.]+|\d+\s?(?:\+|-\s?\d+|-?(?:or )?more)|more")
WITH_UNIT = re.compile(r"[-+]?\d[\d.,]*\s?([^\W\d_]{1,5}(?:/\w+)?|°\w?)")
HEXADECIMAL = re.compile("0x[0-9a-fA-F]{1,13}")
SCALED = re.compile(r"(\d{1,3}\.\d) ([MGT])")
POWERS = {"M": 6, "G": 9, "T": 12}


def typed_values(column: TextColumn, kind: str | None, style: NumberStyle, *, dates: bool = True) -> Any:
    """The column as the given kind, or as the kind that its cells suggest. Unless `dates` are used, none is refused."""
    if kind in ("nominal", "string"):
        return labels_of(column, kind)
    if kind and kind.startswith("date"):
        return _dates(column, kind.partition(":")[2] or None)
    if kind is None:
        # Text in quotes is taken at its word, unless it is a date beyond doubt.
        dated = column.where(ISO.fullmatch if column.is_declared_text else ANY_DATE.fullmatch)
        if column.rows(dated) > column.rows(column.present) / 2:
            try:
                return _dates(column, None)
            except DataError as doubt:
                if dates:
                    raise
                column.note(f"was kept as text, since on {doubt}")
                return labels_of(column, "string")
    readings = list(map(numbers.readings, column.texts))
    _add_other_notations(column, readings, is_numeric=bool(kind))
    if style.given:
        readings = [{mark: own[mark] for mark in own if mark == style.decimal} for own in readings]
    if kind:
        _settle_words(column, readings, strict=kind == "numeric:strict")
    elif not _holds_numbers(column, _are_numbers(readings) & column.present):
        return labels_of(column, None)
    return _numbers(column, readings, style)


def _are_numbers(readings: Readings) -> Bools:
    return np.fromiter(map(bool, readings), bool, len(readings))


def _holds_numbers(column: TextColumn, numeric: Bools) -> bool:
    words = column.present & ~numeric
    if not numeric.any():
        _refuse_units(column, words)
        blank = column.where(lambda text: text.lower() in ("", "?", "nan", "na")) | (column.counts == 0)
        return bool(blank.all()) and not column.is_declared_text
    if column.is_declared_text:
        whole = all(re.fullmatch(r"-?\d+", text) for text in column.among(numeric))
        padded = any(re.match(r"0\d", text) for text in column.among(numeric))
        if words.any() or padded or (whole and numeric.sum() <= MANY_LABELS):
            column.note("has its numbers in quotes, so it was read as labels.")
            return False
    if not words.any():
        return True
    few = numeric.sum() <= FEW_NUMBERS
    ranges = few and all(map(RANGE.fullmatch, column.among(words)))
    mostly_numbers = column.rows(numeric) >= column.rows(words) or (not few and numeric.sum() > words.sum())
    if mostly_numbers and not ranges:
        on_top = " If this is a row of units or a second header, remove it." * _only_on_top(column, words)
        raise column.error(
            words,
            f"is not a number, unlike {column.rows(numeric):,} other cells.{on_top} Correct the cell, or force the "
            f"type: {column.forcing('nominal')} keeps every cell, as a label; 'numeric' would lose the "
            f"{column.rows(words):,} that are not numbers.",
        )
    column.note(
        f"has both numbers, such as {column.example(numeric)}, and words, such as {column.example(words)}, "
        "so it was read as labels."
    )
    return False


def _only_on_top(column: TextColumn, words: Bools) -> bool:
    return column.rows(words) == 1 and bool(words[column.codes[0]])


def _add_other_notations(column: TextColumn, readings: Readings, *, is_numeric: bool) -> None:
    """Among numbers, network tools write some ports as 0x1f, and counts of a million or more as 1.3 M."""
    plain = [value for own in readings for value in own.values()]
    if not (plain or is_numeric) or (column.is_declared_text and not is_numeric):
        return
    found: dict[int, float] = {}
    are_counts, largest = all(value.is_integer() for value in plain), max(plain, default=0)
    for position in np.flatnonzero(column.present & ~_are_numbers(readings)).tolist():
        if HEXADECIMAL.fullmatch(text := column.texts[position]):
            found[position] = float(int(text, 16))
        elif are_counts and (scaled := SCALED.fullmatch(text)) and largest < 10 ** (power := POWERS[scaled[2]]):
            found[position] = float(f"{scaled[1]}e{power}")
    # Among other words, these are words too.
    if is_numeric or len(found) == (column.present & ~_are_numbers(readings)).sum():
        for position, value in found.items():
            readings[position] = dict.fromkeys(".,", value)


def _refuse_units(column: TextColumn, words: Bools) -> None:
    texts = column.among(words)
    if len(texts) <= FEW_NUMBERS or column.is_declared_text or not all(map(WITH_UNIT.fullmatch, texts)):
        return
    if len({WITH_UNIT.sub(r"\1", text) for text in texts}) <= 3:  # Such as B, kB and MB.
        remedy = f"Remove the units, or keep the cells as labels: {column.forcing('nominal')}."
        raise column.error(words, f"is a number with a unit. {remedy}")


def _settle_words(column: TextColumn, readings: Readings, *, strict: bool) -> None:
    """In a column that must be numeric, words are missing or, if strict, refused."""
    words = column.present & ~_are_numbers(readings)
    if words.any():
        if strict:
            raise column.error(words, "is not a number. Correct the cell, empty it, or remove its row.")
        if (words == column.present).all():
            raise column.error(words, "is not a number, and neither is any other cell of the column.")
        column.note(
            f"has cells that are not numbers, such as {column.example(words)}. "
            f"They were made missing: {column.rows(words):,} in all."
        )


def _numbers(column: TextColumn, readings: Readings, style: NumberStyle) -> Floats:
    mark = _decimal_mark(column, readings, style)
    written = _are_numbers(readings)
    units = list(map(numbers.unit_of, column.among(written)))
    if len(set(units) - {""}) > 1 or ("%" in units and "" in units):
        other = column.where(lambda text: numbers.unit_of(text) != units[0])
        raise column.error(written & other, f"is not in the same unit as {column.example(written)}.")
    values: Floats = np.array([own.get(mark, next(iter(own.values()), np.nan)) for own in readings])
    dressed = written & column.where(lambda text: numbers.plain_number(text.strip(), style.assumed) is None)
    if dressed.any():
        column.note(f"has numbers such as {column.example(dressed)}, read as {values[dressed][0]:.15g}.")
    return values[column.codes]


def _decimal_mark(column: TextColumn, readings: Readings, style: NumberStyle) -> str:
    """The mark that the column's own cells prove, or else the file's. Without either, 1,234 is an error."""
    proven = {next(iter(own)) for own in readings if len(own) == 1}
    if len(proven) == 1:
        return proven.pop()
    if style.decimal and not proven:
        return style.decimal
    doubtful = np.array([len(set(own.values())) > 1 for own in readings], bool)
    if doubtful.any() and (proven or style.assumed != "." or "," in "".join(column.among(doubtful))):
        low, high = sorted(readings[int(doubtful.argmax())].values(), key=abs)
        raise column.error(
            doubtful,
            f"could be {low:g} or {high:g}. Name the decimal mark: decimal='.' or decimal=',' in Python, or --decimal.",
        )
    return "."


def _dates(column: TextColumn, pattern: str | None) -> pd.DatetimeIndex:
    texts = [text.strip() * present for text, present in zip(column.texts, column.present.tolist(), strict=True)]
    try:
        found = date_readings(texts, pattern)
    except (ValueError, re.error) as error:
        raise SettingError(f"The date format {pattern!r} of column {column.name!r} is not valid: {error}") from None
    if len(found) > 1:
        (first, dates), (second, others) = list(found.items())[:2]
        raise column.error(
            column.present & (dates != others),
            f"could have the day or the month first. Give the format, {first} or {second}, as in "
            f"{column.forcing(f'date:{first}')}. Or leave the column out with --drop (drop= or needed= in Python).",
        )
    dates = next(iter(found.values()), pd.DatetimeIndex([pd.NaT] * len(texts)))
    if (unread := column.present & dates.isna()).any():
        raise column.error(
            unread,
            f"is not a date of the form {next(iter(found), '%Y-%m-%d')}. Correct it, give the format as in "
            f"'date:%d/%m/%Y', or keep the column as text: {column.forcing('string')}.",
        )
    return dates[column.codes]
