"""The tables on which selectors are compared. CompactSelector was tuned on the first six, and never on the rest."""

from functools import cache

import numpy as np
import pandas as pd
from sklearn import datasets

import wekabridge as wb
from benchmarks.measure import data_folder
from wekabridge.data.sampling import stratified_sample
from wekabridge.preprocessing import without_infinity

TEST_ROWS = 3_000


@cache
def intrusions(name, split):
    return without_infinity(wb.datasets.load(name, split, labels="family", data_dir=data_folder()))


def arff(name):
    return wb.read(data_folder() / "arff" / f"{name}.arff")


def labelled(X, y):
    return wb.Dataset(pd.DataFrame(X).add_prefix("x").assign(label=pd.Categorical(y.astype(str))))


def clusters(rows, width, seed, **design):
    """Clusters at a cube's corners, so that features help mostly together; the rest are mixtures of those, or noise."""
    return labelled(*datasets.make_classification(rows, width, random_state=seed, **design))


def planted(rows, width, seed):
    """Six columns whose means differ between the classes, among noise."""
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(rows, width)), rng.integers(2, size=rows)
    X[:, rng.choice(width, 6, replace=False)] += y[:, None] * np.linspace(0.8, 1.4, 6)
    return labelled(X, y)


def parity(rows, width, seed):
    """The class is the parity of three signs, each of which has a noisy copy. No one or two of them help."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, size=(rows, width))
    X[:, 3:6] = X[:, :3] + rng.normal(scale=0.3, size=(rows, 3))
    y = (X[:, :3] > 0).sum(axis=1) % 2 ^ (rng.random(rows) < 0.03)
    return labelled(X[:, rng.permutation(width)], y)


# The table for a seed, and the most rows that a selector gets.
TUNING = {
    "NSL-KDD": (lambda seed: intrusions("nsl-kdd", "train"), 1_500),
    "CIC-IDS2017": (lambda seed: intrusions("cic-ids2017", "all"), 1_500),
    "ionosphere": (lambda seed: arff("ionosphere"), 1_000),
    "credit-g": (lambda seed: arff("credit-g"), 1_000),
    "breast cancer": (lambda seed: labelled(*datasets.load_breast_cancer(return_X_y=True)), 1_000),
    "synthetic clusters": (
        lambda seed: clusters(2_000, 500, seed, n_informative=5, n_redundant=15, n_clusters_per_class=8, class_sep=2),
        600,
    ),
}
UNSEEN = {
    "UNSW-NB15": (lambda seed: intrusions("unsw-nb15", "all"), 1_500),
    "soybean": (lambda seed: arff("soybean"), 1_000),
    "segment": (lambda seed: arff("segment-challenge"), 1_000),
    "digits": (lambda seed: labelled(*datasets.load_digits(return_X_y=True)), 800),
    "synthetic parity": (lambda seed: parity(2_500, 30, seed), 800),
    "synthetic wide": (lambda seed: planted(700, 10_000, seed), 200),
}
TABLES = TUNING | UNSEEN


def train_and_test(name, seed):
    """At most two thirds of the rows for selecting and training, and up to TEST_ROWS of the others."""
    make, most = TABLES[name]
    data = make(seed)
    train = stratified_sample(data.y, min(most, 2 * len(data.y) // 3), seed)
    rest = np.setdiff1d(np.arange(len(data.y)), train)
    return data.take(train), data.take(rest[stratified_sample(data.y.iloc[rest], TEST_ROWS, seed)])
