"""What NaiveBayes learns of each feature in each class, and how far the order of the rows could move that."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wekabridge.data import Floats, Ints
from wekabridge.twins import filters
from wekabridge.twins.base import TwinSplit, TwinTable
from wekabridge.twins.compiling import kernel
from wekabridge.twins.quicksort import HALF, LOW_HALF, PENDING, quicksort

DEFAULT_PRECISION = 0.01
LEAST_DEVIATION = 1e-10  # Weka keeps the deviation that it had before a row brought it down to this.
DEVIATIONS_PER_STEP = 6.0  # Nor does it let a deviation fall below this share of the precision.
EPSILON = 2.0**-52
CELLS_PER_CALL = 10**7  # Between calls Python can notice Ctrl-C.


class Sample(NamedTuple):
    """A split's training rows."""

    columns: Floats  # By feature and row.
    classes: Ints
    weights: Floats
    precisions: Floats  # By feature, the mean gap between its distinct values. Values are rounded to its multiples.
    first_label: Ints  # Where each feature's labels begin among all labels. The last entry is their number.

    @classmethod
    def of(cls, split: TwinSplit) -> Self:
        table = split.table
        columns = table.derived(_columns).take(split.train, axis=1)
        gaps = np.fmax(np.diff(np.sort(columns), prepend=np.nan), 0)
        counts = np.count_nonzero(gaps, axis=1)
        precisions = np.where(counts, filters.total(gaps) / np.maximum(counts, 1), DEFAULT_PRECISION)
        first_label = np.append(0, np.cumsum(table.label_counts))
        return cls(columns, table.classes[split.train], split.weights, precisions, first_label)


def _columns(table: TwinTable) -> Floats:
    return np.ascontiguousarray(table.values.T)


def _ranks(table: TwinTable) -> NDArray[np.int32]:
    """By feature and row, with missing values last."""
    columns = np.fmin(table.derived(_columns), np.inf)
    order, ranks = np.argsort(columns), np.empty(columns.shape, np.int32)
    ordered = np.take_along_axis(columns, order, axis=1)
    np.put_along_axis(ranks, order, np.cumsum(ordered != np.roll(ordered, 1, axis=1), axis=1), axis=1)
    return ranks


def wekas_order(split: TwinSplit, numeric: Ints) -> Ints:
    """Weka sorts the rows by each numeric feature in turn, to find its precision, and adds them up as they then lie."""
    keys, stride = np.arange(len(split.train)), CELLS_PER_CALL // len(split.train) + 1
    for start in range(0, len(numeric), stride):
        features = numeric[start : start + stride]
        _sort_by_each(split.table.derived(_ranks), split.train, features, keys, np.empty(PENDING, np.int64))
    return keys & LOW_HALF


@kernel
def _sort_by_each(ranks: NDArray[np.int32], train: Ints, features: Ints, keys: Ints, pending: Ints) -> None:
    for feature in features:
        for at in range(len(keys)):
            row = keys[at] & LOW_HALF
            keys[at] = np.int64(ranks[feature, train[row]]) << HALF | row
        quicksort(keys, len(keys), pending)


class Sums(NamedTuple):
    """By feature and class, but for `counts`, by label and class. A nominal feature has only `weights` and `counts`."""

    weights: Floats
    values: Floats
    squares: Floats
    deviations: Floats
    lows: Floats
    highs: Floats
    counts: Floats

    @classmethod
    def of(cls, sample: Sample, order: Ints, features: Ints, n_classes: int) -> Self:
        weights, values, squares, deviations, lows, highs = np.zeros((6, len(sample.columns), n_classes))
        weights += np.diff(sample.first_label)[:, None]  # Every label starts with a count of 1.
        counts = np.ones((sample.first_label[-1], n_classes))
        sums = cls(weights, values, squares, deviations, lows + np.inf, highs - np.inf, counts)
        _add_up(sample, order[sample.weights[order] != 0], features, sums)
        return sums


@kernel
def _add_up(sample: Sample, order: Ints, features: Ints, sums: Sums) -> None:
    for feature in features:
        precision, first_label = sample.precisions[feature], sample.first_label[feature]
        is_nominal = sample.first_label[feature + 1] > first_label
        for row in order:
            value, weight, at = sample.columns[feature, row], sample.weights[row], (feature, sample.classes[row])
            if np.isnan(value):
                continue
            sums.weights[at] += weight
            if is_nominal:
                sums.counts[first_label + int(value), at[1]] += weight
                continue
            value = np.rint(value / precision) * precision
            sums.values[at] += value * weight
            sums.squares[at] += value * value * weight
            sums.lows[at], sums.highs[at] = min(sums.lows[at], value), max(sums.highs[at], value)
            mean = sums.values[at] / sums.weights[at]
            deviation = np.sqrt(abs(sums.squares[at] - mean * sums.values[at]) / sums.weights[at])
            if deviation > LEAST_DEVIATION:
                sums.deviations[at] = deviation


class Model(NamedTuple):
    """Either one model, on one *side*; or on two, what gives lower and upper bounds for any order of the rows."""

    priors: Floats  # By side and class.
    shares: Floats  # By side, label and class.
    means: Floats  # By feature and class.
    deviations: Floats
    # By side, feature and class: how far to move a z-score towards that side, outright and in proportion to its size.
    shifts: Floats
    stretches: Floats
    precisions: Floats
    first_label: Ints

    @classmethod
    def of(cls, sample: Sample, order: Ints, sums: Sums) -> Self:
        weights, n_classes = sample.weights[order], sums.weights.shape[1]
        counts = np.ones(n_classes)
        np.add.at(counts, sample.classes[order], weights)
        priors = counts / filters.total(np.append(n_classes, weights))
        shares = sums.counts / np.repeat(sums.weights, np.diff(sample.first_label), axis=0)
        means = np.where(sums.weights > 0, sums.values / sums.weights, 0.0)
        deviations = np.maximum(sums.deviations, sample.precisions[:, None] / DEVIATIONS_PER_STEP)
        unmoved = np.zeros((1, *means.shape))
        return cls(
            priors[None], shares[None], means, deviations, unmoved, unmoved, sample.precisions, sample.first_label
        )

    def for_any_order(self, sample: Sample, sums: Sums) -> Self:
        """A sum of n terms, in any order, is within n/2 epsilons of the sum of their sizes from the true one."""
        # The constant covers the roundings after the sums, and the normal distribution's own.
        noise, sides = EPSILON * (8 * len(sample.weights) + 4096), np.array([-1.0, 1.0])[:, None, None]
        mean_squares = np.where(sums.weights > 0, sums.squares / sums.weights, 0.0)
        variances, floors = abs(mean_squares - self.means**2), sample.precisions[:, None] / DEVIATIONS_PER_STEP
        least, most = np.sqrt(np.maximum(variances + sides * noise * mean_squares, 0))
        # Where the last deviation may not count, that of any of the first rows may.
        spans = np.fmax(sums.highs - sums.lows + np.sqrt(noise) * np.fmax(sums.highs, -sums.lows), 0)
        counts = least > LEAST_DEVIATION
        least, most = np.maximum([np.where(counts, least, 0), np.where(counts, most, spans)], floors)
        return self._replace(
            priors=self.priors * (1 + sides[:, 0] * noise),
            shares=self.shares * (1 + sides * noise),
            shifts=sides * noise * (1 + np.sqrt(mean_squares) / least),
            stretches=sides * (noise + most / least - 1),
        )
