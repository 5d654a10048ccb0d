"""What a paper is made of, and what its recipe works with."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from wekabridge import datasets
from wekabridge.data import Dataset
from wekabridge.evaluation import Result
from wekabridge.evaluation.findings import screen
from wekabridge.runs.approach import Approach, Selection, prepared
from wekabridge.runs.record import Evaluation, StudyCurve
from wekabridge.runs.splits import Design, Split, groups_of_copies
from wekabridge.runs.tables import labelled, usable
from wekabridge.runs.trial import Trial, roc_curve, with_one_header
from wekabridge.runs.workspace import Workspace
from wekabridge.selection.methods import CompactSelector
from wekabridge.studies.figures import detection
from wekabridge.workers import Workers, one_blas_thread

Answer = TypeVar("Answer")

DESCRIBED = "as described"  # The paper's own order of steps, even where that lets test rows in.
HELD_OUT = "held out"  # Preprocessing, ranking and search see the training rows only, and none of those tests.
COMPACT = "compact"  # The row of our default method, beside the paper's.


@dataclass(frozen=True)
class PublishedTable:
    """One of a paper's tables. Each published row has a value, or None, for as many `figures` as it goes to."""

    name: str
    title: str
    figures: tuple[str, ...]
    published: Mapping[str, tuple[float | None, ...]] = field(default_factory=dict)
    note: str = ""


@dataclass(frozen=True)
class Paper:
    """A paper's published tables, and the `recipe` that fills ours. That returns its own method's held-out run."""

    citation: str
    datasets: tuple[tuple[str, str], ...]  # Names and splits, for their checksums.
    protocols: Mapping[str, str]  # What each of our columns means for this paper.
    tables: tuple[PublishedTable, ...]
    recipe: Callable[[Reproduction], tuple[Selection, Split]]


class Place(NamedTuple):
    """Where a figure goes in the paper's tables."""

    table: str
    row: str
    figure: str
    source: str


class Measured(NamedTuple):
    result: Result
    record: Evaluation


