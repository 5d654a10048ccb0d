from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.metrics import get_scorer
from sklearn.pipeline import make_pipeline

import wekabridge as wb
from tests.learners.tables import mixed
from wekabridge.learners import UnseenCategoryWarning, plain_scheme

X, y = mixed()


@pytest.fixture(scope="module")
def bayes():
    return wb.WekaClassifier("NaiveBayes").fit(X, y)


def test_columns_and_categories_are_matched_by_name(bayes):
    reordered = X.assign(port=X["port"].cat.reorder_categories(["web", "mail"]), extra="ignored").iloc[:, ::-1]
    np.testing.assert_array_equal(bayes.predict_proba(reordered), bayes.predict_proba(X))
    with pytest.warns(UserWarning, match="matched by position"):
        np.testing.assert_array_equal(bayes.predict_proba(X.to_numpy()), bayes.predict_proba(X))


def test_a_missing_column_is_named(bayes):
    with pytest.raises(wb.DataError, match=r"no column 'size'. Did you mean 'Size'"):
        bayes.predict(X.rename(columns={"size": "Size"}))


def test_an_unseen_category_is_missing_and_counted(bayes):
    unseen = X.assign(port=["ssh"] * 2 + list(X["port"][2:]))
    with pytest.warns(UnseenCategoryWarning, match="2 in 'port'"):
        shares = bayes.predict_proba(unseen)
    np.testing.assert_array_equal(shares, bayes.predict_proba(unseen.replace("ssh", None)))
    assert bayes.count_unseen(unseen) == {"port": 2}


@pytest.mark.parametrize("dtype", ["float64", "float32", "Float64", "object", "str", pd.SparseDtype(float, 0)])
def test_infinity_is_refused_by_column(bayes, dtype):
    spoilt = X.assign(rate=X["rate"].mask(X.index == 3, np.inf).astype(dtype))
    with pytest.raises(wb.DataError, match="'rate'"):
        wb.IBk().fit(spoilt, y)
    with pytest.raises(wb.DataError, match="'rate' holds infinity in 1"):
        bayes.predict(spoilt)


@pytest.mark.parametrize(
    "labels", [[10, 2, -1], np.int8([3, 1, 2]), [1.0, 0.0, 2.0], [True, False, True], ["?", "", "NA"]]
)
def test_labels_come_back_in_their_own_type(labels):
    given = np.asarray(labels)[y.cat.codes]
    predicted = wb.IBk().fit(X, given).predict(X)
    assert predicted.tolist() == given.tolist()
    assert predicted.dtype == given.dtype or given.dtype.kind == "U"


def test_ties_follow_the_categories_order_and_columns_follow_classes(bayes):
    assert wb.WekaClassifier("ZeroR").fit(X, y).predict(X[:1]) == ["probe"]
    assert wb.WekaClassifier("ZeroR").fit(X, y.astype(str)).predict(X[:1]) == ["dos"]
    assert bayes.classes_.tolist() == ["dos", "normal", "probe"]
    np.testing.assert_array_equal(bayes.predict_proba(X), bayes.distributions(X)[bayes.classes_])
    assert get_scorer("roc_auc_ovr")(bayes, X, y) > 0.95


def test_unused_categories_do_not_mislead_scorers():
    rows = y != "dos"
    model = wb.IBk(3).fit(X[rows], y[rows])
    assert model.classes_.tolist() == ["normal", "probe"]
    assert list(model.distributions(X)) == ["probe", "dos", "normal"]
    np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    assert get_scorer("roc_auc")(model, X[rows], y[rows]) > 0.95


def test_rows_without_a_label_are_skipped():
    partly = wb.WekaClassifier("NaiveBayes").fit(X, y.mask(y.index < 9))
    np.testing.assert_array_equal(
        partly.predict_proba(X), wb.WekaClassifier("NaiveBayes").fit(X[9:], y[9:]).predict_proba(X)
    )


def test_rows_are_paired_by_position_whatever_the_index(bayes):
    model = wb.WekaClassifier("NaiveBayes").fit(X.set_axis([7] * 60), y.set_axis(range(60, 0, -1)))
    np.testing.assert_array_equal(model.predict_proba(X), bayes.predict_proba(X))


@pytest.mark.parametrize(
    "scheme", ["IBk -K 3", "LWL -K 9", "Bagging -I 2 -W IBk -- -K 3", "RandomizableFilteredClassifier"]
)
def test_predicting_does_not_change_later_predictions(scheme):
    model = wb.WekaClassifier(scheme).fit(X, y)
    queries = mixed(seed=1)[0]
    before = model.predict_proba(queries)
    model.predict(queries.assign(size=1e6))
    np.testing.assert_array_equal(model.predict_proba(queries), before)


@pytest.mark.parametrize("model", [wb.MultilayerPerceptron(epochs=20), wb.SMO(kernel="rbf"), wb.IBk(3)], ids=repr)
def test_one_model_predicts_on_several_threads(model):
    model.fit(X, y)
    batches = [mixed(1500, seed)[0] for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(model.predict_proba, batches))
    np.testing.assert_array_equal(together, list(map(model.predict_proba, batches)))


