"""CompactSelector, on synthetic tables whose useful features are known."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold, PredefinedSplit, TimeSeriesSplit

import wekabridge as wb
from wekabridge.datasets.synthetic import NOISE, synthetic_flows
from wekabridge.selection.methods.compact.judging import rising_to_peak


@pytest.fixture(scope="module")
def flows():
    return synthetic_flows(750, seed=1)


@pytest.fixture(scope="module")
def fitted(flows):
    return wb.CompactSelector().fit(flows)


def two_of_six(rows):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(rows, 6)), columns=list("abcdef"))
    return X, np.where(X.b + X.e > 0, "yes", "no")


def test_the_subset_is_small_and_beats_all_features_on_new_rows(flows, fitted):
    assert not set(fitted.selected_) & set(NOISE)
    assert not fitted.found_nothing_
    scorer = wb.SubsetScorer(wb.IBk(k=3), flows, test=synthetic_flows(1000, seed=2))
    selected, everything = scorer([fitted.support_, np.ones(18, dtype=bool)])
    assert selected > everything + 0.05


def test_the_front_offers_every_size_and_the_choice_is_its_first_good_one(fitted):
    front = fitted.front_
    assert front["size"].tolist() == list(map(len, front["features"])) == [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 18]
    assert fitted.selected_ == front[front["score"] >= front["score"].max() - front["error"]]["features"].iloc[0]
    three = pickle.loads(pickle.dumps(fitted)).with_size(3)
    assert list(three.get_feature_names_out()) == three.selected_ == front["features"][2]
    with pytest.raises(wb.SettingError, match="size is 9"):
        fitted.with_size(9)


def test_an_accepted_loss_buys_a_smaller_subset(flows, fitted):
    front = fitted.front_
    smaller = wb.CompactSelector(max_loss=0.1).fit(flows)
    assert smaller.selected_ == front[front["score"] >= front["score"].max() - 0.1]["features"].iloc[0]
    assert len(smaller.selected_) < len(fitted.selected_)


def test_it_finds_features_that_help_only_together():
    X = np.random.default_rng(0).uniform(-1, 1, (750, 120))
    assert wb.CompactSelector().fit(X, X[:, 7] * X[:, 90] > 0).selected_ == ["x7", "x90"]


def test_it_keeps_what_finds_a_rare_class():
    X, y = two_of_six(4_000)
    y[:12], X.loc[:11, "c"] = "worm", 9
    assert wb.CompactSelector(search_rows=400).fit(X, y).selected_ == ["b", "c", "e"]


def test_on_wide_noise_it_says_that_it_found_nothing():
    rng = np.random.default_rng(0)
    selector = wb.CompactSelector().fit(rng.normal(size=(80, 300)), np.arange(80) % 2)
    assert (selector.found_nothing_, len(selector.selected_)) == (True, 1)
    assert "found nothing" in selector.notes_[-1]
    assert selector.front_["score"].max() < 0.65 < selector.search_result_.score


GROUPS = np.arange(150) // 25


@pytest.mark.parametrize(
    ("settings", "given"),
    [
        ({}, {"groups": GROUPS // 3}),
        ({"cv": GroupKFold(6)}, {"groups": GROUPS}),
        ({"cv": TimeSeriesSplit(2)}, {}),
        ({"cv": wb.ForwardInTime(2)}, {"groups": GROUPS}),
        ({"cv": PredefinedSplit(np.where(GROUPS < 4, -1, 0))}, {}),
        ({"metric": "auc", "search": "backward"}, {"validation": two_of_six(90)}),
        ({"tune": {"k": [1, 5]}, "cv": 2}, {"sample_weight": 1.0 + GROUPS % 2}),
    ],
)
@pytest.mark.slow
def test_it_takes_the_users_splits_metric_and_search(settings, given):
    assert wb.CompactSelector(**settings).fit(*two_of_six(150), **given).selected_ == ["b", "e"]


def test_rows_of_one_group_never_judge_each_other():
    rng, groups = np.random.default_rng(0), np.arange(200) // 5
    X, y = rng.normal(size=(40, 4))[groups] + rng.normal(scale=0.01, size=(200, 4)), (groups % 2).astype(str)
    assert wb.CompactSelector().fit(X, y, groups=groups).found_nothing_


def test_a_lucky_size_is_smoothed_away():
    scores = np.array([0.6, 0.9, 0.7, 0.8, 0.95, 0.85])
    np.testing.assert_allclose(rising_to_peak(scores), [0.6, 0.8, 0.8, 0.8, 0.95, 0.85])


@pytest.mark.slow
def test_the_sample_flows_keep_no_noise_in_nine_seeds_of_ten(samples):
    data = wb.read(samples / "flows.arff")
    subsets = [wb.CompactSelector(random_state=seed).fit(data).selected_ for seed in range(10)]
    assert sum(not set(subset) & set(NOISE) for subset in subsets) >= 9
