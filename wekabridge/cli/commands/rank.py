"""`wekabridge rank`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Option

from wekabridge.cli.options import (
    DataFiles,
    Drop,
    Engine,
    EngineOption,
    Jobs,
    Json,
    Keep,
    Seed,
    Target,
    Task,
    TaskOption,
)
from wekabridge.cli.output import print_class, print_json, print_notes, print_reading_notes, print_table
from wekabridge.cli.reading import Reading, with_reading_options
from wekabridge.errors import SettingError

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.selection.rankers.base import Sample

Methods = Annotated[
    list[str] | None,
    Option(
        "--method",
        metavar="NAME",
        help="A ranker such as info-gain, a Weka evaluator's scheme, or module:Name for a score function. "
        "Repeat it for several. Default: relieff, fcbf and mrmr; for regression, relieff.",
    ),
]
Top = Annotated[int | None, Option("--top", metavar="N", min=1, help="Show only the best N features.")]
Bins = Annotated[
    int | None, Option("--bins", metavar="N", help="Equal-width bins, in place of supervised discretisation.")
]
SampleRows = Annotated[
    str,
    Option(
        "--sample",
        metavar="ROWS",
        help="Rank a stratified sample of this size. 'auto' samples only for slow steps; 'all' never.",
    ),
]


@with_reading_options
def rank(
    files: DataFiles,
    method: Methods = None,
    target: Target = None,
    task: TaskOption = None,
    drop: Drop = None,
    keep: Keep = None,
    top: Top = None,
    bins: Bins = None,
    sample: SampleRows = "auto",
    engine: EngineOption = Engine.auto,
    seed: Seed = 0,
    jobs: Jobs = -1,
    as_json: Json = False,
    *,
    reading: Reading,
) -> None:
    """Rank features, and combine several rankings by Borda's count."""
    from wekabridge.io import read_train_and_test
    from wekabridge.selection import borda_table, component, rank_several

    rows = _sample_size(sample)
    rankers = {text: component(text, "ranker") if ":" in text.partition(" ")[0] else text for text in method or ()}
    data, _ = read_train_and_test(files, target=target, drop=drop or (), **reading.keywords(files))
    data = data.for_task(None if task is None else task is Task.regression)
    print_class(data)
    print_reading_notes(data)
    unfit = [a.name for a in data.schema if a.kind in ("string", "relational") and a.name != data.target]
    notes = [f"Column {name!r} holds neither numbers nor labels, and is left out." for name in unfit]
    rankings = rank_several(
        data.without(unfit),
        methods=rankers or None,
        keep=keep or (),
        engine=engine.value,
        n_jobs=jobs,
        random_state=seed,
        sample=rows,
        bins=bins,
        regression=data.y.dtype.kind in "iuf",
    )
    said = (note for ranking in rankings.values() for key in ("findings", "notes") for note in ranking.attrs[key])
    notes += dict.fromkeys(map(str, said))
    print_notes(notes)

    combined = borda_table(rankings).iloc[:top]
    if as_json:
        print_json(
            {
                "target": data.target,
                "features": list(combined.index),
                "borda": combined["borda"].to_dict(),
                "scores": {name: ranking.iloc[:top].to_dict() for name, ranking in rankings.items()},
                "notes": [*data.notes, *notes],
            }
        )
    elif len(rankings) == 1:
        [ranking] = rankings.values()
        print_table(_numbered(ranking.iloc[:top].to_frame()))
    else:
        print_table(_numbered(combined), title="Each method's rank, and the Borda points")


def _sample_size(text: str) -> Sample:
    if text in ("auto", "all"):
        return "auto" if text == "auto" else None
    try:
        return int(text)
    except ValueError:
        raise SettingError(f"--sample is {text!r}. Give a number of rows, 'auto' or 'all'.") from None


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    numbered = table.reset_index()
    numbered.insert(0, "rank", range(1, len(table) + 1))
    return numbered
