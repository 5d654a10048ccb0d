"""The search for neighbours among rows of unequal weight.

Their votes add up differently in each order, and Weka's order among rows that tie is the one in which they leave
its heap. So every row is offered to such a heap, in the order of training.
"""

from typing import NamedTuple

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.box_tree import WIDTH, BoxTree
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.ibk.distances import Scale, Subsets, scale_query, square_rows, summed
from wekabridge.twins.ibk.votes import Ballot, close_votes, open_votes, say_of
from wekabridge.twins.lanes import aligned_zeros, store


class Scanner(NamedTuple):
    tree: BoxTree
    ballot: Ballot
    k: int
    places: Ints  # Of each training row among the tree's lanes.
    classes: Ints
    weights: Floats

    def vote(self, subsets: Subsets, scale: Scale, queries: Floats, start: int, stop: int, votes: Floats) -> None:
        squares, sums = aligned_zeros(len(scale.low), WIDTH), aligned_zeros(len(votes), self.tree.n_leaves * WIDTH)
        distances, voters = np.empty(len(self.places)), np.empty(len(self.places), dtype=np.int64)
        _scan(self, subsets, scale, queries, start, stop, squares, sums, distances, voters, votes)


@kernel
def _scan(
    rows: Scanner, subsets: Subsets, scale: Scale, queries: Floats, start: int, stop: int,
    squares: Floats, sums: Floats, distances: Floats, voters: Ints, votes: Floats,
) -> None:  # fmt: skip
    for query in range(start, stop):
        for feature in subsets.features:
            scale_query(rows.tree, scale, feature, queries[query, feature], query == 0)
        for leaf in range(rows.tree.n_leaves):
            square_rows(subsets, scale, leaf * squares.size, squares)
            for subset in range(len(votes)):
                store(sums, subset * sums.shape[1] + leaf * WIDTH, summed(subsets, np.uint64(subset), squares))
        for subset in range(len(votes)):
            for row in range(len(distances)):
                distances[row] = sums[subset, np.uint64(rows.places[row])]
            shares, features = votes[subset, query], subsets.starts[subset + 1] - subsets.starts[subset]
            total = open_votes(rows.ballot, shares)
            for place in range(_line_up(distances, rows.k, voters)):
                row = voters[place]
                say = say_of(rows.ballot, distances[row], features) * rows.weights[row]
                shares[rows.classes[row]] += say
                total += say
            close_votes(shares, total)


@inlined
def _line_up(distances: Floats, k: int, voters: Ints) -> int:
    """Put the k nearest rows first, nearest first, and then those that tie with the last. Return how many."""
    for row in range(k):
        _push(distances, voters, row, row)
    count, reach = k, distances[voters[0]]
    for row in range(k, len(distances)):
        if distances[row] > reach:
            continue
        tying = row
        if distances[row] < reach:
            tying = _pop(distances, voters, k)
            _push(distances, voters, k - 1, row)
            reach = distances[voters[0]]
        voters[count] = tying
        count = count + 1 if distances[tying] == reach else k
    for size in range(k, 1, -1):
        voters[size - 1] = _pop(distances, voters, size)
    return count


@inlined
def _push(distances: Floats, heap: Ints, size: int, row: int) -> None:
    place = size
    while place and distances[row] > distances[heap[(place - 1) // 2]]:
        heap[place], place = heap[(place - 1) // 2], (place - 1) // 2
    heap[place] = row


@inlined
def _pop(distances: Floats, heap: Ints, size: int) -> int:
    """Take out the furthest row. Of two equally far children, the second rises."""
    furthest, sinking, place = heap[0], heap[size - 1], 0
    while 2 * place + 1 < size - 1:
        child = 2 * place + 1
        if child + 1 < size - 1 and distances[heap[child + 1]] >= distances[heap[child]]:
            child += 1
        if distances[heap[child]] <= distances[sinking]:
            break
        heap[place], place = heap[child], child
    heap[place] = sinking
    return int(furthest)
