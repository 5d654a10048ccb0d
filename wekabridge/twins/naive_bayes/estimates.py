"""What NaiveBayes learns of each feature in each class, and how far the order of the rows could move that."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wekabridge.data import Floats, Ints
from wekabridge.twins import filters
from wekabridge.twins.base import TwinSplit
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.naive_bayes.ordering import Columns, ranked_columns

DEFAULT_PRECISION = 0.01
LEAST_DEVIATION = 1e-10  # Weka keeps the deviation that it had before a row brought it down to this.
DEVIATIONS_PER_STEP = 6.0  # Nor does it let a deviation fall below this share of the precision.
EPSILON = 2.0**-52


class Sample(NamedTuple):
    """A split's training rows."""

    levels: NDArray[np.uint32]  # By feature and row.
    values: Floats  # By level, rounded.
    classes: Ints
    weights: Floats
    precisions: Floats  # By feature. Values are rounded to its multiples; for a nominal feature it is 1.
    first_label: Ints  # Where each feature's labels begin among all labels. The last entry is their number.
    n_classes: int

    @classmethod
    def of(cls, split: TwinSplit) -> Self:
        table, columns = split.table, split.table.derived(ranked_columns)
        levels, precisions = np.empty((len(columns.levels), len(split.train)), np.uint32), np.empty(len(columns.levels))
        _take_rows(columns, split.train, levels, np.zeros(len(columns.values), np.bool_), precisions)
        precisions[table.label_counts > 0] = 1
        values, first_label = rounded(columns.values, precisions[columns.features]), np.append(0, table.label_counts)
        classes = table.classes[split.train]
        return cls(levels, values, classes, split.weights, precisions, first_label.cumsum(), table.n_classes)


def rounded(values: Floats, precisions: Floats) -> Floats:
    return np.rint(values / precisions) * precisions


@kernel
def _take_rows(
    columns: Columns, rows: Ints, levels: NDArray[np.uint32], is_seen: NDArray[np.bool_], precisions: Floats
) -> None:
    """A feature's precision is the mean gap between its distinct values in these rows."""
    for feature in range(len(levels)):
        column, taken = columns.levels[feature], levels[feature]
        for at in range(len(rows)):
            taken[at] = column[np.uint64(rows[at])]
            is_seen[taken[at]] = True
        span, gaps, last = 0.0, -1, 0.0
        for level in range(columns.first[feature] + 1, columns.first[feature + 1]):
            if is_seen[level]:
                span += columns.values[level] - last if gaps >= 0 else 0.0
                gaps, last = gaps + 1, columns.values[level]
        precisions[feature] = span / gaps if gaps > 0 else DEFAULT_PRECISION


class Sums(NamedTuple):
    """By class and feature, but for `counts`, by class and label. A nominal feature has only `weights` and `counts`."""

    weights: Floats
    values: Floats
    squares: Floats
    deviations: Floats
    lows: Floats
    highs: Floats
    counts: Floats

    @classmethod
    def of(cls, sample: Sample, order: Ints, features: Ints) -> Self:
        numeric = np.zeros((6, sample.n_classes, len(sample.levels)))
        sums = cls(*numeric, counts=np.ones((sample.n_classes, sample.first_label[-1])))  # type: ignore[misc]
        sums.weights[:] = np.diff(sample.first_label)  # Every label starts with a count of 1.
        order = order[sample.weights[order] != 0]
        classes = sample.classes[order]
        for label in np.flatnonzero(np.bincount(classes)).tolist():
            rows = order[classes == label]
            _add_up(sample, rows.astype(np.uint32), sample.weights[rows], features, sums, label)
        return sums


@kernel
def _add_up(sample: Sample, rows: NDArray[np.uint32], weights: Floats, features: Ints, sums: Sums, label: int) -> None:
    for feature in features:
        at, column, first = (label, feature), sample.levels[feature], sample.first_label[feature]
        if sample.first_label[feature + 1] > first:
            counts, weight = sums.counts[label, first:], sums.weights[at]
            for each in range(len(rows)):
                value = sample.values[column[rows[each]]]
                if not np.isnan(value):
                    counts[np.uint32(value)] += weights[each]
                    weight += weights[each]
            sums.weights[at] = weight
        else:
            _add_numbers(sample.values, column, rows, weights, sums, at, False)
            if sums.deviations[at] == 0 and (sums.lows[at] != 0 or sums.highs[at] != 0):
                _add_numbers(sample.values, column, rows, weights, sums, at, True)


