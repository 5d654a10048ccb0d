import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import wekabridge as wb
from wekabridge.errors import DataError
from wekabridge.preprocessing import SupervisedDiscretizer, from_json, to_json


def skewed(seed, rows=400):
    """Synthetic: the class follows `bytes`, nearly all of which lie in the first tenth of their range."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame({"bytes": random.integers(0, 60, rows) * 1.0, "noise": random.random(rows)})
    y = pd.Series(np.where((X["bytes"] // 20 == 1) ^ (random.random(rows) < 0.05), "attack", "normal"), name="label")
    X.loc[1::40, "bytes"] = np.nan
    X.loc[0, "bytes"], y[0] = 1e6, "normal"
    return X, y


def test_stored_bins_are_those_of_wekas_filter_on_new_rows_and_on_the_cuts():
    X, y = skewed(0)
    [step] = from_json(to_json([SupervisedDiscretizer().fit(X, y)]))
    cuts = step.rules_["bytes"]["cuts"]
    assert (len(cuts), step.rules_["noise"]) == (2, {"cuts": []})
    new = pd.concat([skewed(1)[0], pd.DataFrame({"bytes": cuts, "noise": 0.0})], ignore_index=True)
    weka = wb.WekaFilter("weka.filters.supervised.attribute.Discretize").fit(X, y).transform(new)
    assert_frame_equal(step.transform(new), weka.apply(lambda bins: bins.cat.codes).replace(-1, np.nan).astype(float))


def test_infinite_cells_and_unlabelled_rows_teach_nothing():
    X = pd.DataFrame({"bytes": [1, 2, 3, 4, 5, 7, 8, 9, 10, np.inf], "empty": np.nan})
    step = SupervisedDiscretizer().fit(X, [*"aaaa", None, *"bbbba"])
    assert step.rules_ == {"bytes": {"cuts": [5.5]}, "empty": {"cuts": []}}


@pytest.mark.parametrize("y", [None, ["a"]])
def test_the_classes_are_needed(y):
    with pytest.raises(DataError, match="one class for each row"):
        SupervisedDiscretizer().fit(pd.DataFrame({"bytes": [1, 2]}), y)


def test_chi2_corr_sees_a_skewed_feature_that_equal_bins_flatten():
    X, y = skewed(0)
    X["bytes"] = X["bytes"].fillna(0)
    assert wb.Chi2Corr().fit(X, y).stages_["chi-square"] == ["bytes"]
    assert "bytes" not in wb.Chi2Corr(bins=10).fit(X, y).stages_["chi-square"]
