"""`wekabridge rank`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Option

from wekabridge.cli.options import DataFiles, Drop, Engine, EngineOption, Jobs, Json, Seed, Target
from wekabridge.cli.output import print_json, print_notes, print_table
from wekabridge.cli.reading import Reading, with_reading_options
from wekabridge.cli.tables import TaskOption, read_train_and_test
from wekabridge.errors import SettingError

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.selection.rankers.contingency import Sample

FOR_LABELS = ("relieff", "fcbf", "mrmr")
FOR_QUANTITIES = ("relieff",)

Methods = Annotated[
    list[str] | None,
    Option(
        "--method",
        metavar="NAME",
        help="relieff, info-gain, gain-ratio, symmetrical-uncertainty, correlation, fcbf, mrmr, "
        "mutual-information, chi-square, or a Weka evaluator's scheme. Repeat it for several. "
        f"Default: {', '.join(FOR_LABELS)}; for regression, {', '.join(FOR_QUANTITIES)}.",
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
    from wekabridge.evaluation import audit
    from wekabridge.selection.aggregation import borda_table
    from wekabridge.selection.rankers import rank_several

    rows = _sample_size(sample)
    data, _ = read_train_and_test(files, None, target, task, reading, drop or ())
    regression = data.y.dtype.kind in "iuf"
    unfit = [a.name for a in data.schema if a.kind in ("string", "relational") and a.name != data.target]
    notes = [f"Column {name!r} holds neither numbers nor labels, and is left out." for name in unfit]
    notes += map(str, audit(data))
    print_notes(notes)
    rankings = rank_several(
        data.X.drop(columns=unfit),
        data.y,
        method or (FOR_QUANTITIES if regression else FOR_LABELS),
        engine=engine.value,
        n_jobs=jobs,
        random_state=seed,
        sample=rows,
        bins=bins,
        weights=data.weights,
        regression=regression,
    )
    own_notes = list(dict.fromkeys(note for ranking in rankings.values() for note in ranking.attrs["notes"]))
    print_notes(own_notes)

    combined = borda_table(rankings).iloc[:top]
    if as_json:
        print_json(
            {
                "target": data.target,
                "features": list(combined.index),
                "borda": combined["borda"].to_dict(),
                "scores": {name: ranking.iloc[:top].to_dict() for name, ranking in rankings.items()},
                "notes": [*data.notes, *notes, *own_notes],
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
