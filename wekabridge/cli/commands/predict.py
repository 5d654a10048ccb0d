"""`wekabridge predict`."""

from __future__ import annotations

import shutil
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wekabridge.cli import options
from wekabridge.cli.models import Allow, TrainedOn, class_of, loaded_model, reading_for
from wekabridge.cli.options import Force
from wekabridge.cli.output import print_json, print_notes, records_of
from wekabridge.cli.reading import Reading, with_reading_options

if TYPE_CHECKING:
    from collections.abc import Sequence

    import pandas as pd

    from wekabridge.data import Dataset

Source = Annotated[Path, Argument(metavar="MODEL_OR_RUN", help="A .model file, or a run folder.")]
Out = Annotated[Path | None, Option("--out", metavar="FILE", help="Write here; the extension picks the format.")]
Copied = Annotated[
    list[str] | None,
    Option("--copy", metavar="COLUMN", help="Copy this column, such as an id, to the output."),
]
Target = Annotated[
    str | None, Option("--target", metavar="COLUMN", help="The class of --trained-on. Default: the last column.")
]


@with_reading_options
def predict(
    source: Source,
    files: options.DataFiles,
    out: Out = None,
    copy: Copied = None,
    trained_on: TrainedOn = None,
    target: Target = None,
    allow: Allow = None,
    force: Force = False,
    as_json: options.Json = False,
    *,
    reading: Reading,
) -> None:
    """Apply a model or a run to new rows, which need no class column. Prints CSV, one line for each row."""
    options.only_one(out=out, json=as_json)
    options.only_if(not source.is_dir(), "a .model file", trained_on=trained_on, target=target, allow=allow)

    from wekabridge.bridge.jvm import start_soon

    start_soon()

    from wekabridge.evaluation.predictions import in_known_spelling
    from wekabridge.io import read_rows, require_writable, write
    from wekabridge.io.formats import require_known
    from wekabridge.preprocessing import without_infinity
    from wekabridge.runs import open_run, predict_by_file

    require_writable([out], [source, *files, trained_on], force)
    if out:
        require_known(out)

    def read(types: dict[str, str], columns: Sequence[str], class_name: str | None, classes: Sequence[str]) -> Dataset:
        # Copied as text, an id keeps its leading zeros and all its digits.
        wanted = dict.fromkeys(copy or (), "string") | types
        keywords = reading.keywords(files, [trained_on] if trained_on else [])
        # A forced type may be for a column that only the training file has.
        forced = {name: kind for name, kind in keywords.pop("types").items() if name in wanted or not trained_on}
        return read_rows(files, wanted, columns=columns, target=class_name, classes=classes, forced=forced, **keywords)

    class_name: str | None
    if source.is_dir():
        run = open_run(source)
        types, class_name = dict(run.input_types), run.record.target
        data = read(types, run.record.columns, class_name, run.record.test.labels)
        table = run.predict(data)
    else:
        model = loaded_model(source, trained_on, allow, target, reading, files)
        types = model.schema_.types(class_name := class_of(model))
        classes = [label for attribute in model.schema_ if attribute.name == class_name for label in attribute.labels]
        with reading_for(source):
            data = in_known_spelling(
                without_infinity(read(types, model.schema_.names, class_name, classes)), model.schema_
            )
        table = predict_by_file(source, model, data)
    if class_name is not None:
        print(f"Class: {class_name!r}", file=sys.stderr)
    print_notes([*data.notes, *_empty_notes(data.frame[list(types)]), *table.attrs.get("notes", ())])
    for position, name in enumerate(dict.fromkeys(copy or ())):
        table.insert(position, f"input_{name}" if name in table else name, data.frame[name])
    if out:
        write(table, out)
    elif as_json:
        print_json(records_of(table))
    else:
        _print_csv(table)


def _empty_notes(features: pd.DataFrame) -> list[str]:
    """A feature without any value is more often a failed export than a gap in the measurements."""
    return [
        f"Column {name!r} has no value in any row, so the predictions are made without it."
        for name, count in features.count().items()
        if not count
    ]


def _print_csv(table: pd.DataFrame) -> None:
    """Print what `write` would put in a file, so that labels are quoted and guarded in the same way."""
    from wekabridge.io import write

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "predictions.csv")
        write(table, path)
        if sys.stdout.isatty():
            print(path.read_text(encoding="utf-8"), end="")
        else:  # A file or a pipe gets the data as it is, in UTF-8 whatever the code page.
            with path.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
