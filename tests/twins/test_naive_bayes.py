import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.twins.oracle import assert_same_as_weka, split_of, twin_for
from tests.twins.tables import awkward_tables, random_masks


@given(awkward_tables(), st.sampled_from(["NaiveBayes", "NaiveBayesUpdateable"]), st.integers(0, 1000))
def test_awkward_tables(table, scheme, seed):
    X, y = table
    rng = np.random.default_rng(seed)
    train = np.append(0, rng.integers(0, len(y), len(y))) if seed % 2 else np.arange(len(y) * 3 // 4)
    weights = np.append(1.0, rng.choice([0, 0.1, 0.3, 1, 2.5], len(train) - 1)) if seed % 3 else None
    split = split_of(X, y, train, np.arange(len(y)), weights, seed % (X.shape[1] + 1))
    masks = random_masks(3, X.shape[1], seed)
    assert_same_as_weka(scheme, split, masks)
    trainer = twin_for(scheme).prepare(split)
    np.testing.assert_array_equal(trainer.likeliest(masks), trainer.train(masks).distributions(slice(None)).argmax(2))
