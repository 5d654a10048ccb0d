"""A split's weights by class and by branch, added up in Weka's order, for both growing and pruning."""

import numpy as np

from wekabridge.data import Floats
from wekabridge.twins.compiling import inlined, subroutine
from wekabridge.twins.j48.splits import Candidates
from wekabridge.twins.trees.columns import Columns
from wekabridge.twins.trees.entropy import TOLERANCE, exceeds, is_near
from wekabridge.twins.trees.nodes import Node, Tree, branch, divide, span, value_at


@inlined
def majority(per_class: Floats) -> float:
    """The weight of the commonest class."""
    most = 0.0
    for weight in per_class:
        if exceeds(weight, most):
            most = weight
    return most or float(per_class[0])


@inlined
def weigh_branches(columns: Columns, tree: Tree, node: Node, per_class: Floats, per_branch: Floats) -> float:
    """Add up the rows that have a value for the node's split, and return their total."""
    per_class[:] = 0
    per_branch[: node.children] = 0
    total = 0.0
    for at in span(node.start, node.end):
        side = branch(node, value_at(columns, tree.rows[at], node))
        if side >= 0:
            per_class[columns.classes[tree.rows[at]]] += tree.weights[at]
            per_branch[side] += tree.weights[at]
            total += tree.weights[at]
    return total


@subroutine
def hand_down(columns: Columns, tree: Tree, node: Node, per_class: Floats, total: float, work: Candidates) -> float:
    """Add the rows without a value to the sums, give the children their rows, and return the new total."""
    sides, per_branch, shares = range(node.children), work.per_branch, work.shares
    if not node.is_plain:
        for side in sides:
            shares[side] = 1 / node.children if is_near(total, 0.0) else per_branch[side] / total
        for at in span(node.start, node.end):
            if np.isnan(value_at(columns, tree.rows[at], node)):
                per_class[columns.classes[tree.rows[at]]] += tree.weights[at]
                total += tree.weights[at]
                for side in sides:
                    per_branch[side] += shares[side] * tree.weights[at]
        for side in sides:
            shares[side] = per_branch[side] / total
    # Pruning needs the node's rows again, and unless they are plain, in their present order.
    divide(columns, tree, node, shares, TOLERANCE, node.start if node.is_plain else node.end)
    return total
