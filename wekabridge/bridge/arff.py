"""ARFF rows: parsed by Weka's own reader, and spelled in Java for speed, a block at a time."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from wekabridge.bridge import transfer
from wekabridge.bridge.backend import doubles, java_class, strings, to_bytes, to_list
from wekabridge.bridge.converters import parse_with
from wekabridge.bridge.jvm import filling, java_call
from wekabridge.data import Attribute, Dataset, Floats, Schema, Table
from wekabridge.errors import DataError

# The allocator gives memory back to the system only when it was taken in large pieces.
_BLOCKS_IN_A_PILE = 64


def parse(blocks: Iterator[bytes]) -> Dataset:
    """Read ARFF from blocks of whole lines in UTF-8, of which the first holds all of the header."""
    reader = _open(next(blocks, b""))
    pile: list[Floats] = []
    piles, weights = [], []
    for block in chain([b""], blocks):
        cells, block_weights = _rows(reader, block)
        weights.append(block_weights)
        if len(pile) == _BLOCKS_IN_A_PILE:
            piles.append(_stack(pile))
        pile.append(cells)
    piles.append(_stack(pile))
    return _finish(reader, _stack(piles), np.concatenate(weights))


@java_call
def _open(lines: bytes) -> Any:
    return parse_with(java_class("wekabridge.StrictArffReader").open, lines)


@java_call
def _rows(reader: Any, lines: bytes) -> tuple[Floats, Floats]:
    rows = parse_with(partial(filling, reader, "rows"), lines)
    return transfer.values_of(rows, sparse=True), transfer.weights_of(rows)


@java_call
def _finish(reader: Any, values: Floats, weights: Floats) -> Dataset:
    header = reader.getStructure()
    schema = transfer.schema_of(header)
    table = Table(schema, values, transfer.pools_of(header, schema), weights)
    return Dataset.from_table(table, header.relationName())


def _stack(blocks: list[Any]) -> Floats:
    """Join blocks of rows, taking each off the list once it is copied, so that none is held twice."""
    if not all(isinstance(block, np.ndarray) for block in blocks):
        from scipy.sparse import csr_array, vstack

        values: Floats = vstack(list(map(csr_array, blocks)), format="csr")
        blocks.clear()
        return values
    end = sum(map(len, blocks))
    values = np.empty((end, blocks[0].shape[1]), order="F")
    while blocks:
        block = blocks.pop()
        values[end - len(block) : end] = block
        end -= len(block)
    return values


class RowWriter:
    """Spells the rows of tables that share a schema. `quote` turns a text into an ARFF token."""

    @java_call
    def __init__(self, schema: Schema, quote: Callable[[str], str]) -> None:
        self._quote = quote
        self._java = java_class("wekabridge.RowWriter")(len(schema))
        self._bag_writers = {at: RowWriter(a.inner, quote) for at, a in enumerate(schema) if a.inner}
        for position, attribute in enumerate(schema):
            if attribute.kind == "nominal":
                self._spell(position, attribute.labels)

    @java_call
    def lines(self, table: Table) -> bytes:
        """The table's rows in UTF-8. Its date cells are overwritten."""
        values: Any = table.values
        for position, attribute in enumerate(table.schema):
            if attribute.kind == "string":
                self._spell(position, table.pools[position])
            elif attribute.kind == "relational":
                bags = map(self._bag_writers[position].lines, table.pools[position])
                self._spell(position, [bag.decode().removesuffix("\n") for bag in bags])
            elif attribute.kind == "date":
                cells, at = table.column_in_place(position)
                times, codes = np.unique(cells[at], return_inverse=True)
                self._spell(position, format_dates(attribute, times[~np.isnan(times)]))
                cells[at] = np.where(np.isnan(cells[at]), np.nan, codes)
        weights = doubles(table.row_weights)
        if table.is_sparse:
            return to_bytes(self._java.sparse(*transfer.sparse_arguments(values), weights))
        return to_bytes(self._java.dense(doubles(values), weights))

    def _spell(self, position: int, texts: Any) -> None:
        self._java.spell(position, strings(map(self._quote, texts)))


@java_call
def format_dates(attribute: Attribute, times: Floats) -> list[str]:
    """Milliseconds as text in the attribute's format, which must hold all of each."""
    texts = to_list(java_class("wekabridge.Dates").format(attribute.date_format, doubles(times)))
    if None in texts:
        time = times[texts.index(None)]
        remedy = (
            "Weka keeps whole milliseconds: round the column with .dt.round('ms')"
            if time % 1
            else "Change or remove its entry in the Dataset's date_formats"
        )
        raise DataError(
            f"Column {attribute.name!r} holds {np.datetime64(int(time * 1000), 'us')}, which the date format "
            f"{attribute.date_format} would cut short. {remedy}."
        )
    return texts
