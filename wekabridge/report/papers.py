"""A paper's tables, with our figures beside the published ones."""

import math
import statistics
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from wekabridge.report.table import ReportTable
from wekabridge.report.text import MISSING, distance_text, figure_text
from wekabridge.runs.record import PUBLISHED, Figure, PaperTable

MOST_COLUMNS = 12
OUTCOMES = ("TP", "TN", "FP", "FN")


class Entry(NamedTuple):
    """One cell as text. `gap` is its distance from the published figure, if it is worse than that."""

    value: str = MISSING
    spread: str = ""
    gap: str = ""

    def __str__(self) -> str:
        return f"{self.value} {self.spread}".strip()


@dataclass(frozen=True)
class SideBySide:
    """A table's values by row, source and figure: one for each seed, or the single published one."""

    paper: PaperTable
    values: dict[tuple[str, str, str], list[float]]

    @classmethod
    def of(cls, paper: PaperTable) -> "SideBySide":
        known = {
            (cell.row, cell.source, cell.figure): [value for value in cell.values if value is not None]
            for cell in paper.cells
        }
        return cls(paper, known)

    @property
    def bands(self) -> list[list[str]]:
        """The figures in groups that fit across the page, with a column for each source. Rates lead."""
        figures = sorted(self.paper.figures, key=lambda figure: figure in OUTCOMES)
        count = math.ceil(len(figures) / max(1, MOST_COLUMNS // len(self.paper.sources)))
        return [band.tolist() for band in np.array_split(figures, count)]

    def mean(self, row: str, source: str, figure: str) -> float | None:
        values = self.values.get((row, source, figure))
        return statistics.fmean(values) if values else None

    def deviation(self, row: str, source: str, figure: str) -> float | None:
        values = self.values.get((row, source, figure), [])
        return statistics.stdev(values) if len(values) > 1 else None

    def margin(self, row: str, source: str, figure: str) -> float | None:
        """Half the width of the mean's 95% interval, by Student's t."""
        deviation, count = self.deviation(row, source, figure), len(self.values.get((row, source, figure), []))
        return None if deviation is None else float(stats.t.ppf(0.975, count - 1)) * deviation / math.sqrt(count)

    def entry(self, row: str, source: str, figure: str) -> Entry:
        mean, margin = self.mean(row, source, figure), self.margin(row, source, figure)
        if mean is None:
            return Entry()
        definition = self.paper.definitions[figure]
        if source == PUBLISHED:  # Padding with zeros would claim digits that the paper may not give.
            return Entry(f"{mean * 100:g}%" if definition.form == "rate" else f"{mean:,g}")
        spread = "" if margin is None else f"± {distance_text(definition.form, margin)}"
        return Entry(
            figure_text(definition.form, mean), spread, _gap(definition, mean, self.mean(row, PUBLISHED, figure))
        )

    @property
    def table(self) -> ReportTable:
        """A line for each row and source. With several seeds, each figure's column has two for its spread."""
        paper, filled = self.paper, {key[:2] for key in self.values}
        lines = [(row, source) for row in paper.rows for source in paper.sources if (row, source) in filled]
        frame = pd.DataFrame(lines, columns=["row", "source"])
        text = frame.assign(row=frame["row"].mask(frame["row"].duplicated(), ""))
        has_spread = any(len(values) > 1 for values in self.values.values())
        for figure in paper.figures:
            text[figure] = [str(self.entry(*line, figure)) for line in lines]
            frame[figure] = pd.Series([self.mean(*line, figure) for line in lines], dtype=float)
            if has_spread:
                frame[f"{figure} sd"] = pd.Series([self.deviation(*line, figure) for line in lines], dtype=float)
                frame[f"{figure} margin"] = pd.Series([self.margin(*line, figure) for line in lines], dtype=float)
        return ReportTable(
            f"paper-{paper.name}", paper.title, frame, text.rename(columns={"row": ""}), paper.figures, paper.note
        )


def _gap(figure: Figure, ours: float, published: float | None) -> str:
    if published is None or figure.greater_is_better is None:
        return ""
    difference = round(ours - published, 4)
    if not difference or (difference > 0) == figure.greater_is_better:
        return ""
    return f"{'▼' if difference < 0 else '▲'} {distance_text(figure.form, difference)}"
