"""A finished comparison of selectors by learners by data sets: its record, and the tables that follow from it."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from wekabridge.evaluation.metrics import METRICS
from wekabridge.runs import layout, statistics
from wekabridge.runs.record import Count, Evaluation, History, Number, NumberOrNone, Part, Provenance, Weight
from wekabridge.runs.run import Recorded, open_run, read_result, validated
from wekabridge.selection.aggregation import stability

KEYS = ["data", "selector", "learner"]
TIMES = ["select_seconds", "train_seconds", "test_seconds"]


class Choice(Part):
    """One selection on one split, with its search's best fitness so far and best score at each size."""

    selected: list[str] = Field(default=[])
    seconds: Number = 0
    history: History | None = None
    sizes: list[tuple[Count, Number]] = Field(default=[])
    notes: list[str] = Field(default=[])
    error: str | None


class Measurement(Part):
    """One learner's test on one selection."""

    labels: list[str] = Field(default=[])
    confusion: list[list[Weight]] = Field(default=[])
    scores: dict[str, NumberOrNone] = Field(default={})
    train_rows: Count = 0
    test_rows: Count = 0
    repeated_rows: Count = 0  # Test rows that repeat a training row.
    train_seconds: Number = 0
    test_seconds: Number = 0
    engine: str = ""
    error: str | None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if {len(self.confusion), *map(len, self.confusion)} != {len(self.labels)} or not (self.error or self.labels):
            raise ValueError("the confusion matrix doesn't match the labels")
        return self


class StudyCell(Part):
    data: str
    selector: str
    learner: str
    repeat: Count
    fold: Count
    seed: int
    choice: Choice
    measurement: Measurement

    @property
    def name(self) -> str:
        return f"{self.data}, {self.selector}, {self.learner}, repeat {self.repeat}, fold {self.fold}"


class StudiedData(Part):
    target: str
    rows: Count
    features: list[str] = Field(min_length=1)
    is_resampled: bool  # Whether the repeats test on different rows, as the t-test needs.
    notes: list[str]


class StudyRecord(Provenance):
    """The result of `compare`. `evaluations` is the sample of cells whose rows were exported for `verify`."""

    kind: Literal["compare"]
    settings: dict[str, Any]
    metric: str
    data: dict[str, StudiedData]
    cells: list[StudyCell] = Field(min_length=1)
    evaluations: list[Evaluation]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.metric not in METRICS or not all(cell.data in self.data for cell in self.cells):
            raise ValueError("its metric or a cell's data set is unknown")
        if len({cell.name for cell in self.cells}) < len(self.cells):
            raise ValueError("two cells have the same place")
        return self


