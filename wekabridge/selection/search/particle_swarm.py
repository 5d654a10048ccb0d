"""Binary particle swarm optimisation (Kennedy and Eberhart, 1997)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit

from wekabridge.checks import require_number, require_positive, require_share
from wekabridge.selection.components import SEARCHES
from wekabridge.selection.search.base import Proposals, Swarm, coin_flips
from wekabridge.selection.search.space import Space


@SEARCHES.register("pso")
@dataclass(frozen=True)
class PSO(Swarm):
    """A particle swarm: a particle's velocity is its log-odds of keeping each feature.

    Parameters
    ----------
    particles, iterations
        The size of the swarm, and how often it is scored, counting the random start.
    inertia
        The share of its velocity that a particle keeps. Below 1, bits on which the whole swarm agrees
        drift back to coin tosses.
    cognitive, social
        The pull of the particle's own best subset, and of the swarm's.
    max_velocity
        The bound on velocities. With "auto", a settled particle still flips about one bit a move.

    Examples
    --------
    >>> PSO(particles=10, iterations=20).planned_evaluations(41)
    200
    """

    particles: int = 30
    iterations: int = 150
    inertia: float = 1.0
    cognitive: float = 2.0
    social: float = 2.0
    max_velocity: float | Literal["auto"] = "auto"

    members = "particles"

    def __post_init__(self) -> None:
        super().__post_init__()
        require_share("inertia", self.inertia)
        require_number("cognitive", self.cognitive)
        require_number("social", self.social)
        if self.max_velocity != "auto":
            require_positive("max_velocity", self.max_velocity)

    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        bound = np.log(space.n_features) if self.max_velocity == "auto" else self.max_velocity
        masks, fitness = yield space.sample(self.particles, rng)
        bests, best_fitness = masks.astype(np.float64), fitness.copy()
        velocities = np.zeros(masks.shape)
        for _ in range(self.iterations - 1):
            own, shared = rng.random((2, *masks.shape))
            pull = self.cognitive * own * (bests - masks)
            pull += self.social * shared * (bests[best_fitness.argmax()] - masks)
            velocities = (self.inertia * velocities + pull).clip(-bound, bound)
            masks, fitness = yield coin_flips(expit(velocities), masks.shape, rng)
            better = fitness >= best_fitness
            bests[better], best_fitness[better] = masks[better], fitness[better]
