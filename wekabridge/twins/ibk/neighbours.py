"""The twin of Weka's IBk, for many feature subsets at once.

All subsets walk the tree of boxes together, so a node's squared differences from the query are worked
out once, and each subset only adds up its own features, in column order as Weka does. Rounding is
monotonic, so a box's sum never exceeds that of a row inside it, and skipping boxes changes no answer.
"""

from typing import NamedTuple

import numpy as np

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins.box_tree import WIDTH, BoxTree, box_gaps, build_tree
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.lanes import (
    aligned_zeros,
    filled,
    first_lane,
    if_less,
    lanes_at_most,
    load,
    store,
)
from wekabridge.twins.split import EncodedSplit


class Subsets(NamedTuple):
    starts: Ints  # Where each subset begins in `offsets`.
    offsets: Ints  # Of each subset's features within a tile.
    features: Ints  # Those that any subset has.


class Scale(NamedTuple):
    """Weka scales numbers by the range seen so far, and every query widens that range for good."""

    is_numeric: Bools
    low: Floats
    high: Floats
    tiles: Floats  # The tree's, scaled.
    query: Floats


class Walk(NamedTuple):
    """A depth-first walk, with an entry for each depth."""

    nodes: Ints
    waiting: Ints  # A bit for each child that is still to be visited.
    closeness: Floats  # Each child's bounds, summed over the subsets.
    counts: Ints  # Of the subsets that reached this node...
    subsets: Ints  # ...which they are...
    sums: Floats  # ...and their sums for each lane.
    squares: Floats  # The current node's squared differences, by feature and lane.


class Nearest(NamedTuple):
    """For each subset, the k nearest rows so far, and the votes of further rows that tie with the last."""

    reach: Floats
    distances: Floats
    classes: Ints
    tied: Ints  # Its last column stands for the empty places that the k start as.


class NeighboursTwin:
    """Predicts a split's test rows for any subsets of its features."""

    def __init__(self, split: EncodedSplit, k: int) -> None:
        self.k, self.test, self.n_classes = min(k, len(split.train)), split.test, split.n_classes
        self.is_numeric = split.label_counts == 0
        self.low = np.where(self.is_numeric, np.fmin.reduce(split.train, initial=np.inf), 0)
        self.high = np.where(self.is_numeric, np.fmax.reduce(split.train, initial=-np.inf), 1)
        scaled = (split.train - self.low) / np.where(self.high > self.low, self.high - self.low, 1)
        self.tree = build_tree(split.train, split.classes, np.fmax(scaled, -1, dtype=np.float32))

    def predict(self, masks: Bools, rows: slice = slice(None)) -> Ints:
        """Classes by subset and test row. A slice of rows gets what it would after all the rows before it."""
        count, height = len(masks), self.tree.height
        subsets = Subsets(
            np.append(0, masks.sum(axis=1).cumsum()),
            masks.nonzero()[1] * WIDTH,
            np.flatnonzero(masks.any(axis=0)),
        )
        earlier, queries = self.test[: rows.start or 0], np.ascontiguousarray(self.test[rows])
        low = np.where(self.is_numeric, np.fmin(self.low, np.fmin.reduce(earlier, initial=np.inf)), 0)
        high = np.where(self.is_numeric, np.fmax(self.high, np.fmax.reduce(earlier, initial=-np.inf)), 1)
        scale = Scale(self.is_numeric, low, high, aligned_zeros(*self.tree.tiles.shape), np.empty(len(low)))
        walk = Walk(
            _integers(height), _integers(height), aligned_zeros(height, WIDTH), _integers(height),
            _integers(height, count), aligned_zeros(height, count, WIDTH), aligned_zeros(len(low), WIDTH),
        )  # fmt: skip
        nearest = Nearest(
            np.empty(count),
            np.empty((count, self.k)),
            _integers(count, self.k),
            _integers(count, self.n_classes + 1),
        )
        predictions = _integers(count, len(queries))
        _predict(self.tree, subsets, scale, walk, nearest, queries, predictions)
        return predictions


def _integers(*shape: int) -> Ints:
    return np.zeros(shape, dtype=np.int64)


@kernel
def _predict(
    tree: BoxTree,
    subsets: Subsets,
    scale: Scale,
    walk: Walk,
    nearest: Nearest,
    queries: Floats,
    predictions: Ints,
) -> None:
    for row in range(len(queries)):
        for feature in subsets.features:
            _scale_query(tree, scale, feature, queries[row, feature], row == 0)
        for subset in range(len(predictions)):
            _forget(nearest, subset)
            walk.subsets[0, subset] = subset
        walk.nodes[0], walk.counts[0] = tree.root, len(predictions)
        depth = 0
        while depth >= 0:
            _visit(tree, subsets, scale, walk, nearest, depth)
            depth = _advance(tree, walk, nearest, depth)
        for subset in range(len(predictions)):
            predictions[subset, row] = _vote(nearest, subset)


@inlined
def _scale_query(tree: BoxTree, scale: Scale, feature: int, value: float, rescale: bool) -> None:
    if scale.is_numeric[feature] and value < scale.low[feature]:
        scale.low[feature], rescale = value, True
    if scale.is_numeric[feature] and value > scale.high[feature]:
        scale.high[feature], rescale = value, True
    low = scale.low[feature]
    width = scale.high[feature] - low if scale.high[feature] > low else 1.0
    scale.query[feature] = (value - low) / width
    if rescale:
        for at in range(feature * WIDTH, tree.tiles.size, len(scale.low) * WIDTH):
            store(scale.tiles, at, (load(tree.tiles, at, WIDTH) - low) / width)