@dataclass(frozen=True, repr=False)
class Study(Recorded[StudyRecord]):
    """What `compare` found. Its tests are of the study's `metric`, and its first selector is their baseline."""

    def __repr__(self) -> str:
        sizes = ", ".join(f"{self.scores[key].nunique()} {key}" for key in KEYS)
        return f"<Study of {len(self.scores)} cells ({sizes}), {self.scores['error'].count()} failed>"

    def _repr_html_(self) -> str:
        return self.summary.to_html(index=False, float_format="{:.4f}".format)

    @property
    def notes(self) -> list[str]:
        """What was decided or left out for each data set, after its name, and then the study's own notes."""
        of_data = (f"{name}: {note}" for name, data in self.record.data.items() for note in data.notes)
        return [*of_data, *self.record.notes]

    @cached_property
    def metrics(self) -> list[str]:
        """The metrics that any cell has, the study's own first, and then accuracy and macro-F1."""
        found = (name for cell in self.record.cells for name in cell.measurement.scores if name in METRICS)
        return list(dict.fromkeys([self.record.metric, "accuracy", "macro_f1", *found]))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each data set, selector, learner, repeat and fold. A cell that failed has NaN, and its `error`."""
        rows = []
        for cell in self.record.cells:
            row, found = cell.model_dump(exclude={"choice", "measurement"}), cell.measurement
            if found.error is None:
                row |= {"features": len(cell.choice.selected), "select_seconds": cell.choice.seconds, **found.scores}
                row |= found.model_dump(exclude={"scores", "labels", "confusion"})
            rows.append(row | {"selected": cell.choice.selected, "error": found.error})
        figures = ["features", *self.metrics, *TIMES, "train_rows", "test_rows", "repeated_rows"]
        table = pd.DataFrame(rows, columns=[*KEYS, "repeat", "fold", "seed", *figures, "engine", "selected", "error"])
        return table.astype(dict.fromkeys([*self.metrics, *TIMES], float))

    @cached_property
    def summary(self) -> pd.DataFrame:
        """For each data set, selector and learner: the runs that succeeded, means, deviations, and stability."""
        groups = self.scores.groupby(KEYS, sort=False)
        figures = groups[["features", *self.metrics, *TIMES]]
        table = figures.mean().join(figures.std().add_suffix("_sd"))
        table.insert(0, "runs", groups["features"].count())
        table["stability"] = [self._stability(str(data), cells) for (data, *_), cells in groups]
        return table.reset_index()

    @cached_property
    def recalls(self) -> pd.DataFrame:
        """Each class's recall, pooled over the repeats, with the number of test rows behind it."""
        rows = [
            (cell.data, cell.selector, cell.learner, label, sum(counts), counts[at])
            for cell in self.record.cells
            for at, (label, counts) in enumerate(zip(cell.measurement.labels, cell.measurement.confusion, strict=True))
        ]
        pooled = (
            pd.DataFrame(rows, columns=[*KEYS, "class", "rows", "hits"]).groupby([*KEYS, "class"], sort=False).sum()
        )
        pooled = pooled[pooled["rows"] > 0]
        return pooled.assign(recall=pooled["hits"] / pooled["rows"]).drop(columns="hits").reset_index()

    @cached_property
    def chosen(self) -> pd.DataFrame:
        """For each data set and selector, the share of its selections that have each feature that any has."""
        done = self.scores[self.scores["error"].isna()]
        counts = done.explode("selected").groupby(["data", "selector", "selected"], sort=False).size()
        shares = counts.div(done.groupby(["data", "selector"], sort=False).size())
        return shares.rename("share").reset_index().rename(columns={"selected": "feature"})

    @cached_property
    def t_tests(self) -> pd.DataFrame:
        """Each selector against the first, on each data set with each learner, by the corrected resampled t-test.

        `p_holm` allows for the number of selectors. Where all repeats share their test rows, nothing is tested.
        """
        rows, metric, baseline = [], self.record.metric, self.scores["selector"].iloc[0]
        for (data, learner), cells in self.scores.groupby(["data", "learner"], sort=False):
            paired = cells.pivot(index=["repeat", "fold"], columns="selector", values=metric)
            ratio = cells["test_rows"].mean() / cells["train_rows"].mean()
            for selector in cells["selector"].unique()[1:]:
                gaps = (paired[selector] - paired[baseline]).dropna()
                test = statistics.corrected_t_test(gaps if self.record.data[str(data)].is_resampled else [], ratio)
                rows.append((data, selector, learner, gaps.mean(), *test[1:], test[0]))
        table = pd.DataFrame(rows, columns=[*KEYS, "difference", "low", "high", "p"]).astype({"p": float})
        table["p_holm"] = table.groupby(["data", "learner"])["p"].transform(statistics.holm)
        is_better = (table["difference"] > 0) == METRICS[metric].greater_is_better
        cases = [table["p_holm"].isna(), table["p_holm"] >= statistics.ALPHA, is_better]
        return table.assign(verdict=np.select(cases, ["untested", "tie", "win"], "loss"))

    @property
    def wins(self) -> pd.DataFrame:
        """Each selector's wins, ties and losses among the `t_tests`."""
        counts = self.t_tests.groupby(["selector", "verdict"], sort=False).size().unstack(fill_value=0)
        return (
            counts.reindex(columns=["win", "tie", "loss", "untested"], fill_value=0)
            .rename_axis(columns=None)
            .reset_index()
        )

    @cached_property
    def by_data_set(self) -> pd.DataFrame:
        """Data sets by selectors: the metric's mean over the splits and learners for which no selector failed.

        Seeds and learners are no independent evidence, so this is all that `friedman` and `wilcoxon` see.
        """
        wide = self.scores.pivot(
            index=["data", "learner", "repeat", "fold"], columns="selector", values=self.record.metric
        )
        wide = wide[self.scores["selector"].unique()].dropna(axis="columns", how="all").dropna()
        means: pd.DataFrame = wide.groupby("data").mean().rename_axis(columns=None)
        return means.reindex([name for name in self.record.data if name in means.index])

    @property
    def friedman(self) -> statistics.Friedman | None:
        """The selectors' mean ranks, Friedman's test and Nemenyi's critical difference; None without two by two."""
        return statistics.friedman(self._merits) if min(self._merits.shape) > 1 else None

    @property
    def wilcoxon(self) -> pd.DataFrame | None:
        """Wilcoxon's test of each pair of selectors, with Holm's correction; None without two by two."""
        return statistics.wilcoxon_holm(self._merits) if min(self._merits.shape) > 1 else None

    @property
    def _merits(self) -> pd.DataFrame:
        return self.by_data_set if METRICS[self.record.metric].greater_is_better else -self.by_data_set

    def _stability(self, data: str, cells: pd.DataFrame) -> float:
        masks = [np.isin(self.record.data[data].features, names) for names in cells["selected"][cells["error"].isna()]]
        return stability(masks) if len(masks) > 1 else np.nan


def open_study(path: str | os.PathLike[str]) -> Study:
    """Open the folder that `compare` wrote at `path`."""
    folder = Path(path).expanduser()
    return Study(validated(StudyRecord, read_result(folder), folder / layout.RESULT), folder)


def open_any(run: Recorded[Any] | str | os.PathLike[str]) -> Recorded[Any]:
    """A run or a study, whichever this is or this folder holds."""
    if isinstance(run, Recorded):
        return run
    return open_study(run) if read_result(Path(run).expanduser()).get("kind") == "compare" else open_run(run)
