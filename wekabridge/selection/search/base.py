"""What every search is: something that proposes masks and is told their scores."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import TypeAlias

import numpy as np

from wekabridge.data import Bools, Floats

Proposals: TypeAlias = Generator[Bools, tuple[Bools, Floats], None]


class Search(ABC):
    """A search's settings. Subclasses are frozen dataclasses, so all of a run's state lives in `propose`."""

    @abstractmethod
    def propose(self, n_features: int, rng: np.random.Generator) -> Proposals:
        """Ask and tell as a generator: ``masks, scores = yield masks``.

        Each `yield` asks for a batch of masks (subsets by features). The driver answers with the masks
        that it really scored, since it repairs those that are empty or break a size limit, and with
        their scores. Higher is better, and a subset on which the learner failed has minus infinity.
        """

    @abstractmethod
    def planned_evaluations(self, n_features: int) -> int:
        """The most masks that `propose` asks for."""
