"""The searching selectors' convergence and fronts, overlaid."""

from collections.abc import Iterator
from functools import partial

from wekabridge.report.blocks import HALF, Block, Plot, Row, Text
from wekabridge.report.study_plots import plot_study_convergence, plot_study_fronts, searches
from wekabridge.runs.study import Study

TITLE = "Searches"
PLOTS = {"convergence": plot_study_convergence, "fronts": plot_study_fronts}


def blocks(study: Study) -> Iterator[Block]:
    searched = {number: data for number, data in enumerate(study.record.data, start=1) if searches(study, data)}
    if searched:
        yield Text(
            "These are the searches' own scores, as means over the splits. They are optimistic, and compare only "
            "between selectors that share a learner, a metric and a sample of rows."
        )
    for number, data in searched.items():
        yield Row([
            Plot(f"{name.capitalize()} on {data}", partial(plot, study, data), (HALF, 3.2), name=f"{name}-{number}")
            for name, plot in PLOTS.items()
        ])  # fmt: skip
