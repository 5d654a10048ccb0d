"""A run's record: the one description of result.json, which is written, read, verified and reported.

Reading checks all of it, so that nothing later stumbles on a damaged file. docs/runs.md explains the keys.
"""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

PUBLISHED = "published"


def _none_unless_finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


# A relative path with no way out of the folder, and no way to pass for an option.
FileName = Annotated[str, Field(pattern=r"^(\w[\w.-]*/)*\w[\w.-]*$", max_length=200)]
Count = Annotated[int, Field(ge=0, lt=2**63)]
Weight = Count | Annotated[float, Field(ge=0, lt=1e100)]
Number = Annotated[float, Field(gt=-1e100, lt=1e100)]  # Finite, and stays so when summed or squared.
NumberOrNone = Annotated[Number | None, BeforeValidator(_none_unless_finite)]  # JSON has no NaN.
Share = Annotated[float, Field(ge=0, le=1)]
Form = Literal["rate", "count", "decimal", "seconds"]


class Part(BaseModel):
    """A part of the record. `to_dict` leaves out what doesn't apply to the run."""

    model_config = ConfigDict(frozen=True)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


class Recipe(Part):
    """How plain Weka repeats an evaluation: on a test file, or else by cross-validation."""

    train: FileName
    test: FileName | None = None
    folds: Count = 10
    seed: Count = 1


class Curve(Part):
    label: str
    auc: NumberOrNone
    false_positive_rate: list[Share]
    true_positive_rate: list[Share]

    @model_validator(mode="after")
    def _is_paired(self) -> Self:
        _require(len(self.false_positive_rate) == len(self.true_positive_rate), "the two rates differ in length")
        return self


class Scores(Part):
    """The figures by which a subset is judged. The second and third show what a rare class's errors cost."""

    accuracy: Share
    macro_f1: Share
    balanced_accuracy: Share

    @property
    def by_metric(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in Scores.model_fields}


class Evaluation(Scores):
    """One learner on one set of features. `weka` is absent unless plain Weka can repeat it."""

    name: str
    scheme: str
    engine: str
    title: str
    features: list[str]
    labels: list[str] = Field(min_length=1)
    confusion: list[list[Weight]]
    mcc: NumberOrNone
    per_class: dict[str, dict[str, NumberOrNone]]
    figures: dict[str, NumberOrNone]
    unseen: dict[str, Count]
    train_seconds: Number
    test_seconds: Number
    is_resampled: bool = False
    searched_by: dict[str, NumberOrNone] = {}  # The search's metric, or each part of its mix, by name.
    roc: list[Curve] = []
    weka: Recipe | None = None

    @model_validator(mode="after")
    def _has_each_class(self) -> Self:
        sides = {len(self.confusion), *map(len, self.confusion)}
        _require(sides == {len(self.labels)}, "the confusion matrix doesn't match the labels")
        _require(list(self.per_class) == self.labels, "the figures by class don't match the labels")
        return self


class Interval(Part):
    """A difference, and the ends of its 95% interval."""

    value: Number
    low: Number
    high: Number

    @property
    def includes_zero(self) -> bool:
        return self.low <= 0 <= self.high


class Overlap(Part):
    """The test rows that repeat a training row, and the scores on the others, if there are any."""

    rows: Count
    test: Scores | None = None
    baseline: Scores | None = None


class Comparison(Part):
    """The selected features against all features, and against always guessing the commonest training class."""

    guess: Scores | None
    over_all_features: dict[Literal["accuracy", "macro_f1", "balanced_accuracy"], Interval] = Field(min_length=3)
    over_guess: Interval  # In balanced accuracy, where any guess scores alike.
    is_paired: bool  # Format 1 kept no predictions, so its intervals are those of independent errors.
    overlap: Overlap | None = None


class History(Part):
    evaluations: list[Count]
    fitness: list[NumberOrNone]

    @model_validator(mode="after")
    def _is_paired(self) -> Self:
        _require(len(self.evaluations) == len(self.fitness), "its columns differ in length")
        return self


class Subset(Part):
    size: Count
    score: Number
    features: list[str]


class FrontPoint(Subset):
    """A subset of the front, with its scores on the test rows. Those were found after the choice was made."""

    held_out: Scores


