"""Training rows grouped by likeness into a tree of bounding boxes, sixteen to a node.

One tree serves every subset of the features: a box's distance from a query, summed over any subset,
is a lower bound for all the rows inside it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined, kernel, subroutine
from wekabridge.twins.lanes import aligned_zeros, filled, if_less, lane_sum, load, store

WIDTH = 16
AXIS_SAMPLE = 64  # The rows from which a group's longest axis is guessed.
MEAN, AXIS, NEXT = range(3)  # The rows of the array in which it is worked out.


class BoxTree(NamedTuple):
    """Nodes are positions in `tiles`. A leaf is one tile of rows; any other node is two, its boxes' lows and highs.

    A box is NaN in a feature where one of its rows is missing.
    """

    tiles: Floats  # By tile, feature and lane.
    used_lanes: Ints  # For each node, a bit for each lane that holds a row or a child.
    children: Ints  # By node and lane: the child node, or in a leaf the row's tag.
    n_leaves: int
    root: int
    height: int


def build_tree(rows: Floats, tags: Ints, scaled: Floats) -> BoxTree:
    """`scaled` is `rows` with numbers in [0, 1]. It only guides the grouping, which affects speed alone."""
    padded, order = np.zeros((len(rows), -(-rows.shape[1] // 4) * 4)), np.arange(len(rows))
    np.fmax(scaled, -1, out=padded[:, : rows.shape[1]])  # Missing values group together.
    _group(padded, order, np.empty(len(rows)), np.empty((3, padded.shape[1])))
    used, children = [lane_bits(len(rows))], [tiled(tags[order])]
    nodes = np.arange(len(used[0]))
    while len(nodes) > 1:
        used.append(lane_bits(len(nodes)).repeat(2))
        children.append(tiled(nodes).repeat(2, axis=0))
        nodes = sum(map(len, used[:-1])) + np.arange(0, len(used[-1]), 2)
    first_tiles = np.cumsum([0, *map(len, used)])
    tiles = aligned_zeros(first_tiles[-1], rows.shape[1], WIDTH)
    _fill_tiles(np.require(rows, requirements=["C", "W"]), order, tiles, first_tiles)
    return BoxTree(tiles, _joined(used), _joined(children), len(used[0]), int(nodes[0]), len(used))


@inlined
def box_gaps(tiles: Floats, lows: int, to_highs: int, query: float) -> Any:
    """How far a value is from each box in one feature, but at most 1. Where either is missing, that is 0."""
    below, above = load(tiles, lows, WIDTH) - query, query - load(tiles, lows + to_highs, WIDTH)
    gaps = if_less(above, below, below, above)
    gaps = if_less(0.0, gaps, gaps, 0.0)
    return if_less(gaps, 1.0, gaps, 1.0)


def tiled(rows: NDArray[Any]) -> NDArray[Any]:
    """Rows in tiles, with the row as the last axis. The last row repeats to fill the last tile."""
    positions = np.minimum(np.arange(-(-len(rows) // WIDTH) * WIDTH), len(rows) - 1)
    return np.moveaxis(rows[positions.reshape(-1, WIDTH)], 1, -1)


def lane_bits(count: int) -> Ints:
    """For each tile of that many rows, a bit for each lane that isn't filling."""
    return (1 << np.minimum(WIDTH, count - np.arange(0, count, WIDTH, dtype=np.int64))) - 1


def _joined(levels: list[NDArray[Any]]) -> NDArray[Any]:
    return np.ascontiguousarray(np.concatenate(levels))


