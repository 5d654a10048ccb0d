"""A node's rows as seen by one feature: a list of bins with weights, in the order in which to add them up."""

from typing import NamedTuple

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined
from wekabridge.twins.lanes import first_lane
from wekabridge.twins.quicksort import HALF, LOW_HALF, room_for_sorting, sort_keys
from wekabridge.twins.trees.columns import Columns, Indices
from wekabridge.twins.trees.nodes import Node, Tree, span

#: With more bins than this for each row, marking the bins that fill is quicker than looking into them all.
BINS_PER_ROW = 4


class Entries(NamedTuple):
    """The list, and the room in which it is made."""

    bins: Indices
    weights: Floats
    histogram: Floats  # Weight by bin. Listing a feature empties its part, and the marks.
    marks: Ints  # A bit for each of one feature's bins,
    marked_words: Ints  # and a bit for each word of those.
    counted: Indices
    constant_in: Ints  # For each feature, the last node in which it had one value, or -1.
    keys: Ints
    sorting_room: Ints


def room_for_entries(columns: Columns, n_rows: int) -> Entries:
    words, n_features = len(columns.classes) // 64 + 1, len(columns.label_counts)
    return Entries(
        np.empty(n_rows + 1, np.uint32),
        np.empty(n_rows + 1),
        np.zeros(len(columns.bins)),
        np.zeros(words, np.int64),
        np.zeros(words // 64 + 1, np.int64),
        np.empty(n_features, np.uint32),
        np.full(n_features, -1),
        np.empty(n_rows, np.int64),
        room_for_sorting(n_rows),
    )


@inlined
def _is_constant(tree: Tree, entries: Entries, feature: int) -> bool:
    """Whether the feature had one value in a node above this one."""
    found_in = entries.constant_in[feature]
    return bool(found_in >= 0 and not tree.nodes[found_in].is_done)


@inlined
def _has_few_bins(columns: Columns, node: Node, feature: int) -> bool:
    bins = columns.first_bin[feature + 1] - columns.first_bin[feature]
    return bool(node.is_plain and bins <= BINS_PER_ROW * (node.end - node.start))


@inlined
def count_ahead(columns: Columns, tree: Tree, node: Node, features: Ints, entries: Entries) -> None:
    """This comes before `list_bins` of each of the features. Counting a row at a time keeps the sums independent."""
    bin_of, histogram, counted, count = columns.bin_of, entries.histogram, entries.counted, 0
    for feature in features:
        if _has_few_bins(columns, node, feature) and not _is_constant(tree, entries, feature):
            counted[count] = feature
            count += 1
    done = 0
    while count - done >= 3:
        a, b, c = bin_of[counted[done]], bin_of[counted[done + 1]], bin_of[counted[done + 2]]
        for at in span(node.start, node.end):
            row, weight = tree.rows[at], tree.weights[at]
            histogram[a[row]] += weight
            histogram[b[row]] += weight
            histogram[c[row]] += weight
        done += 3
    for at in span(node.start, node.end if done < count else node.start):
        row, weight = tree.rows[at], tree.weights[at]
        for each in span(done, count):
            histogram[bin_of[counted[each], row]] += weight


@inlined
def list_bins(columns: Columns, tree: Tree, at: int, feature: int, entries: Entries) -> int:
    """List the bins that the node's rows fill, in their order, and say how many; none if the feature is constant."""
    node, histogram, count = tree.nodes[at], entries.histogram, np.uint64(0)
    if _is_constant(tree, entries, feature):
        return 0
    first, bin_of = columns.first_bin[feature], columns.bin_of[feature]
    if _has_few_bins(columns, node, feature):
        for filled in span(first, columns.first_bin[feature + 1]):
            entries.bins[count], entries.weights[count] = filled, histogram[filled]
            count += np.uint64(histogram[filled] > 0)
            histogram[filled] = 0
    else:
        marks, marked_words = entries.marks, entries.marked_words
        for position in span(node.start, node.end):
            filled = bin_of[tree.rows[position]]
            histogram[filled] += tree.weights[position]
            mark = filled - first
            marks[np.uint64(mark >> 6)] |= 1 << (mark & 63)
            marked_words[np.uint64(mark >> 12)] |= 1 << (mark >> 6 & 63)
        for group in range(((columns.first_bin[feature + 1] - first - 1) >> 12) + 1):
            words, marked_words[group] = marked_words[group], 0
            while words:
                word = np.uint64(group * 64 + first_lane(words))
                bits, marks[word], words = marks[word], 0, words & (words - 1)
                while bits:
                    filled = np.uint64(first + np.int64(word) * 64 + first_lane(bits))
                    entries.bins[count], entries.weights[count], histogram[filled] = filled, histogram[filled], 0
                    count, bits = count + np.uint64(1), bits & (bits - 1)
    listed = np.int64(count)
    if node.is_plain and columns.bins[entries.bins[0]].rank == columns.bins[entries.bins[listed - 1]].rank:
        entries.constant_in[feature] = at
        return 0
    return int(listed)


@inlined
def list_rows(columns: Columns, tree: Tree, node: Node, feature: int, entries: Entries) -> int:
    """List each row. For a numeric feature, sort the node's rows first; they then stay in that order, as in Weka.

    Say how many they are; none if the sort shows the feature to be constant.
    """
    rows, weights = tree.rows[node.start : node.end], tree.weights[node.start : node.end]
    bin_of = columns.bin_of[feature]
    if not columns.label_counts[feature]:
        for at in span(0, len(rows)):
            tree.spare_rows[at], tree.spare_weights[at] = rows[at], weights[at]
            entries.keys[at] = np.int64(columns.bins[bin_of[rows[at]]].rank) << HALF | np.int64(at)
        sort_keys(entries.keys, len(rows), entries.sorting_room)
        for at in span(0, len(rows)):
            origin = entries.keys[at] & LOW_HALF
            rows[at], weights[at] = tree.spare_rows[origin], tree.spare_weights[origin]
        if entries.keys[0] >> HALF == entries.keys[len(rows) - 1] >> HALF:
            return 0
    for at in span(0, len(rows)):
        entries.bins[at], entries.weights[at] = bin_of[rows[at]], weights[at]
    return len(rows)


@inlined
def weigh_known(columns: Columns, entries: Entries, count: int, per_class: Floats) -> tuple[int, float]:
    """Add up by class the entries that have a value. Return how many they are, and their total."""
    per_class[:] = 0
    known, total = 0, 0.0
    for at in span(0, count):
        entry = columns.bins[entries.bins[at]]
        if not np.isnan(entry.value):
            per_class[entry.target] += entries.weights[at]
            known, total = known + 1, total + entries.weights[at]
    return known, total


@inlined
def list_classes(per_class: Floats, room: Indices) -> int:
    """List the classes that have weight, and say how many. The others would only ever add 0."""
    count = 0
    for target in range(len(per_class)):
        room[count] = target
        count += per_class[target] > 0
    return count
