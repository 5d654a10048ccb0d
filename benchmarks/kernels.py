"""python -m benchmarks.kernels: how near each twin comes to this core's arithmetic limit.

The limit is measured, by a loop of independent vector additions and multiplications in registers. Java
fuses no multiplications with additions, so neither may the twins, and neither does that loop.
"""

import numba
import numpy as np

from benchmarks.measure import timed
from benchmarks.tables import random_masks, sample
from wekabridge.twins.ibk.neighbours import NeighboursTwin
from wekabridge.twins.lanes import load, store
from wekabridge.twins.perceptron.backpropagation import Schedule, train_and_predict
from wekabridge.twins.relieff.weights import relieff_weights
from wekabridge.twins.split import EncodedSplit

LANES = 24  # Six 256-bit registers for each kind of operation hide their latency.
ROUNDS = 100_000_000


@numba.njit
def spin(out):
    sums, more_sums, step = load(out, 0, 16), load(out, 16, 8), out[0]
    products, more_products = sums, more_sums
    for _ in range(ROUNDS):
        sums, more_sums, products, more_products = sums + step, more_sums + step, products * step, more_products * step
    store(out, 0, sums + products)
    store(out, 16, more_sums + more_products)


def main():
    peak = 2 * LANES * ROUNDS / timed(lambda: spin(np.ones(LANES)))[0]
    X, y = sample("unsw-nb15", 5000)
    values, classes = np.ascontiguousarray(X), y.cat.codes.to_numpy(dtype=np.int64)
    numeric, masks = np.zeros(X.shape[1], dtype=np.int64), random_masks(30, X.shape[1])
    twin = NeighboursTwin(EncodedSplit(values[:3000], classes[:3000], values[3000:], numeric, 2), k=3)
    layers = [np.random.default_rng(0).uniform(-0.05, 0.05, shape) for shape in ((21, 64), (65, 32), (33, 2))]
    inputs, weights = np.ascontiguousarray(values[:, :20]), [layer.size for layer in layers]
    # Additions have only half of the units to run on, so each counts double where there is nothing else.
    kernels = {
        "IBk, as if no box were skipped": (2 * 3000 * 2000 * masks.sum(), lambda: twin.predict(masks)),
        "MLP, 20-64-32-2": (
            20 * 5000 * (6 * sum(weights) + 2 * sum(weights[1:])),
            lambda: train_and_predict(layers, Schedule(20, 0.3, 0.2, False), inputs, classes),
        ),
        "ReliefF, likewise": (2 * 2 * 5000 * values.size, lambda: relieff_weights(values, numeric, classes, 2)),
    }
    print(f"The limit: {peak / 1e9:.0f} billion operations a second.\n\n| Kernel | Share of the limit |\n|---|--:|")
    for name, (operations, function) in kernels.items():
        print(f"| {name} | {operations / timed(function)[0] / peak:.0%} |")


if __name__ == "__main__":
    main()
