"""A tree in flat arrays, and how its nodes hand their rows down.

Kernels walk it by the links to parents, so they need no stack, and can stop at any node for Python to see a Ctrl-C.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins.compiling import inlined
from wekabridge.twins.trees.columns import Columns, Indices, Records, first_bin_above

Node: TypeAlias = Any

#: How a node tests its feature: a branch for each label, or two branches by its `threshold`.
EACH_LABEL, ONE_LABEL, AT_MOST, BELOW = range(4)
#: About how many values a kernel looks at before it returns to Python.
EFFORT_PER_CALL = 4_000_000
HEAVIEST_PLAIN_ROW = 2.0**20

NODE = np.dtype(
    [
        ("threshold", np.float64),
        ("feature", np.int32),
        ("first_child", np.int32),
        ("children", np.int32),  # How many; they stand side by side.
        ("test", np.int8),
        ("is_empty", np.bool_),  # Its parent answers for it.
        ("is_plain", np.bool_),  # All its rows have positive, whole weights and no missing value.
        ("is_done", np.bool_),  # The walk has been through it and all below it.
        ("parent", np.int32),
        ("depth", np.int32),
        ("start", np.int64),  # Of its stretch of `Tree.rows`.
        ("end", np.int64),
        ("total", np.float64),  # Of its weight by class.
        ("share", np.float64),  # Of a row that lacks the parent's feature.
        ("branch_weight", np.float64),  # The rest are for pruning.
        ("errors", np.float64),
        ("estimate", np.float64),
        ("trial_estimate", np.float64),
    ],
    align=True,
)
WALK = np.dtype(
    [
        ("at", np.int64),  # The node at hand, or -1 at the end.
        ("step", np.int64),  # What to do there next.
        ("size", np.int64),  # How many nodes there are.
        ("effort", np.int64),  # Since the kernel was called.
    ]
)


class Tree(NamedTuple):
    nodes: Records
    counts: Floats  # Weight by node and class.
    walk: Records  # Only one.
    rows: Indices  # A stack. The first of a node's children is on top, where it has room for its own.
    weights: Floats
    has_gaps: Bools  # For each row of the table.
    spare_rows: Indices
    spare_weights: Floats

    def trimmed(self) -> "Tree":
        """Without the room for more nodes."""
        size = self.walk[0]["size"]
        return self._replace(nodes=self.nodes[:size], counts=self.counts[:size])


class OutOfRoom(Exception):
    """The tree has outgrown its arrays."""


def put_at_root(tree: Tree, rows: Ints, weights: Floats) -> None:
    tree.rows[: len(rows)], tree.weights[: len(rows)] = rows, weights
    tree.nodes["end"][0] = len(rows)


@inlined
def span(start: int, end: int | np.uint64) -> range:
    """Positions without a sign, which index faster."""
    return range(np.uint64(start), np.uint64(end))


@inlined
def branch(node: Node, value: float) -> int:
    """Which child a value goes to; -1 if it is missing."""
    if np.isnan(value):
        return -1
    if node.test == AT_MOST:
        return int(value > node.threshold)
    if node.test == BELOW:
        return int(value >= node.threshold)
    return int(value != node.threshold) if node.test == ONE_LABEL else int(value)


@inlined
def value_at(columns: Columns, row: int, node: Node) -> float:
    return float(columns.bins[columns.bin_of[np.uint32(node.feature), row]].value)


@inlined
def add_children(tree: Tree, at: int, count: int) -> None:
    node, walk = tree.nodes[at], tree.walk[0]
    if walk.size + count > len(tree.nodes):
        raise OutOfRoom
    node.first_child, node.children = walk.size, count
    walk.size += count
    for child in tree.nodes[node.first_child : walk.size]:
        child.parent, child.depth, child.children = at, node.depth + 1, 0
        child.is_empty = child.is_done = False


@inlined
def is_last_child(nodes: Records, at: int) -> bool:
    parent = nodes[at].parent
    return bool(parent < 0 or at + 1 == nodes[parent].first_child + nodes[parent].children)


@inlined
def next_to_enter(nodes: Records, at: int) -> int:
    """The node after this one when parents come before children; -1 after the last."""
    if nodes[at].children:
        return int(nodes[at].first_child)
    while at >= 0:
        nodes[at].is_done = True
        if not is_last_child(nodes, at):
            return at + 1
        at = nodes[at].parent
    return -1


@inlined
def are_plain(tree: Tree, node: Node) -> bool:
    """Whether the node's rows are."""
    if node.parent >= 0 and tree.nodes[node.parent].is_plain:
        return True
    for at in span(node.start, node.end):
        weight = tree.weights[at]
        if tree.has_gaps[tree.rows[at]] or not 1 <= weight <= HEAVIEST_PLAIN_ROW or weight != int(weight):
            return False
    return True


