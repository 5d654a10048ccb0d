"""RandomTree on one split, for any subsets of the features."""

import math
from collections.abc import Mapping

import numpy as np

from wekabridge.bridge.row_text import row_text
from wekabridge.data import Bools, Floats
from wekabridge.twins.base import TwinSplit
from wekabridge.twins.java_random import JavaRandom, as_java_int
from wekabridge.twins.random_tree import RandomTreeTwin
from wekabridge.twins.trees.growing import NO_DEPTH_LIMIT, Rules, distributions, grow
from wekabridge.twins.trees.training import TreeTrainer


class RandomTreeTrainer(TreeTrainer):
    def __init__(self, twin: RandomTreeTwin, split: TwinSplit) -> None:
        super().__init__(split)
        self.twin = twin

    def answer(self, mask: Bools) -> tuple[Floats, Mapping[str, float]]:
        twin, random = self.twin, self._generator(mask)
        depth = twin.max_depth or NO_DEPTH_LIMIT
        rules = Rules(True, twin.tries(int(mask.sum())), twin.least_weight, depth, twin.breaks_ties_randomly)
        tree = self.grown(self.root(mask), lambda tree: grow(self.columns, tree, mask, rules, random))
        return distributions(tree, self.split.test), {}

    def _generator(self, mask: Bools) -> JavaRandom:
        """Weka adds to the seed the hash of one training row's text."""
        table, row = self.split.table, self.rows[JavaRandom(self.twin.seed).below(len(self.rows))]
        cells: list[float | str] = [
            feature.labels[int(value)] if feature.labels and not math.isnan(value) else value
            for feature, value, kept in zip(table.features, table.values[row].tolist(), mask.tolist(), strict=True)
            if kept
        ]
        cells.insert(int(mask[: table.class_position].sum()), table.target.labels[table.classes[row]])
        return JavaRandom(_java_hash(row_text(cells)) + self.twin.seed)


def _java_hash(text: str) -> int:
    """`String.hashCode`."""
    code = 0
    for unit in np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2").tolist():
        code = (31 * code + unit) % 2**32
    return as_java_int(code)
