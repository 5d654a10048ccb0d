"""NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002), on a subset's score and its size."""

from dataclasses import dataclass

import numpy as np

from wekabridge.checks import require_share
from wekabridge.data import Bools, Floats, Ints
from wekabridge.selection.components import SEARCHES
from wekabridge.selection.search.base import Proposals, Swarm, coin_flips, tournament_winners
from wekabridge.selection.search.space import Space


@SEARCHES.register("nsga2")
@dataclass(frozen=True)
class NSGA2(Swarm):
    """A genetic algorithm for two aims, a high score and few features. The result's `best_by_size` holds its front.

    Parents and children compete: first by how many fronts beat them on both aims, then by the gaps around them.

    Parameters
    ----------
    population, iterations
        The number of subsets alive, and of generations, counting the random first one.
    crossover
        The chance that a child takes each feature from either parent by the toss of a coin. One bit then flips,
        on average.

    Examples
    --------
    >>> NSGA2(population=20).with_budget(400).iterations
    20
    """

    population: int = 50
    iterations: int = 90
    crossover: float = 0.9

    members = "population"

    def __post_init__(self) -> None:
        super().__post_init__()
        require_share("crossover", self.crossover)

    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        masks, fitness = yield space.sample(self.population, rng)
        for _ in range(self.iterations - 1):
            survivors = crowded_order(masks, fitness)[: self.population]
            masks, fitness = masks[survivors], fitness[survivors]
            parents = tournament_winners(-np.arange(float(len(masks))), 2 * self.population, 2, rng)
            mothers, fathers = np.split(masks[parents], 2)
            crossed = coin_flips(0.5, mothers.shape, rng) & coin_flips(self.crossover, (self.population, 1), rng)
            flips = coin_flips(1 / space.n_features, mothers.shape, rng)
            children, their_fitness = yield np.where(crossed, fathers, mothers) ^ flips
            masks, fitness = np.vstack([masks, children]), np.concatenate([fitness, their_fitness])


def crowded_order(masks: Bools, fitness: Floats) -> Ints:
    """The positions of the distinct subsets, by front and then by falling crowding distance."""
    distinct = np.sort(np.unique(masks, axis=0, return_index=True)[1])
    worst = fitness.min(initial=0, where=np.isfinite(fitness)) - 1
    aims = np.column_stack([fitness[distinct].clip(worst), -masks[distinct].sum(axis=1)])
    beats = np.asarray((aims[:, None] >= aims).all(axis=2) & (aims[:, None] > aims).any(axis=2))
    waiting, order = np.ones(len(aims), dtype=bool), []
    while waiting.any():
        front = np.flatnonzero(waiting & ~beats[waiting].any(axis=0))
        waiting[front] = False
        front = front[np.argsort(aims[front, 1], kind="stable")]  # On a front, both aims give one order.
        gaps = np.full(len(front), np.inf)
        gaps[1:-1] = (np.abs(aims[front[2:]] - aims[front[:-2]]) / np.ptp(aims[front], axis=0).clip(1e-12)).sum(axis=1)
        order.append(front[np.argsort(-gaps, kind="stable")])
    return np.asarray(distinct[np.concatenate(order)])
