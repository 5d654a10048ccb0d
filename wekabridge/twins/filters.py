"""The unsupervised filters that Weka's classifiers apply by default, fitted to training rows.

Each treats every column by itself, so all subsets of the features can share one result. `values` holds the
training rows, one for each of `weights`, and after them any test rows.
"""

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.base import Declined
from wekabridge.twins.compiling import kernel

NEGLIGIBLE_WEIGHT = 1e-6
MOST_ADDED_CELLS = 2**28  # Past this, Weka works within its heap, where we might exhaust the machine.


def total(values: Floats) -> Floats:
    """The sums along the last axis, added from first to last as Java does. NumPy's `sum` adds in pairs."""
    return np.cumsum(values, axis=-1)[..., -1]


def replace_missing(values: Floats, weights: Floats, label_counts: Ints) -> None:
    """ReplaceMissingValues, in place: the weighted mean or mode."""
    missing = np.isnan(values)
    for feature in np.flatnonzero(missing.any(axis=0)):
        column, absent = values[: len(weights), feature], missing[: len(weights), feature]
        if label_counts[feature]:
            filling = _mode(column, weights, label_counts[feature])
        else:
            known = total(np.append(total(weights), -weights[absent]))
            filling = float(total((weights * column)[~absent]) / known) if known > NEGLIGIBLE_WEIGHT else 0.0
        values[missing[:, feature], feature] = filling


def _mode(column: Floats, weights: Floats, labels: int) -> float:
    known = ~np.isnan(column)
    counts = np.bincount(column[known].astype(np.int64), weights[known], labels).astype(float)
    # The first label starts with all the weight, gains its own rows' and loses every row's. Ties turn on that rounding.
    changes = np.column_stack([np.where(column == 0, weights, 0.0), -weights])
    counts[0] = total(np.append(total(weights), changes))
    return float(counts.argmax())


def nominal_to_binary(values: Floats, label_counts: Ints) -> tuple[Floats, Ints]:
    """NominalToBinary: a column for each label of a feature with more than two. Also gives each column's feature."""
    widths = np.where(label_counts > 2, label_counts, 1)
    if len(values) * (widths.sum() - len(widths)) > MOST_ADDED_CELLS:
        raise Declined
    inputs = np.zeros((len(values), widths.sum()))
    _spread_labels(values, widths, inputs)
    return inputs, np.repeat(np.arange(len(widths)), widths)


def normalize(values: Floats, weights: Floats) -> None:
    """Normalize, in place: the training range becomes [0, 1], and a constant column 0. Nothing may be missing."""
    train = values[: len(weights)]
    low, high = train.min(axis=0), train.max(axis=0)
    values -= low
    values /= np.where(high > low, high - low, np.inf)


def standardize(values: Floats, weights: Floats) -> None:
    """Standardize, in place: weighted mean 0 and, where there is one, deviation 1. Nothing may be missing."""
    sums, means, squares = np.zeros((3, values.shape[1]))
    means[:] = values[0]
    _add_moments(values, weights, sums, means, squares)
    weight = total(weights)
    values -= sums / weight
    if weight > 1:
        variances = squares / (weight - 1)
        values /= np.sqrt(np.where(variances > 0, variances, 1.0))


@kernel
def _spread_labels(values: Floats, widths: Ints, inputs: Floats) -> None:
    for row in range(len(values)):
        first = 0
        for feature in range(len(widths)):
            value, width = values[row, feature], widths[feature]
            if width == 1 or np.isnan(value):
                for label in range(width):
                    inputs[row, first + label] = value
            else:
                inputs[row, first + int(value)] = 1.0
            first += width


@kernel
def _add_moments(values: Floats, weights: Floats, sums: Floats, means: Floats, squares: Floats) -> None:
    """Weighted sums, and Welford's running means and squared deviations."""
    weight_so_far = 0.0
    for row in range(len(weights)):
        weight = weights[row]
        weight_so_far += weight
        for column in range(len(sums)):
            value = values[row, column]
            sums[column] += weight * value
            delta = weight * (value - means[column])
            means[column] += delta / weight_so_far
            squares[column] += delta * (value - means[column])
