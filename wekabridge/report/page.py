"""report.html: one file, with no scripts and nothing to fetch."""

import os
from pathlib import Path

import jinja2

from wekabridge.escapes import visible
from wekabridge.io.atomic import replacing
from wekabridge.report.blocks import Plot
from wekabridge.report.canvas import drawn, inline_svg
from wekabridge.report.contents import page_of
from wekabridge.report.export import write_tables
from wekabridge.report.sources import RunOrPath, opened
from wekabridge.report.text import counted
from wekabridge.runs import layout
from wekabridge.runs.record import PUBLISHED

TABLES, FIGURES = "tables", "figures"


def write_report(run: RunOrPath, folder: str | os.PathLike[str] | None = None) -> Path:
    """Write report.html, and its tables as CSV and LaTeX in tables/, in the folder of the `run` or in `folder`.

    Earlier versions of these files are replaced. Returns the page's path.
    """
    run = opened(run)
    place, page = run.folder if folder is None else Path(folder).expanduser(), page_of(run)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("wekabridge.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: visible(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"counted": counted, "inline_svg": inline_svg, "PUBLISHED": PUBLISHED}
    text = templates.get_template("report.html").render(page=page, kind=lambda block: type(block).__name__)
    place.mkdir(parents=True, exist_ok=True)
    write_tables(page.tables, place / TABLES)
    for plot in page.blocks:
        if isinstance(plot, Plot) and plot.name:
            (place / FIGURES).mkdir(exist_ok=True)
            with replacing(place / FIGURES / f"{plot.name}.pdf") as temporary:
                temporary.write_bytes(drawn(plot.draw, plot.title, plot.size, "pdf"))
    with replacing(place / layout.REPORT) as temporary:
        temporary.write_text(text, encoding="utf-8")
    return place / layout.REPORT
