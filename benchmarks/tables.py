"""Samples of the real data sets, as numbers in [0, 1], so that every peer can take the same table."""

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

import wekabridge as wb
from benchmarks.measure import data_folder
from wekabridge.preprocessing import Imputer, MinMaxScaler, NominalCoder

TITLES = {"nsl-kdd": "NSL-KDD", "unsw-nb15": "UNSW-NB15", "cic-ids2017": "CIC-IDS2017", "noise": "synthetic noise"}
SEED = 2027


def sample(name, rows):
    """Features and binary labels of that many rows, in random order."""
    if name == "noise":  # The worst case for the neighbour searches: without clusters, no box can be skipped.
        values = np.random.default_rng(SEED).random((rows, 41))
        return pd.DataFrame(values).add_prefix("x"), pd.Series(values[:, 0] > 0.5, dtype="category")
    data = wb.datasets.load(
        name, "train" if name == "nsl-kdd" else "all", data_dir=data_folder(), sample=rows, seed=SEED
    )
    data = data.take(np.random.default_rng(SEED).permutation(rows))
    return make_pipeline(Imputer(), NominalCoder(), MinMaxScaler()).fit_transform(data.X), data.y


def random_masks(count, width, share=0.5):
    return np.random.default_rng(SEED).random((count, width)) < share
