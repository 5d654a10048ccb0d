import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekabridge as wb
from tests.twins.oracle import assert_same_as_weka, split_of
from tests.twins.tables import awkward_tables, random_masks

NOMINAL_CLASS_FILES = [
    "breast-cancer", "credit-g", "diabetes", "glass", "hypothyroid", "ionosphere", "iris", "labor",
    "segment-challenge", "segment-test", "soybean", "vote", "weather.numeric",
]  # fmt: skip


def assert_same_predictions(learner, X, y, masks, **options):
    twin, weka = (wb.SubsetScorer(learner, X, y, engine=engine, **options) for engine in ("auto", "weka"))
    assert (twin.engine, weka.engine) == ("accelerated", "weka")
    np.testing.assert_array_equal(twin.predict(masks), weka.predict(masks))
    assert not weka.failures


@given(awkward_tables(), st.sampled_from([1, 2, 3, 7, 50]), st.sampled_from([1, 3]))
def test_awkward_tables(table, k, n_jobs):
    X, y = table
    half = len(X) // 2
    masks = random_masks(4, X.shape[1])
    assert_same_predictions(wb.IBk(k=k), X[:half], y[:half], masks, test=(X[half:], y[half:]), n_jobs=n_jobs)


@settings(max_examples=120)
@given(
    awkward_tables(),
    st.sampled_from([1, 2, 3, 7, 50]),
    st.sampled_from(["", "-I", "-F"]),
    st.sampled_from([[1.0], [0.3], [0.1, 0.7, 1 / 3, 0.0]]),
)
def test_distributions_with_weights_and_repeated_rows(table, k, weighting, weights):
    X, y = table
    rng = np.random.default_rng(k)
    train = np.append(0, rng.integers(0, len(X) // 2, len(X) // 2))
    split = split_of(X, y, train, np.arange(len(X) // 2, len(X)), rng.choice(weights, len(train)))
    assert_same_as_weka(f"IBk -K {k} {weighting}", split, random_masks(3, X.shape[1]))


@pytest.mark.parametrize("name", NOMINAL_CLASS_FILES)
def test_wekas_sample_files(real_data, name):
    data = wb.read(real_data / "arff" / f"{name}.arff")
    assert_same_predictions(wb.IBk(k=3), data.X, data.y, random_masks(3, data.X.shape[1]), folds=3)


def test_nsl_kdd(real_data):
    train, test = (wb.read(real_data / "nsl-kdd" / f"KDD{name}.arff") for name in ("Train+_20Percent", "Test+"))
    rows = (test.X[:2500], test.y[:2500])
    assert_same_predictions(wb.IBk(k=3), train.X[:5000], train.y[:5000], random_masks(4, 41), test=rows)


def test_an_outlier_among_the_queries_changes_later_answers_as_in_weka():
    X, y = pd.DataFrame({"a": [0.0, 1.0], "b": [0.0, 1.0]}), ["near", "far"]
    queries = pd.DataFrame({"a": [1.0, 100.0, 1.0], "b": [0.2, 0.0, 0.2]})
    for engine in ("auto", "weka"):
        scorer = wb.SubsetScorer(wb.IBk(), X, y, test=(queries, ["far"] * 3), engine=engine, n_jobs=3)
        assert scorer.predict([True, True]).tolist() == [["far", "near", "near"]]
