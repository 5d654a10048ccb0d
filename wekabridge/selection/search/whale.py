"""Whale optimisation (Mirjalili and Lewis, 2016) over feature masks."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from wekabridge.checks import require_number
from wekabridge.selection.components import SEARCHES
from wekabridge.selection.search.base import Proposals, Swarm, coin_flips
from wekabridge.selection.search.space import Space


@SEARCHES.register("woa")
@dataclass(frozen=True)
class WOA(Swarm):
    """Whales: each spirals towards the best subset so far, or closes in on it, or early on follows another whale.

    The grey wolves' sigmoid turns its position into the chance of keeping each feature.

    Parameters
    ----------
    agents, iterations
        The number of whales, and how often they are scored, counting the random start.
    spiral
        b in the spiral's radius, exp(b * l), where l is drawn from -1 to 1.

    Examples
    --------
    >>> WOA(agents=10, iterations=20).planned_evaluations(41)
    200
    """

    agents: int = 30
    iterations: int = 150
    spiral: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("spiral", self.spiral, most=100)

    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        masks, fitness = yield space.sample(self.agents, rng)
        best, best_fitness = masks[0], -np.inf
        for reach in np.linspace(2, 0, self.iterations)[1:]:
            if fitness.max() >= best_fitness:
                best, best_fitness = masks[fitness.argmax()], fitness.max()
            step, turn = rng.uniform(-1, 1, (2, self.agents, 1))
            prey = np.where(np.abs(reach * step) < 1, best, masks[rng.integers(self.agents, size=self.agents)])
            closing = prey - reach * step * np.abs(2 * rng.random(masks.shape) * prey - masks)
            spiralling = best + (best ^ masks) * np.exp(self.spiral * turn) * np.cos(2 * np.pi * turn)
            positions = np.where(coin_flips(0.5, turn.shape, rng), closing, spiralling)
            masks, fitness = yield coin_flips(expit(10 * (positions - 0.5)), masks.shape, rng)
