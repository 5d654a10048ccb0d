import json
import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy.sparse import coo_array
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import FixedThresholdClassifier, cross_val_predict
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import wekabridge as wb
from wekabridge.evaluation import cross_validation_folds
from wekabridge.preprocessing import MinMaxScaler, NominalCoder

J48 = wb.WekaClassifier("J48")
BAYES = wb.WekaClassifier("NaiveBayes")


@pytest.fixture
def numbers(flows):
    return flows.X[["error_rate", "failed_logins", "jitter"]]


@pytest.mark.parametrize("model", [wb.IBk(k=3), wb.SMO(), make_pipeline(MinMaxScaler(), J48)], ids=repr)
def test_threads_give_the_serial_result(model, flows):
    serial, threaded = (wb.cross_validate(model, flows, folds=5, n_jobs=jobs) for jobs in (1, 3))
    assert_frame_equal(serial.probabilities, threaded.probabilities, check_exact=True)
    assert str(serial) == str(threaded)


def test_a_scheme_alone_and_in_a_pipeline_agree(flows):
    alone, piped = (wb.cross_validate(model, flows, folds=3) for model in (BAYES, make_pipeline(BAYES)))
    assert_frame_equal(alone.probabilities, piped.probabilities, check_exact=True)


def test_predictions_carry_the_frames_index_and_the_fold(flows):
    index = pd.Index([f"flow {number // 2}" for number in range(150)], name="id")
    result = wb.cross_validate(J48, flows.X.set_axis(index), flows.y.to_numpy(), folds=3, seed=5)
    assert result.predictions.index.equals(index)
    assert result.probabilities.index.equals(index)
    assert result.predictions["actual"].tolist() == flows.y.tolist()
    for fold, (_, test) in enumerate(cross_validation_folds(flows.y, 3, 5), 1):
        assert set(result.predictions["fold"].iloc[test]) == {fold}


def test_a_split_keeps_its_model_and_the_rows_order(flows):
    result = wb.percentage_split(J48, flows.X, flows.y)
    rows = result.predictions.index
    assert len(rows) == 51
    assert rows.is_monotonic_increasing
    assert result.model.predict(flows.X.loc[rows]).tolist() == result.predictions["predicted"].tolist()
    assert not hasattr(J48, "classes_")


def test_text_columns_have_one_header_in_every_part(flows):
    text = flows.X.astype({"service": object})
    text.loc[wb.percentage_split(J48, flows).predictions.index[0], "service"] = "gopher"
    assert wb.percentage_split(J48, text, flows.y).unseen == {}
    assert wb.cross_validate(J48, text, flows.y, folds=2).unseen == {}


def test_test_columns_and_labels_are_matched_by_name(flows):
    X, y = flows.X, flows.y
    turned = X[X.columns[::-1]].assign(flag=X["flag"].cat.reorder_categories(X["flag"].cat.categories[::-1]))
    result = wb.evaluate(wb.IBk(), X, y, turned, y.cat.reorder_categories(y.cat.categories[::-1]))
    assert result.accuracy == 1


@pytest.mark.filterwarnings("ignore::wekabridge.learners.inputs.UnseenCategoryWarning")
@pytest.mark.parametrize("model", [wb.IBk(), make_pipeline(NominalCoder(), wb.IBk())], ids=repr)
def test_unseen_classes_are_errors_and_unseen_categories_are_counted(model):
    train = pd.DataFrame({"size": [1, 9], "kind": ["a", "b"]})
    test = pd.DataFrame({"size": [1, 9, 9, 1], "kind": ["a", "b", "c", None]})
    result = wb.evaluate(model, train, ["x", "y"], test, ["x", "new", "new", None])
    assert result.accuracy == pytest.approx(1 / 3)
    assert result.labels == ["x", "y", "new"]
    assert result.confusion.loc["new"].sum() == result.figures["number_incorrect"] == 2
    assert result.unseen == {"kind": 1, "class": 2}
    assert len(result.notes) == 2


