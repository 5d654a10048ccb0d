"""One file, several files as one table, or several tables with one header."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from wekabridge.data import Dataset, columns
from wekabridge.data.frames import TYPES_GUESSED
from wekabridge.errors import DataError, SettingError
from wekabridge.io import combine, formats
from wekabridge.io.class_column import with_class, with_class_candidates
from wekabridge.io.source import naming

FilePath: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = FilePath | Iterable[FilePath]

TYPES = ("numeric", "numeric:strict", "nominal", "string", "date")


def read(
    source: Source,
    *,
    target: str | None = None,
    encoding: str = "utf-8",
    types: Mapping[str, str] | None = None,
    needed: Callable[[str], bool] | None = None,
    **options: Any,
) -> Dataset:
    """Read `source`, a file or a list of files, as one table. Its text is in `encoding`.

    The extension picks the format: .arff, .xrff, .libsvm, .mat, .parquet, .xlsx, .json, .bsi, .names, or else
    text, which may be delimited, LibSVM, KEEL or a Zeek log. Add .gz for a gzipped file. `target` names the class
    column: by default the last, but if another is plainly the class, `X` and `y` ask for it. `types` forces
    columns, by name, to be "numeric", "nominal", "string", "date" or, with a format,
    "date:%d/%m/%Y". In delimited text, "numeric" makes words missing and "numeric:strict" refuses
    them. `needed` says by name which columns will be used: the cells of the others
    are never refused, and may stay text. Other `options` go to the reader of delimited text or Excel.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "plots.csv").write_text("depth,soil\\n1.5,2\\n0.5,1\\n")
    ...     read(f"{folder}/plots.csv", types={"soil": "nominal"}).y.tolist()
    ['2', '1']
    """
    return read_together([source], target=target, encoding=encoding, types=types, needed=needed, **options)[0]


def read_together(
    sources: Sequence[Source],
    *,
    target: str | None = None,
    encoding: str = "utf-8",
    types: Mapping[str, str] | None = None,
    needed: Callable[[str], bool] | None = None,
    **options: Any,
) -> list[Dataset]:
    """Read several `sources`, such as training and test rows, and give them one header.

    Each source is a file or a list of files, as for `read`. Columns and labels are matched by name, and keep the first
    file's order. `target`, `encoding`, `types`, `needed` and other `options` are as for `read`, too.
    """
    types = dict(types or {})
    for name, kind in types.items():
        if kind not in TYPES and not str(kind).startswith("date:"):
            raise SettingError(f"The type of column {name!r} is given as {kind!r}. Use {', '.join(TYPES)}.")
    groups = list(map(paths_of, sources))
    paths = [path for group in groups for path in group]
    require_options_apply(paths, options.keys() - {"expected"})
    options |= {"encoding": encoding, "target": target, "needed": needed}
    parts = [_read_file(path, types, options) for path in paths]
    if len(parts) > 1:
        parts = _agreeing(paths, parts, types, options)
    remaining = iter(parts)
    return [combine.concatenate(list(islice(remaining, len(group)))) for group in groups]


def require_options_apply(paths: Sequence[Path], options: Collection[str]) -> None:
    if unused := set(options) - formats.options_taken(paths, dict.fromkeys(options)).keys():
        raise SettingError(f"The option {min(unused)!r} does not apply to {paths[0]}.")


def paths_of(source: Source) -> list[Path]:
    """A file's name, or several, as paths of files that exist."""
    is_list = isinstance(source, Iterable) and not isinstance(source, str | bytes)
    named: list[Any] = list(source) if is_list and not _holds_data(source) else [source]  # type: ignore[arg-type]
    if not named:
        raise DataError("No file was given.")
    if others := [name for name in named if not isinstance(name, str | os.PathLike)]:
        raise DataError(
            f"Expected a file's name, but got a {type(others[0]).__name__}. Give a path, as text or a Path."
        )
    paths = [Path(name).expanduser() for name in named]
    for path in paths:
        if not path.is_file():
            raise DataError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
    return paths


def _holds_data(source: object) -> bool:
    """An open file or a DataFrame can be iterated over too, but gives no names of files."""
    return hasattr(source, "read") or hasattr(source, "columns")


def _read_file(path: Path, types: Mapping[str, str], options: Mapping[str, Any]) -> Dataset:
    format_name, expected = formats.format_in(path), options.get("expected")
    if format_name in ("c45", "keel") and expected and expected.is_numbered:
        format_name = "csv"  # The training rows had no declarations, or were read without them.
    taken = formats.options_of(format_name, {**options, "types": types})
    with naming(path):
        data: Dataset = formats.handler("read", format_name)(path, **taken)
        # Readers of untyped cells apply these two themselves, while they still have the cells' spelling.
        if types and "types" not in taken:
            data = combine.with_types(data, types)
        if options["target"] is not None and "target" not in taken:
            data = with_class(data, options["target"])
    if not data.declares_types:
        data.frame.attrs[TYPES_GUESSED] = True
    return with_class_candidates(data) if options["target"] is None else data


def _agreeing(
    paths: list[Path], parts: list[Dataset], types: Mapping[str, str], options: Mapping[str, Any]
) -> list[Dataset]:
    target = parts[0].target
    if all(formats.format_in(path) == "libsvm" for path in paths):
        from wekabridge.io.libsvm import with_shared_columns

        return combine.with_one_header(with_shared_columns(parts))
    if needed := options["needed"]:
        # A column that stayed text in one file may have been plain numbers in another.
        unread = {a.name: "string" for part in parts for a in part.schema if a.kind == "string" and not needed(a.name)}
        parts = [combine.with_types(part, unread) for part in combine.in_one_order(paths, parts)]
    kinds, notes = combine.shared_kinds(paths, combine.in_one_order(paths, parts))
    found = [{name: columns.kind_of(part.frame[name]) for name in kinds} for part in parts]
    for at, path in enumerate(paths):
        if found[at] != kinds:
            # Reading again, rather than converting, keeps the spelling of labels such as 007.
            parts[at] = _read_file(path, {**types, **kinds}, options)
    for name in (name for name, kind in kinds.items() if kind == "nominal"):
        worded = [part for part, own in zip(parts, found, strict=True) if own[name] == "nominal"]
        for at, own in enumerate(found):
            if own[name] == "numeric":
                parts[at] = combine.spelled_like(parts[at], name, worded)
    parts[0] = replace(parts[0], target=target, notes=[*parts[0].notes, *notes])
    return combine.with_one_header(combine.in_one_order(paths, parts))
