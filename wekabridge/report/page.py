"""report.html: one file, with no scripts and nothing to fetch."""

import shlex
from functools import partial
from pathlib import Path

import jinja2
from markupsafe import Markup

from wekabridge.io.atomic import replacing
from wekabridge.report import plots
from wekabridge.report.drawing import inline_svg
from wekabridge.report.exporting import write_tables
from wekabridge.report.papers import Comparison
from wekabridge.report.record import PUBLISHED, Record, RunOrPath, opened, record_of
from wekabridge.report.summary import facts, preset_text
from wekabridge.report.tabulating import tables_of
from wekabridge.report.text import counted, figure_text, visible
from wekabridge.runs import Run, layout

TABLES = "tables"
HALF, FULL = 4.8, 9.8  # Widths in inches.
MOST_CLASSES_IN_HALF = 5


def write_report(run: RunOrPath) -> Path:
    """Write report.html in a run's folder, and its tables as CSV and LaTeX in tables/.

    Earlier versions of these files are replaced. Returns the page's path.
    """
    run = opened(run)
    record = record_of(run)
    tables = tables_of(record)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("wekabridge.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: visible(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"counted": counted, "figure_text": figure_text, "PUBLISHED": PUBLISHED}
    page = templates.get_template("report.html").render(
        run=record,
        tables=tables,
        comparisons=[Comparison.of(paper) for paper in record.study.tables] if record.study else [],
        plots=_plots(run, record),
        study_plots=_study_plots(run, record),
        is_confusion_wide=len(record.test.labels) > MOST_CLASSES_IN_HALF,
        facts=facts(record),
        preset=preset_text(record),
        command=shlex.join(record.command),
    )
    write_tables(tables, run.path / TABLES)
    with replacing(run.path / layout.REPORT) as temporary:
        temporary.write_text(page, encoding="utf-8")
    return run.path / layout.REPORT


def _plots(run: Run, record: Record) -> dict[str, Markup]:
    classes = len(record.test.labels)
    matrix = (HALF, 3.4) if classes <= MOST_CLASSES_IN_HALF else (FULL, plots.rows_height(min(classes, 30)) + 1.2)
    by_feature = (FULL, plots.rows_height(min(len(record.features), plots.MOST_FEATURES)))
    possible = [
        ("Convergence", plots.plot_convergence, (HALF, 3.2), record.search),
        ("Score by subset size", plots.plot_sizes, (HALF, 3.2), record.search),
        ("Rankings", plots.plot_rankings, by_feature, len(record.rankings) > 1),
        ("Confusion matrix", plots.plot_confusion, matrix, True),
        ("ROC", plots.plot_roc, (HALF, 3.4), record.test.roc),
        ("Frequency", plots.plot_frequency, by_feature, record.spreads),
    ]
    return {title: inline_svg(partial(plot, run), title, *size) for title, plot, size, applies in possible if applies}


def _study_plots(run: Run, record: Record) -> list[Markup]:
    sources = dict.fromkeys(curve.source for curve in record.study.curves) if record.study else {}
    return [
        inline_svg(partial(plots.plot_study_roc, run, source=source), f"ROC, {visible(source)}", 3.3, 3.2)
        for source in sources
    ]
