"""Which of a file's first rows are titles, which one holds the names, and where the data starts."""

from collections import Counter
from itertools import pairwise, takewhile

from wekabridge.errors import DataError
from wekabridge.io.delimited.dialect import usual_width
from wekabridge.io.delimited.grid import FirstRows
from wekabridge.io.delimited.numbers import is_missing, is_number, readings
from wekabridge.io.delimited.rows import Row
from wekabridge.io.delimited.spelling import unguarded
from wekabridge.io.expected import numbered


def split_top(rows: list[Row], header: bool | None) -> FirstRows:
    """`header` says whether the table starts with names; None leaves it to the cells."""
    if not rows:
        raise DataError("The file is empty.")
    width = usual_width(rows)
    body = [row for row in rows if len(row.cells) == width]
    numeric = _number_columns(body[len(body) // 2 :], width)
    start = _table_start(rows, body, numeric)
    first, rest = rows[start], rows[start + 1 :]
    if header is None:
        header = _holds_names(first, [row for row in rest if len(row.cells) == width], numeric)
    return FirstRows(rows[:start], first, rest) if header else FirstRows(rows[:start], None, rows[start:])


def column_names(top: FirstRows) -> tuple[list[str], list[str]]:
    """Distinct names, and notes on those that had to be made up or changed."""
    numbers = numbered(top.width)
    if top.header is None:
        return numbers, [f"The first row is data, not names, so the columns are column1 to {numbers[-1]}."]
    written = [unguarded(text) for text in top.header.texts]
    reserved, uses = set(written), Counter[str]()
    names, notes = [], []
    for name, number in zip(written, numbers, strict=True):
        stem = name or number
        while True:
            unique = f"{stem}.{uses[stem]}" if uses[stem] else stem
            uses[stem] += 1
            if unique == name or unique not in reserved:
                break
        if name and unique != name:
            notes.append(f"The column name {name!r} is repeated, so its repeat is called {unique!r}.")
        reserved.add(unique)
        names.append(unique)
    if _is_padded(top.header):
        notes.append("Spaces around the column names were trimmed.")
    if any(map(is_number, written)):
        notes.append(f"Line {top.header.line} was read as the column names, although some are numbers.")
    return names, notes


def _is_padded(row: Row) -> bool:
    return row.spelling.count(" ") > sum(text.count(" ") for text in row.texts) + len(row.cells) // 2


def _is_word(text: str) -> bool:
    return not is_missing(text) and not is_number(text)


def _extent(row: Row) -> int:
    """The number of cells up to the last filled one."""
    return max((position + 1 for position, text in enumerate(row.texts) if text), default=0)


def _number_columns(rows: list[Row], width: int) -> list[int]:
    columns = [[row.cells[position].text for row in rows[-5:]] for position in range(width)]
    return [at for at, texts in enumerate(columns) if sum(map(is_number, texts)) > sum(map(_is_word, texts))]


def _words_over_numbers(row: Row, numeric: list[int]) -> int:
    """How many more words than numbers a row has in the number columns."""
    texts = [row.cells[position].text for position in numeric if position < len(row.cells)]
    return sum(map(_is_word, texts)) - sum(map(is_number, texts))


def _table_start(rows: list[Row], body: list[Row], numeric: list[int]) -> int:
    width, extent = len(body[0].cells), max(map(_extent, body))

    def is_comment(row: Row) -> bool:
        return row.spelling.startswith("#") and (len(row.cells) != width or _extent(row) < extent)

    def is_title(row: Row) -> bool:
        short = _extent(row) == 1 or (len(row.cells) < width and _extent(row) <= extent / 2)
        return is_comment(row) or (short and extent > 2 and _is_word(row.texts[0]))

    # Whatever stands above a full row of names is a title.
    above = list(takewhile(lambda row: is_comment(row) or _extent(row) < extent or len(row.cells) != width, rows))
    if len(above) < len(rows):
        full = rows[len(above)]
        names = _words_over_numbers(full, numeric) > len(numeric) / 2 if numeric else extent == 2
        if names and not any(_words_over_numbers(row, numeric) < -1 for row in above):
            return len(above)
    return len(list(takewhile(is_title, rows[:-1])))


def _holds_names(row: Row, below: list[Row], numeric: list[int]) -> bool:
    if not below:
        return any(map(_is_word, row.texts)) and sum(map(is_number, row.texts)) <= len(row.cells) / 2
    if len(row.cells) != len(below[0].cells):
        return sum(map(_is_word, row.texts)) >= sum(map(is_number, row.texts))
    if any(row.cells[at].quoted and not any(other.cells[at].quoted for other in below) for at in numeric):
        return True
    number_columns = set(numeric)
    words = [at for at, text in enumerate(row.texts) if at not in number_columns and not is_missing(text)]
    recurring = sum(any(other.cells[at].text == row.cells[at].text for other in below) for at in words)
    lead = _words_over_numbers(row, numeric)
    if lead > 0:
        return True
    if lead == 0:
        if (
            numeric
            and all(is_missing(row.cells[at].text) for at in numeric)
            and not any(cell.quoted for cell in row.cells)
        ):
            return False
        return recurring <= len(words) / 2
    return not recurring and _counts_up(row, numeric) and not _counts_up(below[0], numeric, evenly=True)


def _counts_up(row: Row, numeric: list[int], *, evenly: bool = False) -> bool:
    """Whether numbers serve as names: 0, 1, 2, or years, or the many wavelengths of a spectrum."""
    values = [min(found.values()) for at in numeric if (found := readings(row.cells[at].text))]
    steps = {after - before for before, after in pairwise(values)}
    if not steps or min(steps) <= 0:
        return False
    if len(values) >= 10 and not evenly:
        return True
    return len(steps) == 1 and (len(values) >= 4 or (steps == {1} and (values[0] == 0 or values[0] > 1900)))
