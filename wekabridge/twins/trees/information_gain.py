"""How RandomTree and REPTree rate a feature: by information gain, with rows that lack it spread over the branches."""

import numpy as np

from wekabridge.data import Floats
from wekabridge.twins.compiling import inlined
from wekabridge.twins.trees.columns import Columns, Indices
from wekabridge.twins.trees.entries import Entries
from wekabridge.twins.trees.entropy import LN2, is_near, weight_per_bit, x_log_x
from wekabridge.twins.trees.nodes import span


@inlined
def entropy_before(products: Floats, table: Floats, classes: Indices) -> float:
    """Of the class, from a table of weight by branch and class."""
    terms, total = 0.0, 0.0
    for target in classes:
        weight = 0.0
        for side in span(0, len(table)):
            weight += table[side, target]
        terms, total = terms - x_log_x(products, weight), total + weight
    return 0.0 if is_near(total, 0) else (terms + x_log_x(products, total)) / (total * LN2)


@inlined
def entropy_after(products: Floats, table: Floats, classes: Indices) -> float:
    """Of the class, once the branch is known."""
    terms, total = 0.0, 0.0
    for side in span(0, len(table)):
        weight = 0.0
        for target in classes:
            terms, weight = terms + x_log_x(products, table[side, target]), weight + table[side, target]
        terms, total = terms - x_log_x(products, weight), total + weight
    return 0.0 if is_near(total, 0) else -terms / (total * LN2)


@inlined
def tabulate_labels(columns: Columns, entries: Entries, count: int, table: Floats) -> None:
    for at in span(0, count):
        entry = columns.bins[entries.bins[at]]
        if not np.isnan(entry.value):
            table[np.uint64(entry.value), entry.target] += entries.weights[at]


@inlined
def tabulate_best_cut(
    columns: Columns, entries: Entries, count: int, classes: Indices, to_beat: float, sides: Floats, table: Floats
) -> float:
    """Return the first best threshold, or any if none gains as much as `to_beat`.

    The upper of the two `sides` comes in with all the entries' weight.
    """
    products, total = columns.x_log_x, 0.0
    for target in classes:
        sides[0, target], table[1, target], total = 0, sides[1, target], total + sides[1, target]
    before, reach = entropy_before(products, sides, classes), weight_per_bit(total)
    threshold, best_gain, last_value = np.nan, -np.inf, np.inf
    below, hopeless_until = 0.0, 0.0
    for at in span(0, count):
        entry, weight = columns.bins[entries.bins[at]], entries.weights[at]
        if (entry.value > last_value) & (below >= hopeless_until):
            gain = before - entropy_after(products, sides, classes)
            if gain > best_gain:
                best_gain, threshold = gain, (entry.value + last_value) / 2
                threshold = entry.value if threshold <= last_value else threshold
                for target in classes:
                    table[0, target], table[1, target] = sides[0, target], sides[1, target]
            leeway = (max(best_gain, to_beat) - gain) * reach
            if leeway >= 1:
                hopeless_until = below + leeway
        sides[0, entry.target] += weight
        sides[1, entry.target] -= weight
        below, last_value = below + weight, entry.value
    return threshold


@inlined
def find_shares(table: Floats, classes: Indices, negligible: float, shares: Floats) -> None:
    """Each branch's part of the table's weight; equal parts if that is negligible."""
    total = 0.0
    for side in range(len(table)):
        shares[side] = 0
        for target in classes:
            shares[side] += table[side, target]
        total += shares[side]
    for side in range(len(table)):
        shares[side] = 1 / len(table) if total < negligible else shares[side] / total


@inlined
def spread_unknown(columns: Columns, entries: Entries, count: int, shares: Floats, table: Floats) -> None:
    for at in span(0, count):
        entry = columns.bins[entries.bins[at]]
        if np.isnan(entry.value):
            for side in range(len(table)):
                table[side, entry.target] += shares[side] * entries.weights[at]
