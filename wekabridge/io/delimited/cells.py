"""What a column of text holds: numbers, dates, labels or free text. Each distinct cell is judged once."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Bools, Ints
from wekabridge.data.columns import FREE_TEXT_DISTINCT_SHARE, FREE_TEXT_MIN_VALUES
from wekabridge.errors import DataError, SettingError
from wekabridge.io.delimited import numbers
from wekabridge.io.delimited.dates import date_readings, looks_like_date
from wekabridge.io.delimited.numbers import NumberStyle
from wekabridge.io.delimited.scan import Texts
from wekabridge.io.delimited.spelling import unguarded

# With more different numbers than this, a column is a measurement, however many words it has.
FEW_NUMBERS = 12
# Quoted whole numbers are labels, as R's factors are, unless they are as varied as this.
MANY_LABELS = 100
RANGE = re.compile(r"[<>≤≥]=?\s?[\d.]+|\d+\s?(?:\+|-\s?\d+|-?(?:or )?more)|more")
WITH_UNIT = re.compile(r"[-+]?\d[\d.,]*\s?([^\W\d][^\W\d_]{0,4}(?:/\w+)?|°\w?)")
HEXADECIMAL = re.compile("0x[0-9a-fA-F]{1,13}")


class TextColumn:
    """Gives one column its type, and notes what it decided."""

    def __init__(self, name: str, column: Texts, lines: Ints, style: NumberStyle, notes: list[str]) -> None:
        self.name, self.codes, self.lines, self.style, self.notes = name, column.codes, lines, style, notes
        self.texts = [cell.text for cell in column.cells]
        self.quoted = np.array([cell.quoted for cell in column.cells], bool)
        self.counts = np.bincount(self.codes, minlength=len(self.texts))
        self.no_value = self._where([numbers.is_missing(text.strip()) for text in self.texts])
        self.present = ~self.no_value & (self.counts > 0)

    @cached_property
    def readings(self) -> list[dict[str, float]]:
        found = list(map(numbers.readings, self.texts))
        if self.style.given:
            return [
                {mark: value for mark, value in own.items() if mark == self.style.decimal} for own in found
            ]
        return found

    @cached_property
    def is_declared_text(self) -> bool:
        """Whether the file marks this column as text, by quotes that it doesn't need."""
        plain = self._where([bool(re.fullmatch(r'[^\s,;|"]+', text)) for text in self.texts])
        return bool(self.quoted[self.present].all() and (self.quoted & plain).any())

    def values(self, kind: str | None) -> Any:
        """The column as the given kind, or as the kind that its cells suggest."""
        if kind == "numeric":
            return self._forced_numbers()
        if kind and kind.startswith("date"):
            return self._dates(kind.partition(":")[2] or None)
        if kind is None:
            dates = self._rows(self._where(list(map(looks_like_date, self.texts))))
            if dates > self._rows(self.present) / 2 and not (self.is_declared_text and "/" in self.texts[0]):
                return self._dates(None)
            if self._holds_numbers():
                return self._numbers()
        return self._labels(kind)

    def _holds_numbers(self) -> bool:
        numeric = self._where(list(map(bool, self.readings))) & self.present
        words = self.present & ~numeric
        if not numeric.any():
            self._refuse_units(words)
            blank = self._where([text.lower() in ("", "?", "nan", "na") for text in self.texts])
            return bool((blank | (self.counts == 0)).all()) and not self.is_declared_text
        if self.is_declared_text:
            whole = all(re.fullmatch(r"-?\d+", text) for text in self._among(numeric))
            padded = any(re.match(r"0\d", text) for text in self._among(numeric))
            if words.any() or padded or (whole and numeric.sum() <= MANY_LABELS):
                self.notes.append(
                    f"Column {self.name!r} has its numbers in quotes, so it was read as labels."
                )
                return False
        if not words.any():
            return True
        few = numeric.sum() <= FEW_NUMBERS
        ranges = few and all(map(RANGE.fullmatch, self._among(words)))
        if not ranges and (
            self._rows(numeric) >= self._rows(words) or (not few and numeric.sum() > words.sum())
        ):
            raise self._error(
                words,
                f"is not a number, unlike {self._rows(numeric):,} other cells. Correct it, or force the column's "
                f"type: {self._forcing('numeric')} makes such cells missing, and 'nominal' keeps all as labels.",
            )
        self.notes.append(
            f"Column {self.name!r} has both numbers, such as {self._among(numeric)[0]}, and words, such as "
            f"{self._among(words)[0][:40]!r}, so it was read as labels."
        )
        return False

    def _refuse_units(self, words: Bools) -> None:
        if words.sum() > FEW_NUMBERS:
            units = {found and found[1] for found in map(WITH_UNIT.fullmatch, self._among(words))}
            if None not in units and len(units) <= 3:
                raise self._error(
                    words,
                    f"is a number with a unit. Remove the units, or keep labels: {self._forcing('nominal')}.",
                )

    def _forced_numbers(self) -> Any:
        for position, text in enumerate(self.texts):
            if HEXADECIMAL.fullmatch(text):
                self.readings[position] = dict.fromkeys(".,", float(int(text, 16)))
        words = self.present & ~self._where(list(map(bool, self.readings)))
        if words.any():
            if (words == self.present).all():
                raise self._error(words, "is not a number, and neither is any other cell of the column.")
            self.notes.append(
                f"Column {self.name!r}: cells that are not numbers, such as {self._among(words)[0][:40]!r}, "
                f"were made missing ({self._rows(words):,} in all)."
            )
        return self._numbers()

    def _numbers(self) -> Any:
        proven = {next(iter(found)) for found in self.readings if len(found) == 1}
        doubtful = self._where([len(set(found.values())) > 1 for found in self.readings])
        mark = min(proven) if len(proven) == 1 else None if proven else self.style.decimal
        if mark is None and doubtful.any():
            if proven or self.style.assumed != "." or any("," in text for text in self._among(doubtful)):
                low, high = sorted(self.readings[int(doubtful.argmax())].values(), key=abs)
                raise self._error(
                    doubtful,
                    f"could be {low:g} or {high:g}. Name the decimal mark: decimal='.' or decimal=',' in Python, "
                    "or --decimal with `wekabridge convert`.",
                )
        written = self._where(list(map(bool, self.readings)))
        units = [numbers.unit_of(text) for text in self._among(written)]
        if len(set(units) - {""}) > 1 or ("%" in units and "" in units):
            other = self._where([numbers.unit_of(text) != units[0] for text in self.texts])
            raise self._error(written & other, f"is not in the same unit as {self._among(written)[0]!r}.")
        values = np.array([own.get(mark or ".", next(iter(own.values()), np.nan)) for own in self.readings])
        for position in np.flatnonzero(written):
            if numbers.plain_number(self.texts[position].strip(), self.style.assumed) is None:
                self.notes.append(
                    f"Column {self.name!r} has numbers such as {self.texts[position]!r}, read as {values[position]:.15g}."
                )
                break
        return values[self.codes]

    def _dates(self, pattern: str | None) -> Any:
        texts = [
            text.strip() if present else "" for text, present in zip(self.texts, self.present, strict=True)
        ]
        try:
            found = date_readings(texts, pattern)
        except (ValueError, re.error) as error:
            raise SettingError(
                f"The date format {pattern!r} of column {self.name!r} is not valid: {error}"
            ) from None
        if len(found) > 1:
            (first, dates), (_, others) = list(found.items())[:2]
            raise self._error(
                self.present & (dates != others),
                f"could have the day or the month first. Give the format: {self._forcing(f'date:{first}')}.",
            )
        dates = next(iter(found.values()), pd.DatetimeIndex([pd.NaT] * len(texts)))
        if (unread := self.present & dates.isna()).any():
            raise self._error(
                unread,
                f"is not a date of the form {next(iter(found), '%Y-%m-%d')}. Correct it, give the format as in "
                f"'date:%d/%m/%Y', or keep the column as text: {self._forcing('string')}.",
            )
        return dates[self.codes]

    def _labels(self, kind: str | None) -> Any:
        # R writes a bare NA among quoted labels; Weka writes a bare ?, and Excel #N/A.
        gaps = self._where([text in ("?", "#N/A") for text in self.texts]) | (
            self.no_value & self.is_declared_text
        )
        absent = (gaps & ~self.quoted) | self._where([not text for text in self.texts]) | (self.counts == 0)
        labels = [None if gone else unguarded(text) for text, gone in zip(self.texts, absent, strict=True)]
        distinct = sorted({label for label in labels if label is not None})
        if all(map(numbers.PLAIN["."].fullmatch, distinct)):
            distinct.sort(key=float)
        positions = {label: position for position, label in enumerate(distinct)}
        codes = np.array([-1 if label is None else positions[label] for label in labels], np.int32)[
            self.codes
        ]
        column = pd.Categorical.from_codes(codes, pd.Index(distinct, dtype=str))
        count = self._rows(~absent)
        free_text = count >= FREE_TEXT_MIN_VALUES and len(distinct) > FREE_TEXT_DISTINCT_SHARE * count
        if kind == "string" or (kind is None and free_text):
            return pd.array(np.array([*distinct, None], dtype=object)[codes], dtype="string")
        for label in self._among(self.no_value & ~absent & ~self.quoted):
            if label.lower() != "none":
                self.notes.append(
                    f"In column {self.name!r}, {label!r} is a label. Only empty cells and ? are missing."
                )
        return column

    def _where(self, flags: Sequence[bool]) -> Bools:
        return np.array(flags, dtype=bool)

    def _among(self, chosen: Bools) -> list[str]:
        return [self.texts[position] for position in np.flatnonzero(chosen)]

    def _rows(self, chosen: Bools) -> int:
        return int(self.counts[chosen].sum())

    def _forcing(self, kind: str) -> str:
        return f"types={{{self.name!r}: {kind!r}}} (or `wekabridge convert --type`)"

    def _error(self, chosen: Bools, complaint: str) -> DataError:
        row = int(chosen[self.codes].argmax())
        cell = self.texts[self.codes[row]][:60]
        return DataError(f"line {self.lines[row]}, column {self.name!r}: {cell!r} {complaint}")
