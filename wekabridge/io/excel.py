"""Excel workbooks. A sheet's cells are judged by the same rules as those of delimited text."""

from __future__ import annotations

import importlib.util
import io
import warnings
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Dataset, Floats, columns, label_text
from wekabridge.errors import DataError, SettingError, WekaBridgeError
from wekabridge.io.csv import spelled_values
from wekabridge.io.delimited.dialect import enough_rows
from wekabridge.io.delimited.grid import FirstRows, Scan, Texts
from wekabridge.io.delimited.numbers import proven_mark
from wekabridge.io.delimited.rows import Cell, Row
from wekabridge.io.delimited.spelling import guarded, unguarded
from wekabridge.io.delimited.table import Options, read_table
from wekabridge.io.formats import relation_of, require_flat
from wekabridge.io.source import check_size, open_binary

Cells = list[list[Any]]

MAX_ROWS, MAX_COLUMNS, MAX_CELL_CHARACTERS = 1_048_576, 16_384, 32_767
MAX_CELLS = 100_000_000


@dataclass(frozen=True)
class SheetGrid:
    """A sheet's filled rows by their lines, all equally long. Its numbers stay doubles unless they are among text."""

    rows: dict[int, list[Any]]
    decimal: str

    @classmethod
    def of(cls, rows: Cells, decimal: str) -> SheetGrid:
        rows = [[(value.strip() or None) if isinstance(value, str) else value for value in row] for row in rows]
        extents = [max((at + 1 for at, value in enumerate(row) if value is not None), default=0) for row in rows]
        width = max(extents, default=0)
        return cls({at + 1: (row + [None] * width)[:width] for at, row in enumerate(rows) if extents[at]}, decimal)

    @property
    def delimiter(self) -> str:
        return ";" if self.decimal == "," else ","

    @cached_property
    def first_rows(self) -> list[Row]:
        cells = ((line, list(map(self._cell, row))) for line, row in self.rows.items())
        return list(enough_rows(Row(line, row, "|".join(cell.text for cell in row)) for line, row in cells))

    def scan(self, top: FirstRows, mark: str, numbers: Collection[int], texts: Collection[int]) -> Scan:
        header = self.rows[top.header.line] if top.header and top.width > 1 else None
        lines = range(top.first_data_line, max(self.rows) + 1)
        below = {
            line: self.rows.get(line, [None] * top.width) for line in lines if top.keeps_empty_rows or line in self.rows
        }
        data = {line: row for line, row in below.items() if row != header}
        found: dict[int, Floats | Texts] = {}
        for at in (*numbers, *texts):
            values = [row[at] for row in data.values()]
            if at in texts:
                pool: dict[Cell, int] = {}
                codes = np.array([pool.setdefault(self._cell(value), len(pool)) for value in values], np.int32)
                found[at] = Texts(list(pool), codes)
            elif {type(value) for value in values} <= {int, float, type(None)}:
                found[at] = np.array(values, float)
        return Scan(found, np.array(list(data), np.int64), len(below) - len(data))

    def _cell(self, value: Any) -> Cell:
        if isinstance(value, float):
            return Cell(repr(value).removesuffix(".0").replace(".", self.decimal))
        return Cell("" if value is None else str(value).upper() if isinstance(value, bool) else str(value))


def read_excel(path: Path, *, sheet: str | None = None, **options: Any) -> Dataset:
    """Read a workbook's only filled sheet, or the one named. The other options are those of `read_csv`."""
    given = Options(**options)
    _require_openpyxl()
    with open_binary(path) as file:
        content = io.BytesIO(file.read())
    try:
        with zipfile.ZipFile(content) as archive:
            check_size(path, sum(member.file_size for member in archive.infolist()), len(content.getbuffer()))
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles and extensions that it skips.
            rows, notes = _sheet_rows(content, sheet)
    except (WekaBridgeError, MemoryError):
        raise
    # Damage surfaces as almost any exception of openpyxl, zipfile or the XML parser.
    except Exception as error:
        raise DataError(
            f"{path} can't be read as an .xlsx workbook ({error}). If it is an older .xls file or has a "
            "password, save it again from Excel as .xlsx or CSV."
        ) from None
    # Only numbers that are stored as text depend on a decimal mark.
    typed_in = {value for row in rows for value in row if isinstance(value, str)}
    decimal = given.decimal or ("," if proven_mark(typed_in) == "," else None)
    data = read_table(SheetGrid.of(rows, decimal or "."), relation_of(path), replace(given, decimal=decimal))
    data.notes[:0] = notes
    return data


