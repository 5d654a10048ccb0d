"""The cells of a comparison: each selection, and each learner's test on it, through the pipeline of `select`."""

from __future__ import annotations

import contextlib
import hashlib
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from wekabridge.errors import RunError, SettingError, WekaBridgeError
from wekabridge.evaluation.metrics import METRICS
from wekabridge.evaluation.splits import Fold
from wekabridge.runs.approach import Approach, coded_for, seeded_learner
from wekabridge.runs.description import described, search_of
from wekabridge.runs.splits import Design, Split
from wekabridge.runs.study import Choice, Measurement
from wekabridge.runs.tables import fingerprint
from wekabridge.runs.trial import Trial, with_one_header
from wekabridge.runs.workspace import Workspace


class Position(NamedTuple):
    """A cell's place in the grid. `seed` decides the selection and, with the `fold` if it isn't 0, the split."""

    data: str
    selector: str
    learner: str
    repeat: int
    fold: int
    seed: int


@dataclass(frozen=True)
class StudyGrid:
    """All that the cells have in common. It goes to each worker once. An approach of None keeps all features."""

    designs: Mapping[str, Design]
    approaches: Mapping[str, Approach | None]
    learners: Mapping[str, Any]
    folds: Mapping[tuple[str, int], list[Fold]]  # By data set and repeat, if there are outer folds.
    workspace: Workspace

    def choice_name(self, at: Position) -> str:
        """A name for all that decides a selection. So equal selections are made once, even in a later study."""
        design, approach = self.designs[at.data], self._approach(at)
        split = [self._fingerprints[at.data], design.cv, design.in_time, self._fold(at), at.seed]
        return _digest("choice", split, approach and [approach.selector, approach.keep])

    def measurement_name(self, at: Position) -> str:
        return _digest("test", self.choice_name(at), self.learners[at.learner])

    def choose(self, at: Position) -> Choice:
        design, approach = self.designs[at.data], self._approach(at)
        if approach is None:
            return Choice(selected=list(design.data.X.columns), error=None)
        try:
            training, started = design.for_selection(self._split(at)), time.perf_counter()
            found = approach.seeded(at.seed, everywhere=True).fit(
                training, self.workspace, self.choice_name(at), seed=at.seed
            )
        except Exception as error:
            return Choice(error=_message(error))
        seconds, search = time.perf_counter() - started, search_of(found.selector)
        history, sizes = (search.history, search.best_by_size) if search else (None, [])
        return Choice(
            selected=found.selected, seconds=seconds, history=history, notes=found.notes, error=None,
            sizes=[(subset.size, subset.score) for subset in sizes],
        )  # fmt: skip

    def trial(self, at: Position, selected: list[str]) -> Trial:
        """Every learner gets the selected columns as they are, so that selectors differ in nothing else."""
        split, learner = self._split(at).with_features(selected), seeded_learner(self.learners[at.learner], at.seed)
        return Trial.of(learner, with_one_header(split.train, split.test, coded_for(learner, split.train)[0]))

    def measure(self, task: tuple[Position, list[str]]) -> Measurement:
        try:
            trial = self.trial(*task)
            result = trial.run(self.workspace.engine)
        except Exception as error:
            return Measurement(error=_message(error))
        scores: dict[str, float | None] = {}
        for name in METRICS:
            with contextlib.suppress(SettingError):  # It needs costs, or a class to detect.
                scores[name] = result.score(name)
        split = self._split(task[0])
        return Measurement(
            labels=result.labels, confusion=result.confusion.to_numpy().tolist(), scores=scores, engine=result.engine,
            train_rows=len(split.train.frame), test_rows=len(split.test.frame), repeated_rows=split.repeats().sum(),
            train_seconds=result.train_seconds, test_seconds=result.test_seconds, error=None,
        )  # fmt: skip

    @cached_property
    def _fingerprints(self) -> dict[str, str]:
        return {name: fingerprint(design) for name, design in self.designs.items()}

    def _approach(self, at: Position) -> Approach | None:
        approach = self.approaches[at.selector]
        if approach is None or not approach.takes_any_learner:
            return approach
        return replace(approach, selector=Approach.of(approach.selector, self.learners[at.learner]).selector)

    def _fold(self, at: Position) -> Fold | None:
        return self.folds[at.data, at.repeat][at.fold - 1] if at.fold else None

    def _split(self, at: Position) -> Split:
        return self.designs[at.data].fold(self._fold(at), at.seed)


def _digest(kind: str, *parts: Any) -> str:
    return f"{kind}-{hashlib.sha256(json.dumps(described(parts)).encode()).hexdigest()[:24]}"


def _message(error: Exception) -> str:
    """A user's selector may raise anything, and costs only its own cells. A full disk stops the study."""
    if isinstance(error, RunError | OSError):
        raise error
    return str(error) if isinstance(error, WekaBridgeError) else f"{type(error).__name__}: {error}"
