"""The selected features, tested against all features and against guessing."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from wekabridge.data import label_text
from wekabridge.errors import SettingError
from wekabridge.evaluation.metrics import METRICS
from wekabridge.report.blocks import Block, Bullets, Names, Terms, Text, Tile, Tiles
from wekabridge.report.table import ReportTable
from wekabridge.report.text import counted, figure_text, form_of, heading, interval_text, points
from wekabridge.runs import Record
from wekabridge.runs.record import Evaluation, Form, Scores, Search

TITLE = "Result"
PRESETS = {"quick": "bounds the work; paper is the published setting", "paper": "the published setting"}
FORMS: dict[str, Form] = {heading(name): form_of(name) for name in METRICS}


def blocks(record: Record) -> Iterator[Block]:
    if record.study:
        yield Text(
            "From here on, the page is about the run's model: the paper's method, held out, with the first seed."
        )
    change, sizes = record.comparison.over_all_features["accuracy"], (len(record.selected), len(record.features))
    cause = "within chance" if change.includes_zero else "from selecting"
    yield Tiles([
        Tile(figure_text("rate", record.test.accuracy), f"accuracy with {counted(sizes[0], 'selected feature')}"),
        Tile(figure_text("rate", record.baseline.accuracy), f"with all {counted(sizes[1], 'feature')}"),
        Tile(points(change.value), f"points, {cause}: {interval_text(change)} at 95%", is_worse=change.high < 0),
    ])  # fmt: skip
    yield from (Text(warning, "warning") for warning in warnings(record))
    yield Names("Selected features", record.selected)
    yield from tables(record)
    yield Terms("How it was reached", facts(record))
    if record.notes and not record.study:
        yield Bullets("Notes", record.notes)


def tables(record: Record) -> Iterator[ReportTable]:
    comparison, overlap = record.comparison, record.comparison.overlap
    rows = [
        {"subset": name, "features": len(each.features), **by_heading(each), **_more_figures(record, each)}
        for name, each in (("selected", record.test), ("all", record.baseline))
    ]
    seen = f", of which {overlap.rows:,} repeat a training row" if overlap else " that the selection never saw"
    note = ""
    if guess := comparison.guess:
        scores = ", ".join(f"{name} {figure_text('rate', value)}" for name, value in by_heading(guess).items())
        note = f"Always guessing the commonest class gives {scores}."
    forms: dict[str, Form] = FORMS | {"train seconds": "seconds", "test seconds": "seconds"}
    yield ReportTable.of("result", f"Tested on {record.rows.test:,} rows{seen}", rows, forms, note=note)
    if overlap and overlap.test and overlap.baseline:
        rest = [{"subset": "selected", **by_heading(overlap.test)}, {"subset": "all", **by_heading(overlap.baseline)}]
        yield ReportTable.of(
            "unseen", f"On the {record.rows.test - overlap.rows:,} rows that training lacks", rest, FORMS
        )
    differences = [
        {
            "metric": heading(name), "difference": it.value, "from": it.low, "to": it.high,
            "verdict": "within chance" if it.includes_zero else "better" if it.low > 0 else "worse",
        }
        for name, it in comparison.over_all_features.items()
    ]  # fmt: skip
    pairing = "paired over the test rows" if comparison.is_paired else "unpaired, since the run kept no predictions"
    yield ReportTable.of(
        "differences", "Selected against all features, in percentage points", differences,
        dict.fromkeys(("difference", "from", "to"), points), note=f"The intervals are a bootstrap's at 95%, {pairing}.",
    )  # fmt: skip


def warnings(record: Record) -> Iterator[str]:
    """Reasons not to take the scores at their face value."""
    overlap, gain = record.comparison.overlap, record.comparison.over_guess
    if gain.low <= 0:
        yield (
            "The model is no better than guessing, as far as these rows show: its balanced accuracy is "
            f"{points(gain.value)} points from a guess's ({interval_text(gain)})."
        )
    if overlap and overlap.test is None:
        yield "Every test row is also a training row, so these scores say nothing about new rows."
    if doubts := [each.column for each in record.audit if each.column in record.selected]:
        yield f"The audit doubts {counted(len(doubts), 'selected feature')}: {', '.join(map(str, doubts))}."
    if record.search and record.search.weka_score not in (None, record.search.score):
        yield "Weka did not confirm the search's score for the winning subset."


def facts(record: Record) -> dict[str, str]:
    """How the result was reached."""
    found = {"Class": record.target, "Method": record.settings.method}
    if preset := record.settings.preset:
        found["Preset"] = f"{preset} ({PRESETS[preset]})" if preset in PRESETS else preset
    found["Learner"] = record.scheme
    if left_out := [f"{each.column} ({each.kind.replace('_', ' ')})" for each in record.audit if each.left_out]:
        found["Left out"] = ", ".join(left_out)
    if search := record.search:
        found["Search"] = (
            f"{search.algorithm.partition('(')[0]}; {counted(search.evaluations, 'subset')} "
            f"({search.distinct:,} distinct) on {counted(search.rows, 'row')}"
        )
        found["Engine"] = _engine_text(search)
    return found


def by_heading(scores: Scores) -> dict[str, float]:
    return {heading(name): value for name, value in scores.by_metric.items()}


def _more_figures(record: Record, each: Evaluation) -> dict[str, Any]:
    """Weighted F1, MCC, the times, and the search's own metric: from the confusion matrix wherever that gives it."""
    settings, values = record.settings.to_dict(), {"f1": None, "mcc": None, **each.searched_by}
    if isinstance(metric := settings.get("metric"), str) and metric in METRICS:
        values.setdefault(metric)  # Format 1 has no `searched_by`.
    named = {label_text(label) for label in np.ravel(settings.get("positive", [])).tolist() if label is not None}
    positive = [at for at, label in enumerate(each.labels) if label in named]
    for name in values:
        if name in METRICS and not METRICS[name].needs_distributions:
            with contextlib.suppress(SettingError):  # It needs the costs, which the settings may hold only a digest of.
                values[name] = METRICS[name].of_confusion(each.confusion, each.labels, named_positive=positive)
    figures = {
        heading(name) if name in METRICS else f"{name} (own metric)": np.nan if value is None else value
        for name, value in values.items()
    }
    return figures | {"train seconds": each.train_seconds, "test seconds": each.test_seconds}


def _engine_text(search: Search) -> str:
    if search.weka_score is None:
        return f"{search.engine}; the winner scored {search.score:.4f}"
    if search.weka_score == search.score:
        return f"{search.engine}; Weka confirmed the winner's score of {search.score:.4f}"
    return f"{search.engine}; Weka did NOT confirm the score of {search.score}, and gives {search.weka_score}"
