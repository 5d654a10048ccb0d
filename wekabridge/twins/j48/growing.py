"""One walk that grows a C4.5 tree on its way down, and collapses and prunes it on its way up.

Weka does these one after another. The result is the same, and only the nodes on the current path need their rows.
"""

from wekabridge.data import Floats
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.j48.pruning import prune
from wekabridge.twins.j48.splits import Candidates, Rules, rate, winner
from wekabridge.twins.j48.weighing import hand_down, majority, weigh_branches
from wekabridge.twins.trees.columns import Columns
from wekabridge.twins.trees.entries import Listing, count_ahead, list_bins, list_classes, list_rows
from wekabridge.twins.trees.entropy import exceeds, is_near
from wekabridge.twins.trees.nodes import (
    EFFORT_PER_CALL,
    Tree,
    add_children,
    are_plain,
    is_last_child,
    weigh,
)

#: What the walk does next at its node. From 0 on, the step is how many features it has rated there.
ENTER, DIVIDE, LEAVE = -1, -2, -3


@kernel
def walk_on(columns: Columns, tree: Tree, listing: Listing, work: Candidates, rules: Rules) -> bool:
    """Go on with the walk for a while, and say whether it has ended."""
    walk, nodes = tree.walk[0], tree.nodes
    walk.effort = 0
    while walk.at >= 0 and walk.effort < EFFORT_PER_CALL:
        at, node = walk.at, nodes[walk.at]
        if walk.step == LEAVE:
            if prune(columns, tree, at, work, rules):
                walk.step = ENTER
            elif is_last_child(nodes, at):
                walk.at = node.parent
            else:
                walk.at, walk.step = at + 1, ENTER
        elif walk.step == ENTER:
            walk.step = _enter(columns, tree, at, work, rules)
        elif walk.step == DIVIDE:
            node.total = hand_down(columns, tree, node, tree.counts[at], node.total, work)
            for side in range(node.children):
                child = nodes[node.first_child + side]
                child.branch_weight, child.share = work.per_branch[side], work.per_branch[side] / node.total
            walk.at, walk.step = node.first_child, ENTER
        elif walk.step < len(work.features):
            if walk.step == 0:
                count_ahead(columns, tree, node, work.features, listing)
            classes = work.classes[: list_classes(tree.counts[at], work.classes)]
            while walk.step < len(work.features) and walk.effort < EFFORT_PER_CALL:
                if node.is_plain:
                    count = list_bins(columns, tree, at, work.features[walk.step], listing)
                else:
                    count = list_rows(columns, tree, node, work.features[walk.step], listing)
                work.splits[walk.step].branches = 0
                if count:
                    _copy(tree.counts[at], work.per_class[walk.step])
                    rate(columns, listing.entries[:count], node, classes, rules, work, walk.step)
                walk.step, walk.effort = walk.step + 1, walk.effort + node.end - node.start
        else:
            walk.step = DIVIDE if _take_best_split(tree, at, work) else LEAVE
    return bool(walk.at < 0)


@inlined
def _enter(columns: Columns, tree: Tree, at: int, work: Candidates, rules: Rules) -> int:
    """Weigh the node's rows, and return the next step."""
    node, per_class = tree.nodes[at], tree.counts[at]
    node.is_plain = are_plain(tree, node)
    if node.children:  # It is in a subtree that has been raised, and so gets more rows.
        node.total = weigh_branches(columns, tree, node, per_class, work.per_branch)
        return DIVIDE
    node.total = weigh(columns, tree, node, per_class)
    node.is_empty = is_near(node.total, 0.0) and (node.is_empty or not node.is_done)
    is_settled = node.is_done or is_near(node.total, majority(per_class))
    return LEAVE if is_settled or exceeds(2 * rules.least_weight, node.total) else 0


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
