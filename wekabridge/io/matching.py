"""Rows that go with a training table: a test set, or rows to predict."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekabridge.data import Dataset, columns, label_text, matched_labels
from wekabridge.data.classes import respelling_notes
from wekabridge.data.dataset import as_dataset
from wekabridge.errors import DataError
from wekabridge.io import formats
from wekabridge.io.expected import Expected
from wekabridge.io.reading import Source, paths_of, read, require_options_apply


def read_train_and_test(
    train: Any,
    test: Any = None,
    *,
    target: str | None = None,
    drop: Collection[str] = (),
    kinds: Collection[str] | None = None,
    optional: Collection[str] = (),
    **options: Any,
) -> tuple[Dataset, Dataset | None]:
    """The training rows, and any test rows with the same columns, types and spelling of labels.

    `train` and `test` are each a file, a list of files, a Dataset or a DataFrame. Nothing in the test rows changes
    the training table. `target` names the class, and the columns in `drop` are left out. If only some `kinds` of
    columns will be used, such as numeric and nominal ones, the others are never refused, and the test rows may lack
    them, as they may the `optional` columns. `options` are those of `read`, and apply to the files that have a use
    for them. The training table's `file_columns` are its names before any is dropped, for `read_rows`.
    """
    files = [paths_of(source) if _is_source(source) else [] for source in (train, test)]
    forced = options.pop("types", None) or {}
    if any(files):
        require_options_apply([*files[0], *files[1]], options.keys() - {"encoding"})
    if files[0]:
        unused = {"needed": lambda name: name not in drop, "dates": kinds is None or "date" in kinds}
        # A column that a published file's layout would leave out must be there to be dropped.
        own = _options_for(files[0], {**options, **unused, "keep": [*options.get("keep", ()), *drop, *optional]})
        data = read(files[0], target=target, types=forced, **own)
    else:
        data = as_dataset(train) if target is None else as_dataset(train).with_target(target)
    expected = Expected(data.frame.columns.tolist(), data.target)
    data = replace(data.without(drop), file_columns=tuple(expected.columns))
    data.require_class()
    if test is None:
        return data, None
    types = {name: kind for name, kind in data.schema.types(data.target).items() if kinds is None or kind in kinds}
    types = {name: kind for name, kind in types.items() if name not in optional}
    rows = _read_test(files[1], data, types, expected, target, forced, options) if files[1] else as_dataset(test)
    name = " and ".join(map(str, files[1])) or "The test table"
    if data.target not in rows.frame:
        raise DataError(
            f"{name} lacks the class column {data.target!r}, which a test needs. "
            "For rows without a class, use `wekabridge predict`."
        )
    columns.require_columns(types, rows.frame.columns)
    frame = rows.frame[[column for column in data.frame.columns if column in rows.frame]].copy(deep=False)
    if len(frame) and not frame[data.target].count():
        raise DataError(f"{name} has no value of the class {data.target!r}. For such rows, use `wekabridge predict`.")
    if columns.kind_of(data.y) == "nominal":
        frame[data.target] = matched_labels(frame[data.target], columns.distinct_values(data.y)[1])
        rows = replace(rows, notes=[*rows.notes, *respelling_notes(rows.frame[data.target], frame[data.target])])
    settled: dict[str, Any] = {"class_candidates": (), "multi_label": False, "declares_types": data.declares_types}
    return data, replace(rows, frame=frame, target=data.target, **settled)


def read_rows(
    source: Source,
    types: Mapping[str, str],
    *,
    columns: Sequence[str] = (),
    target: str | None = None,
    classes: Iterable[Any] = (),
    forced: Mapping[str, str] | None = None,
    **options: Any,
) -> Dataset:
    """Rows to predict, from `source`, a file or a list of files. They need no class.

    `types` gives the kind of each column that is needed, as `Schema.types` does; a word in a numeric one is refused,
    unless the user has `forced` its type. `columns` are all the training table's names in its file's order, and
    `target` is its class, with the labels `classes`: with these, rows without a header are matched by their
    number of cells. `options` are those of `read`.
    """
    expected = Expected(columns, target, tuple(map(label_text, classes)), is_saved=True) if len(columns) else None
    return _read_like(paths_of(source), types, expected, forced or {}, options)


def _read_like(
    paths: list[Path],
    types: Mapping[str, str],
    expected: Expected | None,
    forced: Mapping[str, str],
    options: dict[str, Any],
    *also_needed: str,
) -> Dataset:
    # As in training, a stray word or a row of units is an error.
    strict = {name: "numeric:strict" if kind == "numeric" else kind for name, kind in types.items()}
    needed = {*types, *also_needed}.__contains__
    hints = _options_for(paths, {"keep": list(types)})
    return read(paths, types={**strict, **forced}, needed=needed, expected=expected, **(options | hints))


def _read_test(
    paths: list[Path],
    train: Dataset,
    types: Mapping[str, str],
    expected: Expected,
    target: str | None,
    forced: Mapping[str, str],
    options: dict[str, Any],
) -> Dataset:
    """`target` is what the user asked for, which for a published file may be a labelling rather than a column."""
    forced = {name: kind for name, kind in forced.items() if name in types or name == train.target}
    options = _options_for(paths, {**options, "labelling": target})
    rows = _read_like(paths, types, expected, forced, options, train.target)
    kind = columns.kind_of(train.y)
    if train.target not in rows.frame or columns.kind_of(rows.frame[train.target]) == kind:
        return rows
    # The class's type is not asked for at once, since the file may lack it, or be a published one that makes it.
    return _read_like(paths, {**types, train.target: kind}, expected, forced, options)


def _options_for(paths: list[Path], options: Mapping[str, Any]) -> dict[str, Any]:
    shared = {name: value for name, value in options.items() if name in ("encoding", "needed")}
    return formats.options_taken(paths, options) | shared


def _is_source(source: Any) -> bool:
    names = source if isinstance(source, list | tuple) else [source]
    return all(isinstance(name, str | os.PathLike) for name in names) or hasattr(source, "read")