class Search(Part):
    algorithm: str
    engine: str
    rows: Count
    features: list[str]
    score: Number
    weka_score: NumberOrNone
    fitness: Number
    evaluations: Count
    distinct: Count
    failures: Count
    stopped_by: Literal["finished", "evaluations", "seconds", "patience"]
    history: History
    best_by_size: list[Subset] = Field(min_length=1)


class Outcome(Scores):
    """One more selection, tested on `rows` rows. Format 1 kept only its accuracy."""

    macro_f1: Share | None = None  # type: ignore[assignment]
    balanced_accuracy: Share | None = None  # type: ignore[assignment]
    seed: int
    selected: list[str]
    rows: Weight
    notes: list[str] = []


class Accuracies(Part):
    mean: Share
    std: Number
    min: Number
    max: Number


class Spread(Part):
    runs: list[Outcome] = Field(min_length=2)
    accuracy: Accuracies
    frequency: dict[str, Share] = Field(min_length=1)
    stability: NumberOrNone


class Figure(Part):
    """How a column of a paper's table is shown, and which way is better; None for sizes and times."""

    form: Form = "rate"
    greater_is_better: bool | None = True


class PaperCell(Part):
    """One value for each seed, or the single published one."""

    row: str
    figure: str
    source: str
    values: list[NumberOrNone] = Field(min_length=1)


class PaperTable(Part):
    name: str = Field(pattern=r"^[a-z0-9-]{1,60}$")  # It becomes a file's name.
    title: str
    note: str
    rows: list[str]
    figures: list[str] = Field(min_length=1)
    definitions: dict[str, Figure]
    sources: list[str] = Field(min_length=1)
    cells: list[PaperCell] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_a_place_for_each_cell(self) -> Self:
        _require(len({"", "row", "source", *self.figures}) == len(self.figures) + 3, "two columns have the same name")
        _require(self.definitions.keys() >= set(self.figures), "a figure has no definition")
        for cell in self.cells:
            is_inside = cell.row in self.rows and cell.figure in self.figures and cell.source in self.sources
            _require(is_inside, "a cell is outside the table")
        return self


class StudyCurve(Curve):
    name: str
    source: str


class PaperResults(Part):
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
    column: str | None = None
    rows: Count | None = None
    left_out: bool = False


class Input(Part):
    role: str
    path: str
    sha256: str


class RowCounts(Part):
    train: Count
    test: Count


class Settings(Part):
    """What was asked: the selector's parameters, and those of the run."""

    model_config = ConfigDict(extra="allow")
    method: str
    preset: str | None = None


class Provenance(Part):
    """What every result.json says of how it came about."""

    format_version: Literal[2]
    command: list[str]
    seed: int
    inputs: list[Input]
    versions: dict[str, str]
    seconds: Number
    notes: list[str]
    files: dict[FileName, str]


class Record(Provenance):
    """The result of `select` or `reproduce`."""

    kind: Literal["select", "reproduce"]
    settings: Settings
    target: str
    columns: list[str]
    features: dict[str, Literal["numeric", "nominal"]]
    selected: list[str] = Field(min_length=1)
    ranges: dict[str, tuple[float | None, float | None]]
    rows: RowCounts
    scheme: str
    test: Evaluation
    baseline: Evaluation
    comparison: Comparison
    preprocessing: dict[str, Touched]
    rankings: dict[str, Annotated[dict[str, NumberOrNone], Field(min_length=1)]]
    stages: dict[str, list[str]]
    search: Search | None
    front: list[FrontPoint] = []
    repeats: Spread | None = None
    outer_folds: Spread | None = None
    study: PaperResults | None = None
    evaluations: list[Evaluation] = []
    audit: list[Finding]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        _require(set(self.selected) <= self.features.keys(), "a selected feature isn't among the features")
        _require(self.scheme == self.test.scheme, "the scheme isn't that of the final evaluation")
        _require(len(set(map(frozenset, self.rankings.values()))) <= 1, "the rankings are of different features")
        return self

    @property
    def spreads(self) -> dict[str, Spread]:
        both = {"repeats": self.repeats, "outer folds": self.outer_folds}
        return {name: spread for name, spread in both.items() if spread}
