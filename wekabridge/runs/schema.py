"""The parts of result.json that `verify`, `predict` and `gui` act on, checked before any of them does."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

# A relative path with no way out of the folder, and no way to pass for an option.
FileName = Annotated[str, Field(pattern=r"^(\w[\w.-]*/)*\w[\w.-]*$", max_length=200)]
Count = Annotated[int, Field(ge=0, lt=2**63)]


class Strict(BaseModel):
    model_config = ConfigDict(strict=True)


class Recipe(Strict):
    """How plain Weka repeats an evaluation: on a test file, or else by cross-validation."""

    train: FileName
    test: FileName | None = None
    folds: Count = 10
    seed: Count = 1


class Evaluation(Strict):
    name: str
    scheme: str
    accuracy: float
    labels: list[str]
    confusion: list[list[Count]]
    weka: Recipe | None = None

    @model_validator(mode="after")
    def _is_square(self) -> Self:
        if not self.labels or {len(self.confusion), *map(len, self.confusion)} != {len(self.labels)}:
            raise ValueError("the confusion matrix doesn't match the labels")
        return self


class ResultFile(Strict):
    format_version: Literal[1]
    features: dict[str, Literal["numeric", "nominal"]]
    selected: Annotated[list[str], Field(min_length=1)]
    scheme: str
    test: Evaluation
    baseline: Evaluation
    evaluations: list[Evaluation] = []
    files: dict[FileName, str]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not set(self.selected) <= self.features.keys():
            raise ValueError("a selected feature isn't among the features")
        if self.scheme != self.test.scheme or not (self.test.weka and self.baseline.weka):
            raise ValueError("the scheme or the files of the final evaluation are not as the run wrote them")
        return self
