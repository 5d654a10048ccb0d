"""Two orders of all the features, by rankers that also see what helps only together."""

import math
import warnings

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import f_classif

from wekabridge.data import Floats, Ints
from wekabridge.data.sampling import protective_sample
from wekabridge.evaluation.examples import Examples
from wekabridge.selection.rankers.functions import as_numbers, best_of_each
from wekabridge.selection.search.base import best_first

MOST_CELLS = 20_000_000
FOREST_FEATURES = 100  # Among more, most of a tree's splits would be chosen from noise alone.
TREES = 40
RELIEFF_ROWS, RELIEFF_GAPS = 2_000, 4e9  # The most rows, and the most differences, of one round.
FEWEST = 8


def feature_orders(examples: Examples, seed: int) -> dict[str, Ints]:
    """The features' positions, best first, by a forest and by ReliefF.

    Both drop their worst features and rank the rest again, since every column of noise blurs what they see.
    """
    rankers = _Rankers(examples, seed)
    order = np.arange(len(examples.schema))
    if (alive := len(order)) > FOREST_FEATURES:
        alone = rankers.alone()
        while alive > FOREST_FEATURES:
            features = order[:alive]
            places = np.minimum(_places(alone[features]), _places(rankers.relieff(features)))
            order[:alive], alive = features[np.argsort(places, kind="stable")], max(FOREST_FEATURES, alive // 3)
    orders = {"forest": order.copy(), "relieff": order}
    for name, score, shrink in (("forest", rankers.forest, 3), ("relieff", rankers.relieff, 2)):
        count = alive
        while count == alive or count >= FEWEST:
            features = np.sort(orders[name][:count])
            orders[name][:count], count = features[best_first(score(features))], count // shrink
    return orders


class _Rankers:
    def __init__(self, examples: Examples, seed: int) -> None:
        rows, _ = protective_sample(examples.y, max(200, MOST_CELLS // len(examples.schema)), seed)
        self._values = examples.schema.encode(examples.frame.iloc[rows]).values
        self._label_counts, self._weights, self._seed = examples.schema.label_counts, examples.weights[rows], seed
        self._classes = np.unique(examples.classes[rows], return_inverse=True)[1]

    def alone(self) -> Floats:
        numbers, owners = as_numbers(self._values, self._label_counts)
        with warnings.catch_warnings(action="ignore"):  # Of constant columns.
            return np.nan_to_num(best_of_each(f_classif(numbers, self._classes)[0], owners))

    def forest(self, features: Ints) -> Floats:
        numbers, owners = as_numbers(self._values[:, features], self._label_counts[features])
        low, width = numbers.min(axis=0), np.ptp(numbers, axis=0)
        # Halfway to equal weights for all classes, so that what finds a rare one counts.
        weights = self._weights / np.sqrt(np.bincount(self._classes))[self._classes]
        forest = ExtraTreesClassifier(TREES, max_features=0.3, min_samples_leaf=2, random_state=self._seed)
        with warnings.catch_warnings(action="ignore"):  # Of many classes with few rows.
            forest.fit((numbers - low) / np.where(width > 0, width, 1), self._classes, weights)
        return np.bincount(owners, forest.feature_importances_).astype(float)

    def relieff(self, features: Ints) -> Floats:
        from wekabridge.twins.relieff.weights import relieff_weights

        size = min(RELIEFF_ROWS, max(200, int(math.sqrt(RELIEFF_GAPS / len(features)))))
        rows, _ = protective_sample(self._classes, size, self._seed)
        values, classes = self._values[np.ix_(rows, features)], self._classes[rows]
        return relieff_weights(values, self._label_counts[features], classes, classes.max() + 1, min(10, len(rows)))


def _places(scores: Floats) -> Ints:
    return np.argsort(best_first(scores))
