"""Weka's online backpropagation with momentum, with a layer's units side by side in lanes.

Memory traffic sets the pace, so a row's weight update waits for the next row's forward pass, and both
share one sweep over the weights. The arithmetic and its order are unchanged by that.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.lanes import aligned_zeros, filled, load, load_two_columns, store
from wekabridge.twins.perceptron.logistic import logistic
from wekabridge.workers import stop_if_cancelled

WIDTH = 8
LINE = 2 * WIDTH  # One input's weights into a block of units, then their last changes.
UPDATES_PER_CALL = 200_000_000  # About a tenth of a second, so that Ctrl-C is heard.


class Network(NamedTuple):
    sizes: Ints  # Units in each layer, from the inputs to the outputs.
    unit_starts: Ints  # Where each layer begins in the arrays of units. Its bias input sits just before.
    weight_starts: Ints  # Where the weights into each layer begin.
    weights: Floats  # By layer, block of units, input (the bias first), then a LINE.
    outputs: Floats  # Two arrays of units, which hold this row and the previous one in turn.
    errors: Floats
    steps: Floats  # The errors times the learning rate, waiting to be applied.
    is_real: Floats  # 0 for the units that only fill up a block.


class Lessons(NamedTuple):
    """What the network is taught: a class and a learning rate for each training row, and how often."""

    classes: Ints
    rates: Floats
    epochs: int
    momentum: float
    decay: bool


def train_and_predict(layers: list[Floats], lessons: Lessons, inputs: Floats) -> Floats:
    """Train on the first rows of `inputs`, one for each lesson, and give the output units' values for the rest.

    Each of `layers` holds starting weights, inputs by units, with the biases as its first row.
    """
    network = _lay_out(layers)
    predictions = np.empty((len(inputs) - len(lessons.classes), network.sizes[-1]))
    total = lessons.epochs * len(lessons.classes) + len(predictions)
    stride = max(1, UPDATES_PER_CALL // len(network.weights))
    for start in range(0, total, stride):
        stop_if_cancelled()
        _run(network, lessons, inputs, start, min(start + stride, total), predictions)
    return predictions


def _lay_out(layers: list[Floats]) -> Network:
    sizes = np.array([len(layers[0]) - 1, *(layer.shape[1] for layer in layers)], dtype=np.int64)
    blocks = -(-sizes // WIDTH)
    unit_starts = WIDTH + np.cumsum([0, *((blocks + 1) * WIDTH)], dtype=np.int64)
    weight_starts = np.cumsum([0, 0, *(blocks[1:] * (sizes[:-1] + 1) * LINE)], dtype=np.int64)
    # The backward pass reads whole blocks of inputs, and so a little past the last layer.
    weights = aligned_zeros(weight_starts[-1] + WIDTH * LINE)
    for layer, count, (start, stop) in zip(layers, blocks[1:], pairwise(weight_starts[1:]), strict=True):
        padded = np.zeros((len(layer), count * WIDTH))
        padded[:, : layer.shape[1]] = layer
        lines = weights[start:stop].reshape(count, len(layer), LINE)
        lines[..., :WIDTH] = padded.reshape(len(layer), count, WIDTH).swapaxes(0, 1)
    units = aligned_zeros(5, unit_starts[-1])
    outputs, errors, steps, is_real = units[:2], units[2], units[3], units[4]
    outputs[:, unit_starts[:-1] - 1] = 1.0
    for start, size in zip(unit_starts, sizes, strict=False):
        is_real[start : start + size] = 1.0
    return Network(sizes, unit_starts, weight_starts, weights, outputs.ravel(), errors, steps, is_real)


@kernel
def _run(net: Network, lessons: Lessons, inputs: Floats, start: int, stop: int, predictions: Floats) -> None:
    """Take the steps from `start` to `stop`: one for each row of each epoch, then one for each prediction."""
    last, classes = len(net.sizes) - 1, lessons.classes
    training_steps = lessons.epochs * len(classes)
    epoch, row = divmod(min(start, training_steps), len(classes))
    for step in range(start, stop):
        now = (step & 1) * len(net.errors)
        if step >= training_steps:
            row = len(classes) + step - training_steps
        for column in range(net.sizes[0]):
            net.outputs[np.uint64(now + WIDTH + column)] = inputs[np.uint64(row), np.uint64(column)]
        # The first prediction still has the last training row's update to apply.
        momentum = lessons.momentum if step <= training_steps else 0.0
        for layer in range(1, last + 1):
            _update_and_feed(net, layer, now, momentum)

        if step < training_steps:
            rate = lessons.rates[row] / (epoch + 1) if lessons.decay else lessons.rates[row]
            _blame_outputs(net, now, classes[row], rate)
            for layer in range(last - 1, 0, -1):
                _blame_hidden(net, layer, now, rate)
            row += 1
            if row == len(classes):
                epoch, row = epoch + 1, 0
        else:
            for unit in range(len(net.steps)):
                net.steps[unit] = 0.0
            for unit in range(net.sizes[last]):
                predictions[step - training_steps, unit] = net.outputs[now + net.unit_starts[last] + unit]


@inlined
def _update_and_feed(net: Network, layer: int, now: int, momentum: float) -> None:
    """Apply the previous row's update to a layer's weights, and compute this row's outputs with them."""
    before = len(net.errors) - now
    bias, first = net.unit_starts[layer - 1] - 1, net.unit_starts[layer]
    end, inputs_end = first + net.sizes[layer], bias + 1 + net.sizes[layer - 1]
    line = net.weight_starts[layer]
    for units in range(first, end, WIDTH):
        steps = load(net.steps, units, WIDTH)
        total = filled(0.0, WIDTH)
        for source in range(bias, inputs_end):
            change = steps * net.outputs[np.uint64(before + source)] + momentum * load(net.weights, line + WIDTH, WIDTH)
            weights = load(net.weights, line, WIDTH) + change
            total += weights * net.outputs[np.uint64(now + source)]
            store(net.weights, line, weights)
            store(net.weights, line + WIDTH, change)
            line += LINE
        store(net.outputs, now + units, total)
    for units in range(now + first, now + end, WIDTH):
        store(net.outputs, units, logistic(load(net.outputs, units, WIDTH)))


