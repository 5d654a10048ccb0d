"""A twin and Weka itself, side by side on one split."""

import numpy as np

from wekabridge.bridge import schemes
from wekabridge.bridge.options import CommandLine
from wekabridge.data import Attribute, Schema, as_labels
from wekabridge.twins import twin_of
from wekabridge.twins.base import TwinSplit, TwinTable
from wekabridge.twins.check import in_weka


def twin_for(scheme):
    return twin_of(CommandLine.parse(schemes.canonical(scheme, "classifier")))


def split_of(X, y, train, test, weights=None, class_position=None):
    features, labels = Schema.of(X), as_labels(y)
    values, classes = features.encode(X).values, labels.cat.codes.to_numpy(dtype=np.int64)
    position = len(features) if class_position is None else class_position
    table = TwinTable(features, Attribute.nominal("the class", labels), position, values, classes)
    return TwinSplit(table, train, np.ones(len(train)) if weights is None else weights, values[test])


def assert_same_as_weka(scheme, split, masks):
    trained = twin_for(scheme).prepare(split).train(masks)
    for mask, distributions, facts in zip(masks, trained.distributions(slice(None)), trained.measures(), strict=True):
        expected, expected_facts = in_weka(scheme, split, mask)
        np.testing.assert_array_equal(distributions, expected)
        np.testing.assert_equal(dict(facts), expected_facts)
