"""Greedy searches, which add or drop the best feature at each step."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wekabridge.checks import require_count
from wekabridge.selection.components import SEARCHES
from wekabridge.selection.search.base import Proposals, Search, best_first, each_flipped
from wekabridge.selection.search.space import Space


@dataclass(frozen=True)
class _Sequential(Search):
    evaluations: int | None = None

    stepwise = True

    def __post_init__(self) -> None:
        if self.evaluations is not None:
            require_count("evaluations", self.evaluations)

    def planned_evaluations(self, n_features: int) -> int:
        return self.planned_in(Space(n_features, 0, n_features))

    def planned_in(self, space: Space) -> int:
        whole_path = 1 + sum(range(space.n_features, space.n_features - self._steps(space), -1))
        # However small the budget, there is a start, a step that tries every feature, and an end.
        return min(whole_path, max(self.evaluations or whole_path, space.n_features + 2))

    @abstractmethod
    def _steps(self, space: Space) -> int:
        """How many features the whole path adds or drops."""

    def with_budget(self, evaluations: int) -> Self:
        require_count("evaluations", evaluations)
        return replace(self, evaluations=min(evaluations, self.evaluations or evaluations))


@SEARCHES.register("forward")
@dataclass(frozen=True)
class Forward(_Sequential):
    """Sequential forward selection: start with nothing, and add the feature that helps most.

    It goes on to the largest size allowed; ``Limits(patience=1)`` stops it at the first step that gains
    nothing. Ties go to the earlier column.

    Parameters
    ----------
    evaluations
        Stop before a step that would pass this number, though not before the smallest size allowed.

    Examples
    --------
    >>> Forward().planned_evaluations(10)
    56
    """

    def _steps(self, space: Space) -> int:
        return space.largest

    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        mask = np.zeros(space.n_features, dtype=bool)
        left = self.planned_evaluations(space.n_features) - 1
        if space.smallest == 0:
            yield mask[None]
        for size in range(space.largest):
            candidates = np.flatnonzero(~mask)
            left -= len(candidates)
            if left < 0 and size >= space.smallest:
                return
            masks, fitness = yield each_flipped(mask, candidates)
            mask = masks[fitness.argmax()]


@SEARCHES.register("backward")
@dataclass(frozen=True)
class Backward(_Sequential):
    """Sequential backward elimination: start with everything, and drop the feature that is missed least.

    It goes on to the smallest size allowed; ``Limits(patience=1)`` stops it at the first step that
    loses something. Ties drop the later column.

    Parameters
    ----------
    evaluations
        To stay within this number, drop several features at each step: stopping early instead would
        leave all the small subsets untried.

    Examples
    --------
    >>> Backward().with_budget(500)
    Backward(evaluations=500)
    """

    def _steps(self, space: Space) -> int:
        return space.n_features - space.smallest

    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        mask = np.ones(space.n_features, dtype=bool)
        yield mask[None]
        for size in self._sizes(space):
            candidates = np.flatnonzero(mask)[::-1]
            _, fitness = yield each_flipped(mask, candidates)
            mask = mask.copy()
            mask[candidates[best_first(fitness)[: len(candidates) - size]]] = False
            if len(candidates) - size > 1:
                yield mask[None]

    def _sizes(self, space: Space) -> list[int]:
        """The size after each step. Each drops the same share, the least that the budget can pay for."""
        budget = self.planned_evaluations(space.n_features)
        for dropped in range(1, space.n_features + 1):
            sizes, size, cost = [], space.n_features, 1
            while size > space.smallest:
                stride = min(-(-size * dropped // space.n_features), size - space.smallest)
                cost += size + (stride > 1)
                size -= stride
                sizes.append(size)
            if cost <= budget:
                break
        return sizes
