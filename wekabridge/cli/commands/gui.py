"""`wekabridge gui`."""

import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument

from wekabridge.cli.options import Target
from wekabridge.cli.output import print_notes
from wekabridge.cli.reading import Reading, with_reading_options

Source = Annotated[Path | None, Argument(metavar="RUN_OR_FILE", help="A run folder, or any file that we read.")]


@with_reading_options
def gui(source: Source = None, target: Target = None, *, reading: Reading) -> None:
    """Open Weka's Explorer on a run's training rows or on a file, with our jar on the class path."""
    from wekabridge.bridge.plain import open_explorer

    if source is None:
        open_explorer(None)
    elif source.is_dir():
        from wekabridge.runs import open_run

        run = open_run(source)
        print(
            f"Supplied test set: {run.file('test.arff').resolve()}\nScheme: {run.result['scheme']}",
            flush=True,
        )
        open_explorer(run.file("train.arff"))
    else:
        from wekabridge.io import read, write

        # Weka's own loaders misread some files without a word, so the Explorer gets our reading of it.
        data = read(source, target=target, **reading.keywords([source]))
        print_notes(data.notes)
        with tempfile.TemporaryDirectory() as folder:
            write(data.with_class_last(), Path(folder, "data.arff"))  # Where the Explorer looks for it.
            open_explorer(Path(folder, "data.arff"))