@dataclass
class Reproduction:
    """One seed's pass through a recipe. `settings` go to each selector that has them."""

    seed: int
    settings: Mapping[str, Any]
    data_dir: Path | None
    workspace: Workspace
    has_readings: bool  # Whether to add other readings of the paper, and the row of compact.
    exports: bool  # Whether the rows behind each figure are written, for `verify`.
    loaded: dict[str, tuple[Dataset, list[str]]]  # Data sets and their notes, so that all seeds share one reading.
    values: dict[Place, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    evaluations: list[Evaluation] = field(default_factory=list)
    curves: list[StudyCurve] = field(default_factory=list)

    @property
    def is_quick(self) -> bool:
        return bool(self.settings["preset"] == "quick")

    def load(self, name: str, split: str, **options: Any) -> Dataset:
        """A public data set, without the columns that the audit leaves out, unless they are in `keep`."""
        key = repr((name, split, options))
        if key not in self.loaded or options.get("sample"):
            data = labelled(datasets.load(name, split, data_dir=self.data_dir, seed=self.seed, **options))
            data, findings = screen(data, keep=options.get("keep", ()))
            data = usable(data)
            self.loaded[key] = data, [*data.notes, *(finding.message for finding in findings if finding.left_out)]
        data, notes = self.loaded[key]
        self.notes += notes
        return data

    def held_out(self, split: Split) -> Split:
        """The split without the test rows that repeat a training row."""
        if count := int(split.repeats().sum()):
            self.notes.append(
                f"Held out, {count:,} of {len(split.test.frame):,} test rows of {split.train.relation} are left out, "
                "since they repeat a training row."
            )
        return split.without_repeats()

    def fit(self, name: str, selector: Any, data: Dataset, validation: Dataset | None = None) -> Selection:
        """Select on `data`. With `validation`, a search scores its subsets on those rows."""
        settings = {key: value for key, value in self.settings.items() if key in selector.get_params()}
        design = Design(data, validation, None if validation else groups_of_copies(data.X))
        approach = Approach.of(selector, **settings).seeded(self.seed)
        selection = approach.fit(design, self.workspace, f"{_slug(name)}-{self.seed}", stage=name)
        self.notes += selection.notes
        return selection

    def side_by_side(self, parts: Sequence[Callable[[Reproduction], Answer]]) -> list[Answer]:
        """Do parts of a recipe on a thread each. Searches on a few hundred rows can't keep several threads busy."""
        workspace = self.workspace
        if workspace.client is not None:
            return [part(self) for part in parts]
        own = workspace.for_one_task()
        copies = [replace(self, workspace=own, values={}, notes=[], evaluations=[], curves=[]) for _ in parts]
        advance, found = workspace.progress.stage(f"Selecting and testing with seed {self.seed}"), []
        done = Workers(copies, workspace.n_jobs).map(lambda copies, at: parts[at](copies[at]), range(len(parts)))
        for copy, answer in zip(copies, done, strict=True):
            self.values |= copy.values
            self.notes += copy.notes
            self.evaluations += copy.evaluations
            self.curves += copy.curves
            found.append(answer)
            advance(len(found), len(parts))
        return found

    def compact(self, name: str, beside: Selection, train: Dataset, learner: Any = None) -> Selection:
        """Our default method's subset, with the preprocessing and the learner of the paper's."""
        rows = prepared(train.take(beside.rows), beside.steps)
        return self.fit(f"{COMPACT}, {name}", CompactSelector(learner or beside.learner), rows)

    def fill(
        self, table: PublishedTable, source: str, trials: Mapping[str, Trial],
        figures: Callable[[Evaluation], Mapping[str, float]] = detection,
    ) -> dict[str, Measured]:  # fmt: skip
        """Test each trial, and put its figures into the table's row of that name."""
        tested = self.test(f"{table.name}, {source}", trials)
        for row, each in tested.items():
            self.enter(table, row, source, figures(each.record))
        return tested

    def test(self, group: str, trials: Mapping[str, Trial]) -> dict[str, Measured]:
        """Run the trials side by side, or the folds of their cross-validations."""
        workspace, tested = self.workspace, {}
        advance = workspace.progress.stage(f"Testing: {group}")
        by_folds = any(trial.test is None for trial in trials.values())
        outer, inner = (1, workspace.n_jobs) if by_folds else (workspace.n_jobs, 1)
        if not all(trial.is_in_weka for trial in trials.values()):
            outer = inner = 1  # Python's learners would wait for each other, and that would count as training time.
        results = Workers((workspace.engine, inner), outer).map(_run, trials.values())
        for (row, trial), result in zip(trials.items(), results, strict=True):
            name, folder = f"{group}: {row}", workspace.folder
            recipe: dict[str, Any] = {}
            if folder and self.exports and trial.is_in_weka:
                recipe["weka"] = trial.export(folder, f"evaluations/{_slug(name)}/")
            tested[row] = Measured(result, trial.record(name, result, **recipe))
            self.evaluations.append(tested[row].record)
            advance(len(tested), len(trials))
        return tested

    def enter(self, table: PublishedTable, row: str, source: str, figures: Mapping[str, float]) -> None:
        """Put those of the figures that the table has into one of its rows."""
        for figure in table.figures:
            if figure in figures:
                self.values[Place(table.name, row, figure, source)] = float(figures[figure])

    def plot(self, name: str, source: str, result: Result, label: str) -> None:
        self.curves.append(StudyCurve(name=name, source=source, **roc_curve(result, label).to_dict()))


def preprocessed(split: Split, *steps: Any) -> Split:
    """The split after these steps, which learn from its training rows."""
    features = split.train.X
    for step in steps:
        features = step.fit_transform(features, split.train.y)
    return with_one_header(split.train, split.test, steps)


def _run(execution: tuple[str, int | None], trial: Trial) -> Result:
    # BLAS would use threads only for the widest subsets, and their training times would not compare.
    with one_blas_thread():
        return trial.run(*execution)


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
