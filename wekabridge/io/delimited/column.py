"""A column of text, with what is needed to judge it and to complain about it."""

import re
import shlex
from collections.abc import Callable
from functools import cached_property

import numpy as np

from wekabridge.data import Bools, Ints
from wekabridge.errors import DataError
from wekabridge.io.delimited.grid import Texts
from wekabridge.io.delimited.numbers import MISSING_WORDS

BARE_WORD = re.compile(r'[^\s,;|"]+')


class TextColumn:
    """Every mask here is over the distinct `texts`, so that each is judged once however often it occurs."""

    def __init__(self, name: str, column: Texts, lines: Ints, notes: list[str]) -> None:
        self.name, self.codes, self.lines, self.notes = name, column.codes, lines, notes
        self.texts = [cell.text for cell in column.cells]
        self.quoted = np.array([cell.quoted for cell in column.cells], bool)
        self.counts = np.bincount(self.codes, minlength=len(self.texts))
        self.no_value = self.where(lambda text: text.strip().lower() in MISSING_WORDS)
        self.present = ~self.no_value & (self.counts > 0)

    @cached_property
    def is_declared_text(self) -> bool:
        """Whether the file marks this column as text, by quotes that it doesn't need."""
        return bool(self.quoted[self.present].all() and any(map(BARE_WORD.fullmatch, self.among(self.quoted))))

    def where(self, test: Callable[[str], object]) -> Bools:
        return np.fromiter(map(bool, map(test, self.texts)), bool, len(self.texts))

    def among(self, chosen: Bools) -> list[str]:
        return [self.texts[position] for position in np.flatnonzero(chosen).tolist()]

    def example(self, chosen: Bools) -> str:
        return repr(self.texts[int(chosen.argmax())][:40])

    def rows(self, chosen: Bools) -> int:
        return int(self.counts[chosen].sum())

    def forcing(self, kind: str) -> str:
        return f"types={{{self.name!r}: {kind!r}}} (--type {shlex.quote(f'{self.name}={kind}')})"

    def note(self, remark: str) -> None:
        self.notes.append(f"Column {self.name!r} {remark}")

    def error(self, chosen: Bools, complaint: str) -> DataError:
        """An error about the first of the chosen cells."""
        row = int(chosen[self.codes].argmax())
        cell = self.texts[self.codes[row]][:60]
        return DataError(f"line {self.lines[row]}, column {self.name!r}: {cell!r} {complaint}")
