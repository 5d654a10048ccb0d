"""Training and test samples that share no row."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from wekabridge.data import Ints


def draw_apart(families: "pd.Series[str]", counts: Mapping[str, tuple[int, int]], seed: int) -> tuple[Ints, Ints]:
    """Positions for training and for testing, with each family's pair of counts. Training is served first."""
    shuffled = np.random.default_rng(seed).permutation(len(families))
    train, test = [], []
    for family, (n_train, n_test) in counts.items():
        members = shuffled[(families == family).to_numpy()[shuffled]]
        train.append(members[:n_train])
        test.append(members[n_train : n_train + n_test])
    return np.sort(np.concatenate(train)), np.sort(np.concatenate(test))
