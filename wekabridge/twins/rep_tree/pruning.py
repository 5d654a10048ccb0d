"""Reduced-error pruning: a subtree stays only if it makes fewer errors on the held-out rows than a leaf would."""

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.trees.columns import Columns, Records
from wekabridge.twins.trees.nodes import Tree, divide, next_to_enter, put_at_root, span, weigh


def prune(columns: Columns, tree: Tree, rows: Ints, weights: Floats) -> None:
    """Prune by these rows, and then add them to the counts."""
    held_out = np.zeros_like(tree.counts)
    put_at_root(tree, rows, weights)
    _prune(columns, tree, held_out, np.empty(len(held_out)))
    tree.counts[:] += held_out
    tree.nodes["total"] = tree.counts.cumsum(axis=1)[:, -1]
    tree.nodes["is_empty"] = tree.nodes["total"] <= 0


@kernel
def _prune(columns: Columns, tree: Tree, held_out: Floats, shares: Floats) -> None:
    nodes, at = tree.nodes, 0
    while at >= 0:
        node = nodes[at]
        weigh(columns, tree, node, held_out[at])
        answering = node.parent if node.is_empty else at
        predicted, errors = _likeliest(tree.counts[answering], nodes[answering].total), 0.0
        for position in span(node.start, node.end):
            errors += tree.weights[position] * (columns.classes[tree.rows[position]] != predicted)
        node.errors, node.is_plain = errors, False
        if node.children:
            for side in range(node.children):
                shares[side] = nodes[node.first_child + side].share
            divide(columns, tree, node, shares, 0.0, node.start)
        at = next_to_enter(nodes, at)

    for at in range(len(held_out) - 1, -1, -1):  # Children stand after their parents.
        node, errors_below = nodes[at], 0.0
        for side in range(node.children):
            errors_below += nodes[node.first_child + side].errors
        if node.children and errors_below < node.errors:
            node.errors = errors_below
        else:
            node.children = 0


@kernel
def count_nodes(nodes: Records) -> int:
    size = at = 0
    while at >= 0:
        size, at = size + 1, next_to_enter(nodes, at)
    return size


@inlined
def _likeliest(per_class: Floats, total: float) -> int:
    """Dividing can make a tie, which the first class wins."""
    best = 0
    for target in range(len(per_class)):
        if per_class[target] / total > per_class[best] / total:
            best = target
    return best
