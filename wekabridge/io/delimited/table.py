"""The steps from a grid of cells to a Dataset."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge import published
from wekabridge.data import Dataset, require_columns
from wekabridge.errors import SettingError
from wekabridge.io.delimited.cells import typed_values
from wekabridge.io.delimited.column import TextColumn
from wekabridge.io.delimited.dialect import find_number_style
from wekabridge.io.delimited.grid import CellGrid, FirstRows, Scan, Texts
from wekabridge.io.delimited.naming import named_top
from wekabridge.io.delimited.numbers import NumberStyle, plain_number
from wekabridge.io.expected import Expected

LOSES_DIGITS = re.compile("0[0-9]{1,299}|[0-9]{16,300}")
TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|average|mean):?", re.IGNORECASE)
# pandas warns about frames of more pieces than this; joining them costs a copy.
MAX_LOOSE_COLUMNS = 95


@dataclass(frozen=True)
class Options:
    """What is known of a file beforehand. `read_csv` describes what a user can say.

    The rest comes from other readers: the `names` that a format declares, the table that the rows are `expected` to
    go with, the `labelling` to use if the file is a published one, and whether `dates` will be used.
    """

    types: Mapping[str, str] = field(default_factory=dict)
    target: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: bool | None = None
    layout: bool = True
    keep: Sequence[str] = ()
    needed: Callable[[str], bool] | None = None
    names: Sequence[str] = ()
    expected: Expected | None = None
    labelling: str | None = None
    dates: bool = True

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise SettingError(f"The decimal mark is {self.decimal!r}; it must be '.' or ','.")
        if self.delimiter is not None and not re.fullmatch(r"[\t -!#-&(-~]", self.delimiter):
            raise SettingError(f"The delimiter is {self.delimiter!r}; it must be one character, such as ';'.")
        if self.header not in (None, True, False) or type(self.header) is int:
            raise SettingError(f"header is {self.header!r}; it must be True, False or None.")


def read_table(grid: CellGrid, relation: str, options: Options) -> Dataset:
    top, names, layout, notes = named_top(grid.first_rows, options.header, options.names, options.expected)
    to_predict = bool(options.expected and options.expected.is_saved)
    top = replace(top, keeps_empty_rows=to_predict)  # Predictions must line up with the rows that they are for.
    derivable = [name for name in options.types if layout and name not in names and layout.can_supply(name)]
    require_columns([name for name in options.types if name not in derivable], names)
    types = {**(layout.types if layout else {}), **options.types}

    style = find_number_style(top.data, grid.delimiter, options.decimal)
    scanned = _scan_columns(grid, top, style, [types.get(name) for name in names])
    if scanned.repeated_headers:
        notes.append(f"Skipped {scanned.repeated_headers:,} later copies of the line of column names.")
    if to_predict:
        _drop_last_empty_rows(scanned)
    notes += _drop_footer(scanned)
    unused = _unused_columns(names, layout, options)
    columns: dict[str, Any] = {}
    for at, name in enumerate(names):
        columns[name] = column = scanned.columns.pop(at)
        if isinstance(column, Texts):
            cells = TextColumn(name, column, scanned.lines, [] if name in unused else notes)
            kind = types.get(name)
            if name in unused and not derivable and name not in options.types:
                kind = "nominal" if kind == "nominal" else "string"
            columns[name] = typed_values(cells, kind, style, dates=options.dates)
        if name not in unused and name not in types and isinstance(columns[name], np.ndarray):
            notes += _note_lost_digits(name, [row.cells[at].text for row in top.data if at < len(row.cells)])
    notes += [] if options.names else _drop_margins(columns, top)

    frame = pd.DataFrame(columns, copy=len(columns) > MAX_LOOSE_COLUMNS)
    if not layout:
        return Dataset(frame, options.target or "", relation=relation, notes=notes)
    frame = frame.assign(**{name: layout.supply(name, frame) for name in derivable})
    # Rows to predict need no class, so an attack that is new doesn't matter.
    needs_class = not to_predict or layout.target in options.types
    if not (options.layout and needs_class and layout.labels_are_published(frame)):
        return Dataset(frame, options.target or "", relation=relation, notes=notes)
    data = Dataset(frame, relation=relation, notes=notes)
    return layout.suited_to(frame).apply(data, options.target or options.labelling, options.keep)


def _unused_columns(names: list[str], layout: published.Layout | None, options: Options) -> set[str]:
    """The columns whose cells are never refused."""
    unused = {name for name in names if options.needed and not options.needed(name)}
    return unused - {layout.attack} if layout else unused


def _scan_columns(grid: CellGrid, top: FirstRows, style: NumberStyle, kinds: list[str | None]) -> Scan:
    """Columns that start with plain numbers take the fast path, and a second pass if they don't go on so."""

    def starts_plain(at: int) -> bool:
        cells = [row.cells[at] for row in top.data if at < len(row.cells) and row.cells[at].text]
        values = [None if cell.quoted else plain_number(cell.text, style.assumed) for cell in cells]
        # Nothing but words such as None: only the whole column can tell whether they are labels.
        return None not in values and (not values or any(value == value for value in values))

    numbers = [at for at, kind in enumerate(kinds) if kind in (None, "numeric", "numeric:strict") and starts_plain(at)]
    scanned = grid.scan(top, style.assumed, numbers, set(range(len(kinds))).difference(numbers))
    if again := [at for at in numbers if at not in scanned.columns]:
        scanned.columns |= grid.scan(top, style.assumed, [], again).columns
    return scanned


