"""A generational genetic algorithm."""

from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias, get_args

import numpy as np

from wekabridge.checks import require_choice, require_count, require_share
from wekabridge.data import Bools
from wekabridge.errors import SettingError
from wekabridge.selection.components import SEARCHES
from wekabridge.selection.search.base import (
    Proposals,
    Search,
    best_first,
    coin_flips,
    rounds_within,
    tournament_winners,
)
from wekabridge.selection.search.space import Space

Crossover: TypeAlias = Literal["uniform", "one-point", "block"]


@SEARCHES.register("ga")
@dataclass(frozen=True)
class GA(Search):
    """A genetic algorithm: parents win tournaments, exchange features, and their children mutate.

    Parameters
    ----------
    population, generations
        The number of subsets alive, and how often they are replaced after the random first ones.
    tournament
        How many subsets compete to become a parent.
    crossover
        The chance that a pair of parents exchange features.
    mutation
        The chance that each bit of a child flips.
    elite
        How many of the fittest survive unchanged.
    crossover_kind
        What parents exchange: each feature by the toss of a coin ("uniform"), all after a random
        point ("one-point"), or all between two random points ("block").

    Examples
    --------
    >>> GA(population=20).with_budget(400).generations
    20
    """

    population: int = 50
    generations: int = 100
    tournament: int = 3
    crossover: float = 0.8
    mutation: float = 0.02
    elite: int = 1
    crossover_kind: Crossover = "uniform"

    def __post_init__(self) -> None:
        require_count("population", self.population, least=2)
        require_count("generations", self.generations)
        require_count("tournament", self.tournament)
        require_share("crossover", self.crossover)
        require_share("mutation", self.mutation)
        require_count("elite", self.elite, least=0)
        require_choice("crossover_kind", self.crossover_kind, get_args(Crossover))
        if self.elite >= self.population:
            raise SettingError(
                f"elite is {self.elite}, which leaves no room for children. Give less than {self.population}."
            )

    @property
    def _children(self) -> int:
        return self.population - self.elite

    def planned_evaluations(self, n_features: int) -> int:
        return self.population + self.generations * self._children

    def with_budget(self, evaluations: int) -> Self:
        generations = rounds_within(evaluations, self._children, self.generations, start=self.population)
        return replace(self, generations=generations)

    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        masks, fitness = yield space.sample(self.population, rng)
        pairs = (self._children + 1) // 2
        for _ in range(self.generations):
            mothers, fathers = np.split(masks[tournament_winners(fitness, 2 * pairs, self.tournament, rng)], 2)
            changes = (mothers ^ fathers) & self._exchanged(pairs, space.n_features, rng)
            children = np.vstack([mothers ^ changes, fathers ^ changes])[: self._children]
            children, their_fitness = yield children ^ coin_flips(self.mutation, children.shape, rng)
            elite = best_first(fitness)[: self.elite]
            masks = np.vstack([masks[elite], children])
            fitness = np.concatenate([fitness[elite], their_fitness])

    def _exchanged(self, pairs: int, n_features: int, rng: np.random.Generator) -> Bools:
        """For each pair of parents, the features that they exchange."""
        if self.crossover_kind == "uniform":
            exchanged = coin_flips(0.5, (pairs, n_features), rng)
        else:
            points = 1 if self.crossover_kind == "one-point" else 2
            cuts = rng.integers(1, max(2, n_features), size=(points, pairs, 1))
            exchanged = np.logical_xor.reduce(np.arange(n_features) >= cuts)
        return exchanged & coin_flips(self.crossover, (pairs, 1), rng)
