"""The twin of Weka's ReliefFAttributeEval for a nominal class, with every row used and equal influence.

Which of several tied rows Weka keeps as a neighbour depends on everything that it met before them, so
the twin meets the rows of each class in the same order. It compares sixteen at a time.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from wekabridge.accelerated.box_tree import WIDTH, tiled
from wekabridge.accelerated.compiling import inlined, kernel
from wekabridge.accelerated.lanes import (
    aligned_zeros,
    filled,
    first_lane,
    if_less,
    lanes_at_most,
    load,
    store,
)
from wekabridge.data import Bools, Floats, Ints
from wekabridge.errors import SettingError

CONSTANT_RANGE = 1e-6  # Weka treats a narrower feature as constant.
BLOCK_ROWS = 64  # The queries that share each tile while it is in the first-level cache.


class Rows(NamedTuple):
    """The scaled rows, sorted by class."""

    values: Floats
    classes: Ints
    tiles: Floats  # The same rows by tile, feature and lane. Each class starts a new tile.
    row_starts: Ints  # For each class, and then the end.
    tile_starts: Ints
    has_missing: Bools
    missing_gaps: Floats  # A nominal feature's difference when a value is missing; NaN for a numeric one.
    influence: Floats  # By own class and neighbour's class.


def relieff_weights(
    values: Floats,
    label_counts: Ints,
    classes: Ints,
    n_classes: int,
    neighbours: int = 10,
    map_blocks: Callable[[Callable[[int], Floats], Iterable[int]], Iterable[Floats]] = map,
) -> Floats:
    """Each feature's weight. A row whose class is negative is unlabelled.

    `map_blocks` has the shape of the built-in `map`. Pass a thread pool's for more speed and the same result.
    """
    if neighbours < 1:
        raise SettingError(f"ReliefF needs at least one neighbour, not {neighbours}.")
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    width = np.where(high - low >= CONSTANT_RANGE, high - low, np.inf)
    scaled = np.where(label_counts > 0, values, (values - low) / width)
    # A feature that never differs adds nothing to any distance, and its weight is 0.
    varies = (scaled != scaled[0]).any(axis=0)
    rows = _arrange(scaled[:, varies], label_counts[varies], classes, n_classes)

    def weigh_block(start: int) -> Floats:
        count, weights = min(BLOCK_ROWS, len(rows.values) - start), np.zeros(rows.values.shape[1])
        distances, found = np.empty((count, neighbours)), np.empty((count, neighbours), dtype=np.int64)
        _weigh(rows, start, distances, found, np.empty(count), aligned_zeros(WIDTH), weights)
        return weights

    result = np.zeros(values.shape[1])
    result[varies] = sum(map_blocks(weigh_block, range(0, len(rows.values), BLOCK_ROWS))) / len(values)
    return result


def _arrange(scaled: Floats, label_counts: Ints, classes: Ints, n_classes: int) -> Rows:
    order = np.argsort(classes, kind="stable")[np.count_nonzero(classes < 0) :]
    counts = np.bincount(classes[order], minlength=n_classes)
    values, row_starts = np.ascontiguousarray(scaled[order]), np.append(0, counts.cumsum())
    parts = [tiled(part) for part in np.split(values, row_starts[1:-1])]
    tile_starts = np.cumsum([0, *map(len, parts)])
    tiles = np.concatenate(parts, out=aligned_zeros(tile_starts[-1], values.shape[1], WIDTH))
    shares = counts / len(classes)
    with np.errstate(divide="ignore", invalid="ignore"):
        influence = shares / (1 - shares[:, None]) if n_classes > 2 else np.ones((n_classes, n_classes))
        missing_gaps = np.where(label_counts > 0, 1 - 1 / label_counts, np.nan)
    np.fill_diagonal(influence, -1)
    sorted_classes = classes[order].astype(np.int64)
    return Rows(
        values,
        sorted_classes,
        tiles,
        row_starts,
        tile_starts,
        np.asarray(np.isnan(values).any(axis=0)),
        missing_gaps,
        influence,
    )


@kernel
def _weigh(
    rows: Rows, start: int, distances: Floats, found: Ints, worst: Floats, sums: Floats, weights: Floats
) -> None:
    """Add to `weights` what the block of rows from `start` contributes."""
    n_features = len(weights)
    for label in range(len(rows.influence)):
        first, end = rows.row_starts[label], rows.row_starts[label + 1]
        for query in range(len(worst)):
            worst[query] = np.inf
            for slot in range(distances.shape[1]):
                distances[query, slot] = np.inf
        for base in range(first, end, WIDTH):
            tile = (rows.tile_starts[label] + (base - first) // WIDTH) * n_features * WIDTH
            used = (1 << min(WIDTH, end - base)) - 1
            for query in range(len(worst)):
                total = filled(0.0, WIDTH)
                for feature in range(n_features):
                    others = load(rows.tiles, tile + feature * WIDTH, WIDTH)
                    total += _gaps(rows, feature, rows.values[np.uint64(start + query), feature], others)
                # Only a strictly closer row gets in: one that isn't at least the worst.
                closer = ~lanes_at_most(0.0 - total, -worst[query]) & used
                store(sums, 0, total)
                while closer:
                    lane = first_lane(closer)
                    closer &= closer - 1
                    if sums[lane] < worst[query] and base + lane != start + query:
                        worst[query] = _replace_worst(distances, found, query, worst[query], sums[lane], base + lane)

        for query in range(len(worst)):
            own = rows.classes[start + query]
            count = min(distances.shape[1], end - first - (own == label))
            for slot in range(count):
                for feature in range(n_features):
                    other = filled(rows.values[found[query, slot], feature], 1)
                    store(sums, 0, _gaps(rows, feature, rows.values[start + query, feature], other))
                    weights[feature] += rows.influence[own, label] * (sums[0] / count)


@inlined
def _gaps(rows: Rows, feature: int, query: float, others: Any) -> Any:
    gaps = abs(others - query)
    if not rows.has_missing[feature]:
        return if_less(gaps, 1.0, gaps, 1.0)
    missing_gap = rows.missing_gaps[feature]
    if missing_gap == missing_gap:
        return if_less(gaps, np.inf, if_less(gaps, 1.0, gaps, 1.0), missing_gap)
    if query == query:
        return if_less(gaps, np.inf, gaps, max(query, 1.0 - query))
    furthest = if_less(others, 0.5, 1.0 - others, others)
    return if_less(furthest, 1.0, furthest, 1.0)


@inlined
def _replace_worst(distances: Floats, found: Ints, query: int, worst: float, distance: float, row: int) -> float:
    """Put a row in the first slot that holds the worst distance, and return the new worst."""
    slot = 0
    while distances[query, slot] != worst:
        slot += 1
    distances[query, slot], found[query, slot] = distance, row
    for other in range(distances.shape[1]):
        distance = max(distance, distances[query, other])
    return distance
