"""What a report reads of result.json, checked once so that nothing later stumbles on a damaged file."""

import os
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

from wekabridge.runs import Run, layout, open_run, schema
from wekabridge.runs.opening import validated
from wekabridge.runs.schema import Count

PUBLISHED = "published"

RunOrPath: TypeAlias = Run | str | os.PathLike[str]
Number = Annotated[float, Field(gt=-1e100, lt=1e100)]  # Finite, and stays so when summed or squared.
Share = Annotated[float, Field(ge=0, le=1)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Curve(Part):
    label: str
    auc: Number | None
    false_positive_rate: list[Share]
    true_positive_rate: list[Share]

    @model_validator(mode="after")
    def _is_paired(self) -> Self:
        if len(self.false_positive_rate) != len(self.true_positive_rate):
            raise ValueError("the two rates differ in length")
        return self


class Evaluation(schema.Evaluation):
    accuracy: Share
    mcc: Number | None
    features: list[str]
    train_seconds: Number
    test_seconds: Number
    per_class: dict[str, dict[str, Number | None]]
    roc: list[Curve] = Field(strict=False)

    @model_validator(mode="after")
    def _has_each_class(self) -> Self:
        if list(self.per_class) != self.labels:
            raise ValueError("the figures by class don't match the labels")
        return self


class History(Part):
    evaluations: list[Count]
    fitness: list[Number | None]

    @model_validator(mode="after")
    def _is_paired(self) -> Self:
        if len(self.evaluations) != len(self.fitness):
            raise ValueError("its columns differ in length")
        return self


class Subset(Part):
    size: Count
    score: Number
    features: list[str]


class Search(Part):
    algorithm: str
    engine: str
    rows: Count
    score: Number
    weka_score: Number | None
    evaluations: Count
    distinct: Count
    stopped_by: Literal["finished", "evaluations", "seconds", "patience"]
    history: History
    best_by_size: list[Subset] = Field(min_length=1)


class Outcome(Part):
    seed: int
    selected: list[str]
    accuracy: Share


class Accuracies(Part):
    mean: Share
    std: Number
    min: Number
    max: Number


class Spread(Part):
    runs: list[Outcome] = Field(min_length=1)
    accuracy: Accuracies
    frequency: dict[str, Share] = Field(min_length=1)
    stability: Number | None


class Cell(Part):
    row: str
    figure: str
    source: str
    values: list[Number | None] = Field(min_length=1)


class PaperTable(Part):
    name: str = Field(pattern=r"^[a-z0-9-]{1,60}$")  # It becomes a file's name.
    title: str
    note: str
    rows: list[str]
    figures: list[str] = Field(min_length=1)
    sources: list[str] = Field(min_length=1)
    cells: list[Cell] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_a_place_for_each_cell(self) -> Self:
        if len({"", "row", "source", *self.figures}) < len(self.figures) + 3:
            raise ValueError("two columns have the same name")
        for cell in self.cells:
            if not (cell.row in self.rows and cell.figure in self.figures and cell.source in self.sources):
                raise ValueError("a cell is outside the table")
        return self


class StudyCurve(Curve):
    name: str
    source: str


class Study(Part):
    citation: str
    protocols: dict[str, str]
    seeds: list[int]
    tables: list[PaperTable]
    curves: list[StudyCurve]


class Touched(Part):
    rows: Count
    cells: Count
    total_rows: Count


class Finding(Part):
    kind: str
    message: str


class Input(Part):
    role: str
    path: str
    sha256: str


class Rows(Part):
    train: Count
    test: Count


class Settings(Part):
    method: str
    preset: str


class Record(Part):
    command: list[str]
    settings: Settings
    seed: int
    target: str
    features: dict[str, str]
    rows: Rows
    selected: list[str]
    scheme: str
    test: Evaluation
    baseline: Evaluation
    preprocessing: dict[str, Touched]
    rankings: dict[str, Annotated[dict[str, Number | None], Field(min_length=1)]]
    stages: dict[str, list[str]]
    search: Search | None
    repeats: Spread | None = None
    outer_folds: Spread | None = None
    study: Study | None = None
    notes: list[str]
    audit: list[Finding]
    inputs: list[Input]
    versions: dict[str, Any]
    seconds: Number

    @model_validator(mode="after")
    def _ranks_the_same_features(self) -> Self:
        if len(set(map(frozenset, self.rankings.values()))) > 1:
            raise ValueError("the rankings are of different features")
        return self

    @property
    def spreads(self) -> dict[str, Spread]:
        both = {"repeats": self.repeats, "outer folds": self.outer_folds}
        return {name: spread for name, spread in both.items() if spread}


def opened(run: RunOrPath) -> Run:
    return run if isinstance(run, Run) else open_run(run)


def record_of(run: RunOrPath) -> Record:
    run = opened(run)
    return validated(Record, run.result, run.path / layout.RESULT)
