"""REPTree on one split: grown on all folds of the rows but one, then pruned on that one."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins.base import Declined, TwinSplit
from wekabridge.twins.compiling import kernel
from wekabridge.twins.java_random import JavaRandom
from wekabridge.twins.quicksort import HALF, LOW_HALF, PENDING, quicksort
from wekabridge.twins.rep_tree import REPTreeTwin
from wekabridge.twins.rep_tree.pruning import prune
from wekabridge.twins.trees.columns import Columns, Records, binned, joined, rows_with_gaps
from wekabridge.twins.trees.growing import NO_DEPTH_LIMIT, Rules, grow
from wekabridge.twins.trees.nodes import HEAVIEST_PLAIN_ROW, Tree, put_at_root, with_enough_room
from wekabridge.twins.trees.predicting import predict
from wekabridge.twins.trees.training import TreeTrainer


class REPTreeTrainer(TreeTrainer):
    def __init__(self, twin: REPTreeTwin, split: TwinSplit) -> None:
        super().__init__(split)
        if twin.prunes and twin.folds > len(self.rows):
            raise Declined
        self.twin, self.columns = twin, split.table.derived(binned)
        random = JavaRandom(twin.seed)
        order = random.shuffled(len(self.rows))
        _group(order, split.table.classes[self.rows[order]])
        folds = [order[fold :: twin.folds] for fold in range(min(twin.folds, len(order)))]
        self.held_out, grown_on = folds[0], np.concatenate(folds[twin.prunes :])
        self.grown_on = grown_on[random.shuffled(len(grown_on))] if twin.prunes else grown_on

    def answer(self, mask: Bools) -> tuple[Floats, Mapping[str, float]]:
        twin, table = self.twin, self.split.table
        depth = twin.max_depth if twin.max_depth >= 0 else NO_DEPTH_LIMIT
        rules = Rules(False, int(mask.sum()), float(twin.least_weight), depth)
        columns, has_gaps = self.columns, rows_with_gaps(table, mask)
        rows, weights = self.rows[self.grown_on], self.weights[self.grown_on]
        if has_gaps[rows].any() or np.any((weights % 1 != 0) | (weights < 1) | (weights > HEAVIEST_PLAIN_ROW)):
            columns, has_gaps, rows = self._a_bin_for_each_row, has_gaps[rows], np.arange(len(rows))

        def grown(tree: Tree) -> tuple[Tree, int]:
            grow(columns, tree, mask, rules, JavaRandom(0))
            nodes = tree.nodes[: tree.walk["size"][0]]
            if np.any((nodes["total"] == 0) & ~nodes["is_empty"]):  # Weka throws.
                raise Declined
            if not twin.prunes:
                return tree, len(nodes)
            put_at_root(tree, self.rows[self.held_out], self.weights[self.held_out])
            return tree, prune(self.columns, tree)

        tree, size = with_enough_room(grown, rows, weights, has_gaps, table.n_classes)
        used = tree.walk["size"][0]
        nodes, counts = tree.nodes[:used], tree.counts[:used]
        with np.errstate(all="ignore"):
            answers = counts / nodes["total"][:, None]
        return predict(nodes, answers, self.split.test, shares_go_down=False), {"measureTreeSize": float(size)}

    @cached_property
    def _a_bin_for_each_row(self) -> Columns:
        """Weka sorts each column once, and adds up weights in that order in every node. So do bins in that order."""
        rows = self.rows[self.grown_on]

        def bin_column(feature: int) -> tuple[Ints, Records]:
            bins = self.columns.bins[self.columns.bin_of[rows, feature]]
            keys = bins["rank"].astype(np.int64) << HALF | np.arange(len(rows))
            if self.columns.label_counts[feature]:
                keys.sort()
            else:
                quicksort(keys, len(keys), np.empty(PENDING, np.int64))
            order, places = keys & LOW_HALF, np.empty_like(keys)
            places[order] = np.arange(len(rows))
            return places, bins[order]

        table = self.split.table
        return joined(table, table.classes[rows], map(bin_column, range(len(table.features))))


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
