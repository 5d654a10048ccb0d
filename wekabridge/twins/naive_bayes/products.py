"""Priors times likelihoods, for a block of test rows side by side. All subsets share the block's likelihoods."""

from typing import NamedTuple, Self

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined, kernel, subroutine
from wekabridge.twins.lanes import aligned_zeros, filled, if_less, load, store
from wekabridge.twins.naive_bayes.estimates import EPSILON, Model
from wekabridge.twins.naive_bayes.normal import normal_below

BLOCK, WIDTH = 16, 8
LEAST = 1e-75  # No likelihood counts for less, and products that all fall below it are scaled up.
SCALE = 1e75
DOUBTFUL = -1


class Block(NamedTuple):
    """Each array's last axis is by row."""

    values: Floats  # Of one feature.
    likelihoods: Floats  # By feature, side and class; 1 where the value is missing.
    limits: Floats  # By feature: `LEAST`, or 0 where the value is missing, since Weka then doesn't scale.
    products: Floats  # By side and class.

    @classmethod
    def of(cls, model: Model) -> Self:
        features, sides = len(model.means), model.priors.shape
        return cls(*(aligned_zeros(*shape, BLOCK) for shape in ((), (features, *sides), (features,), sides)))


@subroutine
def _find_likelihoods(model: Model, test: Floats, start: int, feature: int, block: Block) -> None:
    (sides, classes), precision, first = model.priors.shape, model.precisions[feature], model.first_label[feature]
    is_nominal, found = model.first_label[feature + 1] > first, block.likelihoods[feature]
    for lane in range(BLOCK):
        value = test[start + lane, feature] if start + lane < len(test) else np.nan
        block.limits[feature, lane] = 0.0 if np.isnan(value) else LEAST
        block.values[lane] = value if is_nominal else np.rint(value / precision) * precision
    for side in range(sides):
        for label in range(classes):
            if is_nominal:
                for lane in range(BLOCK):
                    if block.limits[feature, lane]:
                        found[side, label, lane] = model.shares[side, first + int(block.values[lane]), label]
            for lane in range(0, BLOCK, WIDTH):
                at = (side * classes + label) * BLOCK + lane
                if is_nominal:
                    likelihood = load(found, at, WIDTH)
                else:
                    offset = load(block.values, lane, WIDTH) - model.means[feature, label]
                    low = (offset - precision / 2) / model.deviations[feature, label]
                    high = (offset + precision / 2) / model.deviations[feature, label]
                    shift, stretch = model.shifts[side, feature, label], model.stretches[side, feature, label]
                    low, high = low - (shift + stretch * abs(low)), high + (shift + stretch * abs(high))
                    likelihood = (normal_below(high) - normal_below(low)) / precision
                is_known = load(block.limits, feature * BLOCK + lane, WIDTH)
                store(found, at, if_less(0.0, is_known, if_less(likelihood, LEAST, LEAST, likelihood), 1.0))


@inlined
def _multiply(model: Model, features: Ints, block: Block, sides: int) -> None:
    """Rounding never reverses an order, so the sides' products are bounds too, as long as both are scaled alike."""
    classes, products = model.priors.shape[1], block.products
    for at in range(sides * classes):
        store(products, at * BLOCK, filled(model.priors[at // classes, at % classes], BLOCK))
    scales = filled(1.0, BLOCK)
    for feature in features:
        limits, first = load(block.limits, feature * BLOCK, BLOCK), feature * sides * classes * BLOCK
        earlier = scales
        for side in range(sides):
            largest = filled(0.0, BLOCK)
            for at in range(side * classes * BLOCK, (side + 1) * classes * BLOCK, BLOCK):
                product = load(products, at, BLOCK) * earlier * load(block.likelihoods, first + at, BLOCK)
                store(products, at, product)
                largest = if_less(largest, product, product, largest)
            wanted = if_less(largest, limits, SCALE, 1.0)
            scales = if_less(wanted, scales, np.nan, wanted) if side else wanted
    for at in range(0, sides * classes * BLOCK, BLOCK):
        store(products, at, load(products, at, BLOCK) * scales)


@kernel
def fill_products(model: Model, test: Floats, features: Ints, block: Block, products: Floats) -> None:
    """One model's, by row and class."""
    for start in range(0, len(test), BLOCK):
        for feature in features:
            _find_likelihoods(model, test, start, feature, block)
        _multiply(model, features, block, 1)
        for lane in range(min(BLOCK, len(test) - start)):
            for label in range(products.shape[1]):
                products[start + lane, label] = block.products[0, label, lane]


@kernel
def fill_winners(
    bounds: Model, test: Floats, used: Ints, features: Ints, edges: Ints, block: Block, winners: Ints
) -> None:
    """By subset and row, the class whose lower bound is clear of all others' upper bounds, or `DOUBTFUL`.

    A subset's features lie between two of the edges.
    """
    classes = bounds.priors.shape[1]
    for start in range(0, len(test), BLOCK):
        for feature in used:
            _find_likelihoods(bounds, test, start, feature, block)
        for subset in range(len(winners)):
            _multiply(bounds, features[edges[subset] : edges[subset + 1]], block, 2)
            winner, total = filled(DOUBTFUL, BLOCK), filled(0.0, BLOCK)
            low, high, rival = total, total, total
            for label in range(classes):
                upper = load(block.products, (classes + label) * BLOCK, BLOCK)
                rival = if_less(high, upper, high, if_less(rival, upper, upper, rival))
                winner = if_less(high, upper, float(label), winner)
                low = if_less(high, upper, load(block.products, label * BLOCK, BLOCK), low)
                high, total = if_less(high, upper, upper, high), total + upper
            # Dividing by the total can make a tie of neighbouring doubles; and the total must be a number.
            store(block.values, 0, if_less(rival * (1 + 4 * EPSILON) + total * 0.0, low, winner, float(DOUBTFUL)))
            for lane in range(min(BLOCK, len(test) - start)):
                winners[subset, start + lane] = int(block.values[lane])
