"""Our metrics on any splitter's folds, against scikit-learn's on the same predictions."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from imblearn.metrics import geometric_mean_score
from imblearn.over_sampling import RandomOverSampler
from imblearn.pipeline import make_pipeline
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.model_selection import GroupKFold, ShuffleSplit, TimeSeriesSplit
from sklearn.naive_bayes import GaussianNB

import wekabridge as wb
from wekabridge.evaluation import METRICS
from wekabridge.evaluation.metrics import positive_labels

X, CODES = make_classification(240, 6, n_informative=4, n_classes=3, weights=[0.6, 0.3], flip_y=0.1, random_state=0)
Y = np.array(["normal", "dos", "probe"])[CODES]
GROUPS, WEIGHTS = np.arange(240) // 8, np.arange(240) % 3 + 0.5
COSTS = np.array([[0, 5, 1], [1, 0, 1], [2, 5, 0]])  # In the order dos, normal, probe.


def attacks(labels):
    return np.asarray(labels) != "normal"


THEIRS = {
    "accuracy": metrics.accuracy_score,
    "f1": partial(metrics.f1_score, average="weighted"),
    "macro_f1": partial(metrics.f1_score, average="macro"),
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "g_mean": geometric_mean_score,
    "kappa": metrics.cohen_kappa_score,
    "mcc": metrics.matthews_corrcoef,
    "detection_rate": lambda y, found, **more: metrics.recall_score(attacks(y), attacks(found), **more),
    "false_alarm_rate": lambda y, found, **more: 1 - metrics.recall_score(~attacks(y), ~attacks(found), **more),
    "cost": lambda y, found, **more: (metrics.confusion_matrix(y, found, normalize="all", **more) * COSTS).sum(),
}


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    ("cv", "groups"),
    [(GroupKFold(4), GROUPS), (TimeSeriesSplit(3), None), (ShuffleSplit(3, test_size=0.5, random_state=0), None)],
    ids=["groups", "time", "overlapping"],
)
def test_every_metric_is_scikit_learns_in_results_and_in_searches(cv, groups, weights):
    options = {"cv": cv, "groups": groups, "sample_weight": weights, "costs": COSTS}
    result = wb.cross_validate("IBk -K 5", X, Y, engine="weka", **options)
    actual, predicted = (result.predictions[name].astype(str) for name in ("actual", "predicted"))
    tested = {"sample_weight": None if weights is None else weights[result.predictions.index]}
    expected = {name: score(actual, predicted, **tested) for name, score in THEIRS.items()}
    expected["auc"] = metrics.roc_auc_score(actual, result.probabilities, multi_class="ovr", **tested)
    assert {name: result.score(name) for name in METRICS} == pytest.approx(expected)
    assert sorted(result.predictions.index) == sorted(np.concatenate([test for _, test in cv.split(X, Y, groups)]))
    for name, metric in METRICS.items():
        scorer = wb.SubsetScorer("IBk -K 5", X, Y, metric=name, **options)
        assert scorer.engine == "accelerated"
        assert scorer([True] * 6)[0] == pytest.approx(expected[name] if metric.greater_is_better else -expected[name])


@pytest.mark.parametrize(
    ("metric", "name"),
    [
        (THEIRS["macro_f1"], "macro_f1"),
        (metrics.get_scorer("f1_macro"), "macro_f1"),
        (metrics.get_scorer("roc_auc_ovr"), "auc"),
        (wb.Metric.of(THEIRS["false_alarm_rate"], greater_is_better=False), "false_alarm_rate"),
    ],
)
def test_a_function_or_a_scorer_is_a_metric(metric, name):
    masks = np.eye(6, dtype=bool)[:2]
    given, named = (wb.SubsetScorer("IBk", X, Y, metric=each, sample_weight=WEIGHTS)(masks) for each in (metric, name))
    assert given == pytest.approx(named)


def test_a_function_that_would_ignore_weights_is_refused():
    with pytest.raises(wb.SettingError, match="sample_weight"):
        wb.SubsetScorer("IBk", X, Y, metric=lambda y, found: 1.0, sample_weight=WEIGHTS)([True] * 6)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["normal", "anomaly"], ["anomaly"]),
        (["DDoS", "BENIGN", "Bot"], ["DDoS", "Bot"]),
        (["smurf.", "normal."], ["smurf."]),
        (["yes", "no"], ["yes"]),
        ([0, 1], [1]),
        (["a", "b", "c"], []),
    ],
)
def test_the_positive_classes_are_the_attacks(labels, expected):
    assert positive_labels(labels) == expected


def test_detection_among_classes_without_a_normal_one_asks():
    result = wb.cross_validate("IBk", X, CODES)
    with pytest.raises(wb.SettingError, match="positive="):
        result.score("detection_rate")
    assert result.score("detection_rate", positive=1) == result.detection(1)["detection_rate"]


def test_a_sampler_resamples_the_training_folds_only():
    pipeline = make_pipeline(RandomOverSampler(random_state=0), wb.IBk(k=5))
    folds = list(GroupKFold(3).split(X, Y, GROUPS))
    expected = np.empty_like(Y)
    for train, test in folds:
        expected[test] = wb.IBk(k=5).fit(*pipeline[0].fit_resample(X[train], Y[train])).predict(X[test])
    assert wb.cross_validate(pipeline, X, Y, cv=folds).predictions["predicted"].tolist() == expected.tolist()
    assert wb.SubsetScorer(pipeline, X, Y, cv=folds).predict([True] * 6)[0].tolist() == expected.tolist()
    with pytest.raises(wb.SettingError, match="imbalanced-learn's Pipeline"):
        wb.cross_validate(pipeline[0], X, Y)


@pytest.mark.parametrize("y", [CODES == 2, CODES, CODES * 1.0])
def test_a_sampler_takes_labels_of_any_type(y):
    assert wb.cross_validate(make_pipeline(RandomOverSampler(random_state=0), wb.IBk()), X, y, 2).accuracy > 0.5


def test_a_fingerprint_changes_with_all_that_changes_a_score():
    usual = {"learner": "IBk", "X": X, "y": Y}
    changes = [
        {}, {"learner": "IBk -K 3"}, {"learner": GaussianNB()}, {"X": X + np.eye(240, 6)}, {"y": Y[::-1]}, {"seed": 2},
        {"groups": GROUPS}, {"metric": "mcc"}, {"sample_weight": WEIGHTS}, {"score_weight": WEIGHTS},
        {"metric": lambda y, found: (y == found).mean()}, {"metric": lambda y, found: (y != found).mean()},
        {"test": (X[:50], Y[:50])},
    ]  # fmt: skip
    prints = [wb.SubsetScorer(**usual | change).fingerprint for change in changes]
    assert len(set(prints)) == len(changes)
    assert wb.SubsetScorer(wb.IBk(), pd.DataFrame(X).add_prefix("x"), Y, engine="weka").fingerprint == prints[0]