@pytest.mark.parametrize("labels", [[3, 10], [False, True], [0.0, 1.0], ["?", ""]])
def test_labels_keep_their_type(labels):
    result = wb.cross_validate(wb.IBk(), np.arange(8)[:, None] // 4, np.repeat(labels, 4), folds=2)
    assert result.predictions["predicted"].tolist() == np.repeat(labels, 4).tolist()
    assert result.auc(labels[1]) == 1


def test_scikit_learns_estimators_get_wekas_folds(flows, numbers):
    folds = cross_validation_folds(flows.y)
    expected = cross_val_predict(GaussianNB(), numbers, flows.y, cv=folds, method="predict_proba")
    result = wb.cross_validate(GaussianNB(), numbers, flows.y)
    np.testing.assert_array_equal(result.probabilities[["attack", "normal"]], expected)


@pytest.mark.parametrize(
    "model", [FixedThresholdClassifier(LogisticRegression(), threshold=0.9), LinearSVC()], ids=repr
)
def test_an_estimators_own_decisions_count_in_wekas_figures(model, flows, numbers):
    result = wb.evaluate(model, numbers, flows.y, numbers, flows.y, costs=[[0, 1], [4, 0]])
    counts = metrics.confusion_matrix(flows.y, result.model.predict(numbers), labels=result.labels)
    assert result.confusion.to_numpy().tolist() == counts.tolist()
    assert result.figures["number_correct"] == np.trace(counts)
    assert result.figures["total_cost"] == counts[0, 1] + 4 * counts[1, 0]
    assert result.per_class["num_true_positives"].tolist() == np.diag(counts).tolist()


def test_text_and_sparse_matrices_reach_a_pipeline_as_they_are():
    texts, y = ["cheap pills", "lunch today"] * 4, ["spam", "ham"] * 4
    assert wb.cross_validate(make_pipeline(CountVectorizer(), MultinomialNB()), texts, y, 2).accuracy == 1
    counts = coo_array(CountVectorizer().fit_transform(texts))
    for model in (MultinomialNB(), wb.WekaClassifier("NaiveBayesMultinomial")):
        assert wb.cross_validate(model, counts, y, 2).accuracy == 1


def test_weights_reach_a_pipelines_last_step_and_unlabelled_rows_do_not(flows, numbers):
    y, weights = flows.y.mask(numbers.index < 5), np.where(flows.y == "attack", 9.0, 1.0)
    result = wb.evaluate(make_pipeline(MinMaxScaler(), GaussianNB()), numbers, y, numbers, y, sample_weight=weights)
    assert result.model[-1].class_count_.sum() == weights[5:].sum()
    assert result.confusion.to_numpy().sum() == 145


@pytest.mark.parametrize("model", [KNeighborsClassifier(), wb.WekaClassifier("OneR")], ids=repr)
def test_a_learner_that_would_ignore_weights_is_refused(model, flows, numbers):
    with pytest.raises(wb.SettingError, match="weights out"):
        wb.cross_validate(model, numbers, flows.y, sample_weight=np.arange(150))


def test_regression_figures(flows, numbers):
    result = wb.cross_validate(Ridge(), numbers, flows.frame["duration"])
    actual, predicted = result.predictions["actual"], result.predictions["predicted"]
    assert result.figures["mean_absolute_error"] == pytest.approx((actual - predicted).abs().mean())
    assert result.figures["correlation_coefficient"] == pytest.approx(actual.corr(predicted))
    assert "accuracy" not in result.to_dict()
    with pytest.raises(wb.SettingError, match="'duration' is numeric"):
        _ = result.accuracy


def test_a_class_of_dates_is_milliseconds():
    days = pd.Series(pd.date_range("1970-01-01", periods=4))
    result = wb.cross_validate(wb.WekaRegressor(), np.arange(4)[:, None], days, folds=4)
    assert result.predictions["predicted"].tolist() == pytest.approx(np.arange(4) * 86_400_000, abs=10)


def test_curves_enclose_wekas_areas(flows):
    result = wb.cross_validate(J48, flows, sample_weight=np.arange(150) % 3 + 1)
    roc, curve = result.roc("attack"), result.precision_recall("attack")
    assert metrics.auc(roc["false_positive_rate"], roc["true_positive_rate"]) == pytest.approx(result.auc("attack"))
    area = (curve["recall"].diff() * curve["precision"]).sum()
    assert area == pytest.approx(result.per_class.loc["attack", "area_under_prc"])


def test_detection_figures_are_wekas_for_that_class(flows):
    result = wb.cross_validate(J48, flows)
    ours, theirs = result.detection("attack"), result.per_class.loc["attack"]
    assert ours.equals(result.detection(normal=["normal"]))
    assert ours[["detection_rate", "false_alarm_rate", "false_discovery_rate", "mcc"]].tolist() == pytest.approx(
        theirs[["true_positive_rate", "false_positive_rate", "false_discovery_rate", "matthews_correlation"]].tolist()
    )
    with pytest.raises(wb.SettingError, match=r"no class 'atack'.*'attack'"):
        result.detection("atack")


def test_costs_in_a_frame_are_matched_by_name(flows):
    costs = pd.DataFrame({"attack": {"normal": 1, "attack": 0}, "normal": {"attack": 5, "normal": 0}})
    result = wb.cross_validate(J48, flows, folds=3, costs=costs)
    assert result.figures["total_cost"] == (result.confusion * costs).to_numpy().sum()


def test_a_result_with_undefined_figures_goes_to_json_and_pickles(flows):
    result = wb.cross_validate(wb.WekaClassifier("ZeroR"), flows, folds=2)
    summary = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert summary["labels"] == ["normal", "attack"]
    assert summary["confusion"] == result.confusion.to_numpy().tolist()
    assert summary["figures"]["weighted_avg_ir_precision"] is None
    assert pickle.loads(pickle.dumps(result)).to_dict() == summary


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model": "J49"}, "J48"),
        ({"model": MinMaxScaler()}, "not a classifier"),
        ({"folds": 1}, "at least 2"),
        ({"folds": 151}, "there are 150"),
        ({"seed": None}, "seed is None"),
        ({"y": [0, 1]}, "150 rows but y has 2"),
        ({"y": np.linspace(0, 1, 150)}, "WekaRegressor"),
        ({"X": np.full((150, 1), np.inf)}, "'x0' holds infinity"),
        ({"X": np.empty((0, 1)), "y": []}, "no rows"),
        ({"costs": [[0, 1]]}, "2 by 2"),
        ({"sample_weight": [1, 2]}, "150 rows"),
    ],
)
def test_bad_input_is_named(changes, message, flows):
    with pytest.raises(wb.WekaBridgeError, match=message):
        wb.cross_validate(**{"model": J48, "X": flows.X, "y": flows.y} | changes)


@pytest.mark.parametrize("percent", [0.66, 100, 99.9])
def test_a_split_that_leaves_a_side_empty_or_is_a_fraction_is_refused(percent, flows):
    with pytest.raises(wb.WekaBridgeError, match=str(percent)):
        wb.percentage_split(J48, flows, percent=percent)
