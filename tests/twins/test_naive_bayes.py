"""The twin of NaiveBayes, against Weka itself."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.twins.oracle import assert_same_as_weka, in_weka, split_of, twin_for
from tests.twins.splits import awkward_split, file_split
from tests.twins.tables import awkward_tables, random_masks
from wekabridge.twins.base import Declined
from wekabridge.twins.naive_bayes.products import Likelihoods

FILES = ["breast-cancer", "credit-g", "diabetes", "glass", "hypothyroid", "ionosphere", "labor", "soybean", "vote"]


def assert_same_with_and_without_probabilities(scheme, split, masks):
    assert_same_as_weka(scheme, split, masks)
    trainer = twin_for(scheme).prepare(split)
    np.testing.assert_array_equal(trainer.likeliest(masks), trainer.train(masks).distributions(slice(None)).argmax(2))


@given(awkward_tables(), st.sampled_from(["NaiveBayes", "NaiveBayesUpdateable"]), st.integers(0, 1000))
def test_awkward_tables(table, scheme, seed):
    masks = random_masks(3, table[0].shape[1], seed)
    assert_same_with_and_without_probabilities(scheme, awkward_split(*table, seed), masks)


@pytest.mark.parametrize("file", [*(f"arff/{name}.arff" for name in FILES), "nsl-kdd/KDDTrain+_20Percent.arff"])
def test_real_data(real_data, file):
    split = file_split(real_data / file, 2000)
    assert_same_with_and_without_probabilities("NaiveBayes", split, random_masks(3, len(split.table.features)))


@given(awkward_tables(), st.sampled_from([1, 1e-4, 1e6]), st.sampled_from([0, 1e7]), st.integers(0, 1000))
def test_the_bounds_hold_for_every_subsets_likelihoods(table, scale, offset, seed):
    X, y = table
    X = X.apply(lambda column: column if column.dtype == "category" else (column + offset) * scale)
    trainer = twin_for("NaiveBayes").prepare(awkward_split(X, y, seed))
    for mask in random_masks(4, X.shape[1], seed):
        levels = np.flatnonzero(mask[trainer.test.features])
        exact = Likelihoods.of(trainer._model(mask), trainer.test, np.flatnonzero(mask)).table[0][:, levels]
        lower, upper = trainer._bounds.table[:, :, levels]
        assert (lower <= exact).all()
        assert (exact <= upper).all()


def test_a_tie_that_only_the_order_of_the_sums_breaks():
    """Both classes have the same values, so the bounds can't choose, and the exact model must."""
    rng = np.random.default_rng(0)
    values = np.column_stack([rng.random((50, 2)), rng.random(50) < 0.5])
    X = pd.DataFrame(np.vstack([values, values[::-1]])).add_prefix("x")
    split, masks = split_of(X, pd.Series(["a"] * 50 + ["b"] * 50), np.arange(100), np.arange(50)), random_masks(6, 3)
    expected = [in_weka("NaiveBayes", split, mask)[0].argmax(axis=1) for mask in masks]
    assert len(np.unique(expected)) == 2
    np.testing.assert_array_equal(twin_for("NaiveBayes").prepare(split).likeliest(masks), expected)


def test_deviations_too_small_for_weka_to_update():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(0, np.linspace(0.8e-10, 1.1e-10, 8), (80, 8))).add_prefix("x")
    split = split_of(X, pd.Series(rng.random(80) < 0.5), np.arange(80), np.arange(80))
    assert_same_with_and_without_probabilities("NaiveBayes", split, random_masks(4, 8))


@pytest.mark.parametrize("option", ["-K", "-D"])
def test_other_estimators_have_no_twin(option):
    assert twin_for(f"NaiveBayes {option}") is None


@pytest.mark.parametrize("values", [[1e200, 2, 3, 4], [0, 1e-200, 0, 0]])
def test_extreme_values_are_left_to_weka(values):
    split = split_of(pd.DataFrame({"x": values}), pd.Series(list("abab")), np.arange(4), np.arange(4))
    with pytest.raises(Declined):
        twin_for("NaiveBayes").prepare(split)
