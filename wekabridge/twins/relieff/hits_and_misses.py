"""The neighbours that Weka's ReliefF finds for a row in one class, by the sum of absolute differences.

A tree of boxes finds the k nearest. If different rows tie for the last place, Weka's choice depends on
everything that it met before them, so for that query the class is scanned in Weka's order after all.
So is data on which the tree skips little.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins.box_tree import WIDTH, BoxTree, box_gaps, build_tree, tiled
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.lanes import aligned, filled, first_lane, if_less, lanes_at_most, load, store
from wekabridge.twins.relieff.screen import Screen, may_be_within

TRIAL_QUERIES = 8
MIXED = -1  # Stands for a kind of row where there are several.


class ScaledRows(NamedTuple):
    values: Floats  # Numbers scaled to [0, 1], and labels as their codes.
    kinds: Ints  # Equal for rows that are copies of each other.
    has_missing: Bools
    is_complete: bool  # No feature has a missing value.
    missing_gaps: Floats  # A nominal feature's difference when a value is missing; NaN for a numeric one.
    screen: Screen

    @classmethod
    def of(cls, scaled: Floats, label_counts: Ints) -> Self:
        values = np.ascontiguousarray(scaled)
        _, kinds = np.unique(values.view(f"V{values[0].nbytes}").ravel(), return_inverse=True)
        missing_gaps = np.where(label_counts > 0, 1 - 1 / label_counts.clip(1), np.nan)
        has_missing = np.asarray(np.isnan(values).any(axis=0))
        screen = Screen.of(values, label_counts)
        return cls(values, kinds.astype(np.int64), has_missing, not has_missing.any(), missing_gaps, screen)


class Slots(NamedTuple):
    """The nearest rows so far, for each query."""

    distances: Floats
    rows: Ints  # -1 in an empty slot.
    worst: Floats
    worst_slot: Ints  # The first that holds the worst distance.
    sums: Floats  # Room for one tile's distances.


class ClassSearch:
    def __init__(self, rows: ScaledRows, members: Ints, k: int) -> None:
        self.rows, self.members, self.k = rows, members.astype(np.int64), min(k, len(members))
        values = rows.values[members]
        self.tree = build_tree(values, self.members, values)
        self.tiles, self.levels = aligned(tiled(values)), np.ascontiguousarray(tiled(rows.screen.levels[members]))
        self.in_tree_order = self.tree.children[: self.tree.n_leaves].ravel()[: len(members)]

    def mean_gaps(self, queries: Ints) -> Floats:
        """By query and feature, the mean difference from the query's neighbours."""
        slots, needs_scan = self._empty_slots(len(queries)), np.zeros(len(queries), dtype=bool)
        stack = self.tree.height * WIDTH
        _search_tree(self.rows, self.tree, queries, slots, needs_scan, np.empty(stack, np.int64), np.empty(stack))
        if needs_scan.any():
            again = self._empty_slots(int(needs_scan.sum()))
            _scan_in_order(self.rows, self.tiles, self.levels, self.members, queries[needs_scan], again)
            slots.rows[needs_scan] = again.rows
        gaps = np.zeros((len(queries), self.rows.values.shape[1]))
        _average_gaps(self.rows, queries, slots, gaps)
        return gaps

    def _empty_slots(self, count: int) -> Slots:
        shape = (count, self.k)
        return Slots(
            np.full(shape, np.inf),
            np.full(shape, -1, np.int64),
            np.full(count, np.inf),
            np.zeros(count, np.int64),
            np.zeros(WIDTH),
        )


@kernel
def _search_tree(
    rows: ScaledRows, tree: BoxTree, queries: Ints, slots: Slots, needs_scan: Bools, nodes: Ints, bounds: Floats
) -> None:
    tile_size, visits = rows.values.shape[1] * WIDTH, 0
    for at in range(len(queries)):
        # On data without clusters few boxes are skipped, and the scan, which shares each tile, is faster.
        if at >= TRIAL_QUERIES and visits > at * tree.n_leaves // 2:
            needs_scan[at:] = True
            break
        query, waiting = np.uint64(queries[at]), 1
        nodes[0], bounds[0] = tree.root, 0.0
        spare, spare_kind = np.inf, MIXED  # The nearest of the rows that were left out.
        while waiting:
            waiting -= 1
            node, siblings = nodes[waiting], waiting
            if bounds[waiting] > slots.worst[at]:
                continue
            visits += 1
            if node < tree.n_leaves:
                sums = _distances(rows, query, tree.tiles, node * tile_size)
            else:
                sums = _bounds(rows, query, tree.tiles, node * tile_size)
            store(slots.sums, 0, sums)
            within = lanes_at_most(sums, slots.worst[at]) & tree.used_lanes[node]
            while within:
                lane = first_lane(within)
                within &= within - 1
                distance, child = slots.sums[lane], tree.children[node, lane]
                if node >= tree.n_leaves:
                    _push(nodes, bounds, siblings, waiting, child, distance)
                    waiting += 1
                elif child != queries[at]:
                    if distance < slots.worst[at]:
                        distance, child = _replace_worst(slots, at, distance, child)
                    if distance < spare:
                        spare, spare_kind = distance, rows.kinds[child]
                    elif distance == spare and rows.kinds[child] != spare_kind:
                        spare_kind = MIXED
        for slot in range(slots.rows.shape[1]):
            if slots.distances[at, slot] == spare < np.inf and rows.kinds[slots.rows[at, slot]] != spare_kind:
                needs_scan[at] = True


