"""Everything, apart from the data, that decides the numbers of a `select` run."""

from dataclasses import dataclass, fields
from typing import Any

from wekabridge.checks import require_choice, require_count
from wekabridge.errors import SettingError
from wekabridge.selection.methods import METHODS, Method
from wekabridge.selection.scoring import Metric
from wekabridge.selection.search import SEARCHES

_OF_THE_RUN = ("method", "seed", "drop", "train_rows", "repeats", "outer_folds")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of `wekabridge select`. None leaves a setting to the method, and 0 rows means all."""

    method: str = "goa-knn"
    preset: str = "quick"
    seed: int = 0
    drop: tuple[str, ...] = ()
    search: str | None = None
    learner: str | None = None
    metric: Metric | None = None
    folds: int | None = None
    size_penalty: float | None = None
    min_features: int | None = None
    max_features: int | None = None
    keep: tuple[str, ...] | None = None
    max_evaluations: int | None = None
    max_seconds: float | None = None
    patience: int | None = None
    search_rows: int | None = None
    train_rows: int | None = None
    repeats: int = 1
    outer_folds: int | None = None

    def __post_init__(self) -> None:
        require_choice("The method", self.method, METHODS)
        require_count("seed", self.seed, least=0)
        require_count("repeats", self.repeats)
        if self.search is not None:
            require_choice("The search", self.search, SEARCHES)
        if self.outer_folds is not None:
            require_count("outer_folds", self.outer_folds, least=2)
        if self.train_rows is not None:
            require_count("train_rows", self.train_rows, least=0)
        if unused := self._parameters().keys() - {field.name for field in fields(METHODS[self.method])}:
            raise SettingError(f"{self.method} has no search, so --{min(unused).replace('_', '-')} doesn't apply.")

    def selector(self, seed: int, **execution: Any) -> Method:
        return METHODS[self.method](**self._parameters(), random_state=seed, **execution)

    def _parameters(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value is not None and name not in _OF_THE_RUN}
        if self.search is not None:
            given["search"] = SEARCHES[self.search]()
        if self.search_rows == 0:
            given["search_rows"] = None
        return given
