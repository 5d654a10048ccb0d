"""Values as Weka prints them, which depends on Java's version and locale."""

from collections.abc import Iterable
from functools import lru_cache

from wekabridge.bridge.backend import java_class
from wekabridge.bridge.jvm import java_call

DECIMAL_PLACES = 6


@java_call
def row_text(cells: Iterable[float | str | None]) -> str:
    """What `toStringNoWeight` gives for a dense row of numbers and labels, with None for missing."""
    return ",".join("?" if cell is None else _text(cell, repr(cell)) for cell in cells)


@lru_cache(maxsize=2**14)
def _text(cell: float | str, _spelling: str) -> str:
    """The spelling tells the cache -0.0 from 0.0."""
    utils = java_class("weka.core.Utils")
    return str(utils.quote(cell) if isinstance(cell, str) else utils.doubleToString(cell, DECIMAL_PLACES))
