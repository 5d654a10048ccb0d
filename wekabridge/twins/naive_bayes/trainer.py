"""NaiveBayes on one split.

The order in which Weka adds up the rows depends on all the numeric features of a subset, so the last bits of a
feature's likelihoods do too, and exact distributions need a model for each subset. The likeliest classes seldom
turn on those bits: one set of bounds on the likelihoods settles them for nearly every subset.
"""

from functools import cached_property

import numpy as np

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins import filters
from wekabridge.twins.base import Declined, Models, TwinSplit, Unmeasured
from wekabridge.twins.naive_bayes.estimates import Model, Sample, Sums, wekas_order
from wekabridge.twins.naive_bayes.products import DOUBTFUL, Block, fill_products, fill_winners

SAFE_SIZE = 1e70  # Values and weights up to this, and precisions down to its inverse, keep sums and z-scores finite.


class NaiveBayesTrainer:
    def __init__(self, split: TwinSplit) -> None:
        table = split.table
        if not len(split.train) or table.n_classes < 2:
            raise Declined("There are no rows, or no labels, to learn from.")
        if any(attribute.weight != 1 for attribute in (*table.features, table.target)):
            raise Declined("Weka raises a likelihood to the power of its attribute's weight.")
        with np.errstate(over="ignore"):
            self.split, self.sample = split, Sample.of(split)
        self.is_numeric = np.array([feature.kind == "numeric" for feature in table.features])
        sizes = np.fmax.reduce(abs(self.sample.columns), axis=1), np.fmax.reduce(abs(split.test), initial=0)
        self.is_extreme = (np.fmax(*sizes) > SAFE_SIZE) | (self.sample.precisions < 1 / SAFE_SIZE)

    def train(self, masks: Bools) -> Models:
        subsets = [(self._model(mask), np.flatnonzero(mask)) for mask in self._checked(masks)]
        return Unmeasured(lambda rows: np.array([self._distributions(*each, rows) for each in subsets]), len(masks))

    def likeliest(self, masks: Bools) -> Ints:
        """By subset and test row."""
        used, features = np.flatnonzero(self._checked(masks).any(axis=0)), np.flatnonzero(masks) % masks.shape[1]
        edges, winners = np.append(0, masks.sum(axis=1).cumsum()), np.empty((len(masks), len(self.split.test)), int)
        fill_winners(self._bounds, self.split.test, used, features, edges, Block.of(self._bounds), winners)
        for subset in np.flatnonzero(winners.min(axis=1, initial=0) == DOUBTFUL):
            winners[subset] = self.train(masks[subset, None]).distributions(slice(None))[0].argmax(axis=1)
        return winners

    def _checked(self, masks: Bools) -> Bools:
        if masks[:, self.is_extreme].any() or self.sample.weights.max() > SAFE_SIZE:
            raise Declined("The values are large or close enough to leave the range of doubles.")
        return masks

    def _model(self, mask: Bools) -> Model:
        order = wekas_order(self.split, np.flatnonzero(mask & self.is_numeric))
        with np.errstate(invalid="ignore"):
            return Model.of(
                self.sample, order, Sums.of(self.sample, order, np.flatnonzero(mask), self.split.table.n_classes)
            )

    @cached_property
    def _bounds(self) -> Model:
        order = np.arange(len(self.split.train))
        sums = Sums.of(self.sample, order, np.flatnonzero(~self.is_extreme), self.split.table.n_classes)
        with np.errstate(invalid="ignore"):
            return Model.of(self.sample, order, sums).for_any_order(self.sample, sums)

    def _distributions(self, model: Model, features: Ints, rows: slice) -> Floats:
        test = self.split.test[rows]
        products = np.empty((len(test), self.split.table.n_classes))
        fill_products(model, test, features, Block.of(model), products)
        totals = filters.total(products)
        if not ((totals > 0) & np.isfinite(totals)).all():
            raise Declined("The product of the likelihoods leaves the range of doubles.")
        return products / totals[:, None]
