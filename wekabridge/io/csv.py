"""CSV, TSV and other delimited text."""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Dataset, columns, label_text
from wekabridge.data.classes import loosely
from wekabridge.io.delimited.dialect import find_dialect
from wekabridge.io.delimited.numbers import is_missing, is_number
from wekabridge.io.delimited.scan import TextGrid
from wekabridge.io.delimited.spelling import guarded
from wekabridge.io.delimited.table import Options, read_table
from wekabridge.io.formats import relation_of, require_flat
from wekabridge.io.source import open_text

CELLS_PER_WRITE = 500_000
# Any delimiter is quoted, because a spreadsheet may split on another one than ours.
NEEDS_QUOTES = re.compile(r"""[,;|\t"\r\n]|^[\s'#\ufeff]|\s$""")


def read_csv(path: Path, *, encoding: str = "utf-8", **options: Any) -> Dataset:
    """Read delimited text. Numbers become the nearest doubles, and `notes` lists what had to be decided.

    `delimiter`, the `decimal` mark and whether there is a `header` are worked out unless given.
    A published intrusion-detection file gets its column names and a class, which `target` can make
    "binary" (the default), "family" or "fine". Its leaking columns are left out, except those in `keep`;
    with `layout=False` it keeps all its columns as they are.

    >>> path = getfixture("tmp_path") / "plots.csv"
    >>> _ = path.write_text("Survey\\n\\ndepth;soil\\n1,5;sand\\n0,25;None\\n")
    >>> read_csv(path).frame.to_dict("list")
    {'depth': [1.5, 0.25], 'soil': ['sand', 'None']}
    """
    given, opener = Options(**options), partial(open_text, path, encoding)
    return read_table(TextGrid(opener, find_dialect(opener, given.delimiter)), relation_of(path), given)


def write_csv(data: Dataset, path: Path) -> None:
    """Write UTF-8, with tabs for .tsv. Text that a spreadsheet would run gets an apostrophe."""
    require_flat(data, "CSV")
    delimiter = "\t" if path.suffix.lower() == ".tsv" else ","
    kinds = [columns.kind_of(column) for _, column in data.frame.items()]
    labels = {
        at: _spelled_labels(data.frame.iloc[:, at], alone=len(kinds) == 1)
        for at, kind in enumerate(kinds)
        if kind in ("nominal", "string")
    }
    step = max(1, CELLS_PER_WRITE // len(kinds))
    with path.open("w", encoding="utf-8", newline="") as file:
        names = (_spelled(name, quote=len(kinds) == 1 or _looks_like_data(name)) for name in data.frame.columns)
        file.write(delimiter.join(names) + "\n")
        for start in range(0, len(data.frame), step):
            part = data.frame.iloc[start : start + step]
            cells = [
                labels[at][start : start + step].tolist() if at in labels else spelled_values(column)
                for at, (_, column) in enumerate(part.items())
            ]
            # Readers skip a row of empty cells, so a row without any value starts with Weka's "?".
            file.writelines(f"{'' if any(row) else '?'}{delimiter.join(row)}\n" for row in zip(*cells, strict=True))


def spelled_values(column: pd.Series[Any]) -> list[str]:
    """Numbers or dates in the shortest text that reads back the same; missing ones are empty."""
    if column.dtype.kind in "iu" or columns.kind_of(column) == "date":
        codes, values = pd.factorize(column)
        texts = list(map(str, values))
    else:
        # Going by their bits keeps -0.0 apart from 0.0.
        codes, bits = pd.factorize(np.ascontiguousarray(columns.numbers_of(column)).view(np.int64))
        special = {"nan": "", "inf": "Infinity", "-inf": "-Infinity", "-0.0": "-0.0"}
        texts = [special.get(text, text.removesuffix(".0")) for text in map(repr, bits.view(float).tolist())]
    spelled: list[str] = np.array([*texts, ""], dtype=object)[codes].tolist()
    return spelled


def _looks_like_data(text: str) -> bool:
    return is_missing(text) or is_number(text) or text[0].isdigit()


def _spelled_labels(column: pd.Series[Any], *, alone: bool) -> Any:
    """Labels that look like numbers, gaps or each other get the column quoted, which marks it as text."""
    codes, values = columns.distinct_values(column)
    texts = list(map(label_text, values))
    quote = alone or any(map(_looks_like_data, texts)) or len(set(map(loosely, texts))) < len(texts)
    return np.array([*(_spelled(text, quote=quote) for text in texts), ""], dtype=object)[codes]


def _spelled(text: str, *, quote: bool) -> str:
    text = guarded(text)
    return '"{}"'.format(text.replace('"', '""')) if quote or NEEDS_QUOTES.search(text) else text
