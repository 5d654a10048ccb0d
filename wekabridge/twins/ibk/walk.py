"""The search for many subsets' neighbours at once, among rows that all weigh the same.

All subsets walk the tree of boxes together, so a node's squared differences from the query are worked
out once, and each subset only adds up its own features, in column order as Weka does. Rounding is
monotonic, so a box's sum never exceeds that of a row inside it, and skipping boxes changes no answer.
"""

from typing import NamedTuple

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.box_tree import WIDTH, BoxTree
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.ibk.distances import Scale, Subsets, scale_query, square_boxes, square_rows, summed
from wekabridge.twins.ibk.votes import Ballot, close_votes, open_votes, say_of
from wekabridge.twins.lanes import aligned_zeros, filled, first_lane, lanes_at_most, store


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


class Walker:
    """`copies` says, by leaf and lane, how often each of the tree's rows is among the training rows."""

    def __init__(self, tree: BoxTree, classes: Ints, copies: Ints, k: int, ballot: Ballot) -> None:
        used, children = tree.used_lanes.copy(), tree.children.copy()
        used[: tree.n_leaves] &= (copies > 0) @ (1 << np.arange(WIDTH))
        children[: tree.n_leaves] = classes[children[: tree.n_leaves]]
        self.tree = tree._replace(used_lanes=used, children=children)
        self.copies, self.k, self.ballot = copies, k, ballot

    def vote(self, subsets: Subsets, scale: Scale, queries: Floats, start: int, stop: int, votes: Floats) -> None:
        (count, _, n_classes), height = votes.shape, self.tree.height
        walk = Walk(
            _integers(height), _integers(height), aligned_zeros(height, WIDTH), _integers(height),
            _integers(height, count), aligned_zeros(height, count, WIDTH), aligned_zeros(len(scale.low), WIDTH),
        )  # fmt: skip
        nearest = Nearest(
            np.empty(count), np.empty((count, self.k)), _integers(count, self.k), _integers(count, n_classes + 1)
        )
        _walk(self.tree, self.copies, self.ballot, subsets, scale, walk, nearest, queries, start, stop, votes)


def _integers(*shape: int) -> Ints:
    return np.zeros(shape, dtype=np.int64)


@kernel
def _walk(
    tree: BoxTree, copies: Ints, ballot: Ballot, subsets: Subsets, scale: Scale, walk: Walk, nearest: Nearest,
    queries: Floats, start: int, stop: int, votes: Floats,
) -> None:  # fmt: skip
    for row in range(start, stop):
        for feature in subsets.features:
            scale_query(tree, scale, feature, queries[row, feature], row == 0)
        for subset in range(len(votes)):
            _forget(nearest, subset)
            walk.subsets[0, subset] = subset
        walk.nodes[0], walk.counts[0] = tree.root, len(votes)
        depth = 0
        while depth >= 0:
            _visit(tree, copies, subsets, scale, walk, nearest, depth)
            depth = _advance(tree, walk, nearest, depth)
        for subset in range(len(votes)):
            _count(ballot, nearest, subset, subsets.starts[subset + 1] - subsets.starts[subset], votes[subset, row])


@inlined
def _visit(
    tree: BoxTree, copies: Ints, subsets: Subsets, scale: Scale, walk: Walk, nearest: Nearest, depth: int
) -> None:
    node = walk.nodes[depth]
    is_leaf, used = node < tree.n_leaves, tree.used_lanes[node]
    if is_leaf:
        square_rows(subsets, scale, node * walk.squares.size, walk.squares)
    else:
        square_boxes(subsets, scale, node * walk.squares.size, walk.squares)
    waiting, closeness = 0, filled(0.0, WIDTH)
    for place in range(walk.counts[depth]):
        subset = np.uint64(walk.subsets[depth, place])
        sums = summed(subsets, subset, walk.squares)
        within = lanes_at_most(sums, nearest.reach[subset]) & used
        store(walk.sums, (depth * len(nearest.reach) + place) * WIDTH, sums)
        if not is_leaf:
            waiting |= within
            closeness += sums
            continue
        while within:
            lane = first_lane(within)
            for _ in range(copies[node, lane]):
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
def _count(ballot: Ballot, nearest: Nearest, subset: int, features: int, votes: Floats) -> None:
    """Rows at one distance have the same say, so their order, which the walk doesn't keep, changes no sum."""
    total, say = open_votes(ballot, votes), 0.0
    for place in range(nearest.classes.shape[1]):
        say = say_of(ballot, nearest.distances[subset, place], features) * ballot.row_weight
        votes[nearest.classes[subset, place]] += say
        total += say
    for label in range(len(votes)):
        for _ in range(nearest.tied[subset, label]):
            votes[label] += say
            total += say
    close_votes(votes, total)
