import subprocess
import sys

import numpy as np
import pytest
from sklearn import metrics as sklearn

from wekabridge.evaluation import confusion

RANDOM = np.random.default_rng(0)
ACTUAL, WEIGHTS = RANDOM.integers(0, 4, 80), RANDOM.random(80)
# The last set of predictions never names class 3.
PREDICTED = np.stack([ACTUAL, RANDOM.integers(0, 4, 80), np.minimum(ACTUAL, 2)])
WEIGHTED = {"average": "weighted", "zero_division": 0}


@pytest.mark.parametrize(
    ("ours", "theirs", "options"),
    [
        (confusion.accuracy, sklearn.accuracy_score, {}),
        (confusion.weighted_precision, sklearn.precision_score, WEIGHTED),
        (confusion.weighted_recall, sklearn.recall_score, WEIGHTED),
        (confusion.weighted_f1, sklearn.f1_score, WEIGHTED),
        (confusion.mcc, sklearn.matthews_corrcoef, {}),
    ],
)
def test_many_matrices_score_as_scikit_learn_scores_each(ours, theirs, options):
    expected = [theirs(ACTUAL, predicted, sample_weight=WEIGHTS, **options) for predicted in PREDICTED]
    np.testing.assert_allclose(ours(confusion.confusion_matrix(ACTUAL, PREDICTED, 4, WEIGHTS)), expected)


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        (confusion.detection_rate, 14 / 17),
        (confusion.false_alarm_rate, 3 / 13),
        (confusion.specificity, 10 / 13),
        (confusion.precision, 14 / 17),
        (confusion.false_discovery_rate, 3 / 17),
        (confusion.f1, 14 / 17),
    ],
)
def test_several_classes_count_as_one_positive(score, expected):
    assert score([[10, 1, 2], [3, 4, 5], [0, 2, 3]], [1, 2]) == pytest.approx(expected)
    assert score(np.zeros((2, 2))) == 0


def test_rows_without_a_class_are_left_out_and_those_without_a_prediction_come_last():
    counts = confusion.confusion_matrix(np.array([0, -1, 1, 1]), np.array([0, 1, -1, 0]), 2)
    assert counts.tolist() == [[1, 0, 0], [1, 0, 1]]


def test_metrics_and_workers_import_nothing_heavy():
    code = (
        "import sys, wekabridge.evaluation.metrics, wekabridge.workers;"
        "sys.exit(sorted({'pandas', 'sklearn', 'numba'} & set(sys.modules)) or 0)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr == ""
