"""One pass over all the rows, which turns each column into doubles or into coded text."""

import os
from collections import deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.errors import DataError
from wekabridge.io.delimited.header import Top
from wekabridge.io.delimited.numbers import plain_number
from wekabridge.io.delimited.rows import Block, Cell, Dialect, Opener, blocks
from wekabridge.io.delimited.tokens import Positions, as_columns, distinct_texts, spans_equal_to

# One thread reads and decodes, and can feed no more than this.
THREADS = min(4, os.cpu_count() or 1)


@dataclass(frozen=True)
class Texts:
    """A column as its distinct cells, and each row's position among them."""

    cells: list[Cell]
    codes: Positions


@dataclass
class Scan:
    """Columns by position. One that was expected to hold plain numbers, and didn't, is absent."""

    columns: dict[int, Floats | Texts]
    lines: Ints
    repeated_headers: int


@dataclass(frozen=True)
class _Part:
    """One block's share of a Scan. `texts` has each column's codes and distinct spellings."""

    values: Floats
    not_numbers: list[int]
    texts: dict[int, tuple[Positions, list[bytes]]]
    lines: Ints
    repeated_headers: int


def scan(
    opener: Opener, dialect: Dialect, top: Top, mark: str, numbers: Collection[int], texts: Collection[int]
) -> Scan:
    """Read the columns `numbers`, with the decimal `mark`, and the columns `texts`."""
    plain = np.zeros(len(top.first_row.cells), bool)
    plain[list(numbers)] = True
    pools: dict[int, dict[bytes, int]] = {at: {} for at in texts}
    coded: dict[int, list[Positions]] = {at: [] for at in texts}
    values, lines, repeated_headers = [], [], 0

    def read_part(cut: Callable[[], Block]) -> _Part:
        block, repeats = _data_rows(cut(), dialect, top)
        columns, has_gaps = as_columns(block.values, block.firsts, block.counts, len(plain))
        gapped = np.flatnonzero(has_gaps & plain).tolist()
        worded = [at for at in gapped if not _fill_in(columns[at], block, at, dialect, mark)]
        return _Part(columns, worded, {at: _coded(block, at) for at in texts}, block.lines, repeats)

    with ThreadPoolExecutor(THREADS) as threads, opener() as file:
        for part in _in_order(threads, read_part, blocks(file, dialect, mark)):
            plain[part.not_numbers] = False
            for at, (codes, spellings) in part.texts.items():
                pool = pools[at]
                coded[at].append(np.array([pool.setdefault(s, len(pool)) for s in spellings], np.int32)[codes])
            values.append(part.values if numbers else part.values[:0].copy())
            lines.append(part.lines)
            repeated_headers += part.repeated_headers
        table = _joined(threads, values)
    columns: dict[int, Floats | Texts] = {at: table[at] for at in np.flatnonzero(plain).tolist()}
    columns |= {at: Texts(list(map(dialect.cell, pools[at])), np.concatenate(coded[at])) for at in texts}
    return Scan(columns, np.concatenate(lines), repeated_headers)


def _in_order(
    threads: Executor, work: Callable[[Callable[[], Block]], _Part], cuts: Iterator[Callable[[], Block]]
) -> Iterator[_Part]:
    """Unlike Executor.map, this doesn't read the whole file before it gives the first result."""
    pending: deque[Future[_Part]] = deque()
    for cut in cuts:
        pending.append(threads.submit(work, cut))
        if len(pending) > 2 * THREADS:
            yield pending.popleft().result()
    yield from (future.result() for future in pending)


def _joined(threads: Executor, parts: list[Floats]) -> Floats:
    bounds = np.cumsum([0, *(part.shape[1] for part in parts)])
    table = np.empty((len(parts[0]), bounds[-1]))
    list(threads.map(np.copyto, [table[:, start:end] for start, end in pairwise(bounds)], parts))
    return table


def _coded(block: Block, column: int, rows: Ints | slice = slice(None)) -> tuple[Positions, list[bytes]]:
    """The codes and distinct spellings of a column's cells. A row that stops short has an empty one."""
    present = column < block.counts[rows]
    cells = (block.firsts[rows] + column) * present
    starts, ends = block.starts[cells] * present, block.ends[cells] * present
    codes, examples = distinct_texts(block.text, starts, ends)
    return codes, block.spellings(starts[examples], ends[examples])


def _fill_in(values: Floats, block: Block, column: int, dialect: Dialect, mark: str) -> bool:
    """Supply the few cells that the kernel leaves, such as Infinity and NA. False if one is anything else."""
    rows = np.flatnonzero(np.isnan(values))
    codes, spellings = _coded(block, column, rows)
    cells = map(dialect.cell, spellings)
    numbers = [None if cell.quoted and cell.text else plain_number(cell.text, mark) for cell in cells]
    if None in numbers:
        return False
    values[rows] = np.array(numbers)[codes]
    return True


def _data_rows(block: Block, dialect: Dialect, top: Top) -> tuple[Block, int]:
    """The rows of data, checked for length; and how often the header recurs, as in files pasted together."""
    wanted = block.lines >= top.first_row.line + (top.header is not None)
    repeats = np.zeros_like(wanted)
    if top.header and len(top.header.cells) > 1:
        spans = block.starts[block.firsts], block.ends[block.firsts + block.counts - 1]
        repeats = wanted & spans_equal_to(block.text, *spans, np.frombuffer(top.header.spelling, np.uint8))
    wanted &= ~repeats
    block = replace(block, firsts=block.firsts[wanted], counts=block.counts[wanted], lines=block.lines[wanted])
    if (block.counts != len(top.first_row.cells)).any():
        _check_lengths(block, dialect, top)
    return block, int(repeats.sum())


def _check_lengths(block: Block, dialect: Dialect, top: Top) -> None:
    """A row may differ from the first only by empty cells at the end, under no name."""
    expected = top.first_row.texts
    needed = len(expected)
    while needed > 1 and not expected[needed - 1] and (top.header or needed == len(expected)):
        needed -= 1
    filled_before = np.concatenate([[0], np.cumsum(block.ends > block.starts)])
    surplus = block.firsts + np.minimum(block.counts, len(expected))
    wrong = (block.counts < needed) | (filled_before[block.firsts + block.counts] > filled_before[surplus])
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
        f"{'cell' if len(row.cells) == 1 else 'cells'}, but line {top.first_row.line} has "
        f"{len(expected):,}. {remedy}"
    )
