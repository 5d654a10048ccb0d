"""The classes that are made from Weka's properties."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.model_selection import GridSearchCV

import wekabridge as wb
from tests.learners.tables import mixed
from wekabridge.bridge import beans, catalogue, jvm
from wekabridge.bridge.listing import MODULES
from wekabridge.learners import plain_scheme
from wekabridge.learners.generated import class_for, classes_of

X, y = mixed()


def test_parameters_are_the_explorers_properties():
    tree = wb.classifiers.J48(confidence_factor=0.1, use_mdl_correction=False)
    assert plain_scheme(tree) == wb.WekaClassifier("J48 -C 0.1 -J").to_scheme()
    assert repr(tree) == "J48(confidence_factor=0.1, use_mdl_correction=False)"
    assert tree.fit(X, y).model_text() == wb.WekaClassifier("J48 -C 0.1 -J").fit(X, y).model_text()
    assert "confidence_factor : default 0.25\n    The confidence factor" in tree.__doc__


def test_schemes_nest_as_objects_text_and_lists():
    vote = wb.classifiers.Vote(classifiers=[wb.IBk(3), "J48 -U"], combination_rule="maj")
    assert vote.to_scheme() == wb.WekaClassifier('Vote -B "IBk -K 3" -B "J48 -U" -R MAJ').to_scheme()
    costly = wb.classifiers.CostSensitiveClassifier(cost_matrix=[[0, 5], [1, 0]])
    assert '-cost-matrix "[0.0 5.0; 1.0 0.0]"' in costly.to_scheme()
    selector = wb.WekaSelector(wb.evaluators.InfoGainAttributeEval(), wb.searches.Ranker(num_to_select=1))
    assert selector.fit(X, y).selected_ == ["size"]


@pytest.mark.parametrize("kernel", [None, "PolyKernel", "object"])
def test_a_grid_search_reaches_a_scheme_inside(kernel):
    svm = wb.classifiers.SMO(kernel=wb.kernels.PolyKernel() if kernel == "object" else kernel)
    before = svm.to_scheme()
    search = GridSearchCV(svm, {"kernel__exponent": [2.0, 3.0]}, cv=2, error_score="raise").fit(X, y)
    assert f"PolyKernel -E {search.best_params_['kernel__exponent']}" in search.best_estimator_.to_scheme()
    assert svm.to_scheme() == before


def test_a_class_gets_its_twin():
    assert wb.cross_validate(wb.classifiers.IBk(knn=3), X, y, folds=3, engine="accelerated").engine == "accelerated"


def test_each_class_is_the_kind_of_estimator_that_it_can_be():
    assert is_classifier(wb.classifiers.RandomForest())
    assert is_regressor(wb.regressors.RandomForest())
    assert wb.classifiers.LinearRegression is wb.regressors.LinearRegression
    assert wb.clusterers.SimpleKMeans(num_clusters=3).fit(X).n_clusters_ == 3
    bins = pickle.loads(pickle.dumps(wb.filters.unsupervised.Discretize(bins=2).fit(X)))
    assert bins.transform(X)["size"].nunique() == 2
    assert {"supervised", "Normalize"} <= set(dir(wb.filters))


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: wb.classifiers.J84, AttributeError, "Did you mean .*J48"),
        (lambda: wb.classifiers.LibSVM, AttributeError, "package LibSVM"),
        (lambda: wb.regressors.J48, AttributeError, "numbers"),
        (lambda: wb.filters.Discretize, AttributeError, "filters.supervised.Discretize or"),
        (lambda: wb.classifiers.J48(confidence=1), TypeError, "confidence_factor"),
        (lambda: wb.classifiers.J48(unpruned="no"), wb.SettingError, "True or False"),
        (lambda: wb.classifiers.J48(min_num_obj=2.5), wb.SettingError, "whole number"),
        (lambda: wb.classifiers.J48(unpruned=True, confidence_factor=0.1), wb.SettingError, "ignores confidence_f"),
        (lambda: wb.classifiers.MultilayerPerceptron(learning_rate=5), wb.SettingError, "ignores learning_rate=5.0"),
        (lambda: wb.classifiers.SMO(kernel="J48"), wb.SettingError, "not a Kernel"),
        (lambda: wb.classifiers.SMO(filter_type="scale"), wb.SettingError, "Standardize training data"),
    ],
)
def test_what_weka_would_not_apply_is_refused(make, error, message):
    with pytest.raises(error, match=message):
        make().to_scheme()


def test_schemes_are_listed_and_explained():
    listed = wb.schemes(role="kernel").set_index("name")
    assert listed.loc["RBFKernel", "python"] == "kernels.RBFKernel"
    assert "RBF" in listed.loc["RBFKernel", "summary"]
    assert "In Python: filters.supervised.Resample(" in str(wb.schemes("supervised.instance.Resample"))


def other_values(setting):
    usual = setting.default
    match setting.kind:
        case "switch":
            values = [not usual]
        case "whole" | "long":
            values = [usual + 1, 2, 5]
        case "real":
            values = [usual / 2, 0.5, 2.0, 9.0]
        case "choice":
            values = list(setting.choices)
        case "matrix":
            values = [[[0, 2], [1, 0]]]
        case "scheme":
            values = [name for name in catalogue.kinds_of(setting.java_type) if name not in str(setting.usual)][:5]
        case _:
            values = ["2", "yyyy", "a1*2", "kappa", "C 1 2 3"]
    return [[value] if setting.is_list else value for value in values if value != usual]


def changed(cls, setting):
    """The class with another value for one property, if Weka takes one while the others have their defaults."""
    for value in other_values(setting):
        try:
            if (made := cls(**{setting.name: value})).to_scheme() != cls().to_scheme():
                return made
        except wb.SettingError:
            continue
    return None


@pytest.mark.slow
@pytest.mark.parametrize("module", [name for name in MODULES if name != "regressors"])
def test_every_property_of_every_class_round_trips(module):
    settings = [
        (class_for(module, name), each) for name in classes_of(module) for each in beans.properties(name).values()
    ]
    assert not [setting.name for cls, setting in settings if hasattr(cls, setting.name)]
    made = [changed(cls, setting) for cls, setting in settings]
    # The rest need a file or another property, or have no option on Weka's command line.
    assert made.count(None) <= 0.15 * len(made)
    for estimator in [
        *(class_for(module, name)() for name in classes_of(module)),
        *(each for each in made if each is not None),
    ]:
        scheme = estimator.to_scheme()
        for again in (clone(estimator), pickle.loads(pickle.dumps(estimator)), copy.deepcopy(estimator)):
            assert (type(again), again.to_scheme()) == (type(estimator), scheme)
        assert sorted(wb.from_scheme(scheme).to_scheme().split()) == sorted(scheme.split())


@pytest.mark.slow
def test_the_stubs_are_those_of_the_bundled_weka():
    if jvm.versions()["weka"] != "3.9.7":
        pytest.skip("the stubs are written from Weka 3.9.7")
    subprocess.run([sys.executable, Path(__file__).parents[2] / "jvm/stubs.py", "--check"], check=True)
