"""The user's splits, weights, metrics, learners and rankers in a selector."""

import numpy as np
import pytest
from sklearn.feature_selection import f_classif
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold, PredefinedSplit, TimeSeriesSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import wekabridge as wb
from wekabridge.datasets import synthetic_flows
from wekabridge.selection import RANKERS, BordaTopK, TopK
from wekabridge.selection.methods.presets import budget_for
from wekabridge.selection.search import Forward

GROUPS = np.arange(180) // 6


@pytest.fixture(scope="module")
def flows():
    return synthetic_flows(180, seed=5)


def forward(learner=None, **settings):
    return wb.WrapperSelector(Forward(), learner, max_features=2, **settings)


@pytest.mark.parametrize(
    ("settings", "rows"),
    [
        ({"cv": GroupKFold(3)}, {"groups": GROUPS}),
        ({"cv": TimeSeriesSplit(3)}, {}),
        ({"cv": PredefinedSplit(GROUPS % 2)}, {}),
        ({"metric": "false_alarm_rate", "positive": "normal"}, {}),
        ({"metric": lambda actual, predicted: f1_score(actual, predicted, average="macro")}, {}),
        ({}, {"sample_weight": 1.0 + GROUPS % 3}),
    ],
)
def test_the_winner_has_the_score_that_a_scorer_gives_it(flows, settings, rows):
    fitted = forward(**settings).fit(flows.X, flows.y, **rows)
    scorer = wb.SubsetScorer(wb.IBk(k=3), flows, folds=5, seed=0, **settings, **rows)
    assert fitted.search_result_.score == scorer([fitted.support_])[0] == fitted.weka_score_


def test_fixed_folds_follow_their_rows_when_others_are_left_out(flows):
    y, rows = flows.y.mask(flows.y.index < 30), np.arange(180)
    gaps = forward(cv=[(rows[:100], rows[100:])]).fit(flows.X, y)
    without = forward(cv=[(rows[:70], rows[70:150])]).fit(flows.take(rows[30:]))
    assert gaps.best_by_size_.equals(without.best_by_size_)


def test_a_datasets_class_keeps_its_place(flows):
    first = wb.Dataset(flows.frame[["label", *flows.X.columns[:6]]], "label")
    fitted = wb.WrapperSelector(learner="RandomTree", min_features=6).fit(first)
    assert fitted.search_result_.score == wb.cross_validate("RandomTree", first, folds=5, seed=0).accuracy


def test_a_sampler_resamples_only_the_training_folds(flows):
    imblearn = pytest.importorskip("imblearn")
    learner = imblearn.pipeline.make_pipeline(imblearn.over_sampling.RandomOverSampler(random_state=0), wb.IBk())
    X = flows.X[["ttl", "jitter"]]
    fitted = forward(learner, folds=2, metric="balanced_accuracy").fit(
        X, np.where(np.arange(180) % 9, "common", "rare")
    )
    assert fitted.search_result_.score < 0.7


def test_the_learners_settings_are_chosen_with_the_subset(flows):
    apart = {k: forward(wb.IBk(k=k)).set_params(max_features=1).fit(flows) for k in (1, 15)}
    best = max(apart, key=lambda k: apart[k].search_result_.score)
    joint = forward(tune={"k": [1, 15]}).set_params(max_features=1).fit(flows)
    assert (joint.tuned_, joint.learner_.k, joint.selected_) == ({"k": best}, best, apart[best].selected_)
    assert (joint.engine_, joint.weka_score_) == ("accelerated", apart[best].search_result_.score)
    with pytest.raises(wb.SettingError, match="tune is"):
        forward(tune={"depth": [1]}).fit(flows)


@pytest.mark.parametrize("ranker", [*RANKERS, f_classif])
def test_every_ranker_has_a_top_k_selector(flows, ranker):
    assert set(TopK(ranker, k=4).fit(flows).selected_) == set(wb.rank(flows, ranker).index[:4])


def test_bordas_top_works_in_a_pipeline(flows):
    selector = BordaTopK(k=5)
    assert set(selector.fit(flows).selected_) == set(wb.borda(wb.selection.rank_several(flows)).index[:5])
    assert cross_val_score(make_pipeline(selector, wb.IBk(k=3)), flows.X, flows.y, cv=2).mean() > 0.7


def test_budgets_follow_the_learners_cost():
    fast, slow, unknown = (budget_for(learner, "quick") for learner in (wb.IBk(), "MultilayerPerceptron", SVC()))
    assert fast.search_rows > slow.search_rows
    assert fast.evaluations > slow.evaluations
    assert unknown.train_rows <= 30_000
    assert budget_for(make_pipeline(wb.preprocessing.Imputer(), SVC()), "quick").train_rows <= 30_000
    assert budget_for("J48", "paper") == (None, None, None, None)
