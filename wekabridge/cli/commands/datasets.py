"""`wekabridge datasets`: list, download and export the public intrusion-detection sets."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wekabridge.cli.options import Force, Json, Seed
from wekabridge.cli.output import print_json, print_notes, print_table
from wekabridge.cli.reading import Encoding
from wekabridge.errors import SettingError


def datasets(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="Such as nsl-kdd. Without it, all are listed.")] = None,
    split: Annotated[
        str | None,
        Option(metavar="PART", help="train, test or all. Default: train, but all with --download."),
    ] = None,
    labels: Annotated[str, Option(metavar="KIND", help="binary, family or fine.")] = "binary",
    data_dir: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where the files are. Default: $WEKABRIDGE_DATA, else the cache."),
    ] = None,
    sample: Annotated[
        str | None, Option(metavar="ROWS", help="A number of rows, or counts such as Normal=660,DoS=2100.")
    ] = None,
    seed: Seed = 0,
    keep: Annotated[list[str] | None, Option(metavar="COLUMN", help="Keep this leaking column.")] = None,
    download: Annotated[bool, Option("--download", help="Download the files that are missing.")] = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the rows here, as ARFF or another format.")] = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
    as_json: Json = False,
) -> None:
    """List the intrusion-detection data sets, or load one to count, sample or export its rows."""
    from wekabridge import io
    from wekabridge.cli.commands.info import print_class_balance
    from wekabridge.data.summary import class_balance
    from wekabridge.datasets import files, load
    from wekabridge.datasets.catalogue import source_named
    from wekabridge.preprocessing import without_infinity

    if name is None:
        if split or sample or keep or download or out:
            raise SettingError("Name a data set, as in `wekabridge datasets nsl-kdd`.")
        _list_sets(data_dir, as_json)
        return
    split = split or ("all" if download and not out else "train")
    if out:
        io.require_writable([out], files(name, "all", data_dir), force)
    data = load(
        name,
        split,
        labels=labels,
        data_dir=data_dir,
        sample=None if sample is None else _parse_sample(sample),
        seed=seed,
        keep=keep or (),
        download=download or None,
        encoding=encoding,
    )
    if out:  # Weka's learners, and most others, fail on infinity.
        data = without_infinity(data)
    print_notes([*data.notes, f"Credit: {source_named(name).credit}"])
    if out:
        io.write(data, out)
    n_rows, n_columns = data.frame.shape
    if as_json:
        used = list(map(str, files(name, split, data_dir)))
        shape = {"rows": n_rows, "columns": n_columns, "target": data.target, "classes": class_balance(data)}
        print_json(
            {
                "name": name,
                "split": split,
                "files": used,
                **shape,
                "out": out and str(out),
                "notes": data.notes,
            }
        )
    else:
        print(f"{f'Wrote {out}' if out else data.relation}: {n_rows:,} rows, {n_columns:,} columns\n")
        print_class_balance(data)


def _parse_sample(text: str) -> int | dict[str, int]:
    try:
        if "=" not in text:
            return int(text)
        return {name.strip(): int(count) for name, count in (pair.split("=") for pair in text.split(","))}
    except ValueError:
        raise SettingError(f"--sample is {text!r}; give a number, or counts such as Normal=660,DoS=2100.") from None


def _list_sets(data_dir: Path | None, as_json: bool) -> None:
    import pandas as pd

    from wekabridge.datasets import files
    from wekabridge.datasets.catalogue import SOURCES
    from wekabridge.datasets.finding import data_folder

    folder = data_folder(data_dir)
    found = {source.name: files(source.name, "all", folder) for source in SOURCES}
    if as_json:
        sets = [
            {
                "name": s.name,
                "published_rows": s.rows,
                "files": list(map(str, found[s.name])),
                "credit": s.credit,
            }
            for s in SOURCES
        ]
        print_json({"data_dir": str(folder), "datasets": sets})
        return
    table = {
        "name": list(found),
        "published rows": [" + ".join(f"{count:,}" for count in source.rows.values()) for source in SOURCES],
        "files at hand": [", ".join(path.name for path in paths) or "none" for paths in found.values()],
    }
    print_table(pd.DataFrame(table), f"Data sets in {folder}")
