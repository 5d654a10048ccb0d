"""Delimited text whose names and types are declared apart from its rows: KEEL, C4.5 and Zeek."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from wekabridge.data import Attribute, Dataset
from wekabridge.data.classes import respelled, some_labels
from wekabridge.errors import DataError
from wekabridge.io.combine import relabelled
from wekabridge.io.delimited.rows import Dialect
from wekabridge.io.delimited.scan import TextGrid
from wekabridge.io.delimited.table import Options, read_table
from wekabridge.io.formats import relation_of
from wekabridge.io.source import open_text


def read_declared(
    path: Path, encoding: str, dialect: Dialect, attributes: Sequence[Attribute], types: Mapping[str, str] | None
) -> Dataset:
    """The rows of a file, as these attributes but for the `types` that the user forces.

    A nominal attribute without labels takes those that occur.
    """
    forced = dict(types or {})
    names = [attribute.name for attribute in attributes]
    if len(set(names)) < len(names) or not names:
        raise DataError("The file must declare its columns, each with a name of its own.")
    declared = {a.name: "numeric:strict" if a.kind == "numeric" else a.kind for a in attributes}
    options = Options(declared | forced, decimal=".", header=False, layout=False, names=names)
    data = read_table(TextGrid(lambda: open_text(path, encoding), dialect), relation_of(path), options)
    for attribute in attributes:
        if attribute.labels and attribute.name not in forced:
            column = respelled(data.frame[attribute.name], attribute.labels)
            if undeclared := [label for label in column.cat.categories if label not in attribute.labels]:
                raise DataError(
                    f"Column {attribute.name!r} holds {undeclared[0]!r}, which is not among its declared labels "
                    f"({some_labels(attribute.labels)}). Correct the cell or the declaration, or take the labels "
                    f"that occur: types={{{attribute.name!r}: 'nominal'}} (or --type)."
                )
            data.frame[attribute.name] = relabelled(column, attribute.labels)
    return replace(data, declares_types=True)
