"""Sequential floating forward selection (Pudil, Novovičová and Kittler, 1994)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wekabridge.checks import require_count
from wekabridge.selection.components import SEARCHES
from wekabridge.selection.search.base import Proposals, Search, each_flipped, rounds_within
from wekabridge.selection.search.space import Space


@SEARCHES.register("floating")
@dataclass(frozen=True)
class Floating(Search):
    """Forward selection that, after each step, drops features for as long as that beats the best subset of that size.

    Parameters
    ----------
    evaluations
        Stop before a step that would pass this number, though not before the smallest size allowed.

    Examples
    --------
    >>> Floating().with_budget(500)
    Floating(evaluations=500)
    """

    evaluations: int = 4500

    stepwise = True

    def __post_init__(self) -> None:
        require_count("evaluations", self.evaluations)

    def planned_evaluations(self, n_features: int) -> int:
        return max(self.evaluations, n_features + 1)

    def with_budget(self, evaluations: int) -> Self:
        return replace(self, evaluations=rounds_within(evaluations, 1, self.evaluations))

    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        mask, records = np.zeros(space.n_features, dtype=bool), np.full(space.n_features + 1, -np.inf)
        left, reached, dropping = self.planned_evaluations(space.n_features) - 1, 0, False
        if space.smallest == 0:
            yield mask[None]
        while dropping or mask.sum() < space.largest:
            candidates = np.flatnonzero(mask if dropping else ~mask)
            left -= len(candidates)
            if left < 0 and reached >= space.smallest:
                return
            masks, fitness = yield each_flipped(mask, candidates)
            size = int(masks[0].sum())
            if moved := not dropping or fitness.max() > records[size]:
                mask, records[size], reached = (
                    masks[fitness.argmax()],
                    max(records[size], fitness.max()),
                    max(reached, size),
                )
            dropping = bool(moved) and size > 2
