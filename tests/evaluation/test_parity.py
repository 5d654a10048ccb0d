"""Every line of Weka's report, from `java -cp weka.jar`, against ours."""

import shlex
from dataclasses import replace

import numpy as np
import pytest

import wekabridge as wb
from tests.evaluation.oracle import figure_lines, weka

J48 = "weka.classifiers.trees.J48"
NAMED = [
    (wb.MultilayerPerceptron((4,), epochs=10), "weka.classifiers.functions.MultilayerPerceptron -H 4 -N 10"),
    (wb.SMO(C=2.0), "weka.classifiers.functions.SMO -C 2"),
    (wb.IBk(k=3), "weka.classifiers.lazy.IBk -K 3"),
    (wb.Bagging(n_estimators=3), "weka.classifiers.meta.Bagging -I 3"),
]
OTHERS = [
    "trees.J48", "trees.RandomForest -I 5", "trees.REPTree", "trees.RandomTree", "bayes.NaiveBayes",
    "bayes.BayesNet", "rules.JRip", "rules.PART", "rules.OneR", "functions.Logistic -M 5", "meta.AdaBoostM1",
]  # fmt: skip
ALL = NAMED + [(wb.WekaClassifier(scheme), f"weka.classifiers.{scheme}") for scheme in OTHERS]
FILES = [
    "iris", "vote", "labor", "glass", "soybean", "diabetes", "credit-g", "ionosphere", "breast-cancer",
    "weather.numeric", "hypothyroid",
]  # fmt: skip


def short(value):
    return value.split()[0].rpartition(".")[2] if isinstance(value, str) else ""


def assert_same(result, scheme, *options):
    java_class, *own = shlex.split(scheme)
    entropy = result.target.labels is not None
    # Only weka.Run unpacks the matrix library that the regression schemes need.
    launcher = [] if entropy else ["weka.Run"]
    theirs = weka(*launcher, java_class, "-o", "-v", *["-k"] * entropy, *options, *own)
    assert figure_lines(result.to_text(entropy=entropy)) == figure_lines(theirs)
    if entropy:
        cells = [line.split("|")[0].split() for line in theirs.split("classified as")[1].strip().splitlines()]
        np.testing.assert_allclose(result.confusion, np.array(cells, dtype=float), atol=0.005)
        assert 100 * result.accuracy == pytest.approx(result.figures["percent_correct"])


def held_out(model, train, test):
    weights = {"sample_weight": train.weights, "test_weight": test.weights}
    return wb.evaluate(model, train.X, train.y, test.X, test.y, **weights)


@pytest.fixture
def saved(tmp_path):
    def save(data, name="train"):
        wb.write(data, tmp_path / f"{name}.arff")
        return tmp_path / f"{name}.arff"

    return save


@pytest.mark.parametrize(("model", "scheme"), NAMED, ids=short)
def test_named_learners_cross_validate_as_weka_does(model, scheme, flows, saved):
    result = wb.cross_validate(model, flows.X, flows.y, folds=4, seed=7, n_jobs=2)
    assert_same(result, scheme, "-t", saved(flows), "-x", 4, "-s", 7)


def test_a_test_set(flows, saved):
    train, test = flows.take(range(90)), flows.take(range(90, 150))
    assert_same(held_out(wb.IBk(k=3), train, test), NAMED[2][1], "-t", saved(train), "-T", saved(test, "test"))


def test_a_percentage_split_that_ends_on_a_half(flows, saved):
    result = wb.percentage_split(wb.WekaClassifier(J48), flows, percent=67, seed=3)
    assert_same(result, J48, "-t", saved(flows), "-split-percentage", 67, "-s", 3)


def test_weights_costs_unlabelled_rows_and_a_class_that_never_occurs(flows, saved, tmp_path):
    labels = flows.y.cat.set_categories(["attack", "probe", "normal"]).mask(flows.frame.index % 11 == 0)
    weights = np.random.default_rng(0).integers(1, 9, 150) / 4
    data = replace(flows, frame=flows.frame.assign(label=labels), weights=weights)
    (tmp_path / "flows.cost").write_text("3 3\n0 1 5\n1 0 1\n2 1 0\n")
    result = wb.cross_validate(wb.WekaClassifier("NaiveBayes"), data, costs=[[0, 1, 5], [1, 0, 1], [2, 1, 0]])
    assert_same(result, "weka.classifiers.bayes.NaiveBayes", "-t", saved(data), "-m", tmp_path / "flows.cost")


def test_attribute_weights_reach_the_learner(flows, saved):
    data, model = replace(flows, attribute_weights={"flag": 9.0, "duration": 0.1}), wb.WekaClassifier("NaiveBayes")
    scheme, path = "weka.classifiers.bayes.NaiveBayes", saved(data)
    assert_same(wb.cross_validate(model, data.X, data.y), scheme, "-t", path)
    assert_same(wb.percentage_split(model, data), scheme, "-t", path, "-split-percentage", 66)
    assert_same(held_out(model, data, data), scheme, "-t", path, "-T", path)


def test_regression(flows, saved):
    data = replace(flows, frame=flows.frame[["flag", "src_bytes", "label", "duration"]], target="duration")
    result = wb.cross_validate(wb.WekaRegressor("REPTree"), data)
    assert_same(result, "weka.classifiers.trees.REPTree", "-t", saved(data))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "scheme", "name"), [(*pair, FILES[at % len(FILES)]) for at, pair in enumerate(ALL)], ids=short
)
def test_cross_validation_on_wekas_own_files(model, scheme, name, real_data):
    path = real_data / "arff" / f"{name}.arff"
    data = wb.read(path)
    assert_same(wb.cross_validate(model, data.X, data.y), scheme, "-t", path)


@pytest.mark.slow
@pytest.mark.parametrize(("model", "scheme"), ALL, ids=short)
def test_train_and_test_on_wekas_own_files(model, scheme, real_data):
    train, test = (real_data / "arff" / f"segment-{part}.arff" for part in ("challenge", "test"))
    assert_same(held_out(model, wb.read(train), wb.read(test)), scheme, "-t", train, "-T", test)


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["functions.LinearRegression", "trees.M5P", "functions.GaussianProcesses"])
def test_regression_on_wekas_own_files(scheme, real_data):
    path = real_data / "arff" / "cpu.with.vendor.arff"
    assert_same(wb.cross_validate(wb.WekaRegressor(scheme), wb.read(path)), f"weka.classifiers.{scheme}", "-t", path)


@pytest.mark.slow
def test_text_on_two_threads(real_data):
    path = real_data / "arff" / "ReutersCorn-test.arff"
    scheme = (
        "weka.classifiers.meta.FilteredClassifier -F weka.filters.unsupervised.attribute.StringToWordVector "
        "-W weka.classifiers.bayes.NaiveBayesMultinomial"
    )
    result = wb.cross_validate(wb.WekaClassifier(scheme), wb.read(path), folds=3, n_jobs=2)
    assert_same(result, scheme, "-t", path, "-x", 3)
