"""What a classifier's twin is given."""

from typing import NamedTuple

from wekabridge.data import Floats, Ints


class EncodedSplit(NamedTuple):
    """Training and test rows in Weka's encoding, each in the order in which Weka would see them."""

    train: Floats
    classes: Ints  # Of the training rows; none is missing.
    test: Floats
    label_counts: Ints  # For each feature; 0 if it is numeric.
    n_classes: int
