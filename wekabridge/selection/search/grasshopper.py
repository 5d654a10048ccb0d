"""Grasshopper optimisation (Saremi, Mirjalili and Lewis, 2017) over feature masks."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit

from wekabridge.checks import (
    require_choice,
    require_count,
    require_number,
    require_positive,
    require_share,
)
from wekabridge.data import Bools, Floats
from wekabridge.selection.components import SEARCHES
from wekabridge.selection.search.base import Proposals, Swarm, coin_flips, tournament_winners
from wekabridge.selection.search.space import Space

Rule: TypeAlias = Literal["threshold", "s-shaped", "v-shaped"]

# With single flips from the start, a swarm settles on the first subset whose score was lucky.
FIRST_FLIPS = 5


@SEARCHES.register("goa")
@dataclass(frozen=True)
class GOA(Swarm):
    """Grasshopper optimisation: each agent lands near a target, displaced by the pull of the others.

    On masks that displacement is tiny, so the plain algorithm, ``GOA(rule="threshold", mutation=0,
    tournament=None, local_search=0)``, stays where it starts. The defaults add what makes it search.

    Parameters
    ----------
    agents, iterations
        The size of the swarm, and how often it is scored, counting the random start.
    rule
        How a step becomes bits. "threshold": keep a feature where target + step is above 0.5.
        "s-shaped": keep it with chance 1 / (1 + exp(-step)). "v-shaped": flip the target's bit with
        chance abs(tanh(step)).
    mutation
        The chance that each bit then flips. With "auto", an agent has five flips on average at first,
        and one at the end.
    tournament
        Each agent's target is the fittest of this many agents. With None it is the best subset so far.
    local_search
        The share of agents that instead try the best subset with a feature added, dropped or exchanged.
    attraction, length_scale
        f and l in the social force s(r) = f * exp(-r / l) - exp(-r).
    c_max, c_min
        The comfort coefficient c falls linearly from one to the other.

    Examples
    --------
    >>> GOA().with_budget(900).iterations
    30
    """

    agents: int = 30
    iterations: int = 150
    rule: Rule = "v-shaped"
    mutation: float | Literal["auto"] = "auto"
    tournament: int | None = 10
    local_search: float = 0.2
    attraction: float = 0.5
    length_scale: float = 1.5
    c_max: float = 1.0
    c_min: float = 0.00001

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("rule", self.rule, get_args(Rule))
        if self.mutation != "auto":
            require_share("mutation", self.mutation)
        if self.tournament is not None:
            require_count("tournament", self.tournament)
        require_share("local_search", self.local_search)
        require_number("attraction", self.attraction)
        require_positive("length_scale", self.length_scale)
        require_number("c_max", self.c_max)
        require_number("c_min", self.c_min, most=self.c_max)

    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        comfort = np.linspace(self.c_max, self.c_min, self.iterations)
        falling = (np.linspace(FIRST_FLIPS, 1, self.iterations) / space.n_features).clip(max=0.5)
        mutations = falling if self.mutation == "auto" else np.full(self.iterations, self.mutation)
        scouts = round(self.local_search * self.agents)
        masks, fitness = yield space.sample(self.agents, rng)
        positions = rng.random(masks.shape)
        best, best_fitness = positions[0], -np.inf
        for c, mutation in zip(comfort[1:], mutations[1:], strict=True):
            positions = self._agreeing(positions, masks)
            # Accepting a tie lets the swarm cross the plateaus that accuracy is full of.
            if fitness.max() >= best_fitness:
                best, best_fitness = positions[fitness.argmax()], fitness.max()
            targets = np.tile(best, (self.agents, 1))
            if self.tournament is not None:
                targets = positions[tournament_winners(fitness, self.agents, self.tournament, rng)]
            steps = self.steps(positions, c)
            positions = (targets + steps).clip(0, 1)
            masks = self._bits(targets, steps, rng) ^ coin_flips(mutation, masks.shape, rng)
            masks[self.agents - scouts :] = _neighbours(best > 0.5, scouts, rng)
            masks, fitness = yield masks

    def steps(self, positions: Floats, c: float) -> Floats:
        """Each agent's displacement from its target: `c` * sum of c / 2 * s(d) * (unit vector between `positions`)."""
        distances = cdist(positions, positions)
        # Mapping distances into [2, 4) keeps the force from vanishing between agents that are far apart.
        mapped = 2 + distances % 2
        forces = self.attraction * np.exp(-mapped / self.length_scale) - np.exp(-mapped)
        pulls = np.divide(forces, distances, out=np.zeros_like(forces), where=distances > 0)
        # einsum, unlike BLAS, sums in the same order whatever the number of threads.
        social: Floats = np.einsum("ij,jk->ik", pulls, positions) - pulls.sum(axis=1)[:, None] * positions
        return c * c / 2 * social

    def _bits(self, targets: Floats, steps: Floats, rng: np.random.Generator) -> Bools:
        if self.rule == "threshold":
            return targets + steps > 0.5
        if self.rule == "s-shaped":
            return coin_flips(expit(steps), steps.shape, rng)
        return (targets > 0.5) ^ coin_flips(np.abs(np.tanh(steps)), steps.shape, rng)

    def _agreeing(self, positions: Floats, masks: Bools) -> Floats:
        """Positions that stand for the masks really scored, after mutation and repair."""
        if self.rule == "threshold":
            return np.where((positions > 0.5) == masks, positions, 1 - positions)
        return masks.astype(np.float64)


def _neighbours(mask: Bools, count: int, rng: np.random.Generator) -> Bools:
    """Copies of the mask with one feature dropped, one added, or both."""
    neighbours = np.tile(mask, (count, 1))
    moves = rng.integers(3, size=count)
    for candidates, rows in ((mask, moves != 0), (~mask, moves != 1)):
        if candidates.any():
            neighbours[rows, rng.choice(np.flatnonzero(candidates), rows.sum())] ^= True
    return neighbours