@kernel
def _scan_in_order(
    rows: ScaledRows, tiles: Floats, levels: NDArray[np.int16], members: Ints, queries: Ints, slots: Slots
) -> None:
    for first in range(0, len(members), WIDTH):
        tile, used = first * rows.values.shape[1], (1 << min(WIDTH, len(members) - first)) - 1
        for at in range(len(queries)):
            query = np.uint64(queries[at])
            if not may_be_within(rows.screen, query, levels, tile, slots.worst[at]):
                continue
            sums = _distances(rows, query, tiles, tile)
            store(slots.sums, 0, sums)
            within = lanes_at_most(sums, slots.worst[at]) & used
            while within:
                lane = first_lane(within)
                within &= within - 1
                if slots.sums[lane] < slots.worst[at] and members[first + lane] != queries[at]:
                    _replace_worst(slots, at, slots.sums[lane], members[first + lane])


@kernel
def _average_gaps(rows: ScaledRows, queries: Ints, slots: Slots, gaps: Floats) -> None:
    for at in range(len(queries)):
        count = 0
        for row in slots.rows[at]:
            count += row >= 0
            for feature in range(gaps.shape[1] if row >= 0 else 0):
                other = filled(rows.values[row, feature], 1)
                store(slots.sums, 0, _gaps(rows, feature, rows.values[queries[at], feature], other))
                gaps[at, feature] += slots.sums[0]
        for feature in range(gaps.shape[1]):
            gaps[at, feature] /= max(count, 1)


@inlined
def _distances(rows: ScaledRows, query: np.uint64, tiles: Floats, tile: int) -> Any:
    sums = filled(0.0, WIDTH)
    if rows.is_complete:  # Without the other loop's branches, everything stays in registers.
        for feature in range(rows.values.shape[1]):
            sums += _known_gaps(rows.values[query, feature], load(tiles, tile + feature * WIDTH, WIDTH))
    else:
        for feature in range(rows.values.shape[1]):
            sums += _gaps(rows, feature, rows.values[query, feature], load(tiles, tile + feature * WIDTH, WIDTH))
    return sums


@inlined
def _bounds(rows: ScaledRows, query: np.uint64, tiles: Floats, tile: int) -> Any:
    sums, highs = filled(0.0, WIDTH), rows.values.shape[1] * WIDTH
    for feature in range(rows.values.shape[1]):
        sums += box_gaps(tiles, tile + feature * WIDTH, highs, rows.values[query, feature])
    return sums


@inlined
def _known_gaps(query: float, others: Any) -> Any:
    gaps = abs(others - query)
    return if_less(gaps, 1.0, gaps, 1.0)  # Any two labels differ by 1.


@inlined
def _gaps(rows: ScaledRows, feature: int, query: float, others: Any) -> Any:
    gaps, known = abs(others - query), _known_gaps(query, others)
    if not rows.has_missing[feature]:
        return known
    missing_gap = rows.missing_gaps[feature]
    if missing_gap == missing_gap:
        return if_less(gaps, np.inf, known, missing_gap)
    if query == query:
        return if_less(gaps, np.inf, known, max(query, 1.0 - query))
    furthest = if_less(others, 0.5, 1.0 - others, others)
    return if_less(furthest, 1.0, furthest, 1.0)


@inlined
def _push(nodes: Ints, bounds: Floats, siblings: int, top: int, node: int, bound: float) -> None:
    """Put a box on the stack, among its siblings, with the nearest on top."""
    while top > siblings and bounds[top - 1] < bound:
        nodes[top], bounds[top] = nodes[top - 1], bounds[top - 1]
        top -= 1
    nodes[top], bounds[top] = node, bound


@inlined
def _replace_worst(slots: Slots, at: int, distance: float, row: int) -> tuple[float, int]:
    """Put a row in the worst slot, and return what was there."""
    slot = np.uint64(slots.worst_slot[at])
    pushed_out = slots.worst[at], slots.rows[at, slot]
    slots.distances[at, slot], slots.rows[at, slot] = distance, row
    worst, worst_slot = -1.0, 0
    for other in range(slots.distances.shape[1]):
        worst_slot = other if slots.distances[at, other] > worst else worst_slot
        worst = max(worst, slots.distances[at, other])
    slots.worst[at], slots.worst_slot[at] = worst, worst_slot
    return pushed_out
