"""Growing a tree by information gain, as RandomTree and REPTree do."""

from typing import NamedTuple

import numpy as np

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.java_random import JavaRandom, next_below
from wekabridge.twins.trees.columns import Columns, Indices
from wekabridge.twins.trees.entries import (
    Listing,
    count_ahead,
    list_bins,
    list_classes,
    list_rows,
    room_for_listing,
    weigh_known,
)
from wekabridge.twins.trees.entropy import TOLERANCE, Logs, exceeds, is_near
from wekabridge.twins.trees.information_gain import (
    entropy_after,
    entropy_before,
    find_shares,
    spread_unknown,
    tabulate_best_cut,
    tabulate_labels,
)
from wekabridge.twins.trees.nodes import (
    BELOW,
    EACH_LABEL,
    EFFORT_PER_CALL,
    Tree,
    add_children,
    are_plain,
    divide,
    next_to_enter,
    weigh,
)
from wekabridge.twins.trees.predicting import predict
from wekabridge.workers import stop_if_cancelled

NO_DEPTH_LIMIT = 2**31
SMALLEST_DOUBLE = 5e-324


class Rules(NamedTuple):
    """The settings that kernels need."""

    #: RandomTree's ways: features are drawn, and the rows are sorted in each node. Otherwise REPTree's.
    is_random: bool
    tries: int  # How many features to rate at least. More are, until one gains something.
    least_weight: float
    max_depth: int
    ties_go_to_first_drawn: bool = False  # And not to the first in the table.


class Choice(NamedTuple):
    """What choosing a node's split works with. The tables and shares are the best so far's, then the next's."""

    features: Ints  # Those drawn are moved to the end.
    random: Ints
    per_class: Floats
    classes: Indices  # Room for `list_classes`.
    sides: Floats
    tables: Floats  # Weight by branch and class.
    shares: Floats


def grow(columns: Columns, tree: Tree, mask: Bools, rules: Rules, random: JavaRandom) -> None:
    """Afterwards, each node's `counts` and `total` are those of its training rows."""
    n_classes, width = tree.counts.shape[1], max(2, columns.label_counts[mask].max())
    listing = room_for_listing(columns, len(tree.spare_rows))
    choice = Choice(
        np.flatnonzero(mask),
        random.state.copy(),
        np.empty(n_classes),
        np.empty(n_classes, np.uint32),
        np.zeros((2, n_classes)),
        np.empty((2, width, n_classes)),
        np.empty((2, width)),
    )
    while not _walk_on(columns, tree, listing, choice, rules):
        stop_if_cancelled()


def distributions(tree: Tree, test: Floats) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        answers = tree.counts / tree.nodes["total"][:, None]
    return predict(tree.nodes, answers, test, shares_go_down=False)


@kernel
def _walk_on(columns: Columns, tree: Tree, listing: Listing, choice: Choice, rules: Rules) -> bool:
    """Go on for a while, and say whether the tree is whole."""
    walk = tree.walk[0]
    walk.effort = 0
    while walk.at >= 0 and walk.effort < EFFORT_PER_CALL:
        at, node = walk.at, tree.nodes[walk.at]
        in_row_order = weigh(columns, tree, node, tree.counts[0]) if at == 0 else 0.0
        total, most = 0.0, -np.inf
        for target in range(tree.counts.shape[1]):
            total, most = total + tree.counts[at, target], max(most, tree.counts[at, target])
        node.total, node.is_empty = total, node.start == node.end
        is_light = (total if at or rules.is_random else in_row_order) < 2 * rules.least_weight
        if not (node.is_empty or is_light or is_near(most, total) or node.depth >= rules.max_depth):
            _split(columns, tree, at, listing, choice, rules)
        walk.at = next_to_enter(tree.nodes, at)
    return bool(walk.at < 0)


@inlined
def _split(columns: Columns, tree: Tree, at: int, listing: Listing, choice: Choice, rules: Rules) -> None:
    """Give the node children, if some feature gains anything."""
    node, features, per_class = tree.nodes[at], choice.features, choice.per_class
    node.is_plain, total = are_plain(tree, node), node.total
    if at and tree.nodes[node.parent].is_plain:
        for target in range(len(per_class)):
            per_class[target] = tree.counts[at, target]
    else:  # Its counts are the parent's figures, with their rounding.
        total = weigh(columns, tree, node, per_class)
    classes = choice.classes[: list_classes(per_class, choice.classes)]
    logs = Logs(columns.x_log_x, node.is_plain and total < len(columns.x_log_x), SMALLEST_DOUBLE)
    negligible = TOLERANCE if rules.is_random else SMALLEST_DOUBLE

    undrawn, best, best_gain, has_shares = len(features), 0, -np.inf, False
    while undrawn and not exceeds(best_gain, 0.0):
        count = rules.tries if undrawn == len(features) else 1
        if rules.is_random:
            _draw(features[:undrawn], count, choice.random)
        drawn, undrawn = features[undrawn - count : undrawn], undrawn - count
        count_ahead(columns, tree, node, drawn, listing)
        for feature in drawn[::-1]:
            if rules.is_random and not node.is_plain:
                listed = list_rows(columns, tree, node, feature, listing)
            else:
                listed = list_bins(columns, tree, at, feature, listing)
            if not listed:
                continue
            entries, labels, threshold = listing.entries[:listed], columns.label_counts[feature], np.nan
            table, shares, known = choice.tables[1 - best, : labels or 2], choice.shares[1 - best], listed
            table[:] = 0
            if node.is_plain:
                for target in classes:
                    choice.sides[1, target] = per_class[target]
            else:
                known, _ = weigh_known(entries, choice.sides[1])
            if labels:
                tabulate_labels(entries, table)
            else:
                to_beat = best_gain if known == listed else -np.inf
                threshold = tabulate_best_cut(logs, entries[:known], classes, to_beat, choice.sides, table)
            if known < listed:
                find_shares(table, classes, negligible, shares)
                spread_unknown(entries, shares, table)
            gain = entropy_before(logs, table, classes) - entropy_after(logs, table, classes)
            if gain > best_gain or (gain == best_gain and feature < node.feature and not rules.ties_go_to_first_drawn):
                best, best_gain, node.feature, node.threshold = 1 - best, gain, feature, threshold
                has_shares = known < listed
    tree.walk[0].effort += (len(features) - undrawn) * (node.end - node.start)

    if exceeds(best_gain, 0.0):
        labels = columns.label_counts[node.feature]
        table, shares = choice.tables[best, : labels or 2], choice.shares[best]
        if rules.is_random or _heavy_branches(table, rules.least_weight) > 1:
            if not has_shares:
                find_shares(table, classes, negligible, shares)
            node.test = EACH_LABEL if labels else BELOW
            add_children(tree, at, len(table))
            for side in range(len(table)):
                tree.nodes[node.first_child + side].share = shares[side]
                for target in range(len(per_class)):
                    tree.counts[node.first_child + side, target] = table[side, target]
            divide(columns, tree, node, shares, 0.0, node.start)


@inlined
def _draw(features: Ints, count: int, random: Ints) -> None:
    """Move that many to the end, the first drawn last."""
    for last in range(len(features) - 1, len(features) - 1 - count, -1):
        drawn = next_below(random, last + 1)
        features[drawn], features[last] = features[last], features[drawn]


@inlined
def _heavy_branches(table: Floats, least_weight: float) -> int:
    count = 0
    for side in range(len(table)):
        weight = 0.0
        for target in range(table.shape[1]):
            weight += table[side, target]
        count += weight >= least_weight
    return count
