"""Random search, the yardstick for the others."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wekabridge.checks import require_count
from wekabridge.selection.components import SEARCHES
from wekabridge.selection.search.base import Proposals, Search, rounds_within
from wekabridge.selection.search.space import Space


@SEARCHES.register("random")
@dataclass(frozen=True)
class Random(Search):
    """Random subsets, with every allowed size equally likely.

    Parameters
    ----------
    evaluations, batch
        How many subsets to try, and how many of them at a time.

    Examples
    --------
    >>> Random().with_budget(100)
    Random(evaluations=100, batch=30)
    """

    evaluations: int = 4500
    batch: int = 30

    def __post_init__(self) -> None:
        require_count("evaluations", self.evaluations)
        require_count("batch", self.batch)

    def planned_evaluations(self, n_features: int) -> int:
        return self.evaluations

    def with_budget(self, evaluations: int) -> Self:
        return replace(self, evaluations=rounds_within(evaluations, 1, self.evaluations))

    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        for done in range(0, self.evaluations, self.batch):
            yield space.sample(min(self.batch, self.evaluations - done), rng)
