"""The twin of Weka's ReliefFAttributeEval for a nominal class, with every row used and equal influence."""

from collections.abc import Callable, Iterable

import numpy as np

from wekabridge.checks import require_count
from wekabridge.data import Floats, Ints
from wekabridge.twins.relieff.hits_and_misses import ClassSearch, ScaledRows

CONSTANT_RANGE = 1e-6  # Weka treats a narrower feature as constant.
BLOCK_ROWS = 512


def relieff_weights(
    values: Floats,
    label_counts: Ints,
    classes: Ints,
    n_classes: int,
    neighbours: int = 10,
    map_blocks: Callable[[Callable[[Ints], Floats], Iterable[Ints]], Iterable[Floats]] = map,
) -> Floats:
    """Each feature's weight. A row whose class is negative is unlabelled.

    `map_blocks` has the shape of the built-in `map`. Pass a thread pool's for more speed and the same result.
    """
    require_count("ReliefF's number of neighbours", neighbours)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    width = np.where(high - low >= CONSTANT_RANGE, high - low, np.inf)
    scaled = np.where(label_counts > 0, values, (values - low) / width)
    # A feature that never differs adds nothing to any distance, and its weight is 0.
    varies, weights = (scaled != scaled[0]).any(axis=0), np.zeros(values.shape[1])
    if not varies.any():
        return weights

    rows = ScaledRows.of(scaled[:, varies], label_counts[varies])
    labels = np.unique(classes[classes >= 0])
    searches = [ClassSearch(rows, np.flatnonzero(classes == label), neighbours) for label in labels]
    influence = _influence(np.bincount(classes[classes >= 0], minlength=n_classes) / len(classes))

    def weigh(queries: Ints) -> Floats:
        parts = [
            search.mean_gaps(queries) * influence[classes[queries], label, None]
            for label, search in zip(labels, searches, strict=True)
        ]
        return np.asarray(np.sum(parts, axis=(0, 1)))

    # Like rows meet the same boxes, so taking them together keeps those in the cache.
    queries = np.concatenate([search.in_tree_order for search in searches])
    weights[varies] = sum(map_blocks(weigh, np.split(queries, range(BLOCK_ROWS, len(queries), BLOCK_ROWS))))
    return weights / len(values)


def _influence(shares: Floats) -> Floats:
    """By a row's class and its neighbour's: -1 for a hit, and for a miss that class's share of the others."""
    with np.errstate(divide="ignore", invalid="ignore"):
        influence = shares / (1 - shares[:, None]) if len(shares) > 2 else np.ones((2, 2))
    np.fill_diagonal(influence, -1)
    return influence
