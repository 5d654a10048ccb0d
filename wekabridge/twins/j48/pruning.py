"""C4.5's pruning: a subtree gives way to a leaf, or to its largest branch, if that is expected to err no more."""

import math

import numpy as np

from wekabridge.twins.compiling import inlined
from wekabridge.twins.j48.splits import Candidates, Rules
from wekabridge.twins.j48.weighing import hand_down, majority, weigh_branches
from wekabridge.twins.trees.columns import Columns
from wekabridge.twins.trees.entropy import is_at_most, is_near
from wekabridge.twins.trees.nodes import Node, OutOfRoom, Tree, is_last_child, weigh

#: A smaller tree is kept unless it is expected to make this many more errors.
MARGIN = 0.1


@inlined
def prune(columns: Columns, tree: Tree, at: int, work: Candidates, rules: Rules) -> bool:
    """Settle a node whose children are settled. True if it takes its largest child's split and must be redone."""
    node, is_new = tree.nodes[at], not tree.nodes[at].is_done
    node.is_done = True
    errors = node.total - majority(tree.counts[at])
    node.estimate = as_leaf = _estimate(node.total, errors, rules)
    children = tree.nodes[node.first_child : node.first_child + node.children]
    if not node.children:
        node.errors = errors if is_new else node.errors
        return False

    errors_below, as_grown, largest, most = 0.0, 0.0, node.first_child, 0.0
    for side, child in enumerate(children):
        errors_below, as_grown = errors_below + child.errors, as_grown + child.estimate
        if is_at_most(most, child.branch_weight):
            largest, most = node.first_child + side, child.branch_weight
    if is_new:
        node.errors = errors_below
        if rules.collapses and errors_below >= errors - 1e-3:
            node.children = 0
            return False
    if not rules.prunes:
        return False

    as_raised = _estimate_if_raised(columns, tree, node, largest, work, rules) if rules.raises_subtrees else np.inf
    if is_at_most(as_leaf, as_grown + MARGIN) and is_at_most(as_leaf, as_raised + MARGIN):
        node.children = 0
    elif is_at_most(as_raised, as_grown + MARGIN):
        raised = tree.nodes[largest]
        node.feature, node.test, node.threshold = raised.feature, raised.test, raised.threshold
        node.first_child, node.children = raised.first_child, raised.children
        for child in tree.nodes[node.first_child : node.first_child + node.children]:
            child.parent = at
        return True
    else:
        node.estimate = as_grown
    return False


@inlined
def _estimate_if_raised(columns: Columns, tree: Tree, node: Node, top: int, work: Candidates, rules: Rules) -> float:
    """The errors to expect from the subtree at `top`, a child of the node, if it had all the node's rows."""
    nodes, rows, weights, per_class = tree.nodes, tree.rows, tree.weights, work.per_class[0]
    if node.is_plain:
        # The leaves have counted the subtree's own rows, so only the others need go down. Gather those at the end.
        own_start, own = nodes[top].start, nodes[top].end - nodes[top].start
        for offset in range(min(own, own_start - node.start)):
            a, b = node.start + offset, own_start + own - 1 - offset
            rows[a], rows[b], weights[a], weights[b] = rows[b], rows[a], weights[b], weights[a]
        nodes[top].start, nodes[top].end = node.start + own, node.end
    else:
        size = node.end - node.start
        if node.end + size > len(rows):
            raise OutOfRoom
        for position in range(node.start, node.end):
            rows[position + size], weights[position + size] = rows[position], weights[position]
        nodes[top].start, nodes[top].end = node.end, node.end + size

    at = top
    while True:
        part = nodes[at]
        part.is_plain, part.trial_estimate = node.is_plain, 0
        if node.is_plain and part.start == part.end:
            part.trial_estimate = part.estimate
        elif part.children:
            total = 0.0 if node.is_plain else weigh_branches(columns, tree, part, per_class, work.per_branch)
            hand_down(columns, tree, part, per_class, total, work)
            at = part.first_child
            continue
        else:
            total = weigh(columns, tree, part, per_class)
            if node.is_plain:
                total += part.total
                for target in range(len(per_class)):
                    per_class[target] += tree.counts[at, target]
            part.trial_estimate = _estimate(total, total - majority(per_class), rules)
        while at != top:
            nodes[nodes[at].parent].trial_estimate += nodes[at].trial_estimate
            if not is_last_child(nodes, at):
                break
            at = nodes[at].parent
        if at == top:
            return float(nodes[top].trial_estimate)
        at += 1


@inlined
def _estimate(total: float, errors: float, rules: Rules) -> float:
    """A leaf's errors at the upper end of their confidence interval."""
    if is_near(total, 0.0):
        return 0.0
    whole, z = max(errors, 1.0), rules.deviations
    extra = max(total - whole, 0.0)
    if whole + 0.5 < total:
        rate = (whole + 0.5) / total
        spread = math.sqrt(rate / total - rate * rate / total + z * z / (4 * total * total))
        extra = (rate + z * z / (2 * total) + z * spread) / (1 + z * z / total) * total - whole
    if errors < 1:  # The normal approximation fails here, so go between the exact figure for none and that for one.
        for_none = total * (1 - rules.confidence ** (1 / total))
        extra = for_none + errors * (extra - for_none)
    return errors + extra
