"""`wekabridge filter`: one of Weka's filters, on a file or on a training and a test file."""

from pathlib import Path
from typing import Annotated

from typer import Option

from wekabridge.cli.options import DataFiles, Force, Json, Target, TestFile
from wekabridge.cli.output import print_class, print_json, print_reading_notes
from wekabridge.cli.reading import Reading, with_reading_options
from wekabridge.errors import SettingError

Scheme = Annotated[str, Option("--scheme", metavar="SCHEME", help='A filter and its options, as "Remove -R 1".')]
Out = Annotated[Path, Option("--out", "-o", metavar="FILE", help="Where the filtered rows go.")]
TestOut = Annotated[Path | None, Option(metavar="FILE", help="Where the filtered test rows go.")]
NoClass = Annotated[bool, Option("--no-class", help="Filter the class like any other column.")]


@with_reading_options
def filter(
    data: DataFiles,
    scheme: Scheme,
    out: Out,
    test: TestFile = None,
    test_out: TestOut = None,
    target: Target = None,
    no_class: NoClass = False,
    force: Force = False,
    as_json: Json = False,
    *,
    reading: Reading,
) -> None:
    """Apply a filter. It learns from DATA alone, and a test file gets the same header and treatment."""
    from wekabridge import io
    from wekabridge.io.formats import require_known
    from wekabridge.learners import WekaFilter

    if (test is None) != (test_out is None):
        raise SettingError("--test and --test-out go together: the file to filter, and where to write it.")
    if no_class and target:
        raise SettingError("--target names a class, and --no-class says that there is none. Give one of them.")
    sources, outputs = ([data, [test]], [out, test_out]) if test and test_out else ([data], [out])
    io.require_writable(outputs, [*data, test], force)
    for path in outputs:
        require_known(path)
    tables = io.read_together(sources, target=target, **reading.keywords([file for each in sources for file in each]))
    print_reading_notes(*tables)
    model = WekaFilter(scheme)
    filtered = model.filter_batches(*tables, use_class=not no_class)
    if not no_class:
        print_class(tables[0])
    written = []
    for path, table in zip(outputs, filtered, strict=True):
        io.write(table, path)
        written.append({"path": str(path), "rows": len(table.frame), "columns": table.frame.shape[1]})
    if as_json:
        print_json({"scheme": model.to_scheme(), "files": written})
    else:
        print(*map("Wrote {path}: {rows:,} rows, {columns:,} columns".format_map, written), sep="\n")
