"""What every search is: something that proposes masks and is told their fitness."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from copy import copy
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator

from wekabridge.checks import require_count
from wekabridge.data import Bools, Floats, Ints
from wekabridge.errors import SettingError
from wekabridge.selection.search.space import Space

Proposals: TypeAlias = Generator[Bools, tuple[Bools, Floats], None]


class Search(BaseEstimator, ABC):
    """The base class of searches. A new one needs only `propose`, in which all of a run's state lives.

    Its settings are a dataclass's fields or the arguments of its `__init__`, as in scikit-learn, so a
    grid search reaches them as ``search__population``.

    Examples
    --------
    >>> from wekabridge.selection.search import run_search
    >>> class Singles(Search):
    ...     def propose(self, space, rng):
    ...         yield np.eye(space.n_features, dtype=bool)
    >>> run_search(Singles(), lambda masks: masks @ [0.1, 0.7, 0.2], 3, seed=0).mask.tolist()
    [False, True, False]
    """

    #: Whether the search must step through sizes that the limits forbid in order to reach the others.
    #: The driver then scores its masks as they are, but never lets one of a forbidden size win.
    stepwise: ClassVar[bool] = False

    @abstractmethod
    def propose(self, space: Space, rng: np.random.Generator) -> Proposals:
        """Ask and tell as a generator: ``masks, fitness = yield masks``.

        Each `yield` asks for a batch of masks (subsets by features). The driver answers with the masks that it really
        scored, since it repairs those that are empty or break a size limit, and with their fitness. Higher is better,
        and a subset on which the learner failed has minus infinity. `space` says which masks are allowed, and all
        chance must come from `rng`.
        """

    def planned_evaluations(self, n_features: int) -> int | None:
        """The most masks that `propose` asks for among `n_features`, or None if it doesn't say."""
        return None

    def planned_in(self, space: Space) -> int | None:
        """`planned_evaluations`, or fewer where the sizes that the `space` allows shorten the search."""
        return self.planned_evaluations(space.n_features)

    def with_budget(self, evaluations: int) -> Self:
        """A copy that is cut to about this many `evaluations`, and still runs its schedules to their end.

        A search that doesn't shorten itself is stopped when its budget is spent.
        """
        return self

    def set_params(self, **settings: Any) -> Self:
        """Change `settings`, which are checked as a new search's are."""
        if unknown := settings.keys() - (known := self.get_params(deep=False)).keys():
            raise SettingError(f"{type(self).__name__} has no setting {min(unknown)!r}. It has: {', '.join(known)}.")
        self.__dict__.update(vars(type(self)(**known | settings)))  # This reaches a frozen dataclass too.
        return self


class Swarm(Search):
    """A search that scores all its members once in each of its `iterations`."""

    #: The name of the setting that counts the members.
    members: ClassVar[str] = "agents"
    iterations: int

    def __post_init__(self) -> None:
        require_count(self.members, getattr(self, self.members), least=2)
        require_count("iterations", self.iterations)

    def planned_evaluations(self, n_features: int) -> int:
        return int(getattr(self, self.members) * self.iterations)

    def with_budget(self, evaluations: int) -> Self:
        iterations = rounds_within(evaluations, getattr(self, self.members), self.iterations)
        return copy(self).set_params(iterations=iterations)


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


def each_flipped(mask: Bools, positions: Ints) -> Bools:
    """A copy of the mask for each position, with that feature added or dropped."""
    masks = np.tile(mask, (len(positions), 1))
    masks[np.arange(len(positions)), positions] ^= True
    return masks