@inlined
def _blame_outputs(net: Network, now: int, actual: int, rate: float) -> None:
    first = net.unit_starts[len(net.sizes) - 1]
    for unit in range(net.sizes[-1]):
        output = net.outputs[now + first + unit]
        error = ((1.0 if unit == actual else 0.0) - output) * (output * (1.0 - output))
        net.errors[first + unit] = error
        net.steps[first + unit] = rate * error


@inlined
def _blame_hidden(net: Network, layer: int, now: int, rate: float) -> None:
    """Pass the next layer's errors back. The sums run across that layer's lanes, so its weights are read transposed."""
    first, above = net.unit_starts[layer], net.unit_starts[layer + 1]
    block_length = (net.sizes[layer] + 1) * LINE
    for unit in range(0, net.sizes[layer], WIDTH):
        lines = net.weight_starts[layer + 1] + (unit + 1) * LINE
        total = filled(0.0, WIDTH)
        for target in range(0, net.sizes[layer + 1], 2):
            column = lines + (target >> 3) * block_length + (target & (WIDTH - 1))
            left, right = load_two_columns(net.weights, column, LINE, WIDTH)
            total += left * net.errors[np.uint64(above + target)]
            total += right * net.errors[np.uint64(above + target + 1)]
        output = load(net.outputs, now + first + unit, WIDTH)
        errors = total * (output * (1.0 - output) * load(net.is_real, first + unit, WIDTH))
        store(net.errors, first + unit, errors)
        store(net.steps, first + unit, rate * errors)
