"""What a recipe works with: data, searches that can resume, evaluations that plain Weka can repeat, and tables."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from wekabridge import datasets
from wekabridge.data import Dataset
from wekabridge.evaluation import Result
from wekabridge.runs.finishing import finish
from wekabridge.runs.folder import Folder
from wekabridge.runs.observer import Observer
from wekabridge.runs.preparing import Split, usable
from wekabridge.runs.trials import Evaluation, roc_curve
from wekabridge.selection.methods import Method
from wekabridge.selection.methods.searching import SearchingMethod
from wekabridge.studies.study import StudySettings, Table
from wekabridge.workers import Workers, one_blas_thread

Selector = TypeVar("Selector", bound=Method)


class Cell(NamedTuple):
    table: str
    row: str
    figure: str
    source: str


@dataclass
class Lab:
    """One seed's pass through a recipe. Only the first seed's files and curves are kept."""

    settings: StudySettings
    seed: int
    data_dir: Path | None
    folder: Folder
    observer: Observer
    engine: str
    n_jobs: int | None
    client: Any
    cells: dict[Cell, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    evaluations: list[dict[str, Any]] = field(default_factory=list)
    curves: list[dict[str, Any]] = field(default_factory=list)
    headline: dict[str, Any] = field(default_factory=dict)
    headline_rows: Split | None = None

    @property
    def is_quick(self) -> bool:
        return self.settings.preset == "quick"

    @property
    def _is_first(self) -> bool:
        return self.seed == self.settings.seed

    def load(self, name: str, split: str, **options: Any) -> Dataset:
        data = usable(datasets.load(name, split, data_dir=self.data_dir, seed=self.seed, **options))
        # The study itself says which labels and columns it uses.
        self.notes += [note for note in data.notes if not note.startswith("Recognised ")]
        return data

    def fit(self, name: str, selector: Selector, data: Dataset, validation: Dataset | None = None) -> Selector:
        """Select on `data`. With `validation`, a search scores its subsets on those rows."""
        selector.set_params(random_state=self.seed, preset=self.settings.preset, engine=self.engine, n_jobs=self.n_jobs)
        if isinstance(selector, SearchingMethod) and self.settings.search_rows is not None:
            selector.set_params(search_rows=self.settings.search_rows or None)
        selector.fit(
            data.X, data.y, validation=(validation.X, validation.y) if validation else None, client=self.client,
            checkpoint=self.folder.archive(f"{_slug(name)}-{self.seed}"), progress=self.observer.stage(name),
        )  # fmt: skip
        self.notes += selector.notes_
        return selector

    def test(self, group: str, rows: Mapping[str, Evaluation]) -> dict[str, Result]:
        """Run Weka's evaluations side by side, or the folds of its cross-validations."""
        progress, results = self.observer.stage(f"Testing: {group}"), {}
        by_folds = any(evaluation.test is None for evaluation in rows.values())
        outer, inner = (1, self.n_jobs) if by_folds else (self.n_jobs, 1)
        if not all(evaluation.is_in_weka for evaluation in rows.values()):
            outer = inner = 1  # Python's learners would wait for each other, and that would count as training time.
        for (row, evaluation), result in zip(rows.items(), Workers(inner, outer).map(_run, rows.values()), strict=True):
            results[row] = result
            progress(len(results), len(rows))
            if self._is_first:
                name = f"{group}: {row}"
                self.evaluations.append(evaluation.export(name, result, self.folder, f"evaluations/{_slug(name)}/"))
        return results

    def enter(self, table: Table, row: str, source: str, figures: Mapping[str, float]) -> None:
        """Put those of the figures that the table has into one of its rows."""
        for figure in table.figures:
            if figure in figures:
                self.cells[Cell(table.name, row, figure, source)] = float(figures[figure])

    def plot(self, name: str, source: str, result: Result, label: str) -> None:
        self.curves.append({"name": name, "source": source, **roc_curve(result, label)})

    def conclude(self, selector: Method, split: Split) -> None:
        """Make the held-out result of the paper's own method the run's model."""
        if self._is_first:
            self.observer.stage("Testing in Weka")
            self.headline = finish(selector, split, self.folder, seed=self.seed, n_jobs=self.n_jobs)
            self.headline_rows = split


def _run(n_jobs: int | None, evaluation: Evaluation) -> Result:
    if evaluation.is_in_weka:
        return evaluation.run(n_jobs)
    # BLAS would use threads only for the widest subsets, and their training times would not compare.
    with one_blas_thread():
        return evaluation.run(n_jobs)


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
