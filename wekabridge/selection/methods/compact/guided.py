"""A greedy search that takes hints from rankings."""

from dataclasses import dataclass, field

import numpy as np

from wekabridge.data import Bools, Floats, Ints
from wekabridge.selection.search import Proposals, Search, Space
from wekabridge.selection.search.base import best_first, each_flipped

SIZES = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24)
BREADTH = 16  # How many features a forward step tries.
PATIENCE = 3


@dataclass(frozen=True)
class Guided(Search):
    """Forward and then backward, always going on from the best subset known at a size.

    The first features of each order in `orders` are known from the start. That is how it finds features that help
    only together, which a forward step can't see. A step tries only the features that promised most when last tried.
    """

    orders: tuple[tuple[int, ...], ...] = field(repr=False)

    stepwise = True

    def planned_evaluations(self, n_features: int) -> int:
        return 1 + (len(SIZES) + 2) * (len(self.orders) + BREADTH + 2) + sum(SIZES) + 2 * n_features

    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        places = np.argsort(self.orders, axis=1)
        top = max(space.smallest, min(space.largest, SIZES[-1]))
        sizes = sorted({size for size in (*SIZES, space.smallest, top) if 0 < size <= top})
        known = _BestBySize()
        known.add(*(yield np.vstack([places < size for size in (*sizes, 0)[: len(sizes) + (space.smallest == 0)]])))

        mask, fitness, promise = np.zeros(space.n_features, dtype=bool), 0.0, np.full(space.n_features, np.inf)
        for step, size in enumerate(sizes):
            stride = size - mask.sum()
            waiting = np.lexsort((places.min(axis=0), -promise))
            tried = waiting[~mask[waiting]][: max(BREADTH, stride)]
            tried = tried[np.argsort(places.min(axis=0)[tried], kind="stable")]
            masks, found = yield each_flipped(mask, tried)
            promise[tried] = found - max(fitness, -1e9)
            if stride > 1:
                masks, found = yield _all_flipped(mask, tried[best_first(found)[:stride]])
            known.add(masks, found)
            fitness, mask = known[size]
            if step >= PATIENCE and size >= space.smallest and known.best_size <= sizes[step - PATIENCE]:
                break

        mask = known[known.best_size][1]
        for size in reversed([size for size in sizes if space.smallest <= size < known.best_size]):
            masks, found = yield each_flipped(mask, np.flatnonzero(mask))
            if (stride := mask.sum() - size) > 1:
                masks, found = yield _all_flipped(mask, np.flatnonzero(mask)[best_first(found)[:stride]])
            known.add(masks, found)
            mask = known[size][1]


def _all_flipped(mask: Bools, positions: Ints) -> Bools:
    return (mask ^ np.isin(np.arange(len(mask)), positions))[None]


class _BestBySize(dict[int, tuple[float, Bools]]):
    def add(self, masks: Bools, fitness: Floats) -> None:
        for mask, found in zip(masks, fitness, strict=True):
            if (size := int(mask.sum())) not in self or found > self[size][0]:
                self[size] = (found, mask)

    @property
    def best_size(self) -> int:
        return max(self, key=lambda size: (self[size][0], -size))
