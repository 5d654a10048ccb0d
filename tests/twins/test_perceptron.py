import platform

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wekabridge as wb
from tests.twins.tables import awkward_tables
from wekabridge.bridge import backend, jvm, models
from wekabridge.bridge.transfer import to_java
from wekabridge.selection.scoring.engines import choose_engine
from wekabridge.selection.scoring.splits import Splits
from wekabridge.twins.java_random import JavaRandom

# Elsewhere the JVM's exponential rounds differently.
ON_X86 = platform.machine().lower() in ("x86_64", "amd64")


def assert_same_probabilities(options, X, y):
    splits = Splits.of(X, y, folds=2, seed=1, test=None)
    scheme, mask = f"MultilayerPerceptron {options}", np.ones(X.shape[1], dtype=bool)
    train, test = (to_java(splits.subtable(mask, rows), class_index=len(mask)) for rows in splits.pairs[0])
    expected = models.distributions(models.train(scheme, train), test)
    found = choose_engine(scheme, splits, twins=True).twin(0).probabilities(mask)
    np.testing.assert_allclose(found, expected, rtol=0, atol=0 if ON_X86 else 1e-9)


@given(
    awkward_tables(max_rows=80),
    st.sampled_from(["a", "0", "1", "9,3", "i,o,t", "17,8,5"]),
    st.sampled_from(["", "-D", "-L 0.9 -M 0.7 -S 12", "-M 0"]),
)
def test_awkward_tables(table, layers, options):
    assert_same_probabilities(f"-H {layers} -N 7 {options}", *table)


@pytest.mark.parametrize("name", ["credit-g", "labor", "soybean"])
def test_two_hidden_layers_on_real_data(real_data, name):
    data = wb.read(real_data / "arff" / f"{name}.arff")
    assert_same_probabilities("-H 64,32 -N 10", data.X, data.y)


@pytest.mark.skipif(not ON_X86, reason="long training magnifies the last bit of this JVM's exponential")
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
