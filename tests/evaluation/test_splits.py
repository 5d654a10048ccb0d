import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GroupKFold

import wekabridge as wb


@given(st.integers(0, 2**32), st.integers(2, 6), st.integers(6, 60))
def test_grouped_folds_keep_groups_whole_and_test_each_row_once(seed, count, n_groups):
    rng = np.random.default_rng(seed)
    groups = np.append(np.arange(n_groups), rng.zipf(1.5, 100) % n_groups)
    folds = list(wb.GroupedFolds(count, seed).split(None, rng.integers(0, 4, len(groups)), groups))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(groups)))
    for train, test in folds:
        assert len(test) > 0
        assert len(train) + len(test) == len(groups)
        assert not set(groups[train]) & set(groups[test])


def test_groups_of_one_row_are_stratified():
    y = np.repeat(["a", "b", "c"], [80, 15, 5])
    for _, test in wb.GroupedFolds(5).split(None, y, np.arange(100)):
        assert pd.Series(y[test]).value_counts().tolist() == [16, 3, 1]


@given(st.lists(st.integers(0, 12), min_size=4, max_size=60).filter(lambda times: len(set(times)) > 3))
def test_forward_in_time_never_trains_on_the_present_or_the_future(times):
    moments = np.array(times)
    folds = list(wb.ForwardInTime(3).split(None, None, pd.to_datetime(moments, unit="D")))
    assert len(folds) == 3
    assert all(moments[train].max() < moments[test].min() for train, test in folds)
    assert sum(map(len, folds[-1])) == len(times)


def test_groups_stop_a_learner_from_recognising_its_patients():
    rng = np.random.default_rng(0)
    patient = np.arange(400) // 4
    X, y = rng.random((100, 3))[patient], rng.integers(0, 2, 100)[patient]
    assert wb.cross_validate("IBk", X, y).accuracy > 0.95
    assert wb.cross_validate("IBk", X, y, groups=patient).accuracy < 0.65
    named = wb.cross_validate("IBk", pd.DataFrame(X).assign(patient=patient), y, groups="patient")
    assert named.accuracy == wb.cross_validate("IBk", X, y, groups=patient).accuracy


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": GroupKFold(2)}, "groups"),
        ({"cv": "five"}, "a number of folds"),
        ({"cv": [([0, 1], [9])]}, "from 0 to 5"),
        ({"cv": iter([])}, "no folds"),
        ({"groups": [1, 2]}, "each of the 6 rows"),
        ({"groups": [1, 1, 2, 2, 3, None], "folds": 2}, "Row 6 has no group"),
        ({"groups": [1, 1, 1, 2, 2, 2], "folds": 3}, "3 groups"),
        ({"groups": ["9/1", "10/1", "11/1"] * 2, "cv": wb.ForwardInTime(2)}, "no order in time"),
    ],
)
def test_bad_splits_are_named(options, message):
    with pytest.raises(wb.WekaBridgeError, match=message):
        wb.cross_validate("ZeroR", np.eye(6), list("aaabbb"), **options)
