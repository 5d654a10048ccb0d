"""ARFF, Weka's own format."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import TextIO

from wekabridge.bridge.arff import RowWriter, parse
from wekabridge.data import Dataset, Schema
from wekabridge.data.schema import row_blocks
from wekabridge.errors import DataError
from wekabridge.io import source
from wekabridge.io.class_column import with_labels_found

BLOCK_CHARACTERS = 1 << 20
MAX_HEADER_CHARACTERS = 1 << 28

_DATA_LINE = re.compile(r"^[ \t,]*@data\b", re.IGNORECASE | re.MULTILINE)
_BAG_BORDER = re.compile(r"""^[ \t]*@(?:(end)\b|attribute\b.*[\s'"]relational\b)""", re.IGNORECASE | re.MULTILINE)
_BEFORE_COMMENT = re.compile(r"""^((?:[^'"%\n]++|'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")*+)%.*""", re.MULTILINE)
_UNDECODED = re.compile("[\udc80-\udcff]")
_NEEDS_QUOTES = re.compile(r"""[\s\x00-\x20,'"%{}\\]|^[?@]|^$""")
_ESCAPES = (("\\", "\\\\"), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t"))


def read_arff(path: Path, *, encoding: str = "utf-8", layout: bool = True) -> Dataset:
    """With `layout=False`, the labels of a multi-label file are columns like any other."""
    with source.open_text(path, encoding, errors="surrogateescape") as text:
        try:
            data = parse(_header_then_rows(path, _whole_lines(text, path, encoding)))
        except DataError as error:
            if "no valid attribute type" not in str(error):
                raise
            raise DataError(
                f"{error}. Change that line's type to numeric, string, date or a list of labels such as {{yes,no}}. "
                "openSMILE writes 'unknown' for a class that it was given no type for."
            ) from None
    return with_labels_found(data, path) if layout else data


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


def _whole_lines(text: TextIO, path: Path, encoding: str) -> Iterator[str]:
    line = 1
    while block := text.read(BLOCK_CHARACTERS):
        rest = text.readline(source.MAX_LINE_CHARACTERS)
        if len(rest) == source.MAX_LINE_CHARACTERS:
            line += block.count("\n")
            raise DataError(f"line {line}: it is longer than the limit of {len(rest):,} characters.")
        block += rest
        # A byte that isn't text has become a surrogate. It does no harm in a comment.
        if not block.isascii() and _UNDECODED.search(block):
            block = _BEFORE_COMMENT.sub(r"\1%", block)
            if byte := _UNDECODED.search(block):
                raise source.wrong_encoding(path, line + block.count("\n", 0, byte.start()), encoding)
        line += block.count("\n")
        yield block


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
    source.check_depth(max(accumulate(-1 if end else 1 for end in _BAG_BORDER.findall(text)), default=0))
    yield text.encode()
    yield from (block.encode() for block in blocks)
