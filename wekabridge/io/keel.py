"""KEEL's .dat: like ARFF, but with a range for each number, and lines that name the inputs and outputs."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from wekabridge.data import Attribute, Dataset
from wekabridge.errors import DataError
from wekabridge.io.class_column import naming_its_class
from wekabridge.io.declared import read_declared
from wekabridge.io.delimited.rows import Dialect
from wekabridge.io.source import top_lines

_ATTRIBUTE = re.compile(r"""('[^']*'|"[^"]*"|[^\s{]+)\s*(?:\{(.*)\}|(real|integer|numeric)\b.*)""", re.IGNORECASE)
_NOT_DATA = re.compile(r"^[ \t]*[@%].*|<null>", re.MULTILINE)


def read_keel(path: Path, *, encoding: str = "utf-8", types: Mapping[str, str] | None = None) -> Dataset:
    attributes, declared = [], {}
    for number, line in top_lines(path, encoding, starting="@%"):
        keyword, _, rest = " ".join(line.split()).partition(" ")
        if keyword.lower() == "@attribute":
            attributes.append(_attribute(number, rest))
        else:
            declared[keyword.lower().removesuffix("s")] = rest
    data = read_declared(path, encoding, Dialect(tidy=partial(_NOT_DATA.sub, "")), attributes, types)
    outputs = _listed(declared.get("@output", "")) or [data.target]
    inputs = _listed(declared.get("@input", "")) or data.frame.columns
    data = replace(data, relation=declared.get("@relation") or data.relation, target=outputs[-1])
    if unused := [name for name in data.frame.columns if name not in {*inputs, *outputs}]:
        data = replace(data.without(unused), notes=[f"Left out, as neither input nor output: {', '.join(unused)}."])
    if len(outputs) > 1:
        return replace(data, class_candidates=tuple(outputs), multi_label=True)
    return naming_its_class(data) if "@output" in declared else data


def _attribute(line: int, declaration: str) -> Attribute:
    if not (found := _ATTRIBUTE.fullmatch(declaration)):
        raise DataError(f"line {line}: expected a name and then real, integer or {{labels}}, not {declaration[:60]!r}.")
    name = found[1].strip("'\"")
    return Attribute(name, "numeric") if found[3] else Attribute(name, "nominal", tuple(_listed(found[2])))


def _listed(text: str) -> list[str]:
    return list(dict.fromkeys(item.strip().strip("'\"") for item in text.split(",") if item.strip()))