@kernel
def _fill_tiles(rows: Floats, order: Ints, tiles: Floats, first_tiles: Ints) -> None:
    """Leaves take the rows, and each higher node its children's boxes. Spare lanes repeat the last in use."""
    for leaf in range(first_tiles[1]):
        for lane in range(WIDTH):
            row = order[min(leaf * WIDTH + lane, len(order) - 1)]
            for feature in range(rows.shape[1]):
                tiles[leaf, feature, lane] = rows[row, feature]
    for level in range(1, len(first_tiles) - 1):
        to_highs = min(level - 1, 1)
        for node in range(first_tiles[level], first_tiles[level + 1], 2):
            for lane in range(WIDTH):
                place = (node - first_tiles[level]) // 2 * WIDTH + lane
                child = min(first_tiles[level - 1] + place * (1 + to_highs), first_tiles[level] - 1 - to_highs)
                for feature in range(rows.shape[1]):
                    low, high, any_missing = np.inf, -np.inf, False
                    for inner in range(WIDTH):
                        low, high = (
                            min(low, tiles[child, feature, inner]),
                            max(high, tiles[child + to_highs, feature, inner]),
                        )
                        any_missing |= np.isnan(tiles[child, feature, inner])
                    tiles[node, feature, lane] = np.nan if any_missing else low
                    tiles[node + 1, feature, lane] = np.nan if any_missing else high


@kernel
def _group(scaled: Floats, order: Ints, along: Floats, axes: Floats) -> None:
    """Order rows by halving each group along its longest axis, with group sizes that are powers of two."""
    size = WIDTH
    while size < len(order):
        size *= 2
    while size > WIDTH:
        for start in range(0, len(order) - size // 2, size):
            stop = min(start + size, len(order))
            _find_longest_axis(scaled, order, start, stop, axes)
            for place in range(start, stop):
                along[place] = _projected(scaled, order[place], axes, AXIS)
            _split_at(start + size // 2, along, order, start, stop - 1)
        size //= 2


@subroutine
def _find_longest_axis(scaled: Floats, order: Ints, start: int, stop: int, axes: Floats) -> None:
    """Roughly a group's first principal component: steps of power iteration, from the row furthest from the mean."""
    step, width = max(2, (stop - start) // AXIS_SAMPLE), scaled.shape[1]
    count = len(range(start, stop, step))
    for feature in range(width):
        axes[MEAN, feature] = 0.0
    for place in range(start, stop, step):
        _add(axes, MEAN, scaled, order[place], 1.0 / count)
    furthest, reach = start, -np.inf
    for place in range(start, stop, step):
        spread = _projected(scaled, order[place], scaled, order[place]) - 2 * _projected(
            scaled, order[place], axes, MEAN
        )
        if spread > reach:
            furthest, reach = place, spread
    for feature in range(width):
        axes[AXIS, feature] = scaled[order[furthest], feature] - axes[MEAN, feature]
    for _ in range(2):
        centre = _projected(axes, MEAN, axes, AXIS)
        for feature in range(width):
            axes[NEXT, feature] = 0.0
        # These factors add up to 0, so the rows need no centring.
        for place in range(start, stop, step):
            _add(axes, NEXT, scaled, order[place], _projected(scaled, order[place], axes, AXIS) - centre)
        for feature in range(width):
            axes[AXIS, feature] = axes[NEXT, feature]


@inlined
def _projected(rows: Floats, row: int, axes: Floats, axis: int) -> float:
    """A dot product. Both arrays have a multiple of 4 columns."""
    width, sums = rows.shape[1], filled(0.0, 4)
    for feature in range(0, width, 4):
        sums += load(rows, row * width + feature, 4) * load(axes, axis * width + feature, 4)
    total: float = lane_sum(sums)
    return total


@inlined
def _add(axes: Floats, axis: int, rows: Floats, row: int, factor: float) -> None:
    width = rows.shape[1]
    for feature in range(0, width, 4):
        total = load(axes, axis * width + feature, 4) + factor * load(rows, row * width + feature, 4)
        store(axes, axis * width + feature, total)


@subroutine
def _split_at(middle: int, keys: Floats, order: Ints, first: int, last: int) -> None:
    """Hoare's selection: no key before `middle` is greater than one from it on. `order` moves with the keys."""
    while first < last:
        pivot, left, right = keys[middle], first, last
        while left <= right:
            while keys[left] < pivot:
                left += 1
            while keys[right] > pivot:
                right -= 1
            if left <= right:
                keys[left], keys[right], order[left], order[right] = keys[right], keys[left], order[right], order[left]
                left, right = left + 1, right - 1
        first, last = left if right < middle else first, right if middle < left else last
