"""Any tables to any format, under one header."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from wekabridge.data import Dataset, columns, holds_quantities
from wekabridge.errors import SettingError
from wekabridge.io import combine, formats
from wekabridge.io.atomic import replacing, require_writable
from wekabridge.io.reading import FilePath, Source, paths_of, read_together
from wekabridge.io.writing import write_as


def convert(
    source: Source,
    out: FilePath | None = None,
    *,
    to: str | None = None,
    target: str | None = None,
    drop: Collection[str] = (),
    force: bool = False,
    **options: Any,
) -> dict[Path, Dataset]:
    """Convert `source`, a file or a list of files, giving all one header so that Weka finds them compatible.

    `out` is one file for all the rows, or a folder for one file each; by default each is written beside its input.
    `to` is the format's extension, "arff" unless `out` gives it. The class, `target`, goes last, and is made nominal
    if it is a few whole numbers. The columns in `drop` are left out. A file that exists is replaced only with `force`,
    and an input never is. `options` are those of `read`. Returns each file that was written, with its table, whose
    `notes` say what was decided.

    >>> path = getfixture("tmp_path") / "plots.csv"
    >>> _ = path.write_text("depth,soil\\n1.5,sand\\n")
    >>> [written.name for written in convert(path)]
    ['plots.arff']
    """
    sources = paths_of(source)
    jobs = _destinations(sources, None if out is None else Path(out).expanduser(), to)
    for path in jobs:
        formats.require_known(path)
    require_writable([path for path in jobs if path.exists()], sources, force)  # Folders are made as needed.
    if drop := [drop] if isinstance(drop, str) else list(drop):
        # As for training rows: cells that aren't wanted are never refused, and a published layout must leave them.
        options |= formats.options_taken(sources, {"keep": [*options.get("keep", ()), *drop]})
        options["needed"] = lambda name: name not in drop
    tables = [table.without(drop) for table in read_together(list(jobs.values()), target=target, **options)]
    tables = _with_class_for_weka(tables, type_is_forced=tables[0].target in (options.get("types") or {}))
    # No file takes its place before all are written, so a failure can't leave files with different headers.
    with ExitStack() as pending:
        for path, table in zip(jobs, tables, strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_as(table, path, pending.enter_context(replacing(path)))
    return dict(zip(jobs, tables, strict=True))


def _destinations(sources: list[Path], out: Path | None, to: str | None) -> dict[Path, list[Path]]:
    """Each file to write, with the files that go into it."""
    suffix = f".{(to or 'arff').lower().lstrip('.')}"
    if out is not None and out.suffix and not out.is_dir():
        if to and not out.name.lower().endswith(suffix):
            raise SettingError(f"{to} and {out} name different formats. Leave out --to (to= in Python).")
        return {out: sources}
    jobs: dict[Path, list[Path]] = {}
    for source in sources:
        name = source.name.removesuffix(".gz")
        stem = Path(name).stem if formats.extension(source) in formats.FORMATS else name
        if (path := (out or source.parent) / (stem + suffix)) in jobs:
            raise SettingError(f"{jobs[path][0]} and {source} would both become {path}. Rename one.")
        jobs[path] = [source]
    return jobs


def _with_class_for_weka(tables: list[Dataset], *, type_is_forced: bool) -> list[Dataset]:
    """Weka takes the last column for the class, and would do regression on labels such as 0 and 1."""
    if question := tables[0].class_question:
        return [replace(table, notes=[*table.notes, f"The columns keep their order. {question}"]) for table in tables]
    target, notes = tables[0].target, []
    y = pd.concat([table.y for table in tables])
    is_open = not type_is_forced and not any(table.declares_types for table in tables)
    if is_open and columns.kind_of(y) == "numeric" and y.count() and not holds_quantities(y):
        for table in tables:
            table.frame[target] = combine.relabelled(table.y, columns.labels_of(y))
        notes.append(
            f"The class {target!r} is a few whole numbers, so it was made nominal. "
            "For regression, force its type to numeric."
        )
    if not type_is_forced and columns.kind_of(y) == "string":
        notes.append(f"The class {target!r} is free text, which Weka can't predict. Is --target (target=) needed?")
    if tables[0].frame.columns[-1] != target:
        notes.append(f"Moved the class {target!r} to the last column, where Weka expects it.")
    return [replace(table.with_class_last(), notes=[*table.notes, *notes]) for table in tables]
