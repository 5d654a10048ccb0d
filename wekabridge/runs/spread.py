"""How much a result depends on the seed (repeats) and on the rows (outer folds)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from wekabridge.data import Ints
from wekabridge.runs.approach import Approach, Selection
from wekabridge.runs.record import Outcome, Part, Scores, Spread
from wekabridge.runs.splits import Design
from wekabridge.runs.trial import Trial, model_rows
from wekabridge.runs.uncertainty import result_scores
from wekabridge.runs.workspace import Workspace
from wekabridge.selection.aggregation import stability
from wekabridge.workers import Workers

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Answer = TypeVar("Answer", bound=Part)


class Repeat(NamedTuple):
    """The whole selection once more: with another seed, and perhaps on one fold of the table."""

    name: str
    seed: int
    fold: tuple[Ints, Ints] | None = None


@dataclass(frozen=True)
class Procedure:
    """All that a repeat has in common with the run. It goes to each worker once."""

    approach: Approach
    design: Design
    train_rows: Any
    workspace: Workspace

    def outcome(self, repeat: Repeat) -> Outcome:
        split = self.design.fold(repeat.fold, repeat.seed)
        approach = self.approach.seeded(repeat.seed, everywhere=True)
        selection = approach.fit(self.design.for_selection(split), self.workspace, repeat.name, seed=repeat.seed)
        rows = model_rows(selection, split, repeat.seed, self.train_rows).with_features(selection.selected)
        result = Trial.of(selection.learner, rows).run(self.workspace.engine)
        return outcome_of(repeat.seed, selection, result_scores(result), result.confusion)


def derived_seeds(seed: int, count: int) -> list[int]:
    """The seed itself, then unrelated ones: Weka's Bagging shares most of its bags between neighbouring seeds."""
    return [seed, *(np.random.SeedSequence(seed).generate_state(count - 1) >> 1).tolist()]


def outcome_of(seed: int, selection: Selection, scores: Scores, confusion: Any) -> Outcome:
    rows = np.asarray(confusion).sum().item()
    return Outcome(**scores.by_metric, seed=seed, selected=selection.selected, rows=rows, notes=selection.notes)


def answers(
    function: Callable[[Shared, Task], Answer], shared: Shared, tasks: Mapping[str, Task], shape: type[Answer],
    workspace: Workspace, stage: str,
) -> dict[str, Answer]:  # fmt: skip
    """Each task's answer, from threads or a cluster. Those without an `error` are saved, for a resumed run."""
    folder, advance = workspace.folder, workspace.progress.stage(stage)
    found = {name: saved for name in tasks if folder and (saved := folder.saved(name, shape))}
    waiting = {name: task for name, task in tasks.items() if name not in found}
    advance(len(found), len(tasks))
    workers = Workers(shared, workspace.n_jobs, workspace.client)
    for name, answer in zip(waiting, workers.map(function, waiting.values()), strict=True):
        found[name] = answer
        if folder and not getattr(answer, "error", None):
            folder.save(name, answer)
        advance(len(found), len(tasks))
    return {name: found[name] for name in tasks}


def spread_of(runs: list[Outcome], features: list[str]) -> Spread:
    """The spread of accuracy, how often each feature was chosen, and Nogueira's stability index."""
    accuracies = pd.Series([run.accuracy for run in runs])
    mean = np.average(accuracies, weights=[run.rows for run in runs])
    masks = np.array([np.isin(features, run.selected) for run in runs])
    frequency = pd.Series(masks.mean(axis=0), features).sort_values(ascending=False, kind="stable")
    accuracy = {"mean": min(mean, 1), **accuracies.agg(["std", "min", "max"]).to_dict()}
    return Spread.model_validate(
        {"runs": runs, "accuracy": accuracy, "frequency": frequency.to_dict(), "stability": stability(masks)}
    )
