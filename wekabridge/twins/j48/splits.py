"""How C4.5 chooses a node's split: the best gain ratio among the features whose gain is at least the average."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined
from wekabridge.twins.logarithm import log
from wekabridge.twins.trees.columns import Columns, Indices, Records
from wekabridge.twins.trees.entries import Entries, weigh_known
from wekabridge.twins.trees.entropy import LN2, TOLERANCE, exceeds, is_at_most, is_near, weight_per_bit, x_log_x
from wekabridge.twins.trees.nodes import AT_MOST, EACH_LABEL, ONE_LABEL, Node, span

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


@inlined
def _term(products: Floats, x: float) -> float:
    return x_log_x(products, x) if x >= TOLERANCE else 0.0


@inlined
def _bits(products: Floats, per_class: Floats, classes: Indices, total: float) -> float:
    """The entropy of the class, times the total."""
    terms = 0.0
    for target in classes:
        terms += _term(products, per_class[target])
    return (_term(products, total) - terms) / LN2


@inlined
def _add_branch(terms: float, products: Floats, per_class: Floats, classes: Indices, weight: float) -> float:
    for target in classes:
        terms += _term(products, per_class[target])
    return terms - _term(products, weight)


@inlined
def _gain(bits_before: float, terms: float, known: float, total: float) -> float:
    saved = (bits_before + terms / LN2) * (1 - (total - known) / total)
    return 0.0 if is_near(saved, 0) else saved / known


@inlined
def _ratio(products: Floats, gain: float, per_branch: Floats, known: float, total: float) -> float:
    """The gain, over the entropy of the split itself, in which the rows without a value are one more branch."""
    terms = 0.0
    for weight in per_branch:
        terms -= _term(products, weight)
    bits = (terms - _term(products, total - known) + _term(products, total)) / LN2
    return 0.0 if is_near(bits, 0) else gain / (bits / total)


@inlined
def rate(
    columns: Columns,
    entries: Entries,
    count: int,
    node: Node,
    classes: Indices,
    rules: Rules,
    work: Candidates,
    at: int,
) -> None:
    """Fill in candidate `at` from its entries. Its `per_class` comes in as the node's."""
    split, per_class, products = work.splits[at], work.per_class[at], columns.x_log_x
    labels = columns.label_counts[work.features[at]]
    per_branch = work.per_branch[split.first_branch : split.first_branch + max(labels, 2)]
    known, split.total = count, node.total
    if not node.is_plain:
        known, split.total = weigh_known(columns, entries, count, per_class)
    bits = _bits(products, per_class, classes, split.total)
    if labels:
        per_branch[:] = 0
        for position in span(0, count):
            entry = columns.bins[entries.bins[position]]
            if not np.isnan(entry.value):
                label = np.uint64(entry.value)
                if per_branch[label] == 0:
                    work.table[label] = 0
                work.table[label, entry.target] += entries.weights[position]
                per_branch[label] += entries.weights[position]
        if rules.splits_in_two:
            _rate_each_label(products, work.table, per_class, per_branch, classes, bits, node.total, rules, split)
        else:
            _rate_all_labels(products, work.table, per_branch, classes, bits, node.total, rules, split)
        return

    least = 0.1 * split.total / len(per_class)
    least = rules.least_weight if is_at_most(least, rules.least_weight) else 25.0 if exceeds(least, 25) else least
    if exceeds(2 * least, node.end - node.start if node.is_plain else known):
        return
    cuts, best, split.gain, per_branch[0] = _best_cut(
        columns, entries, known, work.table, per_class, classes, bits, split.total, node.total, least
    )
    if cuts and rules.charges_for_cuts:
        split.gain -= log(float(cuts)) / LN2 / node.total
    if is_at_most(split.gain, 0):
        return
    below, above = columns.bins[entries.bins[best - 1]].value, columns.bins[entries.bins[best]].value
    split.test, split.branches, split.threshold = AT_MOST, 2, (below + above) / 2
    if split.threshold == above:
        split.threshold = below
    per_branch[1] = split.total - per_branch[0]
    if not node.is_plain:  # Weka adds the upper side up afresh.
        per_branch[1] = 0
        for position in span(best, known):
            per_branch[1] += entries.weights[position]
        split.total = per_branch[0] + per_branch[1]
    split.ratio = _ratio(products, split.gain, per_branch, split.total, node.total)


