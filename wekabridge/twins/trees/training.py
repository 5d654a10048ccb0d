"""What the trees' trainers have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins.answers import Answers
from wekabridge.twins.base import Declined, TwinSplit
from wekabridge.twins.quicksort import HALF, LOW_HALF
from wekabridge.twins.trees.columns import binned, rows_with_gaps
from wekabridge.twins.trees.nodes import HEAVIEST_PLAIN_ROW, NODE, WALK, OutOfRoom, Tree, put_at_root


class Root(NamedTuple):
    """The rows from which a tree grows."""

    rows: Ints
    weights: Floats
    has_gaps: Bools  # For each row of the table.
    is_plain: bool


class TreeTrainer(ABC):
    """Grows one tree after another from a split's labelled rows, and keeps only their answers."""

    def __init__(self, split: TwinSplit) -> None:
        labelled = split.labelled()
        self.split, self.rows, self.weights = split, labelled.train, labelled.weights
        if not len(self.rows):
            raise Declined
        lightest, heaviest = self.weights.min(), self.weights.max()
        if not 0 <= lightest <= heaviest < 1e15:
            raise Declined
        is_whole = np.array_equal(self.weights, np.rint(self.weights))
        self._has_plain_weights = bool(is_whole and lightest > 0 and heaviest <= HEAVIEST_PLAIN_ROW)
        self.columns = split.table.derived(binned)

    def train(self, masks: Bools) -> Answers:
        distributions, measures = zip(*map(self.answer, masks), strict=True)
        return Answers(np.array(distributions), list(measures))

    @abstractmethod
    def answer(self, mask: Bools) -> tuple[Floats, Mapping[str, float]]:
        """One subset's distributions for the test rows, and its measures."""

    def root(self, mask: Bools) -> Root:
        has_gaps = rows_with_gaps(self.split.table, mask)
        if self._has_plain_weights and not (has_gaps.any() and has_gaps[self.rows].any()):
            return Root(*self._in_table_order, has_gaps, True)
        return Root(self.rows, self.weights, has_gaps, False)

    @cached_property
    def _in_table_order(self) -> tuple[Ints, Floats]:
        """Where the order doesn't matter, this one reads the columns fastest."""
        pairs = np.sort(self.rows << HALF | self.weights.astype(np.int64))
        return pairs >> HALF, (pairs & LOW_HALF).astype(np.float64)

    def grown(self, root: Root, grow: Callable[[Tree], None]) -> Tree:
        """Kernels can't allocate, so a tree that proves too large for its arrays starts again in larger ones."""
        count = len(self.split.train)
        room = 2 * count + 1000
        while True:
            tree = Tree(
                np.empty(room, NODE),
                np.empty((room, self.split.table.n_classes)),
                np.array([(0, 0, 1, 0)], WALK),
                np.empty(8 * room, np.uint32),
                np.empty(8 * room),
                root.has_gaps,
                np.empty(count, np.uint32),
                np.empty(count),
            )
            tree.nodes[0] = 0
            tree.nodes[0]["parent"] = -1
            put_at_root(tree, root.rows, root.weights)
            try:
                grow(tree)
            except OutOfRoom:
                room *= 4
            else:
                return tree.trimmed()
