"""Weka's online backpropagation with momentum, with a layer's units side by side in lanes.

Memory traffic sets the pace, so a row's weight update waits for the next row's forward pass, and both
share one sweep over the weights. The arithmetic and its order are unchanged by that. A small network mostly
waits for its own last result, so several take each step in turn, and the processor overlaps them.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from wekabridge.data import Floats, Ints
from wekabridge.twins.compiling import inlined, kernel
from wekabridge.twins.lanes import aligned_zeros, filled, if_less, load, load_two_columns, store
from wekabridge.twins.perceptron.logistic import logistic
from wekabridge.workers import stop_if_cancelled

WIDTH = 8
LINE = 2 * WIDTH  # One input's weights into a block of units, then their last changes.
POSITIONS = np.arange(float(WIDTH))
CACHED_WEIGHTS = 2_000  # With their last changes, so many fit into the first-level cache.
UPDATES_PER_CALL = 200_000_000  # About a tenth of a second, so that Ctrl-C is heard.


class Networks(NamedTuple):
    """Networks of one `depth`, one after another. Each has its inputs as its first layer."""

    depth: int
    sizes: Ints  # Units in each layer.
    unit_starts: Ints  # Where each layer begins in the arrays of units. Its bias input sits just before.
    weight_starts: Ints  # Where the weights into each layer begin.
    weights: Floats  # By layer, block of units, input (the bias first), then a LINE.
    columns: Ints  # For each input unit, the column that it reads.
    outputs: Floats  # Two arrays of units, which hold this row and the previous one in turn.
    errors: Floats
    steps: Floats  # The errors times the learning rate, waiting to be applied.
    is_real: Floats  # 0 for the units that only fill up a block.


class Untrained(NamedTuple):
    """A network's columns, and each layer's starting weights: inputs by units, with the biases as the first row."""

    columns: Ints
    layers: list[Floats]


class Lessons(NamedTuple):
    """What the network is taught: a class and a learning rate for each training row, and how often."""

    classes: Ints
    rates: Floats
    epochs: int
    momentum: float
    decay: bool


def train_and_predict(networks: list[Untrained], lessons: Lessons, inputs: Floats) -> Floats:
    """Train on the first rows of `inputs`, one for each lesson. For the rest, give each network's output units."""
    rows, classes = len(inputs) - len(lessons.classes), networks[0].layers[-1].shape[1]
    predictions, total = np.empty((len(networks), rows, classes)), lessons.epochs * len(lessons.classes) + rows
    together = max(1, CACHED_WEIGHTS // max(sum(layer.size for layer in each.layers) for each in networks))
    for first in range(0, len(networks), together):
        group = slice(first, first + together)
        laid_out = _lay_out(networks[group])
        stride = max(1, UPDATES_PER_CALL // len(laid_out.weights))
        for start in range(0, total, stride):
            stop_if_cancelled()
            _run(laid_out, lessons, inputs, start, min(start + stride, total), predictions[group])
    return predictions


def _lay_out(networks: list[Untrained]) -> Networks:
    layers = [layer for each in networks for layer in (np.empty((0, len(each.columns))), *each.layers)]
    sources, sizes = np.array([layer.shape for layer in layers], dtype=np.int64).T.copy()
    blocks, depth = -(-sizes // WIDTH), len(layers) // len(networks)
    unit_starts = WIDTH + np.cumsum([0, *((blocks + 1) * WIDTH)], dtype=np.int64)
    weight_starts = np.cumsum([0, *(blocks * sources * LINE)], dtype=np.int64)
    # The backward pass reads whole blocks of inputs, and so a little past the last layer.
    weights = aligned_zeros(weight_starts[-1] + WIDTH * LINE)
    for layer, count, (start, stop) in zip(layers, blocks, pairwise(weight_starts), strict=True):
        padded = np.zeros((len(layer), count * WIDTH))
        padded[:, : layer.shape[1]] = layer
        lines = weights[start:stop].reshape(count, len(layer), LINE)
        lines[..., :WIDTH] = padded.reshape(len(layer), count, WIDTH).swapaxes(0, 1)
    units, columns = aligned_zeros(5, unit_starts[-1]), np.zeros(unit_starts[-1], dtype=np.int64)
    outputs, errors, steps, is_real = units[:2], units[2], units[3], units[4]
    outputs[:, unit_starts[:-1] - 1] = 1.0
    for start, size in zip(unit_starts, sizes, strict=False):
        is_real[start : start + size] = 1.0
    for start, each in zip(unit_starts[::depth], networks, strict=False):
        columns[start : start + len(each.columns)] = each.columns
    return Networks(depth, sizes, unit_starts, weight_starts, weights, columns, outputs.ravel(), errors, steps, is_real)


@kernel
def _run(net: Networks, lessons: Lessons, inputs: Floats, start: int, stop: int, predictions: Floats) -> None:
    """Take the steps from `start` to `stop`: one for each row of each epoch, then one for each prediction."""
    last, layers, classes = net.depth - 1, len(net.sizes), lessons.classes
    training_steps = lessons.epochs * len(classes)
    epoch, row = divmod(min(start, training_steps), len(classes))
    for step in range(start, stop):
        now = (step & 1) * len(net.errors)
        if step >= training_steps:
            row = len(classes) + step - training_steps
        for layer in range(0, layers, net.depth):
            for unit in range(net.unit_starts[layer], net.unit_starts[layer] + net.sizes[layer]):
                net.outputs[np.uint64(now + unit)] = inputs[np.uint64(row), np.uint64(net.columns[np.uint64(unit)])]
        # The first prediction still has the last training row's update to apply.
        momentum = lessons.momentum if step <= training_steps else 0.0
        for level in range(1, last + 1):
            for layer in range(level, layers, net.depth):
                _update_and_feed(net, layer, now, momentum)
            for layer in range(level, layers, net.depth):
                _activate(net, layer, now)

        if step < training_steps:
            rate = lessons.rates[row] / (epoch + 1) if lessons.decay else lessons.rates[row]
            for layer in range(last, layers, net.depth):
                _blame_outputs(net, layer, now, classes[row], rate)
            for level in range(last - 1, 0, -1):
                for layer in range(level, layers, net.depth):
                    _blame_hidden(net, layer, now, rate)
            row += 1
            if row == len(classes):
                epoch, row = epoch + 1, 0
        else:
            for unit in range(len(net.steps)):
                net.steps[unit] = 0.0
            for number in range(len(predictions)):
                first = now + net.unit_starts[number * net.depth + last]
                for unit in range(net.sizes[last]):
                    predictions[number, step - training_steps, unit] = net.outputs[first + unit]


@inlined
def _update_and_feed(net: Networks, layer: int, now: int, momentum: float) -> None:
    """Apply the previous row's update to a layer's weights, and sum this row's inputs with them."""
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


@inlined
def _activate(net: Networks, layer: int, now: int) -> None:
    first = now + net.unit_starts[layer]
    for units in range(first, first + net.sizes[layer], WIDTH):
        store(net.outputs, units, logistic(load(net.outputs, units, WIDTH)))


@inlined
def _blame_outputs(net: Networks, layer: int, now: int, actual: int, rate: float) -> None:
    first = net.unit_starts[layer]
    for unit in range(0, net.sizes[layer], WIDTH):
        wanted = if_less(abs(load(POSITIONS, 0, WIDTH) - float(actual - unit)), 0.5, 1.0, 0.0)
        _blame(net, first + unit, now, wanted - load(net.outputs, now + first + unit, WIDTH), rate)


@inlined
def _blame_hidden(net: Networks, layer: int, now: int, rate: float) -> None:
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
        _blame(net, first + unit, now, total, rate)


@inlined
def _blame(net: Networks, units: int, now: int, blame: Any, rate: float) -> None:
    output = load(net.outputs, now + units, WIDTH)
    errors = blame * (output * (1.0 - output) * load(net.is_real, units, WIDTH))
    store(net.errors, units, errors)
    store(net.steps, units, rate * errors)
