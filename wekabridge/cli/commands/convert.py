"""`wekabridge convert`: any tables to any format, under one header."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wekabridge.cli.options import Json, Target
from wekabridge.cli.output import print_json, print_notes
from wekabridge.cli.reading import Reading, with_reading_options
from wekabridge.cli.saving import Force, require_free
from wekabridge.errors import SettingError

if TYPE_CHECKING:
    from wekabridge.data import Dataset


@with_reading_options
def convert(
    data: Annotated[list[Path], Argument(metavar="DATA", help="The files to convert.")],
    out: Annotated[
        Path | None,
        Option(
            "--out",
            "-o",
            metavar="PATH",
            help="One file for all rows, or a folder for one file each. Default: beside each input.",
        ),
    ] = None,
    to: Annotated[
        str | None, Option(metavar="EXTENSION", help="The format, unless --out gives it. Default: arff.")
    ] = None,
    target: Target = None,
    force: Force = False,
    as_json: Json = False,
    *,
    reading: Reading,
) -> None:
    """Convert files, giving all one header so that Weka finds them compatible. The class goes last."""
    from wekabridge import io
    from wekabridge.io.atomic import replacing
    from wekabridge.io.formats import require_known

    jobs = _destinations(data, out, to)
    for path in jobs:
        require_known(path)
    require_writable(list(jobs), data, force)
    tables = io.read_together(list(jobs.values()), target=target, **reading.keywords(data))
    notes = list(dict.fromkeys(note for table in tables for note in table.notes))
    tables, changes = _with_class_for_weka(tables, data, reading.forced)
    print_notes([*notes, *changes])
    # No file takes its place before all are written, so a failure can't leave files with different headers.
    with ExitStack() as pending:
        for path, table in zip(jobs, tables, strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            _write_as(table, path.name, pending.enter_context(replacing(path)))
    written = [
        {"path": str(path), "rows": len(table.frame), "columns": table.frame.shape[1]}
        for path, table in zip(jobs, tables, strict=True)
    ]
    if as_json:
        print_json({"files": written, "target": tables[0].target, "notes": [*notes, *changes]})
    else:
        for file in written:
            print("Wrote {path}: {rows:,} rows, {columns:,} columns".format_map(file))


def require_writable(outputs: Sequence[Path], inputs: Sequence[Path], force: bool) -> None:
    """Not even --force replaces an input."""
    for path in filter(Path.exists, outputs):
        if any(source.exists() and path.samefile(source) for source in inputs):
            raise SettingError(f"{path} is an input, and would be overwritten. Choose another --out.")
        require_free(path, force=force)


def _destinations(sources: list[Path], out: Path | None, to: str | None) -> dict[Path, list[Path]]:
    """Each file to write, with the files that go into it."""
    from wekabridge.io.formats import FORMATS, extension

    suffix = f".{(to or 'arff').lower().lstrip('.')}"
    one_file = out is not None and bool(out.suffix) and not out.is_dir()
    if out and one_file:
        if to and not out.name.lower().endswith(suffix):
            raise SettingError(f"--to {to} and --out {out} name different formats. Leave out --to.")
        return {out: sources}
    jobs: dict[Path, list[Path]] = {}
    for source in sources:
        name = source.name.removesuffix(".gz")
        path = (out or source.parent) / ((Path(name).stem if extension(source) in FORMATS else name) + suffix)
        if path in jobs:
            raise SettingError(f"{jobs[path][0]} and {source} would both become {path}. Rename one.")
        jobs[path] = [source]
    return jobs


def _with_class_for_weka(
    tables: list[Dataset], sources: list[Path], forced: dict[str, str]
) -> tuple[list[Dataset], list[str]]:
    """Weka takes the last column for the class, and would do regression on labels such as 0 and 1."""
    import pandas as pd

    from wekabridge.data import columns
    from wekabridge.evaluation.target import is_regression
    from wekabridge.io import combine

    target = tables[0].target
    notes = []
    y = pd.concat([table.y for table in tables])
    if target not in forced and columns.kind_of(y) == "numeric" and y.count() and not is_regression(y, sources):
        tables = [combine.with_types(table, {target: "nominal"}) for table in tables]
        for table in tables:
            table.frame[target] = table.y.cat.set_categories(columns.labels_of(y))
        notes.append(
            f"The class {target!r} is a few whole numbers, so it was made nominal. "
            "For regression, force its type to numeric."
        )
    if target not in forced and columns.kind_of(y) == "string":
        notes.append(f"The class {target!r} is free text, which Weka can't predict. Is --target needed?")
    if tables[0].frame.columns[-1] != target:
        tables = [table.with_class_last() for table in tables]
        notes.append(f"Moved the class {target!r} to the last column, where Weka expects it.")
    return tables, notes


def _write_as(table: Dataset, name: str, temporary: Path) -> None:
    """Write to `temporary` in the format that `name` stands for."""
    from wekabridge import io

    staged = temporary.with_name(f"{temporary.stem}-{name}")
    io.write(table, staged)
    staged.replace(temporary)
