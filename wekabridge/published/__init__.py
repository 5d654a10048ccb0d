"""Published intrusion-detection sets: how to recognise their files, and where to get them.

Each set is one module, which gives `recognise` and its `SOURCES`, and is listed in `_SETS`.
"""

from collections.abc import Sequence

from wekabridge.published import cic, kdd, unsw_nb15
from wekabridge.published.layout import LABELLINGS, Layout
from wekabridge.published.source import Download, File, Source

__all__ = ["LABELLINGS", "SOURCES", "Download", "File", "Layout", "Source", "recognise"]

_SETS = (kdd, unsw_nb15, cic)
SOURCES: tuple[Source, ...] = tuple(source for module in _SETS for source in module.SOURCES)


def recognise(names: Sequence[str], first_row: Sequence[str]) -> Layout | None:
    """The layout of a file with these column names, if it has any, and these cells in its first row of data."""
    cells = list(first_row)
    while not names and cells and not cells[-1]:
        cells.pop()
    return next(filter(None, (module.recognise(names, cells) for module in _SETS)), None)
