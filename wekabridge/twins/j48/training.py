"""J48 on one split, for any subsets of the features."""

from collections.abc import Mapping
from statistics import NormalDist

import numpy as np

from wekabridge.data import Bools, Floats
from wekabridge.twins.base import Declined, TwinSplit
from wekabridge.twins.compiling import kernel
from wekabridge.twins.j48 import J48Twin
from wekabridge.twins.j48.growing import ENTER, walk_on
from wekabridge.twins.j48.splits import Rules, room_for_candidates
from wekabridge.twins.trees.columns import Columns, Indices, Records, first_bin_above
from wekabridge.twins.trees.entries import room_for_listing
from wekabridge.twins.trees.entropy import TOLERANCE, exceeds
from wekabridge.twins.trees.nodes import AT_MOST, Tree, next_to_enter
from wekabridge.twins.trees.predicting import predict
from wekabridge.twins.trees.training import TreeTrainer
from wekabridge.workers import stop_if_cancelled


class J48Trainer(TreeTrainer):
    def __init__(self, twin: J48Twin, split: TwinSplit) -> None:
        super().__init__(split)
        self.twin = twin
        confidence = np.float32(twin.confidence)
        self.rules = Rules(
            float(twin.least_weight),
            twin.charges_for_cuts,
            twin.splits_in_two,
            twin.collapses,
            twin.prunes,
            twin.raises_subtrees,
            float(confidence),
            NormalDist().inv_cdf(float(np.float32(1) - confidence)),
        )
        self.is_in_training = np.zeros(len(self.columns.bins), dtype=np.bool_)
        _mark_bins(self.columns.bin_of, np.sort(split.train.astype(np.uint32)), self.is_in_training)

    def answer(self, mask: Bools) -> tuple[Floats, Mapping[str, float]]:
        n_rows, n_classes = len(self.split.train), self.split.table.n_classes

        def grow(tree: Tree) -> None:
            listing = room_for_listing(self.columns, n_rows)
            work = room_for_candidates(self.columns, np.flatnonzero(mask), n_rows, n_classes)
            tree.walk["step"] = ENTER
            while not walk_on(self.columns, tree, listing, work, self.rules):
                stop_if_cancelled()

        tree = self.grown(self.root(mask), grow)
        nodes, counts = tree.nodes, tree.counts
        size, leaves = _finish(self.columns, nodes, self.is_in_training, self.twin.cuts_at_values)
        totals = nodes["total"][:, None]
        if self.twin.smooths:
            answers = (counts + 1) / (totals + n_classes)
        else:
            answers = counts / np.where(totals < TOLERANCE, np.inf, totals)
        measures = {"measureTreeSize": float(size), "measureNumLeaves": float(leaves), "measureNumRules": float(leaves)}
        return predict(nodes, answers, self.split.test, shares_go_down=True), measures


@kernel
def _mark_bins(bin_of: Indices, rows: Indices, marks: Bools) -> None:
    for column in bin_of:
        for row in rows:
            marks[column[row]] = True


@kernel
def _finish(columns: Columns, nodes: Records, is_in_training: Bools, cuts_at_values: bool) -> tuple[int, int]:
    """Lower each threshold to the nearest training value, if asked to. Return how many nodes and leaves there are."""
    at = size = leaves = 0
    while at >= 0:
        node = nodes[at]
        size, leaves = size + 1, leaves + (node.children == 0)
        if at and node.is_empty and exceeds(node.branch_weight, 0.0):  # Weka answers from sums that we haven't kept.
            raise Declined
        if cuts_at_values and node.children and node.test == AT_MOST:
            nearest = first_bin_above(columns, node.feature, node.threshold, False) - 1
            while not is_in_training[nearest]:
                nearest -= 1
            node.threshold = columns.bins[nearest].value
        at = next_to_enter(nodes, at)
    return size, leaves