@inlined
def _add_numbers(
    values: Floats,
    column: NDArray[np.uint32],
    rows: NDArray[np.uint32],
    weights: Floats,
    sums: Sums,
    at: tuple[int, int],
    after_each_row: bool,
) -> None:
    """Weka finds the deviation after each row, but the earlier ones matter only if the last is too small to count."""
    weight, total, squares, deviation, low, high = 0.0, 0.0, 0.0, 0.0, np.inf, -np.inf
    for each in range(len(rows)):
        value = values[column[rows[each]]]
        if not np.isnan(value):
            weight, total = weight + weights[each], total + value * weights[each]
            squares, low, high = squares + value * value * weights[each], min(low, value), max(high, value)
            if after_each_row:
                deviation = _deviation(weight, total, squares, deviation)
    if weight:
        sums.weights[at], sums.values[at], sums.squares[at] = weight, total, squares
        sums.deviations[at], sums.lows[at], sums.highs[at] = _deviation(weight, total, squares, deviation), low, high


@inlined
def _deviation(weight: float, total: float, squares: float, earlier: float) -> float:
    deviation = float(np.sqrt(abs(squares - total / weight * total) / weight))
    return deviation if deviation > LEAST_DEVIATION else earlier


class Model(NamedTuple):
    """Either one model, on one *side*; or on two, what gives lower and upper bounds for any order of the rows."""

    priors: Floats  # By side and class.
    shares: Floats  # By side, class and label.
    means: Floats  # By class and feature.
    deviations: Floats
    # By side, class and feature: how far to move a z-score towards that side, outright and in proportion to its size.
    shifts: Floats
    stretches: Floats
    precisions: Floats
    first_label: Ints

    @classmethod
    def of(cls, sample: Sample, order: Ints, sums: Sums) -> Self:
        weights, counts = sample.weights[order], np.ones(sample.n_classes)
        np.add.at(counts, sample.classes[order], weights)
        priors = counts / filters.total(np.append(sample.n_classes, weights))
        shares = sums.counts / np.repeat(sums.weights, np.diff(sample.first_label), axis=1)
        means = sums.values / np.where(sums.weights > 0, sums.weights, 1)
        deviations = np.maximum(sums.deviations, sample.precisions / DEVIATIONS_PER_STEP)
        still = np.zeros((1, *means.shape))
        return cls(priors[None], shares[None], means, deviations, still, still, sample.precisions, sample.first_label)

    def for_any_order(self, sample: Sample, sums: Sums) -> Self:
        """In any order, a sum of n terms is off by less than n/2 epsilons of the sum of their sizes."""
        # The constant covers the roundings after the sums, and the normal distribution's own.
        noise, sides = EPSILON * (8 * len(sample.weights) + 4096), np.array([-1.0, 1.0])[:, None, None]
        mean_squares = sums.squares / np.where(sums.weights > 0, sums.weights, 1)
        least, most = np.sqrt(np.maximum(abs(mean_squares - self.means**2) + sides * noise * mean_squares, 0))
        # Where the last deviation may be too small to count, that of any of the first rows may stand.
        spans = sums.highs - sums.lows + np.sqrt(noise) * np.maximum(sums.highs, -sums.lows)
        least, most = np.where(least > LEAST_DEVIATION, [least, most], [0 * least, spans])
        least, most = np.maximum([least, most], sample.precisions / DEVIATIONS_PER_STEP)
        return self._replace(
            priors=self.priors * (1 + sides[:, 0] * noise),
            shares=self.shares * (1 + sides * noise),
            shifts=sides * noise * (1 + np.sqrt(mean_squares) / least),
            stretches=sides * (noise + most / least - 1),
        )