def _drop_footer(scanned: Scan) -> list[str]:
    """Drop a last row of totals, and remarks that stand alone in the first column below a blank line."""
    first, *others = (scanned.columns[at] for at in sorted(scanned.columns))
    if not isinstance(first, Texts) or not others:
        return []

    def sums_up(column: Any, row: int) -> bool:
        if isinstance(column, Texts):
            return False
        above = column[:row][np.isfinite(column[:row])]
        return bool(len(above) and np.isclose(column[row], [above.sum(), above.mean()], rtol=1e-3).any())

    rows = end = len(scanned.lines)
    for row in range(rows - 1, max(1, rows - 10), -1):
        cell = first.cells[first.codes[row]]
        if first.codes[row] in first.codes[:row] or plain_number(cell.text, ".") is not None:
            break
        if TOTAL.fullmatch(cell.text) and any(sums_up(column, row) for column in others):
            end = row
        elif not all(_is_empty(column, row) for column in others):
            break
        elif scanned.lines[row] - scanned.lines[row - 1] > 1 + _line_breaks(scanned, row - 1):
            end = row
    if end == rows:
        return []
    remark = first.cells[first.codes[end]].text[:40]
    note = f"Skipped the rows from line {scanned.lines[end]} on: {remark!r} is not data."
    scanned.cut(end)
    return [note]


def _drop_last_empty_rows(scanned: Scan) -> None:
    """A spreadsheet saves the empty rows that it has formatted. One with a ? is a row all the same."""
    end = len(scanned.lines)
    while end and scanned.lines[end - 1] in scanned.empty_lines:
        end -= 1
    scanned.cut(end)


def _is_empty(column: Any, row: int) -> bool:
    return bool(not column.cells[column.codes[row]].text if isinstance(column, Texts) else np.isnan(column[row]))


def _line_breaks(scanned: Scan, row: int) -> int:
    texts = (column for column in scanned.columns.values() if isinstance(column, Texts))
    return sum(column.cells[column.codes[row]].text.count("\n") for column in texts)


def _drop_margins(columns: dict[str, Any], top: FirstRows) -> list[str]:
    """Drop empty columns without a name, and the row numbers that pandas and R write under no name."""
    unnamed = [name for name, text in zip(columns, top.first_row.texts, strict=True) if not text]
    names = list(columns)
    for name in unnamed:
        at_edge = top.header is not None or name == names[-1]
        if at_edge and len(columns) > 1 and pd.isna(columns[name]).all():
            del columns[name]
    if top.header and len(columns) > 1 and (first := next(iter(columns))) in unnamed:
        values = pd.Series(columns[first])
        numbers = pd.to_numeric(values.astype(object), errors="coerce") if values.dtype != float else values
        if values.is_unique and (numbers % 1 == 0).all():
            del columns[first]
            return ["Left out the first column, which has no name and only numbers the rows."]
    return []


def _note_lost_digits(name: str, texts: list[str]) -> list[str]:
    for text in texts:
        if LOSES_DIGITS.fullmatch(text) and f"{float(text):.0f}" != text:
            return [
                f"Column {name!r} was read as numbers, so {text} is {float(text):.0f}. "
                "If these are codes, force its type to nominal or string."
            ]
    return []
