"""Training rows grouped by likeness into a tree of bounding boxes, sixteen to a node.

One tree serves every subset of the features: a box's distance from a query, summed over any subset,
is a lower bound for all the rows inside it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined
from wekabridge.twins.lanes import aligned, if_less, load

WIDTH = 16
AXIS_SAMPLE = 64  # The rows from which a group's longest axis is guessed.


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


def build_tree(rows: Floats, tags: Ints, scaled: NDArray[np.float32]) -> BoxTree:
    """`scaled` is `rows` with numbers in [0, 1]. It only guides the grouping, which affects speed alone."""
    order = _grouped(scaled)
    lows = highs = tiled(rows[order])
    tiles, used, children = [lows], [lane_bits(len(rows))], [tiled(tags[order])]
    nodes = np.arange(len(lows))
    while len(nodes) > 1:
        lows, highs = tiled(lows.min(axis=2)), tiled(highs.max(axis=2))
        tiles.append(np.stack([lows, highs], axis=1).reshape(-1, *lows.shape[1:]))
        used.append(lane_bits(len(nodes)).repeat(2))
        children.append(tiled(nodes).repeat(2, axis=0))
        nodes = sum(map(len, tiles[:-1])) + 2 * np.arange(len(lows))
    return BoxTree(
        aligned(np.concatenate(tiles)), _joined(used), _joined(children), len(tiles[0]), int(nodes[0]), len(tiles)
    )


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


def _grouped(scaled: NDArray[np.float32]) -> Ints:
    """Order rows by halving: sort each group along its longest axis, with group sizes that are powers of two."""
    count = len(scaled)
    order = np.arange(count)
    size = 1 << (count - 1).bit_length()
    while size > WIDTH:
        starts, taken = np.arange(0, count, size)[:, None], min(AXIS_SAMPLE, size // 2)
        axes = _longest_axes(scaled[order[starts + np.arange(taken) * np.minimum(size, count - starts) // taken]])
        group = np.arange(count) // size
        along = np.einsum("rf,rf->r", scaled[order], axes[group])
        order = order[np.argsort(group * (2.0 * np.ptp(along) + 1) + along)]
        size //= 2
    return order


def _longest_axes(samples: NDArray[np.float32]) -> NDArray[np.float32]:
    """Roughly each group's first principal component: two steps of power iteration from its furthest row."""
    centred = samples - samples.mean(axis=1, keepdims=True)
    furthest = np.einsum("grf,grf->gr", centred, centred).argmax(axis=1)
    axes = centred[np.arange(len(centred)), furthest]
    for _ in range(2):
        axes = np.einsum("gr,grf->gf", np.einsum("grf,gf->gr", centred, axes), centred)
        axes /= np.abs(axes).max(axis=1, keepdims=True) + np.finfo(np.float32).tiny
    return np.asarray(axes, dtype=np.float32)
