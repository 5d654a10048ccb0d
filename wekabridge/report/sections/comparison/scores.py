"""Each selector's scores, size, time and stability, as means over the splits."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from wekabridge.report.blocks import Block, Export, Text
from wekabridge.report.table import ReportTable
from wekabridge.report.text import figure_text, form_of, heading, with_spread
from wekabridge.runs.record import Form
from wekabridge.runs.study import KEYS, Study

TITLE = "Scores"
ACROSS = 4  # Metrics in one table.


def blocks(study: Study) -> Iterator[Block]:
    yield from (Text(warning, "warning") for warning in warnings(study))
    yield from (by_learner(study, metric) for metric in dict.fromkeys(study.metrics[:3]))
    forms: dict[str, Form] = {"features": "count", "select_seconds": "seconds", "train_seconds": "seconds"}
    yield _means(
        study,
        "costs",
        "Subset size, time and stability",
        forms,
        "Compare times only within one engine, which scores.csv names. A twin's first use includes its compiling.",
    )
    for at in range(0, len(study.metrics), ACROSS):
        rest = {name: form_of(name) for name in study.metrics[at : at + ACROSS]}
        yield _means(study, f"metrics-{at // ACROSS + 1}", f"Every metric, part {at // ACROSS + 1}", rest)
    yield Export(ReportTable.of("scores", "Every cell", study.scores, {"seed": str}))
    yield Export(ReportTable.of("summary", "Means and deviations", study.summary))


def warnings(study: Study) -> Iterator[str]:
    scores = study.scores
    if failed := scores["error"].count():
        first = scores["error"].dropna().iloc[0]
        yield f"{failed:,} of {len(scores):,} cells failed, and are left out of the means. The first: {first}"
    shares = (scores["repeated_rows"] / scores["test_rows"]).groupby(scores["data"], sort=False).mean()
    for name, share in shares[shares > 0].items():
        yield f"In {name}, {figure_text('rate', share)} of the test rows repeat a training row."


def by_learner(study: Study, metric: str) -> ReportTable:
    """A row for each data set and selector, and a column for each learner."""
    summary, form = study.summary.set_index(KEYS), form_of(metric)
    means, deviations = (summary[name].unstack(sort=False) for name in (metric, f"{metric}_sd"))
    sizes = summary["features"].groupby(KEYS[:2], sort=False).mean()
    # A learner may have any name, so its column is marked off from ours.
    frame = pd.concat([sizes, means.add_prefix("with ")], axis="columns").reset_index()
    note = "The mean ± the standard deviation over the splits."
    table = ReportTable.of(
        metric.replace("_", "-"), f"Test {heading(metric)}", frame, {"features": "count"}, note=note, unfolded=40
    )
    texts = {
        f"with {name}": [with_spread(form, *pair) for pair in zip(means[name], deviations[name], strict=True)]
        for name in means
    }
    return replace(table, text=table.text.assign(**texts, data=frame["data"].mask(frame["data"].duplicated(), "")))


def _means(study: Study, name: str, title: str, forms: dict[str, Form], note: str = "") -> ReportTable:
    summary = study.summary
    names = {key: heading(key) if key in study.metrics else key.replace("_", " ") for key in forms}
    more = ["stability"] * ("features" in forms)
    table = ReportTable.of(
        name, title, summary[[*KEYS, "runs", *forms, *more]].rename(columns=names), note=note, unfolded=10
    )
    texts = {
        names[key]: [with_spread(form, *pair) for pair in zip(summary[key], summary[f"{key}_sd"], strict=True)]
        for key, form in forms.items()
    }
    return replace(table, text=table.text.assign(**texts))
