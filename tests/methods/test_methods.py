import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

import wekabridge as wb
from wekabridge.datasets import synthetic_flows
from wekabridge.selection.methods.searching import SearchWarning

SMALL_NETWORK = wb.MultilayerPerceptron(hidden_layers=(4,), epochs=5)
SEARCHING = [
    wb.GOAKNN(max_evaluations=60, folds=3),
    wb.HybFS(max_evaluations=20, top=8, learner=SMALL_NETWORK),
    wb.GAMI(max_evaluations=6),
    wb.WrapperSelector(wb.search.Random(10), "NaiveBayes", folds=2),
    wb.CompactSelector(max_evaluations=30, cv=KFold(2, shuffle=True, random_state=0)),
]
SELECTORS = [*SEARCHING, wb.Chi2Corr(), wb.TopK("fcbf", k=4)]


def name(selector):
    return type(selector).__name__


@pytest.fixture(scope="module")
def flows():
    return synthetic_flows(240, seed=3)


@pytest.mark.slow
@pytest.mark.parametrize("selector", SELECTORS, ids=name)
def test_scikit_learns_checks(selector):
    reason = "To Weka's nearest neighbours, and to the search's folds, a weight of three is not three rows."
    differing = {f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")}
    if "max_evaluations" in selector.get_params():
        selector = clone(selector).set_params(max_evaluations=2)
    results = check_estimator(selector, on_fail=None, on_skip=None, expected_failed_checks=differing)
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


@pytest.mark.parametrize("selector", SELECTORS, ids=name)
def test_in_a_pipeline(selector, flows):
    scores = cross_val_score(make_pipeline(selector, wb.IBk(k=3)), flows.X, flows.y, cv=2, error_score="raise")
    assert scores.mean() > 0.6


@pytest.mark.parametrize("selector", SEARCHING, ids=name)
def test_jobs_and_engine_change_nothing(selector, flows):
    first, second = (
        clone(selector).set_params(**how).fit(flows.X, flows.y) for how in ({}, {"n_jobs": 2, "engine": "weka"})
    )
    assert first.selected_ == second.selected_
    pd.testing.assert_frame_equal(first.best_by_size_, second.best_by_size_, check_exact=True)


@pytest.mark.parametrize("selector", SEARCHING, ids=name)
def test_limits_hold(selector, flows):
    kept = flows.X.columns[-1]
    fitted = clone(selector).set_params(keep=[kept], min_features=2, max_features=4).fit(flows.X, flows.y)
    assert kept in fitted.selected_
    assert 2 <= len(fitted.selected_) <= 4


def test_hybfs_exposes_its_stages(flows):
    fitted = clone(SEARCHING[1]).fit(flows.X, flows.y)
    stages = {stage: set(names) for stage, names in fitted.stages_.items()}
    assert list(fitted.rankings_) == ["relieff", "fcbf", "mrmr"]
    assert stages["search"] <= stages["borda top"] == set(fitted.borda_table_.index[:8])
    assert set(fitted.selected_) == stages["search"] & stages["consensus"]
    assert fitted.weka_score_ == fitted.search_result_.score


def test_hybfs_drops_duplicates_and_says_how_many(flows):
    twice = flows.take(np.arange(300) % 240)
    fitted = clone(SEARCHING[1]).fit(twice.X, twice.y)
    assert fitted.touched_["Duplicates"].rows == 60
    assert fitted.training_rows_.tolist() == list(range(240))


def test_ga_mi_keeps_the_chromosomes_most_informative(flows):
    fitted = clone(SEARCHING[2]).fit(flows.X, flows.y)
    in_order = [name for name in fitted.rankings_["mutual-information"].index if name in fitted.stages_["search"]]
    assert set(fitted.selected_) == set(in_order[:3])


def test_chi2_corr_drops_copies_and_constants():
    signal = np.arange(200.0)
    X = pd.DataFrame({"signal": signal, "copy": signal * 2, "constant": 1.0, "noise": signal % 2})
    fitted = wb.Chi2Corr().fit(X, signal >= 100)
    assert fitted.stages_ == {
        "correlation": ["signal"],
        "chi-square": ["signal", "copy"],
        "intersection": ["signal"],
    }


def test_failed_subsets_are_reported_and_never_win():
    X = pd.DataFrame({"depth": np.arange(20.0), "soil": pd.Categorical(["clay", "sand"] * 10)})
    selector = wb.WrapperSelector(wb.search.Forward(), DecisionTreeClassifier())
    with pytest.warns(SearchWarning, match="failed on 2 subsets.*could not convert"):
        selector.fit(X, X["soil"].rename("y"))
    assert selector.selected_ == ["depth"]


def test_a_learner_that_always_fails_gives_its_cause():
    with pytest.raises(wb.DataError, match="max_depth"):
        wb.WrapperSelector(wb.search.Forward(), DecisionTreeClassifier(max_depth=-1)).fit(np.eye(6), list("aaabbb"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"preset": "fast"}, "preset"),
        ({"keep": ["nope"]}, "nope"),
        ({"search": 3}, "search object"),
        ({"metric": "luck"}, "metric"),
    ],
)
def test_bad_settings_are_named(flows, settings, message):
    with pytest.raises(wb.WekaBridgeError, match=message):
        wb.GOAKNN(**settings).fit(flows.X, flows.y)
