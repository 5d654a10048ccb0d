"""`wekabridge predict`."""

from __future__ import annotations

import shutil
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wekabridge.cli.options import DataFiles, Json
from wekabridge.cli.output import print_json, print_notes
from wekabridge.cli.reading import Reading, with_reading_options
from wekabridge.cli.saving import Force, require_free_table
from wekabridge.cli.tables import input_types, strictly
from wekabridge.errors import SettingError

if TYPE_CHECKING:
    import pandas as pd

Source = Annotated[Path, Argument(metavar="MODEL_OR_RUN", help="A .model file, or a run folder.")]
Out = Annotated[Path | None, Option("--out", metavar="FILE", help="Write here; the extension picks the format.")]
Copied = Annotated[
    list[str] | None,
    Option("--copy", metavar="COLUMN", help="Copy this column, such as an id, to the output."),
]
TrainedOn = Annotated[
    Path | None, Option("--trained-on", metavar="FILE", help="The training file of a model without a header.")
]
Allow = Annotated[
    list[str] | None,
    Option("--allow", metavar="CLASS", help="Accept these Java classes too, such as 'libsvm.*'."),
]


@with_reading_options
def predict(
    source: Source,
    files: DataFiles,
    out: Out = None,
    copy: Copied = None,
    trained_on: TrainedOn = None,
    allow: Allow = None,
    force: Force = False,
    as_json: Json = False,
    *,
    reading: Reading,
) -> None:
    """Apply a model or a run to new rows, which need no class column. Prints CSV, one line for each row."""
    if out and as_json:
        raise SettingError("Give either --out or --json.")
    if source.is_dir() and (trained_on or allow):
        raise SettingError("--trained-on and --allow apply only to a .model file.")
    require_free_table(out, force=force)

    from wekabridge.evaluation.predictions import predict_table
    from wekabridge.io import read, write
    from wekabridge.learners import load_model
    from wekabridge.preprocessing import without_infinity

    if source.is_dir():
        from wekabridge.runs import open_run

        run = open_run(source)
        types = dict(run.input_types)
    else:
        training = read(trained_on, **reading.keywords([trained_on], files)) if trained_on else None
        model = load_model(source, trained_on=training, allow=allow or ())
        target = model.schema_.names[model.class_index_] if model.class_index_ >= 0 else None
        types = input_types(model.schema_, target)
    # Copied as text, an id keeps its leading zeros and all its digits.
    wanted = dict.fromkeys(copy or (), "string") | types
    # A forced type may be for a column that only the training file has.
    forced = {name: kind for name, kind in reading.forced.items() if name in wanted or not trained_on}
    options = reading.keywords(files, [trained_on] if trained_on else [])
    options["types"] = strictly(wanted) | forced
    data = read(files, needed=wanted.__contains__, **options)
    if source.is_dir():
        table = run.predict(data.frame)
    else:
        data = without_infinity(data)
        table = predict_table(model, data.frame)
    print_notes([*data.notes, *_empty_notes(data.frame[list(types)]), *table.attrs.get("notes", ())])
    for position, name in enumerate(dict.fromkeys(copy or ())):
        table.insert(position, f"input_{name}" if name in table else name, data.frame[name])
    if out:
        write(table, out)
    elif as_json:
        print_json(table.astype(object).where(table.notna(), None).to_dict("records"))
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
        with path.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
