"""Score functions and comparisons that the tests of searches share."""

import numpy as np
import pandas as pd

N_FEATURES = 12
WORTH = np.random.default_rng(7).normal(size=N_FEATURES)


def linear(masks):
    # Summed row by row, so that a score doesn't depend on the batch that it is in.
    return (masks * WORTH).sum(axis=1)


def failing(masks):
    """Fails whenever the most valuable feature is chosen."""
    return np.where(masks[:, WORTH.argmax()], np.nan, linear(masks))


class Recorder:
    def __init__(self, score=linear):
        self.score = score
        self.batches = []

    def __call__(self, masks):
        self.batches.append(masks.copy())
        return self.score(masks)

    @property
    def masks(self):
        return np.vstack([np.empty((0, N_FEATURES), dtype=bool), *self.batches])


def assert_same_result(result, expected):
    for name in ("mask", "score", "fitness", "evaluations", "distinct", "failed_masks", "stopped_by"):
        np.testing.assert_array_equal(getattr(result, name), getattr(expected, name))
    for name in ("history", "best_by_size"):
        pd.testing.assert_frame_equal(getattr(result, name), getattr(expected, name), check_exact=True)
