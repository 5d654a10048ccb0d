"""Two orders of all the features, by rankers that also see what helps only together."""

import math
import warnings

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import f_classif
from sklearn.preprocessing import scale

from wekabridge.data import Floats, Ints
from wekabridge.data.sampling import protective_sample
from wekabridge.evaluation.examples import Examples
from wekabridge.selection.rankers.functions import MOST_INDICATORS, as_numbers, best_of_each
from wekabridge.selection.search.base import best_first

MOST_CELLS = 20_000_000
FOREST_FEATURES = 100  # Among more, most of a tree's splits would be chosen from noise alone.
FOREST_INDICATORS = 400  # Shared among the nominal features.
TREES, SHUFFLED = 30, 8
WORTH_OF_A_COPY = 0.1  # As a share of its importance.
RELIEFF_ROWS, RELIEFF_GAPS = 2_000, 4e9  # The most rows, and the most differences, of one round.
FEWEST = 8


def feature_orders(examples: Examples, seed: int) -> dict[str, Ints]:
    """The features' positions, best first, by a forest and by ReliefF.

    The worst features are dropped and the rest ranked again, since every column of noise blurs what a ranker sees.
    """
    rankers = _Rankers(examples, seed)
    order = np.arange(len(examples.schema))
    if (alive := len(order)) > FOREST_FEATURES:
        alone = rankers.alone()
        while alive > FOREST_FEATURES:
            features = order[:alive]
            places = np.minimum(_places(alone[features]), _places(rankers.relieff(features)))
            order[:alive], alive = features[np.argsort(places, kind="stable")], max(FOREST_FEATURES, alive // 3)
    by_forest, count = order.copy(), alive
    by_forest[:alive] = rankers.varied(np.sort(order[:alive]))
    while count == alive or count >= FEWEST:
        features = np.sort(order[:count])
        order[:count], count = features[best_first(rankers.relieff(features))], count // 2
    return {"forest": by_forest, "relieff": order}


class _Rankers:
    def __init__(self, examples: Examples, seed: int) -> None:
        rows, _ = protective_sample(examples.y, max(200, MOST_CELLS // len(examples.schema)), seed)
        self._values = examples.schema.encode(examples.frame.iloc[rows]).values
        self._label_counts, self._weights, self._seed = examples.schema.label_counts, examples.weights[rows], seed
        self._classes = np.unique(examples.classes[rows], return_inverse=True)[1]

    def alone(self) -> Floats:
        numbers, owners = self._numbers(np.arange(len(self._label_counts)))
        with warnings.catch_warnings(action="ignore"):  # Of constant columns.
            return np.nan_to_num(best_of_each(f_classif(numbers, self._classes)[0], owners))

    def varied(self, features: Ints) -> Ints:
        """By importance in a forest, discounted by as much of a feature as those before it explain linearly."""
        numbers, owners = self._numbers(features)
        numbers = (numbers - numbers.min(axis=0)) / np.ptp(numbers, axis=0).clip(np.finfo(float).tiny)
        # Shuffled columns show how much importance noise gets.
        rng = np.random.default_rng(self._seed)
        shuffled = rng.permutation(numbers[:, rng.integers(len(owners), size=SHUFFLED)])
        # Halfway to equal weights for all classes, so that what finds a rare one counts.
        weights = self._weights / np.sqrt(np.bincount(self._classes))[self._classes]
        forest = ExtraTreesClassifier(TREES, max_features=0.3, min_samples_leaf=3, random_state=self._seed)
        with warnings.catch_warnings(action="ignore"):  # Of many classes with few rows.
            forest.fit(np.hstack([numbers, shuffled]), self._classes, weights)
        importance, by_chance = np.split(forest.feature_importances_, [len(owners)])
        importance = np.maximum(importance - by_chance.mean(), importance / 20)
        unexplained = np.atleast_2d(np.cov(scale(numbers), rowvar=False, bias=True))
        order: list[int] = []
        for _ in features:
            novelty = np.sqrt(unexplained.diagonal().clip(0) + WORTH_OF_A_COPY**2)
            merit = np.bincount(owners, importance * novelty)
            merit[order] = -1
            order.append(int(merit.argmax()))
            for column in np.flatnonzero(owners == order[-1]):
                if (left := unexplained[column, column]) > 1e-6:
                    unexplained -= np.outer(unexplained[column], unexplained[column]) / left
        return features[order]

    def relieff(self, features: Ints) -> Floats:
        from wekabridge.twins.relieff.weights import relieff_weights

        size = min(RELIEFF_ROWS, max(200, int(math.sqrt(RELIEFF_GAPS / len(features)))))
        rows, _ = protective_sample(self._classes, size, self._seed)
        values, classes = self._values[np.ix_(rows, features)], self._classes[rows]
        return relieff_weights(values, self._label_counts[features], classes, classes.max() + 1, min(10, len(rows)))

    def _numbers(self, features: Ints) -> tuple[Floats, Ints]:
        label_counts = self._label_counts[features]
        share = FOREST_INDICATORS // max(1, int(np.count_nonzero(label_counts)))
        return as_numbers(self._values[:, features], label_counts, min(max(share, 4), MOST_INDICATORS))


def _places(scores: Floats) -> Ints:
    return np.argsort(best_first(scores))
