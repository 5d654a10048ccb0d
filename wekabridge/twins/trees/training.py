"""What the trees' trainers have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from wekabridge.data import Bools, Floats
from wekabridge.twins.answers import Answers
from wekabridge.twins.base import Declined, TwinSplit


class TreeTrainer(ABC):
    """Grows one tree after another from a split's labelled rows, and keeps only their answers."""

    def __init__(self, split: TwinSplit) -> None:
        labelled = split.labelled()
        self.split, self.rows, self.weights = split, labelled.train, labelled.weights
        if not (len(self.rows) and self.weights.min() >= 0 and self.weights.max() < 1e100):
            raise Declined

    def train(self, masks: Bools) -> Answers:
        distributions, measures = zip(*map(self.answer, masks), strict=True)
        return Answers(np.array(distributions), list(measures))

    @abstractmethod
    def answer(self, mask: Bools) -> tuple[Floats, Mapping[str, float]]:
        """One subset's distributions for the test rows, and its measures."""
