import platform

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wekabridge as wb
from tests.twins.oracle import assert_same_as_weka, split_of
from tests.twins.tables import awkward_tables, random_masks
from wekabridge.bridge import backend, jvm
from wekabridge.twins.java_random import JavaRandom

pytestmark = pytest.mark.skipif(
    platform.machine().lower() not in ("x86_64", "amd64"), reason="this JVM's exponential rounds differently"
)


def assert_same_probabilities(options, X, y, weights=None, subsets=1):
    split = split_of(X, y, np.arange(0, len(X), 2), np.arange(1, len(X), 2), weights)
    assert_same_as_weka(f"MultilayerPerceptron {options}", split, random_masks(subsets, X.shape[1]))


@given(
    awkward_tables(max_rows=80),
    st.sampled_from(["a", "0", "1", "9,3", "i,o,t", "17,8,5"]),
    st.sampled_from(["", "-D", "-L 0.9 -M 0.7 -S 12", "-M 0"]),
    st.booleans(),
)
def test_awkward_tables(table, layers, options, weighted):
    weights = (np.arange(1, (len(table[1]) + 1) // 2 + 1) % 4 * 0.7) if weighted else None
    assert_same_probabilities(f"-H {layers} -N 7 {options}", *table, weights, subsets=2)


@pytest.mark.parametrize("name", ["credit-g", "labor", "soybean"])
def test_two_hidden_layers_on_real_data(real_data, name):
    data = wb.read(real_data / "arff" / f"{name}.arff")
    assert_same_probabilities("-H 64,32 -N 10", data.X, data.y)


def test_long_training_does_not_drift(samples):
    data = wb.read(samples / "breast-cancer.arff")
    assert_same_probabilities("-N 1000 -L 0.9 -M 0.8", data.X, data.y)


@pytest.mark.parametrize("seed", [0, 1, -7, 2**40])
def test_the_random_sequence_is_javas(seed):
    jvm.start()
    theirs, ours = backend.java_class("java.util.Random")(seed), JavaRandom(seed)
    order = list(range(70))
    for last in range(69, 0, -1):
        other = theirs.nextInt(last + 1)
        order[last], order[other] = order[other], order[last]
    assert ours.shuffled(70).tolist() == order
    assert ours.doubles(5).tolist() == [theirs.nextDouble() for _ in range(5)]
