"""Every scheme in weka.jar, with its defaults, on a table that it can take."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from tests.learners.tables import mixed
from wekabridge.bridge import catalogue, schemes

pytestmark = pytest.mark.slow

# What these need before they can work. Without it, each must say why in one of our errors.
OPTIONS = {
    "CostSensitiveClassifier": '-cost-matrix "[0 1 1; 1 0 1; 5 5 0]"',
    "MultiClassClassifierUpdateable": "-W SGD",
    "MergeManyValues": "-C 3 -R 1,2 -L any",
    "MergeTwoValues": "-C 3",
    "ClassifierSubsetEval": "-T",
}


def tables():
    X, y = mixed(36)
    numbers, two_labels = X[["size", "rate"]], y == "dos"
    labels = X[["port"]].assign(large=X["size"] > 4)
    yield X, y
    yield numbers, y
    yield X, two_labels
    yield labels, y
    yield labels, two_labels
    yield X, X["size"] * 2 + X["rate"]
    yield numbers, X["size"] * 2 + X["rate"]


def sweep(role, use):
    """The schemes that work on none of the tables, and the last error of each."""
    failures = {}
    for name in catalogue.classes(role):
        short = catalogue.short_name(name)
        for X, y in tables():
            try:
                use(f"{name} {OPTIONS.get(short, '')}", X, y)
            except wb.WekaBridgeError as error:
                failures[short] = str(error)
            else:
                failures.pop(short, None)
                break
    return failures


@pytest.fixture(autouse=True)
def nothing_is_written_here():
    # Java keeps the working folder that it started in, so a temporary one would prove nothing.
    before = set(Path.cwd().glob("[!._]*"))
    yield
    assert set(Path.cwd().glob("[!._]*")) == before


@pytest.mark.parametrize("role", catalogue.BASE_CLASSES)
def test_every_full_command_line_is_accepted_as_it_is(role):
    for name in catalogue.classes(role):
        scheme = schemes.canonical(name, role)
        assert schemes.canonical(scheme, role) == scheme


def test_classifiers_fit_repeat_their_answers_and_reload(tmp_path):
    def use(name, X, y):
        numeric = pd.api.types.is_float_dtype(y)
        model = (wb.WekaRegressor if numeric else wb.WekaClassifier)(name).fit(X, y)
        method = "predict" if numeric else "predict_proba"
        first = getattr(model, method)(X)
        model.predict(X.apply(lambda column: column * 50 if column.dtype == float else column))
        np.testing.assert_array_equal(getattr(model, method)(X), first, err_msg=name)
        model.save(tmp_path / "m.model")
        np.testing.assert_array_equal(getattr(wb.load_model(tmp_path / "m.model"), method)(X), first, name)
        assert model.model_text()

    assert set(sweep("classifier", use)) == {"SerializedClassifier"}
    X, y = mixed()
    tree = wb.WekaClassifier("J48").fit(X, y)
    tree.save(tmp_path / "tree.model")
    serialised = wb.WekaClassifier("SerializedClassifier", {"model": tmp_path / "tree.model"})
    np.testing.assert_array_equal(serialised.fit(X, y).predict(X), tree.predict(X))


def test_filters_fit_and_transform(tmp_path):
    def use(name, X, y):
        model = wb.WekaFilter(name)
        # With their defaults these change the last column, which is the class.
        if ".instance." in name or name.strip().endswith(("AddNoise", "ClassOrder", "MakeIndicator", "SwapValues")):
            features, target, weights = model.fit_resample(X, y)
            assert len(features) == len(target) == len(weights)
        else:
            first = model.fit_transform(X, y)
            assert list(model.transform(X).columns) == list(first.columns), name
            assert len(model.transform(X[:5])) == 5

    assert set(sweep("filter", use)) == {"ChangeDateFormat", "FixedDictionaryStringToWordVector", "Transpose"}
    days = pd.DataFrame({"day": pd.to_datetime(["2020-01-02", "2021-03-04"])})
    assert wb.WekaFilter("ChangeDateFormat -F yyyy-MM-dd").fit_transform(days).shape == (2, 1)
    (tmp_path / "words.txt").write_text("@@@numDocs=2@@@\nping,1\nscan,1\n")
    texts = pd.DataFrame({"text": ["ping ping", "scan"]}, dtype="string")
    words = wb.WekaFilter("FixedDictionaryStringToWordVector", {"dictionary": tmp_path / "words.txt"})
    assert words.fit_transform(texts).to_numpy().tolist() == [[1, 0], [0, 1]]
    assert wb.WekaFilter("Transpose").fit_resample(np.ones((3, 5)))[0].shape[0] == 5


def test_the_parts_of_models_are_on_the_allow_list(tmp_path):
    X, y = mixed(36)
    wrappers = {
        "filter": "FilteredClassifier -F {}",
        "kernel": "SMO -K {}",
        "evaluator": "AttributeSelectedClassifier -S Ranker -E {}",
        "search": "AttributeSelectedClassifier -S {}",
    }
    reloaded = 0
    for role, wrapper in wrappers.items():
        for name in catalogue.classes(role):
            try:
                model = wb.WekaClassifier(wrapper.format(name)).fit(X, y)
            except wb.WekaBridgeError:
                continue
            model.save(tmp_path / "m.model")
            assert wb.load_model(tmp_path / "m.model").model_text() == model.model_text()
            reloaded += 1
    assert reloaded > 60


def test_clusterers_fit_and_reload(tmp_path):
    def use(name, X, y):
        model = wb.WekaClusterer(name).fit(X)
        model.save(tmp_path / "m.model")
        np.testing.assert_array_equal(wb.load_model(tmp_path / "m.model").predict(X), model.labels_, name)

    assert sweep("clusterer", use) == {}


def test_evaluators_select():
    def use(name, X, y):
        selector = wb.WekaSelector(name).fit(X, y)
        assert set(selector.transform(X).columns) == set(selector.selected_)

    ((name, message),) = sweep("evaluator", use).items()
    assert name == "PrincipalComponents"
    assert "WekaFilter" in message


def test_associators_give_rules():
    def use(name, X, y):
        assert "confidence" in wb.association_rules(X.assign(label=y), name)

    assert sweep("associator", use) == {}
