"""How C4.5 chooses a node's split: the best gain ratio among the features whose gain is at least the average."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined
from wekabridge.twins.logarithm import log
from wekabridge.twins.trees.columns import Columns, Indices, Records
from wekabridge.twins.trees.entries import weigh_known
from wekabridge.twins.trees.entropy import (
    LN2,
    TOLERANCE,
    Logs,
    exceeds,
    is_at_most,
    is_near,
    leeway,
    weight_per_bit,
    x_log_x,
)
from wekabridge.twins.trees.nodes import AT_MOST, EACH_LABEL, ONE_LABEL, Node

Candidate: TypeAlias = Any

#: Values no further apart than this aren't cut.
LEAST_GAP = 1e-5

#: A feature's best split of the node at hand. `total` is the weight of the rows that have a value.
CANDIDATE = np.dtype(
    [
        *((name, np.float64) for name in ("gain", "ratio", "threshold", "total")),
        ("first_branch", np.int64),
        ("branches", np.int64),  # 0 if the feature offers no split.
        ("test", np.int8),
        ("is_averaged", np.bool_),  # A feature with very many labels may win, but doesn't raise the average.
    ],
    align=True,
)


class Rules(NamedTuple):
    """The settings that kernels need."""

    least_weight: float
    charges_for_cuts: bool
    splits_in_two: bool
    collapses: bool
    prunes: bool
    raises_subtrees: bool
    confidence: float
    deviations: float  # The normal quantile for that confidence.


class Candidates(NamedTuple):
    """One for each feature of the subset, with the weights of the rows that have a value."""

    features: Ints
    splits: Records
    per_class: Floats  # By candidate and class.
    per_branch: Floats  # Each candidate's, from its `first_branch` on.
    table: Floats  # By branch and class, for the candidate at hand.
    shares: Floats  # For each branch of the split at hand.
    classes: Indices  # Room for `list_classes`.


def room_for_candidates(columns: Columns, features: Ints, n_rows: int, n_classes: int) -> Candidates:
    label_counts = columns.label_counts[features]
    widths = np.maximum(label_counts, 2)
    has_many_labels = (label_counts > 0) & ~(0.3 * n_rows - label_counts > TOLERANCE)
    splits = np.empty(len(features), CANDIDATE)
    splits["first_branch"] = widths.cumsum() - widths
    splits["is_averaged"] = ~has_many_labels | has_many_labels.all()
    return Candidates(
        features,
        splits,
        np.empty((len(features), n_classes)),
        np.empty(widths.sum()),
        np.empty((widths.max() + 1, n_classes)),
        np.empty(widths.max()),
        np.empty(n_classes, np.uint32),
    )


class Task(NamedTuple):
    """What all of one feature's splits of a node have in common."""

    logs: Logs
    classes: Indices
    per_class: Floats  # Of the rows that have a value,
    known: float  # their total,
    bits: float  # and that times the entropy of their class.
    total: float  # Of all the rows.


@inlined
def rate(
    columns: Columns, entries: Records, node: Node, classes: Indices, rules: Rules, work: Candidates, at: int
) -> None:
    """Fill in candidate `at` from its entries. Its `per_class` comes in as the node's."""
    split, per_class, labels = work.splits[at], work.per_class[at], columns.label_counts[work.features[at]]
    per_branch = work.per_branch[split.first_branch : split.first_branch + max(labels, 2)]
    rows, split.total = node.end - node.start, node.total
    if not node.is_plain:
        rows, split.total = weigh_known(entries, per_class)
    logs = Logs(columns.x_log_x, node.is_plain and node.total < len(columns.x_log_x), TOLERANCE)
    bits = -_add_branch(0.0, logs, per_class, classes, split.total) / LN2
    task = Task(logs, classes, per_class, split.total, bits, node.total)
    if labels:
        _tabulate(entries, work.table, per_branch)
        if rules.splits_in_two:
            _rate_each_label(task, work.table, per_branch, rules.least_weight, split)
        else:
            _rate_all_labels(task, work.table, per_branch, rules.least_weight, split)
        return

    least = 0.1 * split.total / len(per_class)
    least = rules.least_weight if is_at_most(least, rules.least_weight) else 25.0 if exceeds(least, 25.0) else least
    if exceeds(2 * least, float(rows)):
        return
    known = entries[:rows]
    cuts, best, split.gain, per_branch[0] = _best_cut(task, known, work.table, least)
    if cuts and rules.charges_for_cuts:
        split.gain -= log(float(cuts)) / LN2 / node.total
    if is_at_most(split.gain, 0.0):
        return
    below, above = known[best - 1].value, known[best].value
    split.test, split.branches, split.threshold = AT_MOST, 2, (below + above) / 2
    if split.threshold == above:
        split.threshold = below
    per_branch[1] = split.total - per_branch[0]
    if not node.is_plain:  # Weka adds the upper side up afresh.
        per_branch[1] = 0
        for entry in known[best:]:
            per_branch[1] += entry.weight
        split.total = per_branch[0] + per_branch[1]
    split.ratio = _ratio(task, split.gain, per_branch, split.total)


