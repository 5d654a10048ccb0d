"""Text as blocks of whole rows, in which every delimiter and newline is a real one.

pandas can split cells, but it forgets which were in quotes, and here quotes have a meaning: "7" is a label and "?"
is not missing. So the delimiters and newlines inside quotations are hidden, and pandas is told to leave quotes alone.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TextIO, TypeAlias

import numpy as np

from wekabridge.errors import DataError
from wekabridge.io.source import MAX_LINE_CHARACTERS

Opener: TypeAlias = Callable[[], AbstractContextManager[TextIO]]

# Unicode reserves these two for a program's own use.
HIDDEN_DELIMITER, HIDDEN_NEWLINE = "\ufdd0", "\ufdd1"
WEKA_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
QUOTATIONS = {'"': re.compile(r'"(?:[^"]++|"")*+"'), "'": re.compile(r"'(?:[^'\\]++|\\.|'')*+'", re.DOTALL)}


class Cell(NamedTuple):
    """A cell's text. It doesn't count as `quoted` in a file that quotes every cell."""

    text: str
    quoted: bool = False


class Row(NamedTuple):
    line: int
    cells: list[Cell]
    spelling: str

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]


class Block(NamedTuple):
    """Whole rows in UTF-8, each ending in a newline; the number of the first one's line; and whether any has more."""

    line: int
    content: bytes
    has_line_breaks: bool

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each row with the number of its line."""
        line = self.line
        for text in self.content.decode().split("\n")[:-1]:
            yield line, text
            line += 1 + text.count(HIDDEN_NEWLINE)


@dataclass(frozen=True)
class Dialect:
    """How a text spells its cells. `tidy` rewrites whole lines first, for a format with comments or odd markers."""

    delimiter: str = ","
    quote: str = '"'
    quotes_everything: bool = False
    tidy: Callable[[str], str] | None = None

    @cached_property
    def padding(self) -> str:
        return " \t".replace(self.delimiter, "")

    def cell(self, spelling: str) -> Cell:
        text = spelling.strip(self.padding)
        if not self.quote or not text.startswith(self.quote):
            return Cell(text.strip())
        text = self.revealed(text[1:-1])
        if self.quote == "'":
            text = re.sub(r"\\(.)|'(')", lambda found: found[2] or WEKA_ESCAPES.get(found[1], found[1]), text)
        else:
            text = text.replace('""', '"')
        return Cell(text.strip()) if self.quotes_everything else Cell(text, quoted=True)

    def row(self, line: int, text: str) -> Row:
        return Row(line, list(map(self.cell, text.split(self.delimiter))), text.strip(self.padding))

    def revealed(self, text: str) -> str:
        return text.replace(HIDDEN_DELIMITER, self.delimiter).replace(HIDDEN_NEWLINE, "\n")

    def is_blank(self, text: str) -> bool:
        """Whether a row, or a part of one, has nothing but empty cells."""
        return not text.strip(f" \t{self.delimiter}{self.quote}") and all(
            cell.strip() in ("", 2 * self.quote) for cell in text.split(self.delimiter)
        )


def blocks(file: TextIO, dialect: Dialect, size: int) -> Iterator[Block]:
    """Blocks of about `size` bytes. The rows before a broken quotation come first, and then its error."""
    line, unfinished, broken = 1, "", False
    # Growing with an unfinished row keeps the work on it linear.
    for content in _whole_lines(file, lambda: max(size, len(unfinished))):  # noqa: B023
        _require_text(content, line + unfinished.count("\n"))
        line_breaks = 0
        if unfinished or dialect.tidy or dialect.delimiter == " " or dialect.quote.encode() in content:
            text = unfinished + (dialect.tidy or str)(content.decode())
            whole, broken = _with_quotations_hidden(text, dialect)
            unfinished, line_breaks = text[len(whole) :], whole.count(HIDDEN_NEWLINE)
            content = (_with_single_spaces(whole) if dialect.delimiter == " " else whole).encode()
        yield Block(line, content, bool(line_breaks))
        line += line_breaks + int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))
        if broken:
            break
        _require_short(len(unfinished), line)
    if unfinished:
        raise DataError(
            f"line {line}: a cell starts with {dialect.quote} but doesn't end with one. "
            "Close the quotation, and double any quotes inside it."
        )


def _require_short(length: int, line: int) -> None:
    if length >= MAX_LINE_CHARACTERS:
        raise DataError(
            f"line {line}: a row from here on is longer than the limit, "
            f"{MAX_LINE_CHARACTERS:,} characters. Is a closing quote missing?"
        )


def _whole_lines(file: TextIO, size: Callable[[], int]) -> Iterator[bytes]:
    """Runs of lines in UTF-8, each ending in a newline; or else the start of a line that is past the limit."""
    # Decoding only to encode again would be slow. Whatever is used as text is decoded later.
    is_utf8 = file.encoding == "utf-8-sig"
    read = file.buffer.read if is_utf8 else lambda count: file.read(count).encode(errors="replace")
    rest = read(3).removeprefix(codecs.BOM_UTF8)
    while more := read(max(size(), len(rest))):
        content = rest + more
        # A carriage return at the very end may be half of a line end.
        end = content.rfind(b"\n") + 1 or content.rfind(b"\r", 0, -1) + 1
        rest = content[end:]
        if end:
            yield _with_newlines(content[:end])
        if len(rest) >= MAX_LINE_CHARACTERS:
            yield rest
    if rest:
        yield _with_newlines(rest).removesuffix(b"\n") + b"\n"


def _with_newlines(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in content else content


def _require_text(content: bytes, line: int) -> None:
    if not content.endswith(b"\n"):
        _require_short(len(content), line)
    for letter in ("\0", HIDDEN_DELIMITER, HIDDEN_NEWLINE):
        # One byte is found much faster than three.
        if letter.encode()[-1] in content and (at := content.find(letter.encode())) >= 0:
            line += content.count(b"\n", 0, at)
            what = "a zero byte" if letter == "\0" else f"the non-character U+{ord(letter):X}"
            raise DataError(
                f"line {line}: this is not text, since it holds {what}. If it is UTF-16, give that as the encoding."
            )


def _with_quotations_hidden(text: str, dialect: Dialect) -> tuple[str, bool]:
    """The rows up to any quotation that is still open or is broken; and whether it is broken."""
    quote, delimiter = dialect.quote, dialect.delimiter
    if not quote or quote not in text:
        return text, False
    border, padding = f"{re.escape(delimiter)}\n", f"[{dialect.padding}\t]*+" if delimiter != "\t" else " *+"
    # Runs of text that need no change: bare cells, plain quotations, and quotes in the middle of a word.
    plain = re.compile(
        rf"(?:[^{quote}]++|(?<![^{border}]){quote}[^{quote}\\{border}]*+{quote}(?=[{border}])"
        rf"|(?<=[^ \t{border}]){quote})*+"
    )
    closing = re.compile(f"{padding}[{border}]")
    pieces, at, broken = [], 0, False
    while (start := plain.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        pieces.append(text[at:start])
        if pieces[-1].rstrip(dialect.padding)[-1:] not in (delimiter, "\n", "" if not at else "\n"):
            pieces.append(quote)
            at = start + 1
            continue
        quotation = QUOTATIONS[quote].match(text, start)
        if not quotation or (broken := not closing.match(text, quotation.end())):
            done = "".join(pieces)
            return done[: done.rfind("\n") + 1], broken
        pieces.append(quotation[0].replace(delimiter, HIDDEN_DELIMITER).replace("\n", HIDDEN_NEWLINE))
        at = quotation.end()
    return "".join([*pieces, text[at:]]), False


def _with_single_spaces(text: str) -> str:
    return re.sub("  +", " ", text).replace("\n ", "\n").replace(" \n", "\n").removeprefix(" ")
