"""Each ranker's order, how far they agree, and Borda's count."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from wekabridge.report import plots, sources
from wekabridge.report.blocks import FULL, Block, Plot
from wekabridge.report.table import ReportTable
from wekabridge.runs import Record

TITLE = "Rankings"


def blocks(record: Record) -> Iterator[Block]:
    if not record.rankings:
        return
    ranks = sources.ranks(record)
    points = ranks.pop("borda")
    table = ranks.add_suffix(" rank")
    if len(record.rankings) == 1:
        title, note = "The ranking", ""
        table["score"] = pd.Series(*record.rankings.values(), dtype=float)
    else:
        title, note = "Borda's count", "A feature gets a point for each feature below it in each ranking."
        table["Borda points"] = points
        yield Plot(
            "Where each ranking puts the leading features",
            partial(plots.plot_rankings, record),
            (FULL, plots.rows_height(min(len(ranks), plots.MOST_FEATURES))),
            "In the order of Borda's count. A short line means that the rankings agree; selected features are in bold.",
        )
        if len(ranks) > 1:
            yield ReportTable.of(
                "agreement", "How far the rankings agree", ranks.corr().rename_axis("ranking").reset_index(),
                dict.fromkeys(ranks.columns, "{:.2f}".format),
                note="Spearman's correlation: 1 is the same order, and 0 is no relation.",
            )  # fmt: skip
    table["selected"] = np.where(table.index.isin(record.selected), "yes", "no")
    yield ReportTable.of("rankings", title, table.rename_axis("feature").reset_index(), note=note)
