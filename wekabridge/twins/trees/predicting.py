"""A grown tree's distributions for test rows."""

import numpy as np

from wekabridge.data import Floats
from wekabridge.twins.base import Declined
from wekabridge.twins.compiling import kernel
from wekabridge.twins.trees.columns import Records
from wekabridge.twins.trees.nodes import EFFORT_PER_CALL, branch
from wekabridge.workers import stop_if_cancelled

#: A node at which the row's value is missing, so that it goes down every branch.
FORK = np.dtype([("child", np.int64), ("end", np.int64), ("weight", np.float64), ("factor", np.float64)])


def predict(nodes: Records, answers: Floats, test: Floats, *, shares_go_down: bool) -> Floats:
    """`answers` has each node's distribution.

    Where a value is missing, J48 carries the product of the shares down to the leaves. The other trees multiply each
    child's answer by its share on the way back, which rounds differently.
    """
    test, done = np.ascontiguousarray(test), 0
    distributions = np.empty((len(test), answers.shape[1]))
    forks, sums = np.empty(len(nodes), FORK), np.empty_like(answers)
    while done < len(test):
        stop_if_cancelled()
        done += _predict(nodes, answers, test[done:], shares_go_down, forks, sums, distributions[done:])
    if np.isnan(distributions).any():  # A row has reached a node without weight, where Weka may throw.
        raise Declined
    return distributions


@kernel
def _predict(
    nodes: Records, answers: Floats, test: Floats, shares_go_down: bool, forks: Records, sums: Floats, out: Floats
) -> int:
    """Return how many rows are done."""
    classes, effort = range(answers.shape[1]), 0
    forks[0].factor = 1
    for row in range(len(test)):
        at, level, weight = 0, 0, 1.0
        for target in classes:
            sums[0, target] = 0
        while True:
            node, side = nodes[at], 0
            while node.children:
                side = branch(node, test[row, np.uint32(node.feature)])
                if side < 0 or nodes[np.uint64(node.first_child + side)].is_empty:
                    break
                at = node.first_child + side
                node = nodes[np.uint64(at)]
            effort += 10
            if side < 0:
                level += 1
                fork = forks[level]
                fork.child, fork.end, fork.weight = node.first_child - 1, node.first_child + node.children, weight
                for target in classes:
                    sums[level, target] = 0
            else:
                for target in classes:
                    sums[level, target] += forks[level].factor * (weight * answers[at, target])
            while level:
                fork = forks[level]
                fork.child += 1
                if fork.child == fork.end:
                    level -= 1
                    for target in classes:
                        sums[level, target] += forks[level].factor * sums[level + 1, target]
                elif not nodes[fork.child].is_empty:
                    at, share = fork.child, nodes[fork.child].share
                    weight, fork.factor = (share * fork.weight, 1.0) if shares_go_down else (1.0, share)
                    break
            if not level:
                break
        for target in classes:
            out[row, target] = sums[0, target]
        if effort > EFFORT_PER_CALL:
            return row + 1
    return len(test)
