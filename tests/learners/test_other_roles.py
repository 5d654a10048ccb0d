"""Filters, clusterers, selectors and association rules."""

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from tests.learners.tables import mixed

X, y = mixed()


def test_a_filter_treats_later_rows_by_what_it_learnt():
    scaled = wb.WekaFilter("Standardize").fit(X[:30]).transform(X[30:].iloc[:, ::-1])
    expected = (X["size"][30:] - X["size"][:30].mean()) / X["size"][:30].std()
    pd.testing.assert_series_equal(scaled["size"], expected)
    assert scaled["port"].tolist() == X["port"][30:].tolist()


def test_a_supervised_filter_needs_no_labels_later():
    bins = wb.WekaFilter("supervised.attribute.Discretize")
    first = bins.fit_transform(X, y)
    assert list(first) == list(X) == list(bins.get_feature_names_out())
    assert first["size"].nunique() > 1
    pd.testing.assert_frame_equal(bins.transform(X), first)


def test_bins_of_an_array_stay_nominal():
    binned = wb.WekaFilter("unsupervised.attribute.Discretize -B 2").fit_transform(np.arange(4.0)[:, None])
    assert binned["x0"].cat.codes.tolist() == [0, 0, 1, 1]


def test_words_are_counted_by_the_training_dictionary():
    texts = pd.DataFrame({"text": ["ping ping", "scan", "scan flood"]}, dtype="string")
    words = wb.WekaFilter("StringToWordVector -C").fit(texts[:2]).transform(texts[::-1])
    assert words.astype(float).to_dict("list") == {"ping": [0, 0, 2], "scan": [1, 1, 0]}


def test_a_filter_of_rows_returns_labels_and_weights_with_them():
    codes = y.cat.codes.mask(y.index < 15, 0)
    features, labels, weights = wb.WekaFilter("SpreadSubsample -M 1").fit_resample(X, codes)
    assert labels.value_counts().to_dict() == {0: 15, 1: 15, 2: 15}
    assert len(features) == len(weights) == 45


@pytest.mark.parametrize("scheme", ["Randomize", "TimeSeriesDelta -R 1 -I -1 -M", "ClassAssigner -C 1"])
def test_a_filter_that_would_put_x_out_of_step_with_y_is_no_transformer(scheme):
    with pytest.raises(wb.SettingError, match="fit_resample"):
        wb.WekaFilter(scheme).fit_transform(X, None if "TimeSeries" in scheme else y)


def test_a_clusterer_repeats_its_labels():
    model = wb.WekaClusterer("SimpleKMeans -N 3").fit(X)
    model.predict(X.assign(size=1e6))
    assert model.predict(X).tolist() == model.labels_.tolist()
    assert model.n_clusters_ == len(set(model.labels_)) == model.to_weka().number_of_clusters == 3


@pytest.mark.parametrize("scheme", ["Cobweb", "Canopy -t2 0.5"])
def test_a_clusterer_learns_the_same_from_two_batches_as_from_one(scheme):
    whole = wb.WekaClusterer(scheme).partial_fit(X)
    halves = wb.WekaClusterer(scheme).partial_fit(X[:30]).partial_fit(X[30:])
    assert halves.predict(X).tolist() == whole.labels_.tolist()
    assert halves.n_clusters_ > 1
    with pytest.raises(wb.SettingError, match="finished"):
        halves.fit(X).partial_fit(X)


def test_a_selector_gives_names_scores_and_a_mask():
    selector = wb.WekaSelector("InfoGainAttributeEval", search_options={"N": 2}).fit(X.iloc[:, ::-1], y)
    assert selector.selected_ == ["size", "rate"] == list(selector.scores_.index[:2])
    assert selector.scores_.is_monotonic_decreasing
    assert selector.get_support().tolist() == [False, True, True]
    assert list(selector.transform(X)) == ["size", "rate"] == list(selector.get_feature_names_out())
    assert "Ranked attributes" in selector.model_text()
    assert selector.to_weka().number_attributes_selected == 2


def test_a_selectors_scheme_is_the_filter_that_does_the_same():
    selector = wb.WekaSelector("WrapperSubsetEval -B J48 -- -M 5", "GreedyStepwise").fit(X, y)
    assert selector.scores_ is None
    assert list(wb.WekaFilter(selector.to_scheme()).fit_transform(X, y)) == selector.selected_


@pytest.mark.parametrize("scheme", ["Apriori -C 0.5", "FPGrowth -C 0.5"])
def test_rules_count_the_rows_that_match(scheme):
    baskets = pd.DataFrame({"web": X["port"] == "web", "large": X["size"] > 4, "normal": y == "normal"})
    rules = wb.association_rules(baskets, scheme)
    assert len(rules) > 2

    def matching(items):
        return baskets[list(items)].astype(str).eq(pd.Series(items)).all(axis=1).sum()

    for rule in rules.to_dict("records"):
        assert rule["premise_count"] == matching(rule["premise"])
        assert rule["count"] == matching(rule["premise"] | rule["consequence"]) == round(rule["support"] * 60)
        assert rule["confidence"] == pytest.approx(rule["count"] / rule["premise_count"])


def test_no_rules_is_an_empty_frame_and_numbers_are_named():
    coins = pd.DataFrame({"first": list("hhtt"), "second": list("htht")})
    assert wb.association_rules(coins).query("lift > 1").empty
    with pytest.raises(wb.DataError, match=r"numeric column 'size'.*Discretize"):
        wb.association_rules(X)
