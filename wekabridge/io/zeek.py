"""The logs of the Zeek (once Bro) network monitor, in its own tab-separated format."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from wekabridge.data import Attribute, Dataset, columns
from wekabridge.errors import DataError
from wekabridge.io.combine import with_types
from wekabridge.io.declared import read_declared
from wekabridge.io.delimited.rows import Dialect
from wekabridge.io.source import top_lines

_NUMBERS = ("count", "int", "double", "interval", "port", "time")
_LABELS = ("enum", "bool")
# IoT-23 adds its label columns after runs of three spaces.
_ADDED = "   "
_LATEST = pd.Timestamp.max.timestamp()


def read_zeek(path: Path, *, encoding: str = "utf-8", types: Mapping[str, str] | None = None) -> Dataset:
    first, *others = (line.rstrip(" \n") for _, line in top_lines(path, encoding, starting="#"))
    separator = re.sub(r"\\x([0-9a-f]{2})", lambda code: chr(int(code[1], 16)), first.partition(" ")[2])
    if len(separator) != 1:
        raise DataError(f"line 1: the separator must be one character, but the line is {first[:60]!r}.")
    added = _ADDED if any(_ADDED in line for line in others) else separator
    rows = [line.replace(added, separator).split(separator) for line in others]
    header = {keyword: rest for keyword, *rest in reversed(rows)}
    names, kinds = header.get("#fields", []), header.get("#types", [])
    if len(names) != len(kinds):
        raise DataError(f"The log declares {len(names)} #fields but {len(kinds)} #types.")
    unset = "".join(header.get("#unset_field", "-"))
    gap = re.compile(f"(?<![^{re.escape(separator)}\n]){re.escape(unset)}(?=[{re.escape(separator)}\n])")

    def tidy(text: str) -> str:
        text = text.replace(added, separator)
        if any(
            fields.rstrip().split(separator)[1:] != names for fields in re.findall("^#fields.*", text, re.MULTILINE)
        ):
            raise DataError("The file joins logs with different #fields. Read each by itself.")
        return gap.sub("?", re.sub("^#.*", "", text, flags=re.MULTILINE))

    attributes = [
        Attribute(name, "numeric" if kind in _NUMBERS else "nominal") for name, kind in zip(names, kinds, strict=True)
    ]
    forced = dict(types or {})
    times = [
        name for name, kind in zip(names, kinds, strict=True) if kind == "time" and forced.get(name, "date") == "date"
    ]
    forced = {name: kind for name, kind in forced.items() if name not in times}
    data = read_declared(path, encoding, Dialect(separator, quote="", tidy=tidy), attributes, forced)
    for name in times:  # Weka keeps milliseconds.
        if (far := data.frame[name][data.frame[name].abs() > _LATEST]).size:
            raise DataError(f"Column {name!r} is declared as a time, but {far.iloc[0]:g} seconds since 1970 is none.")
        data.frame[name] = pd.to_datetime((data.frame[name] * 1000).round(), unit="ms", utc=True)
    texts = [name for name, kind in zip(names, kinds, strict=True) if kind not in (*_NUMBERS, *_LABELS)]
    free = [
        name for name in texts if name not in forced and columns.kind_of(data.frame[name].astype(object)) == "string"
    ]
    relation = "".join(header.get("#path", data.relation))
    return replace(with_types(data, dict.fromkeys(free, "string")), relation=relation)
