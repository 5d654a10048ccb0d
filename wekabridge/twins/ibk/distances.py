"""IBk's scaling and its squared differences, for a tile of rows or boxes at a time."""

from typing import Any, NamedTuple

import numpy as np

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins.box_tree import WIDTH, BoxTree, box_gaps
from wekabridge.twins.compiling import inlined
from wekabridge.twins.lanes import filled, if_less, load, store


class Subsets(NamedTuple):
    starts: Ints  # Where each subset begins in `offsets`.
    offsets: Ints  # Of each subset's features within a tile.
    features: Ints  # Those that any subset has.


class Scale(NamedTuple):
    """Weka scales numbers by the range seen so far, and every query widens that range for good."""

    is_numeric: Bools
    low: Floats
    high: Floats
    tiles: Floats  # The tree's, scaled.
    query: Floats


@inlined
def scale_query(tree: BoxTree, scale: Scale, feature: int, value: float, rescale: bool) -> None:
    if scale.is_numeric[feature] and value < scale.low[feature]:
        scale.low[feature], rescale = value, True
    if scale.is_numeric[feature] and value > scale.high[feature]:
        scale.high[feature], rescale = value, True
    low = scale.low[feature]
    width = scale.high[feature] - low if scale.high[feature] > low else 1.0
    scale.query[feature] = (value - low) / width
    if rescale:
        for at in range(feature * WIDTH, tree.tiles.size, len(scale.low) * WIDTH):
            store(scale.tiles, at, (load(tree.tiles, at, WIDTH) - low) / width)


@inlined
def square_rows(subsets: Subsets, scale: Scale, tile: int, squares: Floats) -> None:
    """A missing value is as far from the other as any value could be, and `if_less` sends NaN to that cap."""
    for feature in subsets.features:
        at = np.uint64(feature)
        query, rows = scale.query[at], load(scale.tiles, tile + feature * WIDTH, WIDTH)
        if query == query:
            gap, cap = abs(rows - query), max(query, 1.0 - query) if scale.is_numeric[at] else 1.0
        else:
            gap = if_less(rows, 0.5, 1.0 - rows, rows) if scale.is_numeric[at] else filled(1.0, WIDTH)
            cap = 1.0
        gap = if_less(gap, cap, gap, cap)
        store(squares, feature * WIDTH, gap * gap)


@inlined
def square_boxes(subsets: Subsets, scale: Scale, tile: int, squares: Floats) -> None:
    for feature in subsets.features:
        gap = box_gaps(scale.tiles, tile + feature * WIDTH, squares.size, scale.query[np.uint64(feature)])
        store(squares, feature * WIDTH, gap * gap)


@inlined
def summed(subsets: Subsets, subset: np.uint64, squares: Floats) -> Any:
    """One subset's squared distances, added up in column order."""
    sums = filled(0.0, WIDTH)
    for at in range(subsets.starts[subset], subsets.starts[subset + np.uint64(1)]):
        sums += load(squares, subsets.offsets[np.uint64(at)], WIDTH)
    return sums
