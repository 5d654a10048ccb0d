"""A run's result in a few lines, for the terminal."""

import shutil
from collections.abc import Mapping

from wekabridge.escapes import visible
from wekabridge.report.papers import SideBySide
from wekabridge.report.sections import result, spread
from wekabridge.report.sections.comparison import scores, significance
from wekabridge.report.sources import RunOrPath, opened
from wekabridge.report.table import ReportTable
from wekabridge.report.terminal import show_table
from wekabridge.report.text import listed
from wekabridge.runs import Study, layout


def show_run(run: RunOrPath) -> None:
    """Print the result of a `run` or its folder, as the command that made it does."""
    run = opened(run)
    record = run.record
    if isinstance(run, Study):
        for table in (scores.by_learner(run, record.metric), *([] if run.t_tests.empty else [significance.wins(run)])):
            _show(table)
        print(significance.over_data_sets(run), *(visible(f"Warning: {it}") for it in scores.warnings(run)), sep="\n")
    elif record.study:
        seeds = len(record.study.seeds)
        _show_facts(
            {"Study": record.settings.method, "Paper": record.study.citation, "Preset": result.facts(record)["Preset"]}
            | record.study.protocols
            | ({"Spread": f"Ours are means of {seeds} seeds, with 95% intervals."} if seeds > 1 else {})
        )
        for paper in record.study.tables:
            _show(SideBySide.of(paper).table, shutil.get_terminal_size(fallback=(120, 24)).columns)
    else:
        selected = f"{len(record.selected):,} of {len(record.features):,}: {listed(record.selected)}"
        _show_facts(result.facts(record) | {"Selected": selected})
        for table in (*result.tables(record), *([spread.summary(record)] if record.spreads else [])):
            _show(table)
        for warning in result.warnings(record):
            print(visible(f"Warning: {warning}"))
    if run.path is not None:
        print(visible(f"Run folder: {run.path}"))
        if (run.path / layout.REPORT).is_file():
            print(visible(f"Report: {run.path / layout.REPORT}"))


def _show_facts(lines: Mapping[str, str]) -> None:
    width = max(map(len, lines)) + 1
    for name, text in lines.items():
        print(visible(f"{name + ':':{width}} {text}"))
    print()


def _show(table: ReportTable, width: int | None = None) -> None:
    parts = table.parts(width) if width else [table.text]
    for at, part in enumerate(parts):
        show_table(part, None if at else table.title, flush_right=table.numbers)
    if table.note:
        print(visible(table.note), end="\n\n")
