"""What a search may choose (`Space`), and the user's `Limits`, from which that follows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekabridge.checks import require_count, require_positive
from wekabridge.data import Bools, Floats, Ints
from wekabridge.errors import SettingError


@dataclass(frozen=True)
class Space:
    """Masks over `n_features` features, with `smallest` to `largest` of them chosen.

    Features that are always kept are no part of it, so a search spends nothing on them.
    """

    n_features: int
    smallest: int
    largest: int

    def allows(self, masks: Bools) -> Bools:
        """Whether each of the `masks` has an allowed size."""
        sizes = masks.sum(axis=-1)
        allowed: Bools = (self.smallest <= sizes) & (sizes <= self.largest)
        return allowed

    def sample(self, count: int, rng: np.random.Generator) -> Bools:
        """`count` masks from `rng`, with every allowed size equally likely; coin tosses would all keep about half."""
        sizes = rng.integers(self.smallest, self.largest + 1, size=count)
        return _highest(rng.random((count, self.n_features)), sizes)

    def repair(self, masks: Bools, rng: np.random.Generator) -> Bools:
        """Bring each of the `masks` to the nearest allowed size, by adding or dropping features that `rng` picks."""
        if self.allows(masks).all():
            return masks
        sizes = masks.sum(axis=1).clip(self.smallest, self.largest)
        return _highest(masks + rng.random(masks.shape), sizes)


def _highest(priority: Floats, sizes: Ints) -> Bools:
    places = (-priority).argsort(axis=1).argsort(axis=1)
    return places < sizes[:, None]


@dataclass(frozen=True)
class Limits:
    """Which subsets may win, and when a search stops early.

    Parameters
    ----------
    min_features, max_features
        The sizes allowed, counting the features in `keep`.
    keep
        The positions of features that are in every subset.
    evaluations
        Stop after this many proposals. Repeated ones count, so a resumed search stops at the same point.
    seconds
        Stop after the batch during which this time runs out. Only this limit makes results vary.
    patience
        Stop after this many batches in a row without a better subset.

    Examples
    --------
    >>> Limits(max_features=5, keep=[0, 7]).space(20)
    Space(n_features=18, smallest=0, largest=3)
    """

    min_features: int = 1
    max_features: int | None = None
    keep: Sequence[int] = ()
    evaluations: int | None = None
    seconds: float | None = None
    patience: int | None = None

    def __post_init__(self) -> None:
        for position in self.keep:
            require_count("A position in keep", position, least=0)
        object.__setattr__(self, "keep", tuple(sorted({int(position) for position in self.keep})))
        require_count("min_features", self.min_features)
        for name in ("max_features", "evaluations", "patience"):
            if getattr(self, name) is not None:
                require_count(name, getattr(self, name))
        if self.seconds is not None:
            require_positive("seconds", self.seconds)
        if self.max_features is not None and self.max_features < max(self.min_features, len(self.keep)):
            raise SettingError(
                f"max_features is {self.max_features}, but min_features is {self.min_features} and "
                f"{len(self.keep)} features are always kept. Raise max_features."
            )

    def space(self, n_features: int) -> Space:
        """What is left for a search to choose among `n_features`."""
        require_count("The number of features", n_features)
        if self.min_features > n_features:
            raise SettingError(
                f"min_features is {self.min_features}, but there are only {n_features} features to search."
            )
        if self.keep and self.keep[-1] >= n_features:
            raise SettingError(f"keep has position {self.keep[-1]}, but the positions run from 0 to {n_features - 1}.")
        kept = len(self.keep)
        largest = min(self.max_features or n_features, n_features)
        return Space(n_features - kept, max(0, self.min_features - kept), largest - kept)
