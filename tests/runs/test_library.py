"""`wb.select` with the user's own selectors, learners and splits."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import RFECV, SelectKBest, f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import wekabridge as wb
from tests.runs.results import numbers
from wekabridge.datasets import synthetic_flows

pytestmark = pytest.mark.filterwarnings("ignore:Features .* are constant", "ignore:invalid value")

OWN_SEARCH = """
import wekabridge as wb
class Climb(wb.search.Search):
    def propose(self, space, rng):
        (best,), (fitness,) = yield rng.random((1, space.n_features)) < 0.3
        for _ in range(4):
            masks, found = yield best ^ (rng.random((5, space.n_features)) < 0.1)
            if found.max() > fitness:
                best, fitness = masks[found.argmax()], found.max()
data = wb.datasets.load("nsl-kdd", "train", labels="family", sample=1500)
wb.select(data, wb.WrapperSelector(Climb(), wb.IBk(k=3), metric="macro_f1"), out="run")
assert wb.verify("run")
"""
SCIKIT_LEARNS = """
import wekabridge as wb
from sklearn.feature_selection import SelectKBest
data = wb.datasets.load("nsl-kdd", "train", labels="family", sample=1500)
wb.select(data, SelectKBest(k=10), "J48", out="run")
assert wb.verify("run")
"""


@pytest.fixture(scope="module")
def flows():
    return synthetic_flows(150, seed=1)


@pytest.mark.slow
@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize("script", [OWN_SEARCH, SCIKIT_LEARNS], ids=["own search", "SelectKBest"])
def test_a_short_script_gets_a_run_that_weka_confirms(script, tmp_path):
    assert len(script.strip().splitlines()) < 15
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len(wb.open_run(tmp_path / "run").result["test"]["labels"]) == 5
    assert (tmp_path / "run" / "report.html").is_file()


def test_without_a_folder_nothing_is_written_and_the_run_still_predicts(flows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    selector, test = SelectKBest(k=3), synthetic_flows(60, seed=2)
    run = wb.select(flows.frame, selector, "J48", test.frame)
    assert not list(tmp_path.iterdir())
    assert not hasattr(selector, "scores_")
    assert run.selected == list(run.selector.get_feature_names_out())
    assert (run.predict(test)["predicted"].astype(str) == test.y.astype(str)).mean() == run.scores["accuracy"].iloc[0]
    assert (run.result["settings"]["k"], list(run.result["rankings"])) == (3, ["SelectKBest"])
    assert "<table" in run._repr_html_()
    with pytest.raises(wb.RunError, match="no folder"):
        wb.verify(run)


@pytest.mark.slow
def test_any_selector_repeats_and_resumes(flows, tmp_path):
    arguments = {"out": tmp_path, "repeats": 2, "outer_folds": 2}
    first = wb.select(flows, SelectKBest(f_classif, k=3), "NaiveBayes", **arguments)
    (tmp_path / "result.json").unlink()
    with pytest.raises(wb.RunError, match="k 3, not 4"):
        wb.select(flows, SelectKBest(k=4), "NaiveBayes", resume=True, **arguments)
    again = wb.select(flows, SelectKBest(k=3), "NaiveBayes", resume=True, **arguments)
    assert numbers(again.result) == numbers(first.result)
    assert wb.verify(again)


def test_a_pipeline_that_ends_in_a_classifier_is_selector_and_learner(flows, tmp_path):
    numeric = wb.Dataset(flows.X.select_dtypes("number").fillna(0).assign(label=flows.y))
    train, test = numeric.take(range(100)), numeric.take(range(100, 150))
    pipeline = make_pipeline(StandardScaler(), SelectKBest(k=3), LogisticRegression())
    run = wb.select(train, pipeline, test=test, out=tmp_path)
    assert run.record.test.accuracy == pipeline.fit(train.X, train.y).score(test.X, test.y)
    assert "Weka lacks" in str(checked := wb.verify(run))
    assert checked.passed
    with pytest.raises(wb.RunError, match="pickles"):
        wb.open_run(tmp_path).predict(test)


def test_scikit_learns_learner_gets_numbers_for_labels(flows):
    run = wb.select(flows, "wrapper", DecisionTreeClassifier(), search="random", max_evaluations=4, folds=2)
    assert run.record.baseline.accuracy > 0.6


@pytest.mark.slow
def test_a_sampler_resamples_only_the_training_rows_and_weka_confirms_it(tmp_path):
    imblearn = pytest.importorskip("imblearn")
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(150, 3))).add_prefix("x").assign(y=["rare"] * 30 + ["common"] * 120)
    learner = imblearn.pipeline.make_pipeline(imblearn.over_sampling.SMOTE(), wb.WekaClassifier("J48"))
    run = wb.select(frame, SelectKBest(k=2), learner, out=tmp_path)
    assert wb.read(tmp_path / "train.arff").y.value_counts().tolist() == [80, 80]
    assert wb.read(tmp_path / "test.arff").y.value_counts().tolist() == [40, 10]
    assert wb.verify(run).in_weka == 2


@pytest.mark.slow
def test_row_weights_reach_the_model_and_plain_weka(flows, tmp_path):
    weights = np.where(flows.y == "attack", 2.5, 1)
    run = wb.select(flows, "wrapper", "J48", out=tmp_path, sample_weight=weights, search="random", max_evaluations=4)
    assert set(wb.read(tmp_path / "train.arff").weights) == {1, 2.5}
    assert np.sum(run.record.test.confusion) == wb.read(tmp_path / "test.arff").weights.sum()
    assert wb.verify(run)
    with pytest.raises(wb.SettingError, match="would ignore the rows' weights"):
        wb.select(flows, SelectKBest(), sample_weight=weights)


class Watching(DecisionTreeClassifier):
    """Notes the first feature of the rows that it trains on and is tested on."""

    folds = []  # noqa: RUF012

    def fit(self, X, y):
        self.seen_ = set(np.asarray(X)[:, 0])
        return super().fit(X, y)

    def predict(self, X):
        self.folds.append((self.seen_, set(np.asarray(X)[:, 0])))
        return super().predict(X)


@pytest.mark.parametrize("selector", ["wrapper", RFECV(Watching(), min_features_to_select=2)], ids=["ours", "RFECV"])
@pytest.mark.parametrize("rule", ["groups", "time", "GroupKFold", "TimeSeriesSplit"])
def test_one_rule_governs_the_held_out_rows_and_the_searchs_folds(selector, rule):
    rng = np.random.default_rng(0)
    key = np.arange(120) // 4 if rule == "TimeSeriesSplit" else rng.permutation(120) // 4
    frame = pd.DataFrame({"x": key + 0.5, "noise": rng.random(120), "key": key, "y": rng.choice(["a", "b"], 120)})
    arguments = {
        "GroupKFold": {"cv": GroupKFold(3), "groups": key, "drop": "key"},
        "TimeSeriesSplit": {"cv": TimeSeriesSplit(2, test_size=20), "drop": "key"},
    }.get(rule, {rule: "key"})
    Watching.folds.clear()
    run = wb.select(frame, selector, Watching(), keep=["x"], outer_folds=2, n_jobs=1, **arguments)
    assert list(run.record.features) == ["x", "noise"]
    assert len(Watching.folds) > 8
    for train, test in Watching.folds:
        assert max(train) < min(test) if "time" in rule.lower() else not train & test


def test_the_command_loads_the_users_own_and_the_folder_never_does(cli, flows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    wb.write(flows, "flows.csv")
    (tmp_path / "own_selector.py").write_text("from sklearn.feature_selection import SelectKBest as Mine\n")
    done = cli("select", "flows.csv", "--method", "own_selector:Mine k=2", "--learner", "J48", "--out", "run", "--json")
    assert len(json.loads(done.stdout)["selected"]) == 2
    del sys.modules["own_selector"]
    assert cli("predict", "run", "flows.csv").returncode == 0
    wb.report.show_run("run")
    assert "own_selector" not in sys.modules


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"selector": wb.search.GA()}, "WrapperSelector"),
        ({"selector": SelectKBest(), "max_features": 3}, "no setting max_features"),
        ({"selector": SelectKBest(), "learner": StandardScaler()}, "The learner is"),
        ({"selector": make_pipeline(PolynomialFeatures(), SelectKBest())}, "makes new features"),
        ({"groups": "label"}, "is the class"),
        ({"groups": [1, 2]}, "one group for each"),
        ({"time": "flag"}, "neither numbers nor dates"),
        ({"groups": "flag", "time": "duration"}, "not both"),
        ({"cv": [([0], [1])]}, "list of splits"),
        ({"resume": True}, "nothing to resume"),
    ],
)
def test_bad_arguments_get_our_error(flows, arguments, message):
    with pytest.raises((wb.SettingError, wb.DataError), match=message):
        wb.select(flows, **arguments)


@pytest.mark.slow
def test_the_default_shows_its_front_with_test_scores_that_never_change_the_choice(flows, tmp_path):
    train, test = wb.Dataset(flows.frame.iloc[:, 12:]), synthetic_flows(60, seed=2).frame
    run = wb.select(train, test=test, out=tmp_path, max_evaluations=20)
    own = wb.report.tables(run)["front"].set_index("size").loc[len(run.selected)]
    assert (run.result["settings"]["method"], own["accuracy"]) == ("compact", run.record.test.accuracy)
    assert wb.verify(run)
    other = wb.select(train, test=test.assign(label=test["label"].to_numpy()[::-1]), max_evaluations=20)
    assert other.selected == run.selected
    assert [point.score for point in other.record.front] == [point.score for point in run.record.front]


def test_a_selectors_own_splitter_governs_the_held_out_rows_too(flows):
    selector = wb.WrapperSelector(wb.search.Random(), "J48", cv=TimeSeriesSplit(4), max_evaluations=2)
    assert wb.select(flows, selector).result["rows"] == {"train": 120, "test": 30}
