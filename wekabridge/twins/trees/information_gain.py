"""How RandomTree and REPTree rate a feature: by information gain, with rows that lack it spread over the branches.

A table holds weight by branch and class.
"""

import numpy as np

from wekabridge.data import Floats
from wekabridge.twins.compiling import inlined
from wekabridge.twins.trees.columns import Indices, Records
from wekabridge.twins.trees.entropy import LN2, Logs, is_near, leeway, weight_per_bit, x_log_x
from wekabridge.twins.trees.nodes import span


@inlined
def entropy_before(logs: Logs, table: Floats, classes: Indices) -> float:
    """Of the class."""
    terms, total = 0.0, 0.0
    for target in classes:
        weight = 0.0
        for side in span(0, len(table)):
            weight += table[side, target]
        terms, total = terms - x_log_x(logs, weight), total + weight
    return 0.0 if is_near(total, 0.0) else (terms + x_log_x(logs, total)) / (total * LN2)


@inlined
def entropy_after(logs: Logs, table: Floats, classes: Indices) -> float:
    """Of the class, once the branch is known."""
    terms, total = 0.0, 0.0
    for side in span(0, len(table)):
        weight = 0.0
        for target in classes:
            terms, weight = terms + x_log_x(logs, table[side, target]), weight + table[side, target]
        terms, total = terms - x_log_x(logs, weight), total + weight
    return 0.0 if is_near(total, 0.0) else -terms / (total * LN2)


@inlined
def tabulate_labels(entries: Records, table: Floats) -> None:
    for entry in entries:
        if not np.isnan(entry.value):
            table[np.uint64(entry.value), entry.target] += entry.weight


@inlined
def tabulate_best_cut(
    logs: Logs, entries: Records, classes: Indices, to_beat: float, sides: Floats, table: Floats
) -> float:
    """Return the first best threshold, or any if none gains as much as `to_beat`.

    The upper of the two `sides` comes in with all the entries' weight.
    """
    total = 0.0
    for target in classes:
        sides[0, target], table[1, target], total = 0, sides[1, target], total + sides[1, target]
    before, per_bit = entropy_before(logs, sides, classes), weight_per_bit(total)
    threshold, best_gain, last_value = np.nan, -np.inf, np.inf
    below, hopeless_until = 0.0, 0.0
    for entry in entries:
        if (entry.value > last_value) & (below >= hopeless_until):
            gain = before - entropy_after(logs, sides, classes)
            if gain > best_gain:
                best_gain, threshold = gain, (entry.value + last_value) / 2
                threshold = entry.value if threshold <= last_value else threshold
                for target in classes:
                    table[0, target], table[1, target] = sides[0, target], sides[1, target]
            hopeless_until = below + leeway(max(best_gain, to_beat) - gain, per_bit)
        target, weight, last_value = entry.target, entry.weight, entry.value
        sides[0, target] += weight
        sides[1, target] -= weight
        below += weight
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
def spread_unknown(entries: Records, shares: Floats, table: Floats) -> None:
    for entry in entries:
        if np.isnan(entry.value):
            for side in range(len(table)):
                table[side, entry.target] += shares[side] * entry.weight
