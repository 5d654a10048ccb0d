"""`wekabridge convert`: any tables to any format, under one header."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wekabridge.cli.options import Drop, Force, Json, Target
from wekabridge.cli.output import print_json, print_notes
from wekabridge.cli.reading import Reading, with_reading_options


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
    drop: Drop = None,
    force: Force = False,
    as_json: Json = False,
    *,
    reading: Reading,
) -> None:
    """Convert files, giving all one header so that Weka finds them compatible. The class goes last."""
    from wekabridge import io

    tables = io.convert(data, out, to=to, target=target, drop=drop or (), force=force, **reading.keywords(data))
    notes = list(dict.fromkeys(note for table in tables.values() for note in table.notes))
    print_notes(notes)
    written = [
        {"path": str(path), "rows": len(table.frame), "columns": table.frame.shape[1]} for path, table in tables.items()
    ]
    if as_json:
        print_json({"files": written, "target": next(iter(tables.values())).target, "notes": notes})
    else:
        for file in written:
            print("Wrote {path}: {rows:,} rows, {columns:,} columns".format_map(file))
