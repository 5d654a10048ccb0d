"""Ant colony optimisation, with bounded trails as in the MAX-MIN ant system (Stützle and Hoos, 2000)."""

from dataclasses import dataclass

import numpy as np

from wekabridge.checks import require_count, require_share
from wekabridge.selection.components import SEARCHES
from wekabridge.selection.search.base import Proposals, Swarm, best_first, coin_flips
from wekabridge.selection.search.space import Space


@SEARCHES.register("aco")
@dataclass(frozen=True)
class ACO(Swarm):
    """An ant colony: at each feature an ant takes the path "keep" or "drop", in proportion to their trails.

    No trail fades entirely, so a settled colony still changes about one feature for each ant.

    Parameters
    ----------
    ants, iterations
        The size of the colony, and how often it sets out, counting the random start.
    evaporation
        The share of every trail that new deposits replace in each iteration.
    depositors
        How many of an iteration's best ants lay a trail, beside the best ant so far. Better ants lay more.

    Examples
    --------
    >>> ACO(ants=20).with_budget(1000).iterations
    50
    """

    ants: int = 30
    iterations: int = 150
    evaporation: float = 0.3
    depositors: int = 5

    members = "ants"

    def __post_init__(self) -> None:
        super().__post_init__()
        require_share("evaporation", self.evaporation)
        require_count("depositors", self.depositors)

    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        faintest = 1 / max(2, space.n_features)
        masks, fitness = yield space.sample(self.ants, rng)
        # A feature's two trails sum to 1, so only that of "keep" is held.
        trails = masks.mean(axis=0)
        best, best_fitness = masks[0], -np.inf
        for _ in range(self.iterations - 1):
            leaders = best_first(fitness)[: self.depositors]
            if fitness[leaders[0]] >= best_fitness:
                best, best_fitness = masks[leaders[0]], fitness[leaders[0]]
            paths = np.vstack([best, masks[leaders]])
            deposits = np.average(paths, axis=0, weights=np.arange(len(paths), 0, -1))
            trails = (trails + self.evaporation * (deposits - trails)).clip(faintest, 1 - faintest)
            masks, fitness = yield coin_flips(trails, masks.shape, rng)
