"""A node's rows as seen by one feature: a list of values, classes and weights, in the order in which to add them up."""

from typing import NamedTuple

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined
from wekabridge.twins.lanes import first_lane
from wekabridge.twins.quicksort import HALF, LOW_HALF, room_for_sorting, sort_keys
from wekabridge.twins.trees.columns import Columns, Indices, Records
from wekabridge.twins.trees.nodes import Node, Tree, span

ENTRY = np.dtype([("value", np.float64), ("weight", np.float64), ("target", np.uint32), ("bin", np.uint32)])
#: With more bins than this for each row, marking the bins that fill is quicker than looking into them all.
BINS_PER_ROW = 4


class Listing(NamedTuple):
    """The entries, and the room in which they are made. Listing a feature leaves the sums and marks at 0 again."""

    entries: Records
    counted: Indices  # The features that `count_ahead` has taken.
    histogram: Floats  # Their weight by bin.
    sums: Floats  # Weight by bin of any other feature,
    marks: Ints  # a bit for each of those bins,
    marked_words: Ints  # and a bit for each word of the marks.
    constant_in: Ints  # For each feature, the last node in which it had one value, or -1.
    keys: Ints
    sorting_room: Ints


def room_for_listing(columns: Columns, n_rows: int) -> Listing:
    n_features, most_bins = len(columns.label_counts), len(columns.classes)
    return Listing(
        np.empty(n_rows + 1, ENTRY),
        np.empty(n_features, np.uint32),
        np.empty(len(columns.bins)),
        np.zeros(most_bins),
        np.zeros(most_bins // 64 + 1, np.int64),
        np.zeros(most_bins // 64**2 + 1, np.int64),
        np.full(n_features, -1),
        np.empty(n_rows, np.int64),
        room_for_sorting(n_rows),
    )


@inlined
def _is_constant(tree: Tree, listing: Listing, feature: int) -> bool:
    """Whether the feature had one value in a node above this one."""
    found_in = listing.constant_in[feature]
    return bool(found_in >= 0 and not tree.nodes[found_in].is_done)


@inlined
def _has_few_bins(columns: Columns, node: Node, feature: int) -> bool:
    bins = columns.first_bin[feature + 1] - columns.first_bin[feature]
    return bool(node.is_plain and bins <= BINS_PER_ROW * (node.end - node.start))


@inlined
def count_ahead(columns: Columns, tree: Tree, node: Node, features: Ints, listing: Listing) -> None:
    """This must come before `list_bins` of each of the features.

    Rows often fall into the same bin, and each must wait for the last one's sum. Three features can wait at once.
    """
    bin_of, histogram, counted, count = columns.bin_of, listing.histogram, listing.counted, 0
    for feature in features:
        if _has_few_bins(columns, node, feature) and not _is_constant(tree, listing, feature):
            for each in span(columns.first_bin[feature], columns.first_bin[feature + 1]):
                histogram[each] = 0
            counted[count], count = feature, count + 1
    done = 0
    while count - done >= 3:
        a, b, c = bin_of[counted[done]], bin_of[counted[done + 1]], bin_of[counted[done + 2]]
        for at in span(node.start, node.end):
            row, weight = tree.rows[at], tree.weights[at]
            histogram[a[row]] += weight
            histogram[b[row]] += weight
            histogram[c[row]] += weight
        done += 3
    if done < count:
        for at in span(node.start, node.end):
            for each in span(done, count):
                histogram[bin_of[counted[each], tree.rows[at]]] += tree.weights[at]


@inlined
def list_bins(columns: Columns, tree: Tree, at: int, feature: int, listing: Listing) -> int:
    """List the bins that a node's rows fill, in their order, and say how many; none if the feature is constant."""
    if _is_constant(tree, listing, feature):
        return 0
    node, entries, count = tree.nodes[at], listing.entries, 0
    first, end = columns.first_bin[feature], columns.first_bin[feature + 1]
    if _has_few_bins(columns, node, feature):
        for each in span(first, end):
            entry = entries[np.uint64(count)]
            entry.bin, entry.weight = each, listing.histogram[each]
            count += entry.weight > 0
    else:
        bin_of, sums, marks, marked_words = columns.bin_of[feature], listing.sums, listing.marks, listing.marked_words
        for position in span(node.start, node.end):
            mark = bin_of[tree.rows[position]] - first
            sums[np.uint64(mark)] += tree.weights[position]
            marks[np.uint64(mark >> 6)] |= 1 << (mark & 63)
            marked_words[np.uint64(mark >> 12)] |= 1 << (mark >> 6 & 63)
        for group in range(((end - first - 1) >> 12) + 1):
            words, marked_words[group] = marked_words[group], 0
            while words:
                word = group * 64 + first_lane(words)
                bits, marks[np.uint64(word)], words = marks[np.uint64(word)], 0, words & (words - 1)
                while bits:
                    mark, entry = word * 64 + first_lane(bits), entries[np.uint64(count)]
                    entry.bin, entry.weight, sums[np.uint64(mark)] = first + mark, sums[np.uint64(mark)], 0
                    count, bits = count + 1, bits & (bits - 1)
    if node.is_plain and columns.bins[entries[0].bin].rank == columns.bins[entries[count - 1].bin].rank:
        listing.constant_in[feature] = at
        return 0
    for entry in entries[:count]:  # In a loop of their own, many reads can wait for memory at once.
        entry.value, entry.target = columns.bins[entry.bin].value, columns.bins[entry.bin].target
    return count


@inlined
def list_rows(columns: Columns, tree: Tree, node: Node, feature: int, listing: Listing) -> int:
    """List a node's rows, and say how many; none if the feature is numeric and constant.

    A numeric feature sorts the rows first. They then stay in that order, as in Weka.
    """
    rows, weights = tree.rows[node.start : node.end], tree.weights[node.start : node.end]
    bins, bin_of, keys = columns.bins, columns.bin_of[feature], listing.keys
    if not columns.label_counts[feature]:
        for at in span(0, len(rows)):
            tree.spare_rows[at], tree.spare_weights[at] = rows[at], weights[at]
            keys[at] = np.int64(bins[bin_of[rows[at]]].rank) << HALF | np.int64(at)
        sort_keys(keys, len(rows), listing.sorting_room)
        for at in span(0, len(rows)):
            origin = np.uint64(keys[at] & LOW_HALF)
            rows[at], weights[at] = tree.spare_rows[origin], tree.spare_weights[origin]
        if keys[0] >> HALF == keys[len(rows) - 1] >> HALF:
            return 0
    for at in span(0, len(rows)):
        entry, filled = listing.entries[at], bins[bin_of[rows[at]]]
        entry.value, entry.target, entry.weight = filled.value, filled.target, weights[at]
    return len(rows)


@inlined
def weigh_known(entries: Records, per_class: Floats) -> tuple[int, float]:
    """Add up by class the entries that have a value. Return how many they are, and their total."""
    per_class[:] = 0
    known, total = 0, 0.0
    for entry in entries:
        if not np.isnan(entry.value):
            per_class[entry.target] += entry.weight
            known, total = known + 1, total + entry.weight
    return known, total


@inlined
def list_classes(per_class: Floats, room: Indices) -> int:
    """List the classes that have weight, and say how many. The others would only ever add 0."""
    count = 0
    for target in range(len(per_class)):
        room[count] = target
        count += per_class[target] > 0
    return count
