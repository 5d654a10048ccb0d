"""One walk that grows a C4.5 tree on its way down, and collapses and prunes it on its way up.

Weka does these one after another. The result is the same, and only the nodes on the current path need their rows.
"""

import math

import numpy as np

from wekabridge.data import Floats
from wekabridge.twins.compiling import inlined, kernel, subroutine
from wekabridge.twins.j48.splits import Candidates, Rules, rate, winner
from wekabridge.twins.trees.columns import Columns
from wekabridge.twins.trees.entries import Listing, count_ahead, list_bins, list_classes, list_rows
from wekabridge.twins.trees.entropy import TOLERANCE, exceeds, is_at_most, is_near
from wekabridge.twins.trees.nodes import (
    EFFORT_PER_CALL,
    Node,
    OutOfRoom,
    Tree,
    add_children,
    are_plain,
    branch,
    divide,
    is_last_child,
    span,
    value_at,
    weigh,
)

#: What the walk does next at its node. From 0 on, the step is how many features it has rated there.
ENTER, DIVIDE, LEAVE = -1, -2, -3
#: A smaller tree is kept unless it is expected to make this many more errors.
MARGIN = 0.1


@kernel
def walk_on(columns: Columns, tree: Tree, listing: Listing, work: Candidates, rules: Rules) -> bool:
    """Go on with the walk for a while, and say whether it has ended."""
    walk, nodes, effort = tree.walk[0], tree.nodes, 0
    while walk.at >= 0 and effort < EFFORT_PER_CALL:
        at, node = walk.at, nodes[walk.at]
        effort += node.end - node.start + 1
        if walk.step == LEAVE:
            if _prune(columns, tree, at, work, rules):
                walk.step = ENTER
            elif is_last_child(nodes, at):
                walk.at = node.parent
            else:
                walk.at, walk.step = at + 1, ENTER
        elif walk.step == ENTER:
            node.is_plain = are_plain(tree, node)
            if node.children:  # It is in a subtree that has been raised, and so gets more rows.
                node.total = _weigh_known(columns, tree, node, tree.counts[at], work.per_branch)
                walk.step = DIVIDE
            else:
                node.total = weigh(columns, tree, node, tree.counts[at])
                node.is_empty = is_near(node.total, 0.0) and (node.is_empty or not node.is_done)
                is_pure = is_near(node.total, _majority(tree.counts[at]))
                walk.step = LEAVE if node.is_done or is_pure or exceeds(2 * rules.least_weight, node.total) else 0
        elif walk.step == DIVIDE:
            node.total = _hand_down(columns, tree, node, tree.counts[at], node.total, work)
            for side in range(node.children):
                child = nodes[node.first_child + side]
                child.branch_weight, child.share = work.per_branch[side], work.per_branch[side] / node.total
            walk.at, walk.step = node.first_child, ENTER
        elif walk.step < len(work.features):
            if walk.step == 0:
                count_ahead(columns, tree, node, work.features, listing)
            classes = work.classes[: list_classes(tree.counts[at], work.classes)]
            while walk.step < len(work.features):
                if node.is_plain:
                    count = list_bins(columns, tree, at, work.features[walk.step], listing)
                else:
                    count = list_rows(columns, tree, node, work.features[walk.step], listing)
                work.splits[walk.step].branches = 0
                if count:
                    _copy(tree.counts[at], work.per_class[walk.step])
                    rate(columns, listing.entries[:count], node, classes, rules, work, walk.step)
                walk.step, effort = walk.step + 1, effort + node.end - node.start
                if effort > EFFORT_PER_CALL:
                    break
        else:
            walk.step = DIVIDE if _take_best_split(tree, at, work) else LEAVE
    return bool(walk.at < 0)


@inlined
def _take_best_split(tree: Tree, at: int, work: Candidates) -> bool:
    """If there is one. Its branches' weights move to the start of `per_branch`."""
    node, best = tree.nodes[at], winner(work.splits)
    if best < 0:
        return False
    split = work.splits[best]
    node.feature, node.test, node.threshold, node.total = work.features[best], split.test, split.threshold, split.total
    _copy(work.per_class[best], tree.counts[at])
    _copy(work.per_branch[split.first_branch : split.first_branch + split.branches], work.per_branch)
    add_children(tree, at, split.branches)
    return True


@inlined
def _copy(source: Floats, destination: Floats) -> None:
    for at, value in enumerate(source):
        destination[at] = value


@inlined
def _majority(per_class: Floats) -> float:
    """The weight of the commonest class."""
    most = 0.0
    for weight in per_class:
        if exceeds(weight, most):
            most = weight
    return most or float(per_class[0])


@inlined
def _weigh_known(columns: Columns, tree: Tree, node: Node, per_class: Floats, per_branch: Floats) -> float:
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
def _hand_down(columns: Columns, tree: Tree, node: Node, per_class: Floats, total: float, work: Candidates) -> float:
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


@inlined
def _prune(columns: Columns, tree: Tree, at: int, work: Candidates, rules: Rules) -> bool:
    """Settle a node whose children are settled. True if it takes its largest child's split and must be redone."""
    node, is_new = tree.nodes[at], not tree.nodes[at].is_done
    node.is_done = True
    errors = node.total - _majority(tree.counts[at])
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
            total = 0.0 if node.is_plain else _weigh_known(columns, tree, part, per_class, work.per_branch)
            _hand_down(columns, tree, part, per_class, total, work)
            at = part.first_child
            continue
        else:
            total = weigh(columns, tree, part, per_class)
            if node.is_plain:
                total += part.total
                for target in range(len(per_class)):
                    per_class[target] += tree.counts[at, target]
            part.trial_estimate = _estimate(total, total - _majority(per_class), rules)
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
