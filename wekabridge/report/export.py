"""A run's tables as CSV, LaTeX and Markdown."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from wekabridge.errors import SettingError
from wekabridge.escapes import visible
from wekabridge.io import write
from wekabridge.io.atomic import replacing
from wekabridge.report.contents import page_of
from wekabridge.report.sources import RunOrPath
from wekabridge.report.table import ReportTable
from wekabridge.report.text import MISSING

LATEX_WIDTH = 90  # Characters across an A4 page.

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    # At the start of a row, [ and * would be read as part of the \\ before them.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "<": r"\textless{}",
        ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}", "±": r"$\pm$", MISSING: "--",
    }
)  # fmt: skip
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")  # An underscore inside a word is inert.


def tables(run: RunOrPath) -> dict[str, pd.DataFrame]:
    """A run's tables by name, as in its tables/ folder. Rates are fractions, and nothing is rounded.

    `run` is a run or its folder. Tables that don't apply to it are left out.
    """
    return {name: table.frame for name, table in page_of(run).tables.items()}


def markdown_tables(run: RunOrPath, names: Iterable[str] | None = None) -> str:
    """Tables as GitHub's Markdown, each under its title.

    `names` are keys of `tables(run)`. The default is the paper's tables for a study, and else all.
    """
    return "\n".join(map(_markdown, _chosen(run, names)))


def latex_tables(run: RunOrPath, names: Iterable[str] | None = None) -> str:
    """The tables of a `run` as LaTeX, for the booktabs package. `names` is as for `markdown_tables`."""
    return "\n".join(map(_latex, _chosen(run, names)))


def write_tables(tables: dict[str, ReportTable], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, table in tables.items():
        write(_flat(table), folder / f"{name}.csv")
        with replacing(folder / f"{name}.tex") as temporary:
            temporary.write_text(_latex(table), encoding="utf-8")


def _chosen(run: RunOrPath, names: Iterable[str] | None) -> list[ReportTable]:
    page = page_of(run)
    tables = page.tables
    if names is None:
        return list((page.main_tables or tables).values())
    try:
        return [tables[name] for name in ([names] if isinstance(names, str) else names)]
    except KeyError as error:
        raise SettingError(f"This run has no table {error}. It has {', '.join(tables)}.") from None


def _flat(table: ReportTable) -> pd.DataFrame:
    """A list of names becomes a JSON array, since a name may itself hold a comma."""
    return table.frame.map(lambda cell: json.dumps(cell, ensure_ascii=False) if isinstance(cell, list) else cell)


def _lines(text: pd.DataFrame) -> list[list[str]]:
    return [list(map(visible, line)) for line in (text.columns, *text.to_numpy())]


def _markdown(table: ReportTable) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", text)

    head, *body = ([escaped(cell) for cell in line] for line in _lines(table.text))
    rule = ["--:" if name in table.numbers else "---" for name in table.text.columns]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in (head, rule, *body))
    note = f"\n{escaped(visible(table.note))}\n" if table.note else ""
    return f"**{escaped(visible(table.title))}**\n\n{grid}\n{note}"


def _latex(table: ReportTable) -> str:
    lines = [f"% {visible(text)}" for text in (table.title, table.note) if text]
    for part in table.parts(LATEX_WIDTH):
        head, *body = (" & ".join(cell.translate(_LATEX) for cell in line) + r" \\" for line in _lines(part))
        columns = "".join(_latex_column(table, name) for name in part.columns)
        lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
        lines += [r"\end{tabular}", ""]
    return "\n".join(lines)


def _latex_column(table: ReportTable, name: str) -> str:
    if name in table.numbers:
        return "r"
    return r"p{0.55\linewidth}" if name == "features" else "l"  # A list of names needs to wrap.
