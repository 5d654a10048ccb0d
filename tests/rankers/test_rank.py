"""`rank` with Weka's evaluators, and what it does with any method's input."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import f_classif, mutual_info_classif

import wekabridge as wb
from wekabridge.bridge.jvm import java_executable, java_options, weka_jar
from wekabridge.selection.rankers import RANKERS, evaluators, rank

SHORTCUTS = [
    "relieff",
    "relieff -K 3",
    "info-gain",
    "info-gain -M",
    "info-gain -B",
    "gain-ratio",
    "symmetrical-uncertainty",
]


@pytest.fixture(scope="module")
def untidy():
    """Ties, gaps, labels, a constant and an empty column, and three classes of which one is tiny."""
    rng = np.random.default_rng(0)
    y = pd.Series(rng.choice(["normal", "dos", "worm"], 240, p=[0.6, 0.38, 0.02]), name="label")
    dos = (y == "dos").to_numpy()
    X = pd.DataFrame(
        {
            "rate": rng.normal(size=240) + 2 * dos,
            "count": rng.poisson(1 + 2 * dos).astype(float),
            "protocol": pd.Categorical(
                np.where(dos & (rng.random(240) < 0.6), "icmp", rng.choice(["tcp", "udp"], 240))
            ),
            "noise": rng.random(240),
            "flat": 1.0,
            "empty": np.nan,
        }
    )
    return X.mask(rng.random(X.shape) < 0.05), y


@pytest.mark.parametrize("method", SHORTCUTS)
@pytest.mark.parametrize("unlabelled", [False, True])
def test_the_faster_routes_give_wekas_numbers(untidy, method, unlabelled):
    X, y = untidy
    y = y.mask(y.index % 30 == 0) if unlabelled else y
    ours = rank(X, y, method, n_jobs=2)
    theirs = rank(X, y, method, engine="weka")
    pd.testing.assert_series_equal(ours[theirs.index], theirs, rtol=0, atol=1e-12)


@pytest.mark.parametrize("method", ["info-gain", "gain-ratio", "fcbf", "chi-square"])
@pytest.mark.parametrize(("limit", "value"), [("SHORT_ROWS", 0), ("BATCH_FEATURES", 4)])
def test_batches_of_features_change_no_score(untidy, method, limit, value, monkeypatch):
    together = rank(*untidy, method)
    monkeypatch.setattr(f"wekabridge.selection.rankers.counting.{limit}", value)
    pd.testing.assert_series_equal(rank(*untidy, method), together, check_exact=True)


@pytest.mark.parametrize("method", ["relieff -W", "relieff -M 50", "correlation", "OneRAttributeEval -B 3"])
def test_other_evaluators_and_options_run_in_weka(untidy, method):
    X, y = untidy[0].drop(columns="empty"), untidy[1]
    ranking = rank(X, y, method)
    pd.testing.assert_series_equal(ranking, rank(X, y, method, engine="weka"), check_exact=True)
    assert ranking["rate"] > max(ranking["noise"], ranking["flat"])


def test_plain_weka_prints_the_same_scores(untidy, tmp_path):
    X, y = untidy
    wb.write(X.assign(label=y), tmp_path / "rows.arff")
    command = [
        java_executable(),
        *java_options(),
        "-cp",
        weka_jar(),
        "weka.attributeSelection.GainRatioAttributeEval",
    ]
    printed = subprocess.run([*command, "-i", tmp_path / "rows.arff"], capture_output=True, text=True, check=True)
    lines = printed.stdout.split("Ranked attributes:\n")[1].split("\n\n")[0].splitlines()
    theirs = {name: float(score) for score, _, name in map(str.split, lines)}
    assert rank(X, y, "gain-ratio").to_dict() == pytest.approx(theirs, abs=6e-4)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["credit-g", "glass", "labor", "soybean", "vote", "segment-test"])
def test_the_faster_routes_give_wekas_numbers_on_real_data(real_data, name):
    data = wb.read(real_data / "arff" / f"{name}.arff")
    for method in SHORTCUTS:
        theirs = rank(data.X, data.y, method, engine="weka")
        np.testing.assert_allclose(rank(data.X, data.y, method)[theirs.index], theirs, rtol=0, atol=1e-12)


@pytest.mark.parametrize("method", RANKERS)
def test_a_ranking_is_best_first_with_ties_in_column_order(untidy, method):
    X, y = untidy
    before = X.copy()
    ranking = rank(X.assign(again=X.rate), y, method)
    order = list(ranking.index)
    assert sorted(order) == sorted([*X, "again"])
    assert ranking.is_monotonic_decreasing
    assert order.index("rate") < order.index("again")
    assert (ranking.name, ranking.attrs["notes"]) == (method, [])
    pd.testing.assert_frame_equal(X, before)


@pytest.mark.parametrize("method", ["info-gain", "gain-ratio", "mutual-information"])
def test_very_small_numbers_rank_like_any_others(method):
    X, y = np.arange(120.0)[:, None], np.arange(120) // 30
    assert rank(X * 1e-9, y, method)["x0"] == pytest.approx(rank(X, y, method, keep=["x0"])["x0"])


def test_weights_that_weka_would_refuse_are_not_ignored(untidy):
    with pytest.raises(wb.DataError, match="rows have weights"):
        rank(*untidy, "relieff", weights=np.arange(240))


def test_relieff_samples_a_large_table_and_says_so(untidy, monkeypatch):
    monkeypatch.setattr(evaluators, "RELIEFF_ROWS", 100)
    sampled = rank(*untidy, "relieff")
    assert sampled.attrs["notes"] == ["ReliefF used a stratified sample of 100 of the 240 rows."]
    pd.testing.assert_series_equal(sampled, rank(*untidy, "relieff", sample=100, n_jobs=2), check_exact=True)
    assert not sampled.equals(rank(*untidy, "relieff", random_state=1))
    assert rank(*untidy, "relieff", sample=None).attrs["notes"] == []


def test_whole_numbers_are_labels_and_measurements_are_not(untidy):
    X, y = untidy
    codes = y.astype("category").cat.codes
    for same in (codes, codes * 10.0, codes.to_numpy(), list(codes)):
        pd.testing.assert_series_equal(rank(X, same, "relieff"), rank(X, y, "relieff"))
    ranking = rank(X, X.rate.fillna(0) * 2, "correlation", keep=["rate"])
    assert ranking.index[0] == "rate"
    assert "quantity" in ranking.attrs["notes"][0]
    with pytest.raises(wb.DataError, match="need labels"):
        rank(X, X.rate * 2, "mrmr", keep=["rate"])


def test_a_feature_may_be_named_like_the_class(untidy):
    X, y = untidy
    assert rank(X.rename(columns={"rate": "class"}), y.to_numpy(), "correlation").index[0] == "class"


@pytest.mark.parametrize("method", ["info-gain", "fcbf"])
def test_dates_are_ranked_as_numbers(method):
    X = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=40)})
    assert rank(X, np.arange(40) < 20, method, keep=["day"])["day"] == pytest.approx(1)


@pytest.mark.parametrize("method", ["relieff", "info-gain", "correlation", "fcbf"])
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda X, y: (X.assign(text=X.protocol.astype("string")), y), "string column 'text'"),
        (lambda X, y: (X, y[:5]), "240 rows but y has 5"),
        (lambda X, y: (X, y.where(y == "dos")), "fewer than two"),
        (lambda X, y: (X, pd.date_range("2020-01-01", periods=240).to_series()), "240 different labels"),
        (lambda X, y: (X[[]], y), "nothing to rank"),
    ],
)
def test_unfit_data_is_named(untidy, method, spoil, message):
    with pytest.raises(wb.DataError, match=message):
        rank(*spoil(*untidy), method)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "infogain"}, "Did you mean 'info-gain'"),
        ({"method": "ChiSquaredAttributeEval"}, "chiSquaredAttributeEval"),
        ({"method": "CfsSubsetEval"}, "scores subsets"),
        ({"method": "PrincipalComponents"}, "new columns"),
        ({"method": "fcbf -K 2"}, "has '-K' after its name"),
        ({"method": "relieff -K 0"}, "neighbours"),
        ({"method": "relieff", "bins": 5}, "bins applies only"),
        ({"method": "mrmr", "bins": 1}, "bins is 1"),
        ({"engine": "numba"}, "engine is 'numba'"),
        ({"sample": 0.5}, "sample is 0.5"),
    ],
)
def test_bad_settings_are_named(untidy, settings, message):
    with pytest.raises(wb.SettingError, match=message):
        rank(*untidy, **settings)


@pytest.mark.parametrize("method", ["relieff", "fcbf"])
def test_infinite_cells_are_missing_and_counted(untidy, method):
    X, y = untidy
    ranking = rank(X.assign(rate=X.rate.fillna(np.inf)), y, method)
    pd.testing.assert_series_equal(ranking, rank(X, y, method))
    assert f"{X.rate.isna().sum()} in 'rate'" in ranking.attrs["notes"][0]


def test_a_score_function_gives_its_own_numbers(samples):
    data = wb.read(samples / "breast-cancer.arff")
    np.testing.assert_allclose(rank(data, f_classif)[data.X.columns], f_classif(data.X, data.y)[0])
    few = data.X.iloc[:, :3]
    seeded = rank(few, data.y, mutual_info_classif, random_state=4)
    np.testing.assert_allclose(seeded[few.columns], mutual_info_classif(few, data.y, random_state=4))
    assert seeded.name == "mutual_info_classif"


@pytest.mark.filterwarnings("ignore:Features .* are constant", "ignore:invalid value")
def test_a_score_function_takes_labels_in_any_order_and_gaps(untidy):
    X, y = untidy
    ranking = rank(X, y, f_classif)
    assert set(ranking.index[:3]) == {"rate", "count", "protocol"}
    assert list(ranking.index[-2:]) == ["flat", "empty"]
    reordered = X.assign(protocol=X.protocol.cat.reorder_categories(["tcp", "icmp", "udp"]))
    pd.testing.assert_series_equal(rank(reordered, y, f_classif), ranking)
    with pytest.raises(wb.SettingError, match="one score a column"):
        rank(X, y, lambda X, y: 1.0)


def test_an_evaluator_object_ranks_as_its_scheme_does(untidy):
    by_object = rank(*untidy, wb.evaluators.ReliefFAttributeEval(num_neighbours=3))
    assert by_object.to_dict() == rank(*untidy, "relieff -K 3").to_dict()