@inlined
def _square_rows(subsets: Subsets, scale: Scale, tile: int, squares: Floats) -> None:
    """A missing value is as far from the other as any value could be, and `if_less` sends NaN to that cap."""
    for feature in subsets.features:
        at = np.uint64(feature)
        query, rows = scale.query[at], load(scale.tiles, tile + feature * WIDTH, WIDTH)
        if query == query:
            gap, cap = abs(rows - query), max(query, 1.0 - query) if scale.is_numeric[at] else 1.0
        else:
            gap = if_less(rows, 0.5, 1.0 - rows, rows) if scale.is_numeric[at] else filled(1.0, WIDTH)
            cap = 1.0
        gap = if_less(gap, cap, gap, cap)
        store(squares, feature * WIDTH, gap * gap)


@inlined
def _square_boxes(subsets: Subsets, scale: Scale, tile: int, squares: Floats) -> None:
    for feature in subsets.features:
        gap = box_gaps(scale.tiles, tile + feature * WIDTH, squares.size, scale.query[np.uint64(feature)])
        store(squares, feature * WIDTH, gap * gap)


@inlined
def _visit(tree: BoxTree, subsets: Subsets, scale: Scale, walk: Walk, nearest: Nearest, depth: int) -> None:
    node = walk.nodes[depth]
    is_leaf, used = node < tree.n_leaves, tree.used_lanes[node]
    if is_leaf:
        _square_rows(subsets, scale, node * walk.squares.size, walk.squares)
    else:
        _square_boxes(subsets, scale, node * walk.squares.size, walk.squares)
    waiting, closeness = 0, filled(0.0, WIDTH)
    for place in range(walk.counts[depth]):
        subset = np.uint64(walk.subsets[depth, place])
        sums = filled(0.0, WIDTH)
        for at in range(subsets.starts[subset], subsets.starts[subset + np.uint64(1)]):
            sums += load(walk.squares, subsets.offsets[np.uint64(at)], WIDTH)
        within = lanes_at_most(sums, nearest.reach[subset]) & used
        store(walk.sums, (depth * len(nearest.reach) + place) * WIDTH, sums)
        if not is_leaf:
            waiting |= within
            closeness += sums
            continue
        while within:
            lane = first_lane(within)
            _offer(nearest, subset, walk.sums[depth, place, lane], tree.children[node, lane])
            within &= (within - 1) & lanes_at_most(sums, nearest.reach[subset])
    walk.waiting[depth] = waiting
    store(walk.closeness, depth * WIDTH, closeness)


@inlined
def _advance(tree: BoxTree, walk: Walk, nearest: Nearest, depth: int) -> int:
    """Move to the closest waiting box that some subset still reaches. Return its depth, or -1 at the end."""
    while depth >= 0:
        rest = walk.waiting[depth]
        if not rest:
            depth -= 1
            continue
        lane, least = 0, np.inf
        while rest:
            other = first_lane(rest)
            if walk.closeness[depth, other] < least:
                lane, least = other, walk.closeness[depth, other]
            rest &= rest - 1
        walk.waiting[depth] &= ~(1 << lane)
        count = 0
        for place in range(walk.counts[depth]):
            subset = walk.subsets[depth, place]
            walk.subsets[depth + 1, np.uint64(count)] = subset
            count += walk.sums[depth, place, lane] <= nearest.reach[np.uint64(subset)]
        if count:
            walk.nodes[depth + 1], walk.counts[depth + 1] = tree.children[walk.nodes[depth], lane], count
            return depth + 1
    return -1


@inlined
def _forget(nearest: Nearest, subset: int) -> None:
    nearest.reach[subset] = np.inf
    for place in range(nearest.distances.shape[1]):
        nearest.distances[subset, place], nearest.classes[subset, place] = np.inf, nearest.tied.shape[1] - 1


@inlined
def _offer(nearest: Nearest, subset: np.uint64, distance: float, label: int) -> None:
    """Take in a row that is no further than the k-th."""
    reach, last = nearest.reach[subset], nearest.distances.shape[1] - 1
    if distance < reach:
        place, pushed_out = last, nearest.classes[subset, last]
        while place > 0 and nearest.distances[subset, place - 1] > distance:
            nearest.distances[subset, place] = nearest.distances[subset, place - 1]
            nearest.classes[subset, place] = nearest.classes[subset, place - 1]
            place -= 1
        nearest.distances[subset, place], nearest.classes[subset, place] = distance, label
        nearest.reach[subset], label = nearest.distances[subset, last], pushed_out
    if nearest.reach[subset] == reach:
        nearest.tied[subset, label] += 1
    else:
        for other in range(nearest.tied.shape[1]):
            nearest.tied[subset, other] = 0


@inlined
def _vote(nearest: Nearest, subset: int) -> int:
    for place in range(nearest.classes.shape[1]):
        nearest.tied[subset, nearest.classes[subset, place]] += 1
    winner = 0
    for label in range(1, nearest.tied.shape[1] - 1):
        if nearest.tied[subset, label] > nearest.tied[subset, winner]:
            winner = label
    return winner
