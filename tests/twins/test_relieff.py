import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import wekabridge as wb
from tests.twins.tables import awkward_tables


def assert_same_weights(X, y, method="relieff"):
    twin, weka = (wb.rank(X, y, method, engine=engine) for engine in ("auto", "weka"))
    np.testing.assert_allclose(twin[X.columns], weka[X.columns], rtol=0, atol=1e-12)


@given(awkward_tables(), st.sampled_from([1, 3, 10]))
def test_awkward_tables(table, neighbours):
    assume(table[1].nunique() > 1)
    assert_same_weights(*table, f"ReliefFAttributeEval -K {neighbours}")


@pytest.mark.parametrize("name", ["credit-g", "glass", "labor", "soybean", "vote"])
def test_wekas_sample_files(real_data, name):
    data = wb.read(real_data / "arff" / f"{name}.arff")
    assert_same_weights(data.X, data.y)


def test_threads_change_no_bit(samples):
    data = wb.read(samples / "flows.arff")
    one, three = (wb.rank(data.X, data.y, "relieff", n_jobs=n_jobs) for n_jobs in (1, 3))
    pd.testing.assert_series_equal(one, three, check_exact=True)


@pytest.mark.parametrize("missing", [0, 0.1])
def test_unclustered_rows_with_distances_closer_than_the_screen_can_tell(missing):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(2, size=(600, 12)) + rng.random((600, 12)) * 1e-4).add_prefix("x")
    for count in (1, 2, 7):
        X[f"labels{count}"] = pd.Categorical(rng.integers(count, size=len(X)).astype(str))
    assert_same_weights(X.mask(rng.random(X.shape) < missing), rng.choice(["a", "b"], len(X)))
