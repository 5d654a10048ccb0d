"""Cost matrices as the Explorer saves them."""

import os
from pathlib import Path

from wekabridge.errors import DataError
from wekabridge.io.source import open_text

_FORMAT = "It needs the numbers of rows and columns on one line, then a line of costs for each row."


def read_costs(path: str | os.PathLike[str]) -> list[list[float]]:
    """The matrix in the .cost file at `path`, actual by predicted, for any `costs=`.

    Weka's own reader drops whatever a row has too much, so it isn't used.
    """
    with open_text(Path(path).expanduser()) as file:
        lines = [line.partition("%")[0].split() for line in file]
    try:
        size, *rows = ([float(cell) for cell in line] for line in lines if line)
    except ValueError as error:
        raise DataError(f"{path} is not a cost matrix ({error}). {_FORMAT}") from error
    if not rows or any([len(rows), len(row)] != size for row in rows):
        raise DataError(f"The rows of the cost matrix in {path} don't fit the size on its first line. {_FORMAT}")
    return rows
