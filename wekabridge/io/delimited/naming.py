"""Where a grid's column names come from: its header, its format, a published layout, or the training table."""

from collections.abc import Sequence

from wekabridge import published
from wekabridge.errors import DataError
from wekabridge.io.delimited.grid import FirstRows
from wekabridge.io.delimited.header import column_names, split_top
from wekabridge.io.delimited.numbers import is_number
from wekabridge.io.delimited.rows import Row
from wekabridge.io.expected import Expected

FEW_ROWS = 10


def named_top(
    rows: list[Row], header: bool | None, declared: Sequence[str], expected: Expected | None
) -> tuple[FirstRows, list[str], published.Layout | None, list[str]]:
    """The first rows told apart, the columns' names, the published layout that they have if any, and notes."""
    if declared:
        return _declared_top(rows, declared), list(declared), None, []
    top = split_top(rows, header)
    if header is None and expected and (has_header := _has_header(top, expected)) != bool(top.header):
        top = split_top(rows, has_header)
    names, notes = column_names(top)
    # pandas numbers the columns of a file that it read without a header, and writes those numbers as names.
    is_named = bool(top.header) and names != list(map(str, range(len(names))))
    layout = published.recognise(names if is_named else (), top.data[0].texts if top.data else ())
    if expected and expected.is_numbered:
        layout = None
    if layout and not is_named:
        names[: len(layout.columns)], notes = layout.columns[: len(names)], []
    elif expected and not top.header:
        names = expected.names_for([row.texts for row in top.data])
        notes = [f"The rows have no names, so their {top.width:,} cells were matched to the training table's columns."]
    if titles := [row for row in top.titles if not row.spelling.startswith("sep=")]:
        notes.append(f"Skipped the text above line {top.first_row.line}, which starts {titles[0].texts[0][:40]!r}.")
    return top, names, layout, notes


def _declared_top(rows: list[Row], names: Sequence[str]) -> FirstRows:
    if not rows:
        raise DataError("The file has no rows.")
    if len(rows[0].cells) != len(names):
        raise DataError(f"line {rows[0].line}: the row has {len(rows[0].cells):,} cells for {len(names):,} columns.")
    return FirstRows([], None, rows)


def _has_header(top: FirstRows, expected: Expected) -> bool:
    """A few rows to predict say little about themselves, but the training table's names are known."""
    texts = top.first_row.texts
    if 2 * len(set(texts).intersection(expected.columns)) > min(len(texts), len(expected.columns)):
        return True
    # Names are told from labels by never recurring, which takes some rows to see.
    untold = len(top.data) < FEW_ROWS and not any(is_number(text) for row in top.data for text in row.texts)
    return bool(top.header) and not (expected.is_numbered and untold)
