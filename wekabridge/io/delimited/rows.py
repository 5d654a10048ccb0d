"""Text cut into rows and cells, a block at a time."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple, TextIO, TypeAlias

import numpy as np

from wekabridge.accelerated.delimited import Bytes, Positions, split_rows
from wekabridge.data import Ints
from wekabridge.errors import DataError
from wekabridge.io.source import MAX_LINE_CHARACTERS

Opener: TypeAlias = Callable[[], AbstractContextManager[TextIO]]

# Small enough for a block and its cells to stay in the processor's cache.
BLOCK_CHARACTERS = 1 << 20
WEKA_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class Cell(NamedTuple):
    """A cell's text. It is `quoted` only if the quotes mean something: if the file doesn't quote every cell."""

    text: str
    quoted: bool = False


class Row(NamedTuple):
    line: int
    cells: list[Cell]
    spelling: bytes

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]


@dataclass(frozen=True)
class Dialect:
    delimiter: str = ","
    quote: str = '"'
    quotes_everything: bool = False

    def cell(self, spelling: bytes) -> Cell:
        text = spelling.decode()
        if not text.startswith(self.quote):
            return Cell(text.strip())
        text = text[1:-1]
        if self.quote == "'":
            text = re.sub(r"\\(.)|'(')", lambda found: found[2] or WEKA_ESCAPES.get(found[1], found[1]), text)
        else:
            text = text.replace('""', '"')
        return Cell(text.strip()) if self.quotes_everything else Cell(text, quoted=True)


@dataclass(frozen=True)
class Block:
    """Some whole rows: the spans of all cells, then each row's first cell, number of cells and line."""

    content: bytes
    starts: Positions
    ends: Positions
    firsts: Ints
    counts: Ints
    lines: Ints

    @property
    def text(self) -> Bytes:
        return np.frombuffer(self.content, np.uint8)

    def spelling(self, cell: int) -> bytes:
        return self.content[self.starts[cell] : self.ends[cell]]

    def row(self, position: int, dialect: Dialect) -> Row:
        cells = range(self.firsts[position], self.firsts[position] + self.counts[position])
        spelling = self.content[self.starts[cells[0]] : self.ends[cells[-1]]]
        return Row(int(self.lines[position]), [dialect.cell(self.spelling(cell)) for cell in cells], spelling)


def blocks(file: TextIO, dialect: Dialect) -> Iterator[Block]:
    """All rows that aren't blank. Those before a broken quotation come first, and then its error."""
    line, unfinished = 1, b""
    while True:
        # Growing with an unfinished row keeps the work on it linear.
        text = file.read(max(BLOCK_CHARACTERS, len(unfinished))) + file.readline(MAX_LINE_CHARACTERS)
        last = not text
        content = unfinished + text.encode(errors="replace")
        if b"\0" in content:
            raise DataError(
                f"line {line + content[: content.index(0)].count(10)}: this is not text, since it holds a zero "
                "byte. If it is UTF-16, say so with encoding='utf-16' or --encoding utf-16."
            )
        if len(content) - content.rfind(b"\n") > MAX_LINE_CHARACTERS or len(unfinished) > MAX_LINE_CHARACTERS:
            raise DataError(
                f"line {line}: a row from here on is longer than the limit, {MAX_LINE_CHARACTERS:,} characters. "
                "Is a closing quote missing?"
            )
        if not content.endswith(b"\n"):
            content += b"\n"
        starts, ends, firsts, lines, used, n_lines, broken = split_rows(
            np.frombuffer(content, np.uint8), ord(dialect.delimiter), ord(dialect.quote), last
        )
        bounds = firsts.astype(np.int64)
        if len(lines):
            yield Block(content, starts, ends, bounds[:-1], np.diff(bounds), line + lines.astype(np.int64))
        if broken >= 0:
            raise DataError(
                f"line {line + broken}: a cell starts with {dialect.quote} but doesn't end with one. "
                "Close the quotation, and double any quotes inside it."
            )
        if last:
            return
        line, unfinished = line + n_lines, content[used:]
