"""What a report is made of. templates/report.html has a macro for each kind of block, under its name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wekabridge.report.papers import SideBySide
from wekabridge.report.table import ReportTable

HALF, FULL = 4.8, 9.8  # Widths in inches.


@dataclass(frozen=True)
class Text:
    """A paragraph, whose `style` may be "note" or "warning"."""

    text: str
    style: str = ""


@dataclass(frozen=True)
class Bullets:
    title: str
    sentences: Sequence[str]
    style: str = ""


@dataclass(frozen=True)
class Terms:
    title: str
    pairs: Mapping[str, str] | Sequence[tuple[str, str]]
    note: str = ""


@dataclass(frozen=True)
class Names:
    title: str
    names: Sequence[str]


@dataclass(frozen=True)
class Code:
    title: str
    text: str
    note: str = ""


class Tile(NamedTuple):
    figure: str
    caption: str
    is_worse: bool = False


@dataclass(frozen=True)
class Tiles:
    """Headline figures, of which the first stands out."""

    tiles: Sequence[Tile]


@dataclass(frozen=True)
class Plot:
    """A function that draws on axes, called only for a page. `table` has its numbers, for export.

    With a `name`, it is also written as a vector file.
    """

    title: str
    draw: Callable[[Any], object]
    size: tuple[float, float]
    caption: str = ""
    table: ReportTable | None = None
    name: str = ""


@dataclass(frozen=True)
class Export:
    """A table that is written to the folder, but is too large for the page."""

    table: ReportTable


@dataclass(frozen=True)
class Row:
    """Two or three blocks side by side."""

    blocks: Sequence[Block]


Block = Text | Bullets | Terms | Names | Code | Tiles | Plot | Export | Row | ReportTable | SideBySide


class Section(NamedTuple):
    id: str
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Page:
    """A report's contents."""

    eyebrow: str
    heading: str
    lead: str
    sections: list[Section]

    @property
    def blocks(self) -> list[Block]:
        return list(_flat(block for section in self.sections for block in section.blocks))

    @property
    def tables(self) -> dict[str, ReportTable]:
        found = (block.table if isinstance(block, Plot | Export | SideBySide) else block for block in self.blocks)
        return {table.name: table for table in found if isinstance(table, ReportTable)}

    @property
    def main_tables(self) -> dict[str, ReportTable]:
        """A paper's tables, if it has any."""
        return {block.table.name: block.table for block in self.blocks if isinstance(block, SideBySide)}


def _flat(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from _flat(block.blocks) if isinstance(block, Row) else [block]