@inlined
def _best_cut(
    columns: Columns,
    entries: Entries,
    count: int,
    table: Floats,
    per_class: Floats,
    classes: Indices,
    bits: float,
    known: float,
    total: float,
    least: float,
) -> tuple[int, int, float, float]:
    """How many cuts leave enough on both sides; and for the best, the entry above it, its gain and the weight below."""
    lower, upper, products = table[0], table[1], columns.x_log_x
    for target in classes:
        lower[target], upper[target] = 0, per_class[target]
    cuts, best, best_gain, best_below = 0, 0, 0.0, 0.0
    below, above, last_value = 0.0, known, np.inf
    hopeless_until, reach = 0.0, weight_per_bit(known)
    for at in span(0, count):
        entry, weight = columns.bins[entries.bins[at]], entries.weights[at]
        is_cut = (last_value + LEAST_GAP < entry.value) & is_at_most(least, below) & is_at_most(least, above)
        cuts += is_cut
        if is_cut & (below >= hopeless_until):
            terms = _add_branch(_add_branch(0.0, products, lower, classes, below), products, upper, classes, above)
            gain = _gain(bits, terms, known, total)
            if exceeds(gain, best_gain):
                best, best_gain, best_below = np.int64(at), gain, below
            elif (best_gain - gain) * reach >= 1:
                hopeless_until = below + (best_gain - gain) * reach
        lower[entry.target] += weight
        upper[entry.target] -= weight
        below, above, last_value = below + weight, above - weight, entry.value
    return cuts, best, best_gain, best_below


@inlined
def _rate_all_labels(
    products: Floats,
    table: Floats,
    per_label: Floats,
    classes: Indices,
    bits: float,
    total: float,
    rules: Rules,
    split: Candidate,
) -> None:
    terms, large_enough = 0.0, 0
    for label, weight in enumerate(per_label):
        if weight > 0:
            terms = _add_branch(terms, products, table[label], classes, weight)
            large_enough += is_at_most(rules.least_weight, weight)
    if large_enough > 1:
        split.test, split.branches, split.gain = EACH_LABEL, len(per_label), _gain(bits, terms, split.total, total)
        split.ratio = _ratio(products, split.gain, per_label, split.total, total)


@inlined
def _rate_each_label(
    products: Floats,
    table: Floats,
    per_class: Floats,
    per_label: Floats,
    classes: Indices,
    bits: float,
    total: float,
    rules: Rules,
    split: Candidate,
) -> None:
    """The best split of one label from the others, whose two weights replace the first of `per_label`."""
    others, known, best_weight = table[-1], split.total, 0.0
    split.test, split.gain, split.ratio = ONE_LABEL, 0, 0
    for label, weight in enumerate(per_label):
        if is_at_most(rules.least_weight, weight) and is_at_most(rules.least_weight, known - weight):
            for target in classes:
                others[target] = per_class[target] - table[label, target]
            terms = _add_branch(0.0, products, table[label], classes, weight)
            gain = _gain(bits, _add_branch(terms, products, others, classes, known - weight), known, total)
            ratio = _ratio(products, gain, (weight, known - weight), known, total)  # type: ignore[arg-type]
            split.branches = 2
            if label == 0 or exceeds(ratio, split.ratio):
                split.threshold, split.gain, split.ratio, best_weight = label, gain, ratio, weight
    per_label[0], per_label[1] = best_weight, known - best_weight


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
