"""How much a result depends on the seed (repeats) and on the rows (outer folds)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wekabridge.data import Dataset, Ints
from wekabridge.runs import layout
from wekabridge.runs.folder import Folder
from wekabridge.runs.opening import read_json
from wekabridge.runs.preparing import Split, final_rows, hold_out
from wekabridge.runs.settings import Settings
from wekabridge.runs.trials import Evaluation
from wekabridge.selection.aggregation import stability
from wekabridge.workers import Workers


class Again(NamedTuple):
    """The whole selection once more: with another seed, or on one fold of the training table."""

    name: str
    seed: int
    fold: tuple[Ints, Ints] | None = None


@dataclass(frozen=True)
class Material:
    """What goes to each worker once."""

    data: Dataset
    test: Dataset | None
    settings: Settings
    engine: str
    folder: Folder | None  # None on a cluster, whose workers may not share our disk.

    def split(self, seed: int) -> Split:
        return hold_out(self.data, seed) if self.test is None else Split(self.data, self.test)


def derived_seeds(seed: int, count: int) -> list[int]:
    """The seed itself, then unrelated ones: Weka's Bagging shares most of its bags between neighbouring seeds."""
    return [seed, *(np.random.SeedSequence(seed).generate_state(count - 1) >> 1).tolist()]


def outcomes(
    workers: Workers[Material], tasks: list[Again], folder: Folder, progress: Callable[[int, int], None]
) -> list[dict[str, Any]]:
    """Each task's outcome. They are saved as they come, so a resumed run doesn't repeat them."""
    names = {task.name: f"{layout.ARCHIVES}/{task.name}.json" for task in tasks}
    waiting = [task for task in tasks if not (folder.path / names[task.name]).exists()]
    progress(len(tasks) - len(waiting), len(tasks))
    for at, outcome in enumerate(workers.map(_select_again, waiting)):
        folder.write_json(names[waiting[at].name], outcome)
        progress(len(tasks) - len(waiting) + at + 1, len(tasks))
    return [read_json(folder.path / name) for name in names.values()]


def outcome_of(seed: int, selected: list[str], test: dict[str, Any]) -> dict[str, Any]:
    return {
        "seed": seed,
        "selected": selected,
        "accuracy": test["accuracy"],
        "rows": int(np.sum(test["confusion"])),
    }


def summary(runs: list[dict[str, Any]], features: list[str]) -> dict[str, Any]:
    """The spread of accuracy, how often each feature was chosen, and Nogueira's stability index."""
    table = pd.DataFrame(runs)
    masks = np.array([np.isin(features, run["selected"]) for run in runs])
    frequency = pd.Series(masks.mean(axis=0), features).sort_values(ascending=False, kind="stable")
    return {
        "runs": runs,
        "accuracy": {
            "mean": float(np.average(table["accuracy"], weights=table["rows"])),
            **table["accuracy"].agg(["std", "min", "max"]).to_dict(),
        },
        "frequency": frequency.to_dict(),
        "stability": stability(masks),
    }


def _select_again(material: Material, task: Again) -> dict[str, Any]:
    split = Split(*map(material.data.take, task.fold)) if task.fold else material.split(task.seed)
    selector = material.settings.selector(task.seed, engine=material.engine)
    selector.fit(
        split.train.X,
        split.train.y,
        checkpoint=material.folder.archive(task.name) if material.folder else None,
    )
    rows = final_rows(selector, split, task.seed, material.settings.train_rows).with_features(selector.selected_)
    result = Evaluation(selector.learner_, *rows).run()
    return outcome_of(task.seed, selector.selected_, result.to_dict()) | {"notes": selector.notes_}