@inlined
def _add_branch(terms: float, logs: Logs, per_class: Floats, classes: Indices, weight: float) -> float:
    for target in classes:
        terms += x_log_x(logs, per_class[target])
    return terms - x_log_x(logs, weight)


@inlined
def _gain(task: Task, terms: float) -> float:
    saved = (task.bits + terms / LN2) * (1 - (task.total - task.known) / task.total)
    return 0.0 if is_near(saved, 0.0) else saved / task.known


@inlined
def _gain_of_two(task: Task, first: Floats, second: Floats, first_weight: float, second_weight: float) -> float:
    terms = _add_branch(0.0, task.logs, first, task.classes, first_weight)
    return _gain(task, _add_branch(terms, task.logs, second, task.classes, second_weight))


@inlined
def _ratio(task: Task, gain: float, per_branch: Iterable[float], known: float) -> float:
    """The gain, over the entropy of the split itself, in which the rows without a value are one more branch."""
    terms = 0.0
    for weight in per_branch:
        terms -= x_log_x(task.logs, weight)
    bits = (terms - x_log_x(task.logs, task.total - known) + x_log_x(task.logs, task.total)) / LN2
    return 0.0 if is_near(bits, 0.0) else gain / (bits / task.total)


@inlined
def _best_cut(task: Task, entries: Records, table: Floats, least: float) -> tuple[int, int, float, float]:
    """How many cuts leave enough on both sides; and for the best, the entry above it, its gain and the weight below."""
    lower, upper = table[0], table[1]
    for target in task.classes:
        lower[target], upper[target] = 0, task.per_class[target]
    cuts, best, best_gain, best_below = 0, 0, 0.0, 0.0
    below, above, last_value = 0.0, task.known, np.inf
    hopeless_until, per_bit = 0.0, weight_per_bit(task.known)
    for at, entry in enumerate(entries):
        is_cut = (last_value + LEAST_GAP < entry.value) & is_at_most(least, below) & is_at_most(least, above)
        cuts += is_cut
        if is_cut & (below >= hopeless_until):
            gain = _gain_of_two(task, lower, upper, below, above)
            if exceeds(gain, best_gain):
                best, best_gain, best_below = at, gain, below
            hopeless_until = below + leeway(best_gain - gain, per_bit)
        target, weight, last_value = entry.target, entry.weight, entry.value
        lower[target] += weight
        upper[target] -= weight
        below, above = below + weight, above - weight
    return cuts, best, best_gain, best_below


@inlined
def _tabulate(entries: Records, table: Floats, per_label: Floats) -> None:
    """Only the rows of the table whose label has weight are set."""
    per_label[:] = 0
    for entry in entries:
        if not np.isnan(entry.value):
            label = np.uint64(entry.value)
            if per_label[label] == 0:
                table[label][:] = 0
            table[label, entry.target] += entry.weight
            per_label[label] += entry.weight


@inlined
def _rate_all_labels(task: Task, table: Floats, per_label: Floats, least: float, split: Candidate) -> None:
    terms, heavy_enough = 0.0, 0
    for label, weight in enumerate(per_label):
        if weight > 0:
            terms = _add_branch(terms, task.logs, table[label], task.classes, weight)
            heavy_enough += is_at_most(least, weight)
    if heavy_enough > 1:
        split.test, split.branches, split.gain = EACH_LABEL, len(per_label), _gain(task, terms)
        split.ratio = _ratio(task, split.gain, per_label, task.known)


@inlined
def _rate_each_label(task: Task, table: Floats, per_label: Floats, least: float, split: Candidate) -> None:
    """The best split of one label from the others. Its two weights replace the first of `per_label`."""
    others, best_weight = table[-1], 0.0
    split.test, split.gain, split.ratio = ONE_LABEL, 0, 0
    for label, weight in enumerate(per_label):
        if is_at_most(least, weight) and is_at_most(least, task.known - weight):
            for target in task.classes:
                others[target] = task.per_class[target] - table[label, target]
            gain = _gain_of_two(task, table[label], others, weight, task.known - weight)
            split.branches, ratio = 2, _ratio(task, gain, (weight, task.known - weight), task.known)
            if label == 0 or exceeds(ratio, split.ratio):
                split.threshold, split.gain, split.ratio, best_weight = label, gain, ratio, weight
    per_label[0], per_label[1] = best_weight, task.known - best_weight


@inlined
def winner(splits: Records) -> int:
    """Which candidate; -1 if none is of use."""
    gains, averaged = 0.0, 0
    for split in splits:
        if split.branches and split.is_averaged:
            gains, averaged = gains + split.gain, averaged + 1
    best, best_ratio = -1, 0.0
    for at, split in enumerate(splits):
        if split.branches and averaged and split.gain >= gains / averaged - 1e-3 and exceeds(split.ratio, best_ratio):
            best, best_ratio = at, split.ratio
    return best
