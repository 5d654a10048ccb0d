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
from wekabridge.twins.naive_bayes.estimates import Model, Sample, Sums, rounded
from wekabridge.twins.naive_bayes.ordering import Columns, ranked_columns, wekas_order
from wekabridge.twins.naive_bayes.products import DOUBTFUL, Block, Likelihoods, fill_products, fill_winners

SAFE_SIZE = 1e70  # Values and weights up to this, and precisions down to its inverse, keep sums and z-scores finite.


class NaiveBayesTrainer:
    def __init__(self, split: TwinSplit) -> None:
        if not len(split.train):
            raise Declined("No row has a class.")
        with np.errstate(all="ignore"):
            self.sample = sample = Sample.of(split)
            self.test = Columns.of(rounded(split.test, sample.precisions))
        sizes = np.concatenate([sample.values, self.test.values, sample.weights, 1 / sample.precisions])
        if (abs(sizes) > SAFE_SIZE).any():
            raise Declined("The values are large or close enough to leave the range of doubles.")
        self.is_numeric, self.first_level = split.table.label_counts == 0, split.table.derived(ranked_columns).first

    def train(self, masks: Bools) -> Models:
        models = [(self._model(mask), np.flatnonzero(mask)) for mask in masks]
        return Unmeasured(lambda rows: np.array([self._distributions(*each)[rows] for each in models]), len(masks))

    def likeliest(self, masks: Bools) -> Ints:
        """By subset and test row."""
        used, features = np.flatnonzero(masks.any(axis=0)), np.flatnonzero(masks) % masks.shape[1]
        edges, winners = (
            np.append(0, masks.sum(axis=1).cumsum()),
            np.empty((len(masks), self.test.levels.shape[1]), int),
        )
        fill_winners(self._bounds, used, features, edges, Block.of(self._bounds), winners)
        for subset in np.flatnonzero(winners.min(axis=1, initial=0) == DOUBTFUL):
            winners[subset] = self.train(masks[subset, None]).distributions(slice(None))[0].argmax(axis=1)
        return winners

    def _model(self, mask: Bools) -> Model:
        order = wekas_order(self.sample.levels, self.first_level, np.flatnonzero(mask & self.is_numeric))
        return Model.of(self.sample, order, Sums.of(self.sample, order, np.flatnonzero(mask)))

    @cached_property
    def _bounds(self) -> Likelihoods:
        features, order = map(np.arange, self.sample.levels.shape)
        sums = Sums.of(self.sample, order, features)
        return Likelihoods.of(Model.of(self.sample, order, sums).for_any_order(self.sample, sums), self.test, features)

    def _distributions(self, model: Model, features: Ints) -> Floats:
        likelihoods = Likelihoods.of(model, self.test, features)
        products = np.empty((self.test.levels.shape[1], self.sample.n_classes))
        fill_products(likelihoods, features, Block.of(likelihoods), products)
        totals = filters.total(products)
        if not ((totals > 0) & np.isfinite(totals)).all():
            raise Declined("The product of the likelihoods leaves the range of doubles.")
        return products / totals[:, None]
