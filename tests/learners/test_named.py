import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import wekabridge as wb
from tests.learners.tables import mixed, plain_weka, printed_predictions
from wekabridge.bridge.options import CommandLine

MATLAB = {"kernel": "tanh", "scaling": "standardize", "balanced": True, "multiclass": "one-vs-rest"}


@pytest.mark.parametrize("named", [wb.MultilayerPerceptron, wb.SMO, wb.IBk, wb.Bagging])
def test_the_defaults_are_wekas(named):
    assert named().to_scheme() == wb.WekaClassifier(named.__name__).to_scheme()


@pytest.mark.parametrize(
    ("model", "scheme"),
    [
        (
            wb.MultilayerPerceptron((4, "o"), epochs=9, learning_rate=0.1, momentum=0, decay=True, random_state=3),
            "MultilayerPerceptron -H 4,o -N 9 -L 0.1 -M 0 -D -S 3",
        ),
        (
            wb.MultilayerPerceptron((), validation_percent=10, patience=5, normalize=False, reset=False),
            "MultilayerPerceptron -H 0 -V 10 -E 5 -I -R",
        ),
        (wb.MultilayerPerceptron(np.int64(7), nominal_to_binary=False), "MultilayerPerceptron -H 7 -B"),
        (wb.IBk(5, weighting="inverse", select_k=True, window=9), "IBk -K 5 -I -X -W 9"),
        (wb.IBk(weighting="similarity", search="kd-tree"), "IBk -F -A KDTree"),
        (
            wb.IBk(distance="manhattan", normalize=False),
            'IBk -A "LinearNNSearch -A \\"ManhattanDistance -D\\""',
        ),
        (wb.SMO(2, degree=3, lower_order=True, scaling=None), 'SMO -C 2 -N 2 -K "PolyKernel -E 3 -L"'),
        (wb.SMO(kernel="rbf", gamma=1e-7, tol=0.01, cache_size=0), 'SMO -L 0.01 -K "RBFKernel -G 1e-7 -C 0"'),
        (wb.SMO(kernel="puk", omega=2, sigma=3, random_state=4), 'SMO -W 4 -K "Puk -O 2 -S 3"'),
        (wb.SMO(calibrator="Logistic", calibration_folds=3), "SMO -M -V 3"),
        (wb.SMO(**MATLAB), 'ExtendedSMO -balance -one-vs-rest -N 1 -K "TanhKernel -G 1 -R -1"'),
        (wb.Bagging(wb.IBk(3), 4, bag_percent=50, out_of_bag=True), "Bagging -I 4 -P 50 -O -W IBk -- -K 3"),
        (wb.Bagging(wb.Bagging("J48 -U"), n_jobs=2), "Bagging -num-slots 2 -W Bagging -- -W J48 -- -U"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_parameters_become_wekas_options(model, scheme):
    assert model.to_scheme() == wb.WekaClassifier(scheme).to_scheme()
    assert len(model.fit(*mixed()).predict(mixed()[0])) == 60


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (wb.MultilayerPerceptron(learning_rate=5), "learning_rate is 5.*at most 1"),
        (wb.MultilayerPerceptron(epochs=0), "epochs"),
        (wb.MultilayerPerceptron((64, 0)), "hidden_layers"),
        (wb.MultilayerPerceptron("64,32"), "hidden_layers"),
        (wb.MultilayerPerceptron(random_state=2**31), "random_state"),
        (wb.IBk(2.5), "k is .* a whole number"),
        (wb.IBk(True), "k is .* a whole number"),
        (wb.IBk(search="kd-tree", distance="manhattan"), "needs distance='euclidean'"),
        (wb.SMO(C=0), "C is 0.*above 0"),
        (wb.SMO(C=np.nan), "C is nan"),
        (wb.SMO(kernel="sigmoid"), "'tanh'"),
        (wb.SMO(balanced="yes"), "True or False"),
        (wb.SMO(balanced=True, calibrator="Logistic"), "calibrator needs"),
        (wb.Bagging(SVC()), "Weka classifier or scheme"),
        (wb.Bagging(n_jobs=0), "n_jobs"),
        (wb.WekaClassifier(None), "scheme is None. Give text"),
        (wb.WekaClassifier("J48", ["-C", "0.1"]), "options is .* a dict"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_parameter_is_named(model, message):
    with pytest.raises(wb.SettingError, match=message):
        model.fit(*mixed())


def test_one_against_the_rest_agrees_with_libsvm():
    X, y = mixed(90)
    rows = y.ne("dos") | (X.index < 20)  # Unequal classes, so that balancing matters.
    X, y = X.loc[rows, ["size", "rate"]], y[rows]
    # With some orders of rows Weka's solver stops short of the optimum, whatever the tolerance.
    ours = wb.SMO(**MATLAB | {"kernel": "rbf"}, gamma=0.5, tol=1e-6, random_state=2).fit(X, y).distributions(X)

    scaled = (X - X.mean()) / X.std()
    machine = SVC(gamma=0.5, class_weight="balanced", tol=1e-6)
    decisions = np.column_stack([machine.fit(scaled, y == label).decision_function(scaled) for label in ours])
    expected = np.exp(decisions) / np.exp(decisions).sum(axis=1, keepdims=True)
    np.testing.assert_allclose(ours, expected, atol=1e-4)


def test_the_tanh_kernel_agrees_with_libsvm():
    X, y = mixed(90)
    X = StandardScaler().fit_transform(X[["size", "rate"]])
    ours = wb.SMO(**MATLAB | {"scaling": None}, gamma=0.05, tol=1e-6).fit(X, y == "dos").predict_proba(X)
    theirs = SVC(kernel="sigmoid", gamma=0.05, coef0=-1, class_weight="balanced", tol=1e-6).fit(X, y == "dos")
    np.testing.assert_allclose(np.log(ours[:, 1] / ours[:, 0]) / 2, theirs.decision_function(X), atol=1e-3)


def test_the_matlab_set_up_takes_sparse_rows():
    X, y = mixed()
    cells = X[["size", "rate"]].to_numpy() * (np.arange(120).reshape(60, 2) % 5 > 0)
    model = wb.SMO(**MATLAB | {"kernel": "rbf"})
    dense = model.fit(cells, y).predict_proba(cells)
    np.testing.assert_allclose(model.fit(csr_array(cells), y).predict_proba(csr_array(cells)), dense, atol=1e-3)


def test_balancing_equal_classes_changes_nothing():
    X, y = mixed()
    pd.testing.assert_frame_equal(wb.SMO(balanced=True).fit(X, y).distributions(X), wb.SMO().fit(X, y).distributions(X))


@pytest.mark.parametrize("multiclass", ["pairwise", "one-vs-rest"])
@pytest.mark.parametrize("kept", [["dos"], ["dos", "normal"], ["dos", "normal", "probe"]])
def test_a_class_without_rows_is_never_predicted(multiclass, kept):
    X, y = mixed()
    rows = y.isin(kept)
    model = wb.SMO(**MATLAB | {"multiclass": multiclass}).fit(X[rows], y.cat.add_categories("worm")[rows])
    shares = model.distributions(X)
    np.testing.assert_allclose(shares[kept].sum(axis=1), 1)


def test_plain_weka_trains_the_matlab_set_up_from_its_scheme(tmp_path):
    X, y = mixed()
    y = y.cat.set_categories(["absent", *y.cat.categories, "worm"])
    y[0] = "worm"
    X.loc[1, "size"] = np.nan
    test_X, test_y = mixed(30, seed=1)
    wb.write(X.assign(label=y), tmp_path / "train.arff")
    wb.write(test_X.assign(label=test_y.astype(y.dtype)), tmp_path / "test.arff")
    model = wb.SMO(**MATLAB).fit(X, y)
    line = CommandLine.parse(model.to_scheme())
    output = plain_weka(line.name, "-t", tmp_path / "train.arff", "-T", tmp_path / "test.arff", "-p", 0, *line.words)
    assert printed_predictions(output) == model.predict(test_X).tolist()
    assert "worm (positive) against the rest" in model.model_text()
