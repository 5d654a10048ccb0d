"""One pass over all the rows, which turns each column into doubles or into coded text."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from wekabridge.accelerated.delimited import NUMBER, Positions, read_cells, rows_equal_to
from wekabridge.data import Floats, Ints
from wekabridge.errors import DataError
from wekabridge.io.delimited.header import Top
from wekabridge.io.delimited.numbers import plain_number
from wekabridge.io.delimited.rows import Block, Cell, Dialect, Opener, blocks


@dataclass(frozen=True)
class Texts:
    """A column as its distinct cells, and each row's position among them."""

    cells: list[Cell]
    codes: Positions


@dataclass
class Scan:
    """Columns by position. One that turned out not to hold plain numbers, and wasn't read as text, is absent."""

    columns: dict[int, Floats | Texts] = field(default_factory=dict)
    lines: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    repeated_headers: int = 0


def scan(
    opener: Opener, dialect: Dialect, top: Top, mark: str, numbers: Collection[int], texts: Collection[int]
) -> Scan:
    """Read the columns `numbers`, with the decimal `mark`, and the columns `texts`."""
    result = Scan()
    as_text = np.zeros(len(top.first_row.cells), bool)
    as_text[list(texts)] = True
    doubles: dict[int, list[Floats]] = {at: [np.empty(0)] for at in numbers}
    coded: dict[int, list[Positions]] = {at: [np.empty(0, np.int32)] for at in texts}
    pools: dict[int, dict[bytes, int]] = {at: {} for at in texts}
    lines = [result.lines]
    point, quote = ord(mark or "\n"), ord(dialect.quote) if dialect.quotes_everything else -1
    for block in _data_blocks(opener, dialect, top, result):
        values, codes, examples = read_cells(
            block.text, block.starts, block.ends, block.firsts, block.counts, as_text, point, quote
        )
        spellings = [b"", *map(block.spelling, examples[1:].tolist())]
        has_text = codes.max(axis=1) > 0
        for at in list(doubles):
            if not has_text[at] or _fill_in(values[at], codes[at], spellings, dialect, mark):
                doubles[at].append(values[at])
            else:
                del doubles[at]
        for at, pool in pools.items():
            rows, found = pd.factorize(codes[at])
            recoded = [pool.setdefault(spellings[code], len(pool)) for code in found.tolist()]
            coded[at].append(np.array(recoded, np.int32)[rows])
        lines.append(block.lines)
    result.lines = np.concatenate(lines)
    result.columns |= {at: np.concatenate(parts) for at, parts in doubles.items()}
    result.columns |= {
        at: Texts(list(map(dialect.cell, pools[at])), np.concatenate(coded[at])) for at in texts
    }
    return result


def _fill_in(values: Floats, codes: Positions, spellings: list[bytes], dialect: Dialect, mark: str) -> bool:
    """Supply the few cells that the kernel leaves, such as Infinity and NA. False if one is anything else."""
    rows = np.flatnonzero(codes != NUMBER)
    positions, found = pd.factorize(codes[rows])
    cells = [dialect.cell(spellings[code]) for code in found]
    numbers = [None if cell.quoted and cell.text else plain_number(cell.text, mark) for cell in cells]
    if None in numbers:
        return False
    values[rows] = np.array(numbers)[positions]
    return True


def _data_blocks(opener: Opener, dialect: Dialect, top: Top, result: Scan) -> Iterator[Block]:
    """The rows of data, checked for their length. Files that were pasted together repeat their header."""
    first_line = top.first_row.line + (top.header is not None)
    with opener() as file:
        for block in blocks(file, dialect):
            wanted = block.lines >= first_line
            if top.header and len(top.header.cells) > 1:
                spans = block.starts[block.firsts], block.ends[block.firsts + block.counts - 1]
                repeats = wanted & rows_equal_to(
                    block.text, *spans, np.frombuffer(top.header.spelling, np.uint8)
                )
                result.repeated_headers += int(repeats.sum())
                wanted &= ~repeats
            block = replace(
                block, firsts=block.firsts[wanted], counts=block.counts[wanted], lines=block.lines[wanted]
            )
            _check_lengths(block, dialect, top)
            if len(block.lines):
                yield block


def _check_lengths(block: Block, dialect: Dialect, top: Top) -> None:
    """A row may differ from the first only by empty cells at the end, under no name."""
    expected = top.first_row.texts
    needed = len(expected)
    while needed > 1 and not expected[needed - 1] and (top.header or needed == len(expected)):
        needed -= 1
    wrong = block.counts < needed
    if (block.counts > len(expected)).any():
        filled_before = np.concatenate([[0], np.cumsum(block.ends > block.starts)])
        surplus = block.firsts + np.minimum(block.counts, len(expected))
        wrong |= filled_before[block.firsts + block.counts] > filled_before[surplus]
    if not wrong.any():
        return
    row = block.row(int(wrong.argmax()), dialect)
    if len(row.cells) < needed:
        remedy = "Complete the row, or remove it if it is not data. Was the file cut short?"
    else:
        remedy = f"A cell with {dialect.delimiter!r} in it, be it text or a number, must be in double quotes."
    start = row.spelling[:60].decode(errors="ignore")
    raise DataError(
        f"line {row.line}: the row that starts {start!r} has {len(row.cells):,} "
        f"{'cell' if len(row.cells) == 1 else 'cells'}, but line {top.first_row.line} has {len(expected):,}. {remedy}"
    )
