"""The trade between a subset's score and its size."""

import numpy as np

from wekabridge.data import Bools, Floats


def penalised(scores: Floats, masks: Bools, size_penalty: float) -> Floats:
    """`size_penalty` is the part of the result that rewards leaving features out."""
    return np.asarray((1 - size_penalty) * scores + size_penalty * (1 - masks.mean(axis=1)))
