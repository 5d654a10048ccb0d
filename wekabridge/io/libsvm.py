"""LibSVM's sparse text: a label, then index:value pairs. It has no names, and only numbers."""

import re
from dataclasses import replace
from pathlib import Path

from wekabridge.bridge import converters
from wekabridge.data import Dataset
from wekabridge.errors import DataError
from wekabridge.io import formats, source

_NUMBER = rb"[-+]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+|Infinity|NaN)"
_ROW = re.compile(rb"(?:\?|%s)(?: \d{1,18}+:%s)*+" % (_NUMBER, _NUMBER))
_INDEX = re.compile(rb"(?<= )\d+(?=:)")


def read_libsvm(path: Path) -> Dataset:
    rows = []
    lowest, highest = 1, 0
    lines = source.whole_content(path).removeprefix(b"\xef\xbb\xbf").splitlines()
    for number, line in enumerate(lines, start=1):
        if row := b" ".join(line.partition(b"#")[0].split()):
            indices = list(map(int, _INDEX.findall(row))) if _ROW.fullmatch(row) else None
            if indices is None or len(set(indices)) < len(indices):
                raise DataError(
                    f"line {number}: expected a number and then index:value pairs, each index once, "
                    f"but found {row[:60].decode(errors='replace')!r}."
                )
            lowest, highest = min([lowest, *indices]), max([highest, *indices])
            rows.append(row)
    if not rows:
        raise DataError("The file has no rows.")
    source.check_width(path, highest + 1)
    content = b"\n".join(rows) + b"\n"
    if lowest == 0:  # scikit-learn counts from 0, and Weka from 1.
        content = _INDEX.sub(lambda index: b"%d" % (int(index[0]) + 1), content)
    data = converters.load("LibSvm", content)
    data.frame[data.target] = data.y.to_numpy()
    return replace(data, relation=formats.relation_of(path))


def write_libsvm(data: Dataset, path: Path) -> None:
    formats.require_flat(data, "LibSVM")
    if texts := [attribute.name for attribute in data.schema if attribute.kind == "string"]:
        raise DataError(f"LibSVM files hold only numbers, and column {texts[0]!r} holds strings.")
    path.write_bytes(converters.save("LibSvm", data.with_class_last()))
