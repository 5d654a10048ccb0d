"""Making several tables agree in column order, types and labels, all matched by name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Attribute, Dataset, Kind, Schema, columns, require_columns
from wekabridge.data.classes import respelled, respelling_notes
from wekabridge.errors import DataError


def with_types(data: Dataset, types: Mapping[str, Any]) -> Dataset:
    """The table with the named columns turned into the given kinds of attribute."""
    require_columns(types, data.frame.columns)
    frame = data.frame.copy(deep=False)
    for name, given in types.items():
        column, kind = frame[name], given.removesuffix(":strict")
        if kind.startswith("date:"):
            if columns.kind_of(column) != "date":  # The format may be meant for another of the files.
                frame[name] = _parsed_dates(column, kind.removeprefix("date:"))
        elif kind == "nominal":
            frame[name] = relabelled(column, columns.labels_of(column))
        elif kind == "string" or kind != columns.kind_of(column):
            date_format = columns.date_format_of(column) if kind == "date" else None
            frame[name] = _recast(column, Attribute(name, kind, date_format=date_format))
    return replace(data, frame=frame)


def in_one_order(paths: Sequence[Path], parts: Sequence[Dataset]) -> list[Dataset]:
    """The tables with their columns in the first one's order."""
    names = list(parts[0].frame.columns)
    for path, part in zip(paths, parts, strict=True):
        for lacking, having, wanted, present in (
            (path, paths[0], names, part.frame.columns),
            (paths[0], path, part.frame.columns, names),
        ):
            try:
                require_columns(wanted, present)
            except DataError as error:
                raise DataError(f"{lacking} and {having} differ in their columns. In {lacking}: {error}") from None
    return [p if list(p.frame.columns) == names else replace(p, frame=p.frame[names]) for p in parts]


def shared_kinds(paths: Sequence[Path], parts: Sequence[Dataset]) -> tuple[dict[str, Kind], list[str]]:
    """One kind for each column on which the tables differ, and notes on the numbers that become labels."""
    kinds: dict[str, Kind] = {}
    notes = []
    for name in parts[0].frame.columns:
        found = [(columns.kind_of(p.frame[name]), path, p.frame[name]) for path, p in zip(paths, parts, strict=True)]
        if len({kind for kind, _, _ in found}) == 1:
            continue
        # A column without a single value says nothing about its kind.
        telling = {kind: path for kind, path, column in found if column.count()} or {found[0][0]: paths[0]}
        text = next((kind for kind in telling if kind in ("nominal", "string")), None)
        others = [(kind, column) for kind, _, column in found if kind not in ("nominal", "string")]
        words = [column for kind, _, column in found if kind == text]
        where = " but ".join(f"{kind} in {path}" for kind, path in telling.items())
        if len(telling) == 1 or telling.keys() == {"nominal", "string"}:
            kinds[name] = next(iter(telling))
        elif text and all(kind == "numeric" and _are_codes(column, words) for kind, column in others):
            kinds[name] = text
            notes.append(f"Column {name!r} is {where}, so it was read as {text} in all the files.")
        else:
            raise DataError(
                f"Column {name!r} is {where}. Correct the files, or say which it is, as in "
                f"types={{{name!r}: {next(iter(telling))!r}}}."
            )
    return kinds, notes


def with_one_header(parts: Sequence[Dataset]) -> list[Dataset]:
    """Tables whose columns are of the same kinds, given the same labels and the same date formats."""
    frames = [part.frame.copy(deep=False) for part in parts]
    date_formats, notes = {}, list(parts[0].notes)
    for declared in zip(*(part.schema for part in parts), strict=True):
        name, kind = declared[0].name, declared[0].kind
        if kind == "nominal":
            own = [declared[0].labels]
            for frame, attribute in zip(frames[1:], declared[1:], strict=True):
                column = relabelled(frame[name], attribute.labels)
                frame[name] = respelled(column, _all_labels(own), is_class=name == parts[0].target)
                notes += respelling_notes(column, frame[name])
                own.append(columns.labels_of(frame[name]))
            labels = _all_labels(own)
            for frame in frames:
                frame[name] = relabelled(frame[name], labels)
        elif kind == "date":
            formats = {attribute.date_format or "" for attribute in declared}
            if len(formats) > 1:
                zone = "XXX" if any(map(columns.has_time_zone, formats)) else ""
                formats = {f"yyyy-MM-dd'T'HH:mm:ss.SSS{zone}"}
                for frame in frames:
                    frame[name] = _recast(frame[name], Attribute(name, kind, date_format=min(formats)))
            date_formats[name] = formats.pop()
        elif kind == "string":
            for frame in frames:
                frame[name] = frame[name].astype("string")
        elif len({attribute.inner for attribute in declared}) > 1:
            raise DataError(f"The files declare the bags of column {name!r} differently.")
    first = parts[0]
    shared: dict[str, Any] = {"target": first.target, "attribute_weights": first.attribute_weights}
    shared |= {"class_candidates": first.class_candidates, "multi_label": first.multi_label}
    shared["declares_types"] = any(part.declares_types for part in parts)
    parts = [replace(first, notes=notes), *parts[1:]]
    return [replace(p, frame=f, date_formats=date_formats, **shared) for p, f in zip(parts, frames, strict=True)]


def spelled_like(data: Dataset, name: str, others: Sequence[Dataset]) -> Dataset:
    """Spell numbers that became labels as the other tables do, so that 1 here matches 1.0 there."""
    theirs = dict.fromkeys(label for other in others for label in columns.labels_of(other.frame[name]))
    return replace(data, frame=data.frame.assign(**{name: respelled(data.frame[name], theirs)}))


def concatenate(parts: Sequence[Dataset]) -> Dataset:
    """Tables with one header, as one table."""
    if len(parts) == 1:
        return parts[0]
    return replace(
        parts[0],
        frame=pd.concat([part.frame for part in parts], ignore_index=True),
        weights=np.concatenate([part.weights for part in parts]),
        notes=list(dict.fromkeys(note for part in parts for note in part.notes)),
    )


def relabelled(column: pd.Series[Any], labels: tuple[str, ...]) -> pd.Series[Any]:
    """A column as categories with just these labels, in this order."""
    if isinstance(column.dtype, pd.CategoricalDtype) and tuple(column.dtype.categories) == labels:
        return column
    return _recast(column, Attribute(str(column.name), "nominal", labels))


def _are_codes(numbers: pd.Series[Any], words: Sequence[pd.Series[Any]]) -> bool:
    """Whether numbers could be labels: whole ones, or ones that the text columns have too."""
    values = np.unique(columns.numbers_of(numbers.dropna()))
    known = {columns.meaning_of(label) for column in words for label in columns.labels_of(column)}
    return all(value in known for value in values[values != values.round()])


def _all_labels(declared: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    """The first table's labels in their order, then the new ones; but sorted lists make a sorted list."""
    labels = tuple(dict.fromkeys(label for own in declared for label in own))
    return tuple(sorted(labels)) if all(list(own) == sorted(own) for own in declared) else labels


def _recast(column: pd.Series[Any], attribute: Attribute) -> pd.Series[Any]:
    return Schema((attribute,)).encode(column.to_frame()).to_frame().iloc[:, 0].set_axis(column.index)


def _parsed_dates(column: pd.Series[Any], pattern: str) -> pd.Series[Any]:
    texts = _recast(column, Attribute(str(column.name), "string"))
    try:
        return pd.to_datetime(texts, format=pattern)
    except ValueError as error:
        raise DataError(f"Column {column.name!r}: {str(error).split('. You might')[0]}.") from None
