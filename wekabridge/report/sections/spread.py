"""How much the result moves with the seed and the rows."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from wekabridge.report import plots, sources
from wekabridge.report.blocks import FULL, Block, Plot, Text
from wekabridge.report.sections.result import FORMS, by_heading
from wekabridge.report.table import ReportTable
from wekabridge.runs import Record

TITLE = "Spread"
MEANINGS = {
    "repeats": "A repeat is the whole selection again with another seed.",
    "outer folds": "An outer fold selects and trains without one part of the table, and tests on that part.",
}


def blocks(record: Record) -> Iterator[Block]:
    if not record.spreads:
        return
    yield Text(" ".join(MEANINGS[name] for name in record.spreads))
    yield summary(record)
    shares, title = sources.frequencies(record), "How often each feature was chosen"
    yield Plot(
        title,
        partial(plots.plot_frequency, record),
        (FULL, plots.rows_height(min(len(shares), plots.MOST_FEATURES))),
        "The most chosen features. Those selected in the main result are in bold.",
        ReportTable.of("frequency", title, shares.reset_index(), dict.fromkeys(shares.columns, "rate")),
    )
    forms: dict[str, Any] = FORMS | {"run": str, "seed": str}
    for name, spread in record.spreads.items():
        rows = [
            {"run": at, "seed": run.seed, **by_heading(run), "size": len(run.selected), "features": run.selected}
            for at, run in enumerate(spread.runs, start=1)
        ]
        yield ReportTable.of(name.replace(" ", "-"), name.capitalize(), rows, forms, unfolded=10)


def summary(record: Record) -> ReportTable:
    rows = [
        {
            "over": f"{len(spread.runs)} {name}",
            "mean accuracy": spread.accuracy.mean,
            "deviation": spread.accuracy.std,
            "lowest": spread.accuracy.min,
            "highest": spread.accuracy.max,
            "stability": np.nan if spread.stability is None else spread.stability,
        }
        for name, spread in record.spreads.items()
    ]
    note = "Stability is Nogueira's index: 1 if all runs chose alike, and near 0 for random subsets."
    rates = ("mean accuracy", "deviation", "lowest", "highest")
    return ReportTable.of("spread", "The spread", rows, dict.fromkeys(rates, "rate"), note=note)
