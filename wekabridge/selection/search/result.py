"""What a search found, and the tally that is kept while it runs."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from wekabridge.data import Bools, Floats
from wekabridge.errors import DataError

Stop: TypeAlias = Literal["finished", "evaluations", "seconds", "patience"]


@dataclass(frozen=True, eq=False)
class SearchResult:
    """The best subset of a search, and how it was reached.

    Attributes
    ----------
    mask, score, fitness
        The winning subset, its score, and that score after the size penalty.
    history
        A row for each batch: `evaluations` so far, and the best `fitness` so far.
    best_by_size
        A row for each allowed size that was tried: `size`, and the best `score` and its `mask`.
    evaluations, distinct
        How many subsets were proposed, and how many different ones.
    failed_masks
        The different subsets on which the learner failed; `failures` counts them.
    stopped_by
        "finished", or the limit that was reached: "evaluations", "seconds" or "patience".
    """

    mask: Bools
    score: float
    fitness: float
    history: pd.DataFrame
    best_by_size: pd.DataFrame
    evaluations: int
    distinct: int
    failed_masks: Bools
    stopped_by: Stop

    @property
    def failures(self) -> int:
        return len(self.failed_masks)


class Candidate(NamedTuple):
    size: int
    score: float
    fitness: float
    mask: Bools


class Tally:
    """Counts one run's proposals and keeps its best. It sees a replayed batch just as a fresh one."""

    def __init__(self) -> None:
        self.evaluations = 0
        self.stale_batches = 0
        self.best: Candidate | None = None
        self._by_size: dict[int, Candidate] = {}
        self._seen: set[bytes] = set()
        self._failed: dict[bytes, Bools] = {}
        self._history: list[tuple[int, float]] = []

    def add(self, masks: Bools, scores: Floats, fitness: Floats, allowed: Bools) -> None:
        self.evaluations += len(masks)
        self._seen.update(mask.tobytes() for mask in masks)
        failed = np.isnan(scores)
        self._failed.update((mask.tobytes(), mask) for mask in masks[failed])
        rows = allowed & ~failed
        columns = (column[rows].tolist() for column in (masks.sum(axis=1), scores, fitness))
        for new in map(Candidate, *columns, masks[rows]):
            if new.size not in self._by_size or new.score > self._by_size[new.size].score:
                self._by_size[new.size] = new
        best = max(self._by_size.values(), key=lambda found: (found.fitness, -found.size), default=None)
        self.stale_batches = self.stale_batches + 1 if best is self.best else 0
        self.best = best
        self._history.append((self.evaluations, best.fitness if best else np.nan))

    def result(self, stopped_by: Stop) -> SearchResult:
        if self.best is None:
            raise DataError(
                f"The learner failed on all the subsets that could have won ({len(self._failed)} failures). "
                "Fit it once on the whole table to see why."
            )
        by_size = [self._by_size[size] for size in sorted(self._by_size)]
        return SearchResult(
            mask=self.best.mask.copy(),
            score=self.best.score,
            fitness=self.best.fitness,
            history=pd.DataFrame(self._history, columns=["evaluations", "fitness"]),
            best_by_size=pd.DataFrame(by_size).drop(columns="fitness"),
            evaluations=self.evaluations,
            distinct=len(self._seen),
            failed_masks=np.array(list(self._failed.values()), dtype=bool).reshape(-1, len(self.best.mask)),
            stopped_by=stopped_by,
        )
