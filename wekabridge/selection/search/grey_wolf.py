"""Binary grey wolf optimisation (Mirjalili, Mirjalili and Lewis, 2014; Emary, Zawbaa and Hassanien, 2016)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from wekabridge.selection.components import SEARCHES
from wekabridge.selection.search.base import Proposals, Swarm, best_first, coin_flips
from wekabridge.selection.search.space import Space


@SEARCHES.register("gwo")
@dataclass(frozen=True)
class GWO(Swarm):
    """Grey wolves: each lands at the mean of three points, one near each of the three best subsets so far.

    How far from those it may land falls to nothing over the run. A steep sigmoid turns the mean into the chance
    of keeping each feature.

    Parameters
    ----------
    agents, iterations
        The size of the pack, and how often it is scored, counting the random start.

    Examples
    --------
    >>> GWO(agents=10).with_budget(200).iterations
    20
    """

    agents: int = 30
    iterations: int = 150

    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        masks, fitness = yield space.sample(self.agents, rng)
        leaders, their_fitness = masks[:0], fitness[:0]
        for reach in np.linspace(2, 0, self.iterations)[1:]:
            known, distinct = np.unique(np.vstack([leaders, masks]), axis=0, return_index=True)
            known_fitness = np.concatenate([their_fitness, fitness])[distinct]
            best = best_first(known_fitness)[:3]
            leaders, their_fitness = known[best], known_fitness[best]
            step, emphasis = rng.random((2, len(leaders), *masks.shape))
            points = leaders[:, None] - reach * (2 * step - 1) * np.abs(2 * emphasis * leaders[:, None] - masks)
            masks, fitness = yield coin_flips(expit(10 * (points.mean(axis=0) - 0.5)), masks.shape, rng)
