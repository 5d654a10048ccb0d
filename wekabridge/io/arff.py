"""ARFF, Weka's own format."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from wekabridge.bridge.arff import RowWriter, parse
from wekabridge.data import Dataset, Schema
from wekabridge.data.schema import row_blocks
from wekabridge.errors import DataError
from wekabridge.io import source

BLOCK_CHARACTERS = 1 << 20
MAX_HEADER_CHARACTERS = 1 << 28

_DATA_LINE = re.compile(r"^[ \t,]*@data\b", re.IGNORECASE | re.MULTILINE)
_NEEDS_QUOTES = re.compile(r"""[\s\x00-\x20,'"%{}\\]|^[?@]|^$""")
_ESCAPES = (("\\", "\\\\"), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t"))


def read_arff(path: Path, *, encoding: str = "utf-8") -> Dataset:
    with source.open_text(path, encoding) as text:
        return parse(_header_then_rows(path, _whole_lines(text)))


def write_arff(data: Dataset, path: Path) -> None:
    schema, frame = data.schema, data.frame
    writer = RowWriter(schema, quote)
    blocks = [slice(None)] if data.sparse else row_blocks(*frame.shape, at_least=4096)
    with path.open("wb") as file:
        lines = [f"@relation {quote(data.relation)}", "", *_declarations(schema), "", "@data", ""]
        file.write("\n".join(lines).encode())
        for rows in blocks:
            table = (schema.encode_sparse if data.sparse else schema.encode)(frame.iloc[rows])
            file.write(writer.lines(replace(table, weights=data.weights[rows])))


def quote(text: str) -> str:
    """A name or label as one ARFF token, with as few escapes as will do, since other readers know few."""
    if not _NEEDS_QUOTES.search(text):
        return text
    mark = '"' if "'" in text and '"' not in text else "'"
    for letter, escape in (*_ESCAPES, (mark, "\\" + mark)):
        text = text.replace(letter, escape)
    return mark + text + mark


def _declarations(schema: Schema) -> Iterator[str]:
    for attribute in schema:
        name, kind = quote(attribute.name), str(attribute.kind)
        if kind == "nominal":
            kind = "{" + ",".join(map(quote, attribute.labels)) + "}"
            if name != attribute.name:
                # liac-arff ends a quoted name at the line's last quote that a space follows.
                kind = re.sub(r"""(?<=['"]) """, r"\\040", kind)
        elif attribute.date_format:
            kind = f"date {quote(attribute.date_format)}"
        weight = "" if attribute.weight == 1 else f" {{{float(attribute.weight)!r}}}"
        yield f"@attribute {name} {kind}{weight}"
        if attribute.inner is not None:
            yield from (f"  {line}" for line in _declarations(attribute.inner))
            yield f"@end {name}"


def _whole_lines(text: TextIO) -> Iterator[str]:
    line = 1
    while block := text.read(BLOCK_CHARACTERS):
        line += block.count("\n")
        rest = text.readline(source.MAX_LINE_CHARACTERS)
        if len(rest) == source.MAX_LINE_CHARACTERS:
            raise DataError(f"line {line}: it is longer than the limit of {len(rest):,} characters.")
        line += 1
        yield block + rest


def _header_then_rows(path: Path, blocks: Iterator[str]) -> Iterator[bytes]:
    header: list[str] = []
    for block in blocks:
        header.append(block)
        if _DATA_LINE.search(block) or not re.search(r"^[ \t]*[@%]|\A\s*\Z", block, re.MULTILINE):
            break
        if sum(map(len, header)) > MAX_HEADER_CHARACTERS:
            raise DataError(f"The header is longer than the limit of {MAX_HEADER_CHARACTERS:,} characters.")
    text = "".join(header)
    if not text.strip():
        raise DataError("The file is empty.")
    source.check_width(path, text.lower().count("@attribute"))
    yield text.encode()
    yield from (block.encode() for block in blocks)
