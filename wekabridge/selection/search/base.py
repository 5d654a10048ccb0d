"""What every search is: something that proposes masks and is told their fitness."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import ClassVar, Self, TypeAlias

import numpy as np

from wekabridge.checks import require_count
from wekabridge.data import Bools, Floats, Ints
from wekabridge.selection.search.space import Space

Proposals: TypeAlias = Generator[Bools, tuple[Bools, Floats], None]


class Search(ABC):
    """A search's settings. Subclasses are frozen dataclasses, so all of a run's state lives in `propose`."""

    #: Whether the search must step through sizes that the limits forbid in order to reach the others.
    #: The driver then scores its masks as they are, but never lets one of a forbidden size win.
    stepwise: ClassVar[bool] = False

    @abstractmethod
    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        """Ask and tell as a generator: ``masks, fitness = yield masks``.

        Each `yield` asks for a batch of masks (subsets by features). The driver answers with the masks
        that it really scored, since it repairs those that are empty or break a size limit, and with
        their fitness. Higher is better, and a subset on which the learner failed has minus infinity.
        """

    @abstractmethod
    def planned_evaluations(self, n_features: int) -> int:
        """The most masks that `propose` asks for."""

    @abstractmethod
    def with_budget(self, evaluations: int) -> Self:
        """A copy that is cut to about this many evaluations, and still runs its schedules to their end."""


def rounds_within(evaluations: int, per_round: int, most: int, start: int = 0) -> int:
    """How many rounds, from 1 to `most`, fit in a budget of which `start` is already spent."""
    require_count("evaluations", evaluations)
    return min(most, max(1, (evaluations - start) // per_round))


def tournament_winners(fitness: Floats, count: int, size: int, rng: np.random.Generator) -> Ints:
    """The positions of the fittest in each of `count` draws of `size` entrants."""
    entrants = rng.integers(len(fitness), size=(count, size))
    winners: Ints = entrants[np.arange(count), fitness[entrants].argmax(axis=1)]
    return winners


def best_first(fitness: Floats) -> Ints:
    """Positions by falling fitness; ties keep their order, on every platform."""
    return np.argsort(-fitness, kind="stable")


def coin_flips(chance: float | Floats, shape: tuple[int, ...], rng: np.random.Generator) -> Bools:
    return rng.random(shape) < chance
