"""Text cut into rows and cells, a block at a time."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TextIO, TypeAlias

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.errors import DataError
from wekabridge.io.delimited.tokens import NEWLINE, Bytes, Positions, split_rows
from wekabridge.io.source import MAX_LINE_CHARACTERS

Opener: TypeAlias = Callable[[], AbstractContextManager[TextIO]]

# Small enough for a block and its cells to stay in the processor's cache.
BLOCK_CHARACTERS = 1 << 19
# Blocks start smaller, for those who want only the first rows.
FIRST_BLOCK_CHARACTERS = 1 << 14
WEKA_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class Cell(NamedTuple):
    """A cell's text. It doesn't count as `quoted` in a file that quotes every cell."""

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
    """Some whole rows: each cell's span and number, then each row's first cell, number of cells and line."""

    content: bytes
    starts: Positions
    ends: Positions
    values: Floats
    firsts: Ints
    counts: Ints
    lines: Ints

    @property
    def text(self) -> Bytes:
        return np.frombuffer(self.content, np.uint8)

    def spellings(self, starts: Positions, ends: Positions) -> list[bytes]:
        return [self.content[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def row(self, position: int, dialect: Dialect) -> Row:
        cells = slice(self.firsts[position], self.firsts[position] + self.counts[position])
        starts, ends = self.starts[cells], self.ends[cells]
        spelling = self.content[starts[0] : ends[-1]]
        return Row(int(self.lines[position]), list(map(dialect.cell, self.spellings(starts, ends))), spelling)


def blocks(file: TextIO, dialect: Dialect, mark: str = "") -> Iterator[Callable[[], Block]]:
    """Functions that give the rows that aren't blank, with `mark` as the numbers' decimal mark.

    A block without quotes can't reach into the next, so cutting it is left to its function, on any thread.
    The rows before a broken quotation come first, and then its error.
    """
    line, unfinished, size = 1, b"", FIRST_BLOCK_CHARACTERS
    # Growing with an unfinished row keeps the work on it linear.
    while text := file.read(max(min(size, BLOCK_CHARACTERS), len(unfinished))):
        end = file.readline(MAX_LINE_CHARACTERS)
        if len(end) == MAX_LINE_CHARACTERS or len(unfinished) > MAX_LINE_CHARACTERS:
            raise DataError(
                f"line {line}: a row from here on is longer than the limit, "
                f"{MAX_LINE_CHARACTERS:,} characters. Is a closing quote missing?"
            )
        closing = b"" if end.endswith("\n") else b"\n"
        content = b"".join([unfinished, text.encode(errors="replace"), end.encode(errors="replace"), closing])
        if b"\0" in content:
            raise DataError(
                f"line {line + content[: content.index(0)].count(NEWLINE)}: this is not text, since it "
                "holds a zero byte. If it is UTF-16, give that as the encoding."
            )
        if dialect.quote.encode() in content:
            block, used, broken = _cut(content, line, dialect, mark)
            yield partial(replace, block)
            if broken >= 0:
                raise _broken_quotation(line + broken, dialect)
        else:
            used = len(content)
            yield partial(_cut_whole, content, line, dialect, mark)
        line += int(np.count_nonzero(np.frombuffer(content, np.uint8, used) == NEWLINE))
        unfinished, size = content[used:], 4 * min(size, BLOCK_CHARACTERS)
    if unfinished:
        raise _broken_quotation(line, dialect)


def _cut(content: bytes, line: int, dialect: Dialect, mark: str) -> tuple[Block, int, int]:
    marks = ord(dialect.delimiter), ord(dialect.quote), ord(mark) if mark else -1
    starts, ends, values, bounds, lines, used, broken = split_rows(
        np.frombuffer(content, np.uint8), *marks, dialect.quotes_everything
    )
    return Block(content, starts, ends, values, bounds[:-1], np.diff(bounds), line + lines), used, broken


def _cut_whole(content: bytes, line: int, dialect: Dialect, mark: str) -> Block:
    return _cut(content, line, dialect, mark)[0]


def _broken_quotation(line: int, dialect: Dialect) -> DataError:
    return DataError(
        f"line {line}: a cell starts with {dialect.quote} but doesn't end with one. "
        "Close the quotation, and double any quotes inside it."
    )
