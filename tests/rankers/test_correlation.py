import numpy as np
import pandas as pd
import pytest
from scipy.stats import contingency
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.linear_model import LinearRegression

from wekabridge import SettingError
from wekabridge.selection.rankers import correlation_filter


def test_with_two_classes_it_is_pearsons_filter():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    table = correlation_filter(X, y)
    strength, between, kept = X.corrwith(y).abs(), X.corr().abs(), []
    for name in strength[strength >= 0.05].sort_values(ascending=False).index:
        if (between.loc[name, kept] < 0.95).all():
            kept.append(name)
    np.testing.assert_allclose(table.correlation, strength, atol=1e-10)
    assert set(table.index[table.kept]) == set(kept)
    assert table.redundant_with["mean radius"] == "worst perimeter"


def test_with_more_classes_their_order_is_irrelevant():
    X, y = load_wine(return_X_y=True, as_frame=True)
    table = correlation_filter(X, y)
    indicators = pd.get_dummies(y)
    explained = LinearRegression().fit(indicators, X.ash).score(indicators, X.ash)
    assert table.correlation["ash"] == pytest.approx(np.sqrt(explained))
    pd.testing.assert_frame_equal(correlation_filter(X, y.map({0: "b", 1: "a", 2: "c"})), table)


def test_labels_against_two_classes_give_cramers_v():
    rng = np.random.default_rng(0)
    service = rng.choice(["dns", "ftp", "http", "ssh"], 300)
    y = (service == "ftp") | (rng.random(300) < 0.3)
    found = correlation_filter(pd.DataFrame({"service": service}), y).correlation["service"]
    assert found == pytest.approx(contingency.association(pd.crosstab(service, y)))


def test_a_feature_is_redundant_only_if_a_kept_one_determines_it():
    service = np.tile(["dns", "ntp", "http", "ssh"], 10)
    X = pd.DataFrame({"udp": np.isin(service, ["dns", "ntp"]), "service": service})
    assert correlation_filter(X, X.udp.to_numpy()).kept.tolist() == [True, True]
    assert correlation_filter(X, service == "dns").kept.tolist() == [False, True]


def test_scale_gaps_and_constants_do_no_harm():
    base = np.array([1, 2, np.nan, 7, 8, 9])
    X = pd.DataFrame({"tiny": base * 1e-200, "huge": base * 1e300, "flat": 0.1, "empty": np.nan, "one": "x"})
    table = correlation_filter(X, list("aaabbb"), redundancy=1)
    expected = np.corrcoef(np.nan_to_num(base, nan=5.4), [0, 0, 0, 1, 1, 1])[0, 1]
    assert table.correlation.tolist() == pytest.approx([expected, expected, 0, 0, 0])
    assert list(table.index[table.kept]) == ["tiny"]


def test_thresholds_are_checked():
    with pytest.raises(SettingError, match="redundancy is 95"):
        correlation_filter([[0], [1]], [0, 1], redundancy=95)
