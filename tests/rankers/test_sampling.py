import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from wekabridge.data.sampling import stratified_sample


@given(st.lists(st.integers(1, 200), min_size=1, max_size=8), st.integers(1, 400))
def test_a_sample_has_its_size_and_every_class(counts, size):
    y = np.repeat(np.arange(len(counts)), counts)
    rows = stratified_sample(y, size, seed=0)
    assert len(rows) == min(len(y), max(size, len(counts)))
    assert (np.diff(rows) > 0).all()
    assert set(y[rows]) == set(y)


def test_shares_are_kept_and_only_the_seed_matters():
    y = pd.Series(np.random.default_rng(0).permutation(["a"] * 600 + ["b"] * 300 + [None] * 100))
    rows = stratified_sample(y, 100, seed=1)
    assert y[rows].value_counts(dropna=False).tolist() == [60, 30, 10]
    np.testing.assert_array_equal(rows, stratified_sample(y.replace("a", "z").astype("category"), 100, seed=1))
    assert not np.array_equal(rows, stratified_sample(y, 100, seed=2))
