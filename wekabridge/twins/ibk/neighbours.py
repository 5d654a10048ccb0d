"""A split's training rows, ready for queries. One tree of boxes, over the whole table, serves all its splits."""

from functools import partial

import numpy as np

from wekabridge.data import Bools, Floats
from wekabridge.twins.base import Models, TwinSplit, TwinTable, Unmeasured
from wekabridge.twins.box_tree import WIDTH, BoxTree, build_tree
from wekabridge.twins.ibk import NearestNeighbours
from wekabridge.twins.ibk.distances import Scale, Subsets
from wekabridge.twins.ibk.scan import Scanner
from wekabridge.twins.ibk.votes import Ballot
from wekabridge.twins.ibk.walk import Walker
from wekabridge.twins.lanes import aligned_zeros
from wekabridge.workers import stop_if_cancelled

PAIRS_PER_CALL = 2**26  # Of queries and rows, for each subset. It keeps a call short enough for Ctrl-C.


class Neighbourhood:
    """Predicts a split's test rows for any subsets of its features."""

    def __init__(self, split: TwinSplit, settings: NearestNeighbours) -> None:
        table, self.test, self.n_classes = split.table, split.test, split.table.n_classes
        self.is_numeric, self.tree = table.label_counts == 0, table.derived(_tree_of)
        self.low, self.high = _ranges(table.values[split.train], self.is_numeric)
        k, rows = min(settings.k, len(split.train)), self.tree.children[: self.tree.n_leaves]
        ballot = Ballot(len(split.train), settings.by_inverse, settings.by_similarity, float(split.weights[0]))
        self.search: Scanner | Walker
        if np.ptp(split.weights):
            places = np.argsort(rows.ravel()[: len(table.values)])[split.train]
            self.search = Scanner(self.tree, ballot, k, places, table.classes[split.train], split.weights)
        else:
            copies = np.bincount(split.train, minlength=len(table.values))[rows]
            self.search = Walker(self.tree, table.classes, copies, k, ballot)

    def train(self, masks: Bools) -> Models:
        return Unmeasured(partial(self._distributions, masks), len(masks))

    def _distributions(self, masks: Bools, rows: slice) -> Floats:
        starts, offsets = np.append(0, masks.sum(axis=1).cumsum()), masks.nonzero()[1] * WIDTH
        subsets = Subsets(starts, offsets, np.flatnonzero(masks.any(axis=0)))
        low, high = _ranges(self.test[: rows.start or 0], self.is_numeric)
        tiles = aligned_zeros(*self.tree.tiles.shape)
        scale = Scale(self.is_numeric, np.fmin(self.low, low), np.fmax(self.high, high), tiles, np.empty(len(low)))
        queries = np.require(self.test[rows], requirements=["C", "W"])
        votes = np.empty((len(masks), len(queries), self.n_classes))
        step = max(1, PAIRS_PER_CALL // (self.tree.n_leaves * WIDTH * len(masks)))
        for start in range(0, len(queries), step):
            stop_if_cancelled()
            self.search.vote(subsets, scale, queries, start, min(start + step, len(queries)), votes)
        return votes


def _ranges(values: Floats, is_numeric: Bools) -> tuple[Floats, Floats]:
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    return np.where(is_numeric, low, 0), np.where(is_numeric, high, 1)


def _tree_of(table: TwinTable) -> BoxTree:
    low, high = _ranges(table.values, table.label_counts == 0)
    scaled = (table.values - low) / np.where(high > low, high - low, 1)
    return build_tree(table.values, np.arange(len(scaled)), scaled)
