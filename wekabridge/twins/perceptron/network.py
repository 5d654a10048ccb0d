"""The network's input coding, starting weights and predictions."""

from itertools import pairwise

import numpy as np

from wekabridge.data import Bools, Floats
from wekabridge.twins.base import Declined, Models, TwinSplit, Unmeasured
from wekabridge.twins.filters import nominal_to_binary
from wekabridge.twins.java_random import JavaRandom
from wekabridge.twins.perceptron import Perceptron
from wekabridge.twins.perceptron.backpropagation import Lessons, Untrained, train_and_predict


class NetworkTrainer:
    """Trains a network on any subset of a split's features."""

    def __init__(self, split: TwinSplit, settings: Perceptron) -> None:
        table, self.settings, self.n_classes = split.table, settings, split.table.n_classes
        if not split.weights.any():
            raise Declined
        order = JavaRandom(settings.seed).shuffled(len(split.train))
        rows, weights = split.train[order], split.weights[order]
        rates = settings.learning_rate * weights
        self.lessons = Lessons(table.classes[rows], rates, settings.epochs, settings.momentum, settings.decay)
        # Coding and scaling go column by column, so every subset can share them.
        coded, self.feature_of_input = nominal_to_binary(
            np.vstack([table.values[rows], split.test]), table.label_counts
        )
        self.inputs = _scaled(coded, coded[: len(order)])
        # An input that is always 0 adds nothing to any sum. Declared labels that never occur make many.
        self.is_live = np.asarray(self.inputs.any(axis=0))
        self.frequencies = np.ones(self.n_classes)
        np.add.at(self.frequencies, table.classes[split.train], split.weights)

    def train(self, masks: Bools) -> Models:
        outputs = train_and_predict([self._untrained(mask) for mask in masks], self.lessons, self.inputs)
        if np.isnan(outputs).any():  # Weka starts again at half the rate.
            raise Declined
        # Where every output is 0, Weka answers with the smoothed class frequencies.
        outputs[~outputs.any(axis=-1)] = self.frequencies
        distributions = outputs / outputs.cumsum(axis=-1)[..., -1:]  # `sum` would add in another order.
        return Unmeasured(lambda rows: distributions[:, rows], len(masks))

    def _untrained(self, mask: Bools) -> Untrained:
        chosen = np.flatnonzero(mask[self.feature_of_input])
        layers = self._starting_weights(self.settings.layer_sizes(len(chosen), self.n_classes))
        layers[0] = layers[0][np.append(True, self.is_live[chosen])]
        return Untrained(chosen[self.is_live[chosen]], layers)

    def _starting_weights(self, sizes: list[int]) -> list[Floats]:
        """Draw the weights in the order in which Weka makes its units and then connects them."""
        random = JavaRandom(self.settings.seed)
        random.shuffled(len(self.lessons.classes))
        layers = [np.empty((inputs + 1, units)) for inputs, units in pairwise(sizes)]
        first, last = layers[0], layers[-1]
        parts = [last[0], first[0], *(layer.T for layer in layers[1:-1]), first[1:], last[1:]]
        for part in parts if len(layers) > 1 else [last]:
            part[...] = (random.doubles(part.size) * 0.1 - 0.05).reshape(part.shape)
        return layers


def _scaled(values: Floats, train: Floats) -> Floats:
    """Map the training range onto [-1, 1]; a missing value becomes 0."""
    low, high = np.fmin.reduce(train), np.fmax.reduce(train)
    half_range = (high - low) / 2
    return np.ascontiguousarray(np.nan_to_num((values - (high + low) / 2) / np.where(half_range == 0, 1, half_range)))