def test_a_string_column_is_named_before_training():
    texts = X.assign(note=pd.array([f"{label} seen" for label in y], dtype="string"))
    with pytest.raises(wb.DataError, match=r"J48 can't take the string column 'note'.*StringToWordVector"):
        wb.WekaClassifier("J48").fit(texts, y)
    words = wb.WekaClassifier("FilteredClassifier -F StringToWordVector -W J48").fit(texts, y)
    assert words.predict(texts[::-1]).tolist() == y[::-1].tolist()


@pytest.mark.parametrize(
    ("model", "features", "target", "message"),
    [
        (wb.IBk(), X.drop(columns="size"), X["size"], "WekaRegressor"),
        (wb.WekaRegressor(), X, y, "WekaClassifier"),
        (wb.WekaRegressor("J48"), X, X["size"] * 2, "as its class"),
        (wb.WekaClassifier("SGD"), X, y, "3 classes"),
        (wb.IBk(), X.assign(label=y), y, "still holds the class column 'label'"),
        (wb.IBk(), X, y[1:], "60 rows but y has 59"),
        (wb.IBk(), X[:0], y[:0], "0 rows"),
        (wb.IBk(), X["size"], y, "not a table"),
        (wb.IBk(), X[["size", "size"]], y, "named 'size'"),
        (wb.IBk(), X, [1, "1", 2] * 20, "one label to Weka"),
        (wb.IBk(), wb.Dataset(X[["rate", "size"]]), None, "WekaRegressor"),
        (wb.IBk(), X, [None] * 60, "missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unfit_data_is_refused(model, features, target, message):
    with pytest.raises(wb.DataError, match=message):
        model.fit(features, target)


def test_a_feature_may_be_named_class():
    assert wb.IBk().fit(X.rename(columns={"size": "class"}), y.to_numpy()).schema_.names[-1] == "class_"


def test_a_failed_fit_leaves_no_stale_model():
    model = wb.WekaClassifier("SGD").fit(X, y == "dos")
    with pytest.raises(wb.DataError):
        model.fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_sparse_and_dense_give_the_same_answers():
    counts = np.random.default_rng(0).poisson(0.4, (60, 12)).astype(float)
    model = wb.WekaClassifier("NaiveBayesMultinomial")
    dense = model.fit(counts, y).predict_proba(counts)
    matrix = sparse.csr_array(counts)
    np.testing.assert_allclose(model.fit(matrix, y).predict_proba(matrix), dense)


def test_sample_weights_reach_weka():
    weights = np.where(y == "normal", 4.0, 1.0)
    shares = wb.WekaClassifier("ZeroR").fit(X, y, weights).distributions(X[:1])
    assert shares["normal"].item() == pytest.approx(81 / 123)
    with pytest.raises(wb.SettingError, match="OneR would ignore sample_weight"):
        wb.WekaClassifier("OneR").fit(X, y, weights)
    with pytest.raises(wb.DataError, match="negative"):
        wb.IBk().fit(X, y, -weights)


def test_partial_fit_equals_one_fit():
    model = wb.IBk(3).partial_fit(X[:1], y[:1].astype(str), classes=["probe", "normal", "dos"])
    model.partial_fit(X[1:], y[1:])
    np.testing.assert_array_equal(model.predict_proba(X), wb.IBk(3).fit(X, y.astype(str)).predict_proba(X))
    with pytest.raises(wb.DataError, match="'worm'"):
        model.partial_fit(X[:1], ["worm"])
    assert not hasattr(wb.WekaClassifier("J48"), "partial_fit")


def test_a_regressor_predicts_numbers_and_updates():
    numbers = X[["size", "rate"]]
    line = wb.WekaRegressor().fit(numbers, 2 * X["size"] - X["rate"])
    np.testing.assert_allclose(line.predict(numbers), 2 * X["size"] - X["rate"], atol=1e-6)
    nearest = wb.WekaRegressor("IBk").partial_fit([[0]], [5]).partial_fit([[9]], [7])
    assert nearest.predict([[1], [8]]).tolist() == [5, 7]


def test_text_graph_and_the_underlying_object(bayes):
    tree = wb.WekaClassifier("J48").fit(X, y)
    assert tree.model_text().startswith("J48 pruned tree")
    assert tree.graph().startswith("digraph J48Tree")
    with pytest.raises(wb.SettingError, match="NaiveBayes has no graph"):
        bayes.graph()
    rows = wb.to_instances(X.assign(label=y))
    shares = tree.to_weka().distribution_for_instance(rows.get_instance(0))
    assert shares.tolist() == tree.distributions(X).iloc[0].tolist()


def test_only_a_bare_estimator_is_a_plain_scheme():
    class Contrary(wb.IBk):
        def predict(self, X):
            return super().predict(X)[::-1]

    assert plain_scheme(wb.IBk(3)) == wb.IBk(3).to_scheme()
    assert plain_scheme(Contrary()) is None
    assert plain_scheme(make_pipeline(wb.IBk())) is None
    assert plain_scheme(wb.WekaFilter()) is None


def test_a_member_that_fails_on_another_thread_fails_the_fit():
    scheme = 'Bagging -num-slots 2 -W CVParameterSelection -- -P "Z 1 2 2" -W J48'
    with pytest.raises(wb.WekaError, match="-Z"):
        wb.WekaClassifier(scheme).fit(X, y)
