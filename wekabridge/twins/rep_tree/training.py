"""REPTree on one split: grown on all folds of the rows but one, then pruned on that one."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins.base import Declined, TwinSplit
from wekabridge.twins.compiling import kernel
from wekabridge.twins.java_random import JavaRandom
from wekabridge.twins.quicksort import HALF, LOW_HALF, room_for_sorting, sort_keys
from wekabridge.twins.rep_tree import REPTreeTwin
from wekabridge.twins.rep_tree.pruning import count_nodes, prune
from wekabridge.twins.trees.columns import Columns, Indices, Records, columns_of
from wekabridge.twins.trees.growing import NO_DEPTH_LIMIT, Rules, distributions, grow
from wekabridge.twins.trees.nodes import Tree
from wekabridge.twins.trees.training import TreeTrainer


class REPTreeTrainer(TreeTrainer):
    def __init__(self, twin: REPTreeTwin, split: TwinSplit) -> None:
        super().__init__(split)
        if twin.prunes and twin.folds > len(self.rows):
            raise Declined
        self.twin, random = twin, JavaRandom(twin.seed)
        order = random.shuffled(len(self.rows))
        _group(order, split.table.classes[self.rows[order]])
        folds = [order[fold :: twin.folds] for fold in range(min(twin.folds, len(order)))]
        kept = np.concatenate(folds[1:] if twin.prunes else folds)
        kept = kept[random.shuffled(len(kept))] if twin.prunes else kept
        self.held_out = self.rows[folds[0]], self.weights[folds[0]]
        self.rows, self.weights = self.rows[kept], self.weights[kept]

    def answer(self, mask: Bools) -> tuple[Floats, Mapping[str, float]]:
        twin, columns, root = self.twin, self.columns, self.root(mask)
        depth = twin.max_depth if twin.max_depth >= 0 else NO_DEPTH_LIMIT
        rules = Rules(False, int(mask.sum()), float(twin.least_weight), depth)
        if not root.is_plain:
            columns = self._a_bin_for_each_row
            root = root._replace(rows=np.arange(len(root.rows)), has_gaps=root.has_gaps[root.rows])

        def grow_and_prune(tree: Tree) -> None:
            grow(columns, tree, mask, rules, JavaRandom(0))
            tree = tree.trimmed()
            if np.any((tree.nodes["total"] == 0) & ~tree.nodes["is_empty"]):  # Weka throws.
                raise Declined
            if twin.prunes:
                prune(self.columns, tree, *self.held_out)

        tree = self.grown(root, grow_and_prune)
        return distributions(tree, self.split.test), {"measureTreeSize": float(count_nodes(tree.nodes))}

    @cached_property
    def _a_bin_for_each_row(self) -> Columns:
        """Weka sorts each column once, and adds up weights in that order in every node. So do bins in that order."""
        table, positions, room = self.split.table, np.arange(len(self.rows)), room_for_sorting(len(self.rows))

        def bin_column(feature: int, first: int, bin_of: Indices) -> Records:
            shared = self.columns.bin_of[feature, self.rows]
            keys = self.columns.bins["rank"][shared].astype(np.int64) << HALF | positions
            if table.label_counts[feature]:
                keys.sort()
            else:
                sort_keys(keys, len(keys), room)
            order = keys & LOW_HALF
            bin_of[order] = first + positions
            bins: Records = self.columns.bins.take(shared[order])
            return bins

        return columns_of(table, table.classes[self.rows], bin_column, range(len(table.features)))


@kernel
def _group(order: Ints, classes: Ints) -> None:
    """Bring the rows of each class together, by the swaps of `Instances.stratify`."""
    grouped = 1
    while grouped < len(order):
        target = classes[grouped - 1]
        for at in range(grouped, len(order)):
            if classes[at] == target:
                order[grouped], order[at] = order[at], order[grouped]
                classes[grouped], classes[at] = target, classes[grouped]
                grouped += 1
        grouped += 1
