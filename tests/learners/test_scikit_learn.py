import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import wekabridge as wb
from tests.learners.tables import mixed

X, y = mixed()

# Each estimator, and the property of Weka, if any, by which a row of weight 2 is not two rows.
ESTIMATORS = [
    (wb.WekaClassifier("J48"), None),
    (wb.SMO(), None),
    (wb.IBk(), "A weight multiplies a neighbour's vote, and the prior is 1 / the number of rows."),
    (wb.MultilayerPerceptron(epochs=20), "A weight scales one step of training; a copy takes a second step."),
    (
        wb.Bagging(n_estimators=3),
        "The size of a bag is a share of the number of rows, whatever their weight.",
    ),
    (wb.WekaRegressor("LinearRegression"), "Choosing attributes by Akaike's criterion counts rows."),
    (wb.WekaFilter("Normalize"), "Rows of weight 0 still set a column's range."),
    (wb.WekaClusterer("SimpleKMeans"), "The first centres are drawn from the rows without regard to weight."),
    (wb.WekaSelector(), None),
]


def case(estimator, reason):
    slow = isinstance(estimator, wb.SMO | wb.Bagging | wb.WekaClusterer | wb.WekaSelector)
    return pytest.param(estimator, reason, id=type(estimator).__name__, marks=[pytest.mark.slow] * slow)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("estimator", "reason"), [case(*pair) for pair in ESTIMATORS])
def test_check_estimator(estimator, reason):
    weighted = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
    check_estimator(estimator, expected_failed_checks=dict.fromkeys(weighted if reason else [], reason))


def test_a_grid_search_reaches_options_by_flag():
    original = wb.WekaClassifier("J48 -C 0.1", {"B": True})
    search = GridSearchCV(original, {"options__M": [2, 50]}, cv=2).fit(X, y)
    assert search.best_params_ == {"options__M": 2}
    assert search.best_estimator_.to_scheme() == "weka.classifiers.trees.J48 -B -C 0.1 -M 2"
    assert search.cv_results_["mean_test_score"][1] == pytest.approx(1 / 3)
    assert original.options == {"B": True}


def test_parameters_of_a_bagged_learner_can_be_set():
    bagged = clone(wb.Bagging(wb.WekaClassifier("J48"))).set_params(estimator__options__M=7)
    assert bagged.to_scheme().endswith("-M 7")


@pytest.mark.slow
def test_a_pipeline_is_searched_in_two_processes():
    pipeline = make_pipeline(wb.WekaFilter("Standardize"), wb.WekaSelector("InfoGainAttributeEval"), wb.IBk())
    grid = {"wekaselector__search_options__N": [1, 3], "ibk__k": [1, 5]}
    serial, parallel = (
        GridSearchCV(pipeline, grid, cv=2, n_jobs=jobs, error_score="raise").fit(X, y) for jobs in (1, 2)
    )
    scores = serial.cv_results_["mean_test_score"]
    np.testing.assert_array_equal(parallel.cv_results_["mean_test_score"], scores)
    assert len(set(scores)) > 1


@pytest.mark.slow
def test_a_fitted_pipeline_is_pickled_into_a_new_process():
    pipeline = make_pipeline(wb.WekaFilter("unsupervised.attribute.NominalToBinary"), wb.WekaSelector(), wb.SMO()).fit(
        X, y
    )
    code = "import pickle, sys; model, X = pickle.load(sys.stdin.buffer); print(*model.predict(X))"
    run = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps((pipeline, X)), capture_output=True, check=True
    )
    assert run.stdout.decode().split() == pipeline.predict(X).tolist()


def test_a_deep_copy_is_a_model_of_its_own():
    model = wb.IBk().fit([[0], [9]], ["low", "high"])
    copy.deepcopy(model).partial_fit([[1]], ["high"])
    assert model.predict([[1]]) == ["low"]
