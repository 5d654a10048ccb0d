"""A plan: the arguments of `compare` as a TOML file."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any

import pydantic

from wekabridge import datasets
from wekabridge.errors import SettingError
from wekabridge.selection import component

ALL_FEATURES = "all"


class _Strict(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", strict=True)


class DataPlan(_Strict):
    """Files, or else a public `dataset` with its splits and `labels`."""

    data: str | list[str] | None = None
    dataset: str | None = None
    split: str = "train"
    labels: str | None = None
    test: str | None = None
    target: str | None = None
    task: str | None = None
    drop: list[str] = []
    keep: list[str] = []
    groups: str | None = None
    time: str | None = None
    reading: dict[str, Any] = {}

    def arguments(self, folder: Path) -> dict[str, Any]:
        if (self.data is None) == (self.dataset is None):
            raise SettingError("Each data set of a plan needs either data, its files, or dataset, a public one's name.")
        found = self.model_dump(exclude={"dataset", "split", "labels"})
        if self.dataset is None:
            files = [self.data] if isinstance(self.data, str) else self.data or []
            test = self.test and folder / Path(self.test).expanduser()
            return found | {"data": [folder / Path(name).expanduser() for name in files], "test": test}
        labels = self.model_dump(include={"labels"}, exclude_none=True)
        train, rows = (split and datasets.load(self.dataset, split, **labels) for split in (self.split, self.test))
        return found | {"data": train, "test": rows}


class Plan(_Strict):
    data: dict[
        str, Annotated[DataPlan, pydantic.BeforeValidator(lambda it: it if isinstance(it, dict) else {"data": it})]
    ]
    selectors: dict[str, str]
    learners: dict[str, str]
    repeats: int | None = None
    outer_folds: int | None = None
    rows: int | None = None
    seed: int = 0
    metric: str = "accuracy"


def read_plan(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The arguments of `compare` that the plan at `path` gives. Its files are found from the plan's own folder.

    A selector or learner written as ``module:Name`` is imported, so read only plans that you would run as scripts.
    """
    file = Path(path).expanduser()
    try:
        plan = Plan.model_validate(tomllib.loads(file.read_text(encoding="utf-8-sig")))
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        raise SettingError(f"The plan {file} is wrong at {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
    except (ValueError, RecursionError) as error:
        raise SettingError(f"The plan {file} is not TOML in UTF-8: {error}.") from None
    return plan.model_dump() | {
        "selectors": {name: _selector(text) for name, text in plan.selectors.items()},
        "learners": {name: _learner(text) for name, text in plan.learners.items()},
        "data": {name: each.arguments(file.parent) for name, each in plan.data.items()},
    }


def _selector(text: str) -> str | None:
    return None if text.strip().lower() == ALL_FEATURES else text


def _learner(text: str) -> Any:
    return component(text, "method") if ":" in text.strip().partition(" ")[0] else text
