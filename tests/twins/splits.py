"""Splits for the twins of SMO and NaiveBayes."""

import numpy as np

import wekabridge as wb
from tests.twins.oracle import split_of


def awkward_split(X, y, seed):
    """Perhaps a bag, perhaps with weights; the first row is always in, since it has a class."""
    rng = np.random.default_rng(seed)
    train = np.append(0, rng.integers(0, len(y), len(y))) if seed % 2 else np.arange(len(y) * 3 // 4)
    weights = np.append(1.0, rng.choice([0, 0.1, 0.3, 1, 2.5], len(train) - 1)) if seed % 3 else None
    return split_of(X, y, train, np.arange(len(y)), weights, seed % (X.shape[1] + 1))


def file_split(path, rows):
    data = wb.read(path)
    order = np.random.default_rng(0).permutation(len(data.y))
    return split_of(data.X, data.y, order[20:][:rows], order[:60])
