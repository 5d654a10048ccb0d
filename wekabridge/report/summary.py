"""A run's result in a few lines, for the terminal and the page."""

import shutil

from wekabridge.report.record import Record, RunOrPath, Search, opened, record_of
from wekabridge.report.table import Table
from wekabridge.report.tabulating import paper_tables, result_table, spread_table
from wekabridge.report.terminal import show_table
from wekabridge.report.text import counted, listed, visible
from wekabridge.runs import layout

PRESETS = {"quick": "bounds the work; paper is the published setting", "paper": "the published setting"}


def show_run(run: RunOrPath) -> None:
    """Print a run's result, as `wekabridge select` and `wekabridge reproduce` do."""
    run = opened(run)
    record = record_of(run)
    if record.study:
        seeds = len(record.study.seeds)
        _show_facts(
            {"Study": record.settings.method, "Paper": record.study.citation, "Preset": preset_text(record)}
            | record.study.protocols
            | ({"Spread": f"Ours are the mean ± standard deviation over {seeds} seeds."} if seeds > 1 else {})
        )
        for table in paper_tables(record).values():
            _show(table, shutil.get_terminal_size(fallback=(120, 24)).columns)
    else:
        selected = f"{len(record.selected):,} of {len(record.features):,}: {listed(record.selected)}"
        _show_facts(facts(record) | {"Selected": selected})
        _show(result_table(record))
        if record.spreads:
            _show(spread_table(record))
    report = run.path / layout.REPORT
    print(visible(f"Run folder: {run.path}"))
    if report.is_file():
        print(visible(f"Report: {report}"))


def facts(record: Record) -> dict[str, str]:
    """How the result was reached."""
    found = {"Method": record.settings.method, "Preset": preset_text(record), "Learner": record.scheme}
    if search := record.search:
        found["Search"] = (
            f"{search.algorithm.partition('(')[0]}; {counted(search.evaluations, 'subset')} "
            f"({search.distinct:,} distinct) on {counted(search.rows, 'row')}"
        )
        found["Engine"] = _engine_text(search)
    return found


def preset_text(record: Record) -> str:
    preset = record.settings.preset
    return f"{preset} ({PRESETS[preset]})" if preset in PRESETS else preset


def _engine_text(search: Search) -> str:
    if search.weka_score is None:
        return f"{search.engine}; the winner scored {search.score:.4f}"
    if search.weka_score == search.score:
        return f"{search.engine}; Weka confirmed the winner's score of {search.score:.4f}"
    return f"{search.engine}; Weka did NOT confirm the score of {search.score}, and gives {search.weka_score}"


def _show_facts(lines: dict[str, str]) -> None:
    width = max(map(len, lines)) + 1
    for name, text in lines.items():
        print(visible(f"{name + ':':{width}} {text}"))
    print()


def _show(table: Table, width: int | None = None) -> None:
    parts = table.parts(width) if width else [table.text]
    for at, part in enumerate(parts):
        show_table(part, None if at else table.title, flush_right=table.numbers)
    if table.note:
        print(visible(table.note), end="\n\n")