@inlined
def weigh(columns: Columns, tree: Tree, node: Node, per_class: Floats) -> float:
    """Add up the node's rows by class, and return their total."""
    per_class[:] = 0
    total = 0.0
    for at in span(node.start, node.end):
        per_class[columns.classes[tree.rows[at]]] += tree.weights[at]
        total += tree.weights[at]
    return total


@inlined
def divide(columns: Columns, tree: Tree, node: Node, shares: Floats, least_share: float, base: int) -> None:
    """Give the children their rows, in order, in the stack from `base` on.

    A row that lacks the feature goes, with that share of its weight, to each child whose share is above the least.
    """
    rows, weights, spare_rows, spare_weights = tree.rows, tree.weights, tree.spare_rows, tree.spare_weights
    children = tree.nodes[node.first_child : node.first_child + node.children]
    tree.walk[0].effort += node.end - node.start + len(children)
    if node.is_plain and node.test >= AT_MOST:
        # Writing each row to both sides saves a jump that the processor can't foresee.
        kept, moved, bin_of = np.uint64(node.start), np.uint64(0), columns.bin_of[node.feature]
        cut = first_bin_above(columns, node.feature, node.threshold, node.test == BELOW)
        for at in span(node.start, node.end):
            row, weight = rows[at], weights[at]
            rows[kept], weights[kept], spare_rows[moved], spare_weights[moved] = row, weight, row, weight
            kept, moved = kept + np.uint64(bin_of[row] < cut), moved + np.uint64(bin_of[row] >= cut)
        for at in span(0, moved):
            rows[kept + at], weights[kept + at] = spare_rows[at], spare_weights[at]
        children[0].start, children[0].end, children[1].start, children[1].end = node.start, kept, kept, node.end
        return

    count, unknown, bin_of = node.end - node.start, 0, columns.bin_of[node.feature]
    for child in children:
        child.end = 0
    for at in span(0, count):
        spare_rows[at], spare_weights[at] = rows[np.uint64(node.start) + at], weights[np.uint64(node.start) + at]
        side = branch(node, columns.bins[bin_of[spare_rows[at]]].value)
        if side < 0:
            unknown += 1
        else:
            children[np.uint64(side)].end += 1
    for side in range(len(children) - 1, -1, -1):
        child = children[side]
        child.start, child.end, base = base, base, base + child.end + unknown * (shares[side] > least_share)
    if base > len(rows):
        raise OutOfRoom
    for at in span(0, count):
        row, weight = spare_rows[at], spare_weights[at]
        side = branch(node, columns.bins[bin_of[row]].value)
        if side >= 0:
            _append(tree, children[np.uint64(side)], row, weight)
        else:
            for side in range(len(children)):
                if shares[side] > least_share:
                    _append(tree, children[side], row, weight * shares[side])


@inlined
def _append(tree: Tree, node: Node, row: int, weight: float) -> None:
    end = np.uint64(node.end)
    tree.rows[end], tree.weights[end], node.end = row, weight, end + np.uint64(1)