def write_excel(data: Dataset, path: Path) -> None:
    """Write one sheet. Text never runs as a formula, and numbers keep every digit."""
    _require_openpyxl()
    import openpyxl

    require_flat(data, "Excel")
    if path.suffix.lower() != ".xlsx":
        raise SettingError(f"Workbooks are written as .xlsx, not {path.suffix}.")
    if len(data.frame) >= MAX_ROWS or data.frame.shape[1] > MAX_COLUMNS:
        raise DataError(
            f"The table has {len(data.frame):,} rows and {data.frame.shape[1]:,} columns, but a sheet holds "
            f"{MAX_ROWS - 1:,} and {MAX_COLUMNS:,}. Write CSV or Parquet instead."
        )
    stored = [_stored(column) for _, column in data.frame.items()]
    names = [(_stored_text(name, name), "s") for name in data.frame.columns]
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("data")

    def cell(value: Any, kind: str) -> Any:
        made = openpyxl.cell.WriteOnlyCell(sheet, value)
        made.data_type = kind
        return made

    sheet.append([cell(*name) for name in names])
    for row in zip(*stored, strict=True):
        sheet.append([cell(*content) if content else None for content in row] if any(row) else ["?"])
    book.save(path)


def _require_openpyxl() -> None:
    if not importlib.util.find_spec("openpyxl"):
        raise SettingError("Excel files need openpyxl. Install it with: pip install 'wekabridge[excel]'")


def _sheet_rows(content: io.BytesIO, name: str | None) -> tuple[Cells, list[str]]:
    import openpyxl

    with closing(openpyxl.load_workbook(content, read_only=True, data_only=True)) as book:
        sheet, notes = _chosen_sheet(book, name)
        rows = [list(map(_value, row)) for row in _rows(sheet)]
    if any(None in row for row in rows):
        # A formula that no spreadsheet has calculated yet has no value, and would pass for a missing one.
        with closing(openpyxl.load_workbook(content, read_only=True)) as book:
            for line, (values, formulas) in enumerate(zip(rows, _rows(book[sheet.title]), strict=True), 1):
                for value, formula in zip(values, formulas, strict=True):
                    if value is None and formula.data_type == "f":
                        raise DataError(
                            f"line {line}: the formula in {formula.coordinate} has no value yet. "
                            "Open the workbook in a spreadsheet and save it."
                        )
    return rows, notes


def _rows(sheet: Any) -> Iterator[Sequence[Any]]:
    sheet.reset_dimensions()  # The size that a sheet declares is often wrong.
    width = 0
    for line, row in enumerate(sheet.iter_rows(), 1):
        width = max(width, len(row))
        if line > MAX_ROWS or line * width > MAX_CELLS:
            raise DataError(
                f"line {line}: the sheet spans more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells, "
                "the limits for a workbook. Save it as CSV."
            )
        yield row


def _chosen_sheet(book: Any, name: str | None) -> tuple[Any, list[str]]:
    if name is not None:
        if name not in book.sheetnames:
            raise DataError(f"There is no sheet {name!r}. The sheets are {', '.join(map(repr, book.sheetnames))}.")
        return book[name], []

    def is_table(sheet: Any) -> bool:
        """Unlike a cover or a sheet of remarks, a table has several rows of several cells."""
        wide = (row for row in _rows(sheet) if sum(cell.value is not None for cell in row) > 1)
        return next(wide, None) is not None and next(wide, None) is not None

    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    tables = [sheet for sheet in visible if is_table(sheet)] or visible[:1]
    if len(tables) > 1:
        raise DataError(
            f"The sheets {', '.join(repr(sheet.title) for sheet in tables)} all hold tables. "
            "Choose one with sheet= in Python, or --sheet."
        )
    return tables[0], [f"Read the sheet {tables[0].title!r}."] if len(book.worksheets) > 1 else []


def _value(cell: Any) -> Any:
    if cell.value is None and cell.data_type == "str":  # A formula whose result is the empty text.
        return ""
    return cell.value.total_seconds() if isinstance(cell.value, timedelta) else cell.value


def _stored(column: pd.Series[Any]) -> list[tuple[Any, str] | None]:
    """Each cell's value with Excel's letter for its type."""
    kind = columns.kind_of(column)
    if kind == "numeric":
        # openpyxl would round a float to 16 digits, but passes a number's text through.
        return [(text, "s" if "Inf" in text else "n") if text else None for text in spelled_values(column)]
    codes, values = columns.distinct_values(column)
    if kind == "date":
        cells = [_stored_date(pd.Timestamp(value)) for value in values]
    else:
        cells = [(_stored_text(label_text(value), column.name), "s") for value in values]
    return [cells[code] if code >= 0 else None for code in codes]


def _stored_date(moment: pd.Timestamp) -> tuple[Any, str]:
    """Excel's dates start in 1900, end at milliseconds and have no time zone; others are kept as text."""
    fits = moment.tz is None and moment.year > 1900 and moment == moment.floor("ms")
    return (moment.to_pydatetime(), "d") if fits else (str(moment), "s")


def _stored_text(text: str, column: object) -> str:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if len(text) > MAX_CELL_CHARACTERS or ILLEGAL_CHARACTERS_RE.search(text):
        raise DataError(
            f"Column {column!r} holds the text {text[:40]!r}, which has control characters or is longer than "
            f"the {MAX_CELL_CHARACTERS:,} characters that Excel allows. Write CSV or ARFF instead."
        )
    # Only text that reading would otherwise change needs the apostrophe here.
    return guarded(text) if text in ("", "?") or unguarded(text) != text else text
