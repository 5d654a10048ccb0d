"""Priors times likelihoods, for a block of test rows side by side."""

from typing import NamedTuple, Self

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.lanes import aligned_zeros, filled, if_less, load, store
from wekabridge.twins.naive_bayes.estimates import EPSILON, Model
from wekabridge.twins.naive_bayes.normal import normal_below
from wekabridge.twins.naive_bayes.ordering import Columns

BLOCK, WIDTH = 16, 8
LEAST = 1e-75  # No likelihood counts for less, and products that all fall below it are scaled up.
SCALE = 1e75
DOUBTFUL = -1


class Likelihoods(NamedTuple):
    """Those of each distinct value in some test rows."""

    test: Columns
    priors: Floats  # By side and class.
    table: Floats  # By side, class and level; 1 for a missing value.

    @classmethod
    def of(cls, model: Model, test: Columns, features: Ints) -> Self:
        # Lanes run on into the next feature's levels, which are filled later.
        table = np.empty((*model.priors.shape, len(test.values) + WIDTH))
        _fill_table(model, np.append(test.values, np.zeros(WIDTH)), test.first, features, table)
        return cls(test, model.priors, table)


@kernel
def _fill_table(model: Model, values: Floats, first: Ints, features: Ints, table: Floats) -> None:
    for side, label in np.ndindex(model.priors.shape):
        line = table[side, label]
        for feature in features:
            missing, end, precision = first[feature], first[feature + 1], model.precisions[feature]
            if model.first_label[feature + 1] > model.first_label[feature]:
                for level in range(missing + 1, end):
                    line[level] = max(LEAST, model.shares[side, label, model.first_label[feature] + int(values[level])])
            else:
                mean, deviation = model.means[label, feature], model.deviations[label, feature]
                shift, stretch = model.shifts[side, label, feature], model.stretches[side, label, feature]
                for level in range(missing + 1, end, WIDTH):
                    offset = load(values, level, WIDTH) - mean
                    low, high = (offset - precision / 2) / deviation, (offset + precision / 2) / deviation
                    low, high = low - (shift + stretch * abs(low)), high + (shift + stretch * abs(high))
                    density = (normal_below(high) - normal_below(low)) / precision
                    store(line, level, if_less(density, LEAST, LEAST, density))
            line[missing] = 1.0


class Block(NamedTuple):
    """Room for one block of rows, by which each array's last axis goes. All subsets share its factors."""

    factors: Floats  # By feature, side and class.
    limits: Floats  # By feature: `LEAST`, or 0 where the value is missing, since Weka then doesn't scale.
    products: Floats  # By side and class.

    @classmethod
    def of(cls, likelihoods: Likelihoods) -> Self:
        features, sides = len(likelihoods.test.levels), likelihoods.priors.shape
        return cls(*(aligned_zeros(*shape, BLOCK) for shape in ((features, *sides), (features,), sides)))


@inlined
def _look_up(likelihoods: Likelihoods, start: int, features: Ints, block: Block) -> None:
    test, (sides, classes) = likelihoods.test, likelihoods.priors.shape
    for feature in features:
        levels = test.levels[feature, start : start + BLOCK]
        for lane in range(len(levels)):
            block.limits[feature, lane] = 0.0 if levels[lane] == test.first[feature] else LEAST
        for side in range(sides):
            for label in range(classes):
                for lane in range(len(levels)):
                    block.factors[feature, side, label, lane] = likelihoods.table[side, label, levels[lane]]


@inlined
def _multiply(priors: Floats, features: Ints, block: Block, sides: int) -> None:
    """Rounding never reverses an order, so the sides' products are bounds too. Where they scale unlike, all are NaN."""
    classes, products, scales = priors.shape[1], block.products, filled(1.0, BLOCK)
    for at in range(sides * classes):
        store(products, at * BLOCK, filled(priors[at // classes, at % classes], BLOCK))
    for feature in features:
        limits, first = load(block.limits, feature * BLOCK, BLOCK), feature * sides * classes * BLOCK
        earlier = scales
        for side in range(sides):
            largest = filled(0.0, BLOCK)
            for at in range(side * classes * BLOCK, (side + 1) * classes * BLOCK, BLOCK):
                product = load(products, at, BLOCK) * earlier * load(block.factors, first + at, BLOCK)
                store(products, at, product)
                largest = if_less(largest, product, product, largest)
            wanted = if_less(largest, limits, SCALE, 1.0)
            scales = if_less(wanted, scales, np.nan, wanted) if side else wanted
    for at in range(0, sides * classes * BLOCK, BLOCK):
        store(products, at, load(products, at, BLOCK) * scales)


@kernel
def fill_products(likelihoods: Likelihoods, features: Ints, block: Block, products: Floats) -> None:
    """One model's, by row and class."""
    for start in range(0, len(products), BLOCK):
        _look_up(likelihoods, start, features, block)
        _multiply(likelihoods.priors, features, block, 1)
        for lane in range(min(BLOCK, len(products) - start)):
            for label in range(products.shape[1]):
                products[start + lane, label] = block.products[0, label, lane]


@kernel
def fill_winners(bounds: Likelihoods, used: Ints, features: Ints, edges: Ints, block: Block, winners: Ints) -> None:
    """By subset and row, the class whose lower bound is clear of all others' upper bounds, or `DOUBTFUL`.

    A subset's features lie between two of the edges.
    """
    classes, (subsets, rows) = bounds.priors.shape[1], winners.shape
    for start in range(0, rows, BLOCK):
        _look_up(bounds, start, used, block)
        for subset in range(subsets):
            _multiply(bounds.priors, features[edges[subset] : edges[subset + 1]], block, 2)
            winner, total = filled(float(DOUBTFUL), BLOCK), filled(0.0, BLOCK)
            low, high, rival = total, total, total
            for label in range(classes):
                upper = load(block.products, (classes + label) * BLOCK, BLOCK)
                rival = if_less(high, upper, high, if_less(rival, upper, upper, rival))
                winner = if_less(high, upper, float(label), winner)
                low = if_less(high, upper, load(block.products, label * BLOCK, BLOCK), low)
                high, total = if_less(high, upper, upper, high), total + upper
            # Dividing by the total can make a tie of neighbouring doubles; and the total must be finite.
            store(block.products, 0, if_less(rival * (1 + 4 * EPSILON) + total * 0.0, low, winner, float(DOUBTFUL)))
            for lane in range(min(BLOCK, rows - start)):
                winners[subset, start + lane] = int(block.products[0, 0, lane])
