import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, matthews_corrcoef
from sklearn.naive_bayes import GaussianNB

import wekabridge as wb
from tests.twins.tables import random_masks


@pytest.fixture(scope="module")
def cancer(samples):
    return wb.read(samples / "breast-cancer.arff").take(range(0, 569, 3))


@pytest.mark.parametrize(
    ("learner", "engine"),
    [
        (wb.IBk(k=3), "accelerated"),
        (wb.WekaClassifier("IBk -K 5"), "accelerated"),
        (wb.MultilayerPerceptron(epochs=3), "accelerated"),
        (wb.IBk(k=3, weighting="inverse"), "accelerated"),
        (wb.MultilayerPerceptron(epochs=3, validation_percent=20), "weka"),
        (wb.MultilayerPerceptron(epochs=3, normalize=False), "weka"),
        ("PART", "weka"),
        (GaussianNB(), "scikit-learn"),
    ],
)
def test_scores_are_those_of_cross_validate(cancer, learner, engine):
    masks = random_masks(2, 30)
    scorer = wb.SubsetScorer(learner, cancer.X, cancer.y, folds=4, seed=7)
    expected = [
        wb.cross_validate(learner, cancer.X.loc[:, mask], cancer.y, 4, 7, engine="weka").accuracy for mask in masks
    ]
    assert (scorer.engine, scorer(masks).tolist()) == (engine, expected)


def test_a_mix_of_metrics_with_a_size_penalty(cancer):
    mask = np.arange(30) < 3
    scorer = wb.SubsetScorer(wb.IBk(), cancer.X, cancer.y, metric={"f1": 0.25, "mcc": 0.75}, size_penalty=0.1)
    actual, predicted = cancer.y.astype(str), scorer.predict(mask)[0].astype(str)
    mix = 0.25 * f1_score(actual, predicted, average="weighted") + 0.75 * matthews_corrcoef(actual, predicted)
    assert scorer(mask)[0] == pytest.approx(0.9 * mix + 0.1 * 0.9)


@pytest.mark.parametrize("engine", ["auto", "weka"])
def test_test_rows_are_matched_by_name_and_an_unseen_class_is_an_error(engine):
    X = pd.DataFrame({"depth": [0.0, 1.0], "soil": pd.Categorical(["clay", "sand"])})
    rows = pd.DataFrame(
        {"soil": pd.Categorical(["sand", "clay", "peat"], ["peat", "sand", "clay"]), "depth": [1, 0, 0]}
    )
    scorer = wb.SubsetScorer(wb.IBk(), X, [1, 2], test=(rows, [2, 1, 3]), engine=engine)
    assert scorer.predict([True, True]).tolist() == [[2, 1, 1]]
    assert scorer([True, True]).tolist() == [2 / 3]


@pytest.mark.parametrize(
    ("masks", "message"), [([[0, 0]], "no feature"), ([[1]], "2 booleans"), ([[0, 2]], "positions")]
)
def test_bad_masks(masks, message):
    with pytest.raises(wb.SettingError, match=message):
        wb.SubsetScorer(wb.IBk(), np.eye(4, 2), list("aabb"), folds=2)(masks)


@pytest.mark.parametrize("column", [[1, 2, 3, np.inf], pd.array(list("wxyz"), dtype="string")])
def test_unfit_columns_are_named_before_any_training(column):
    with pytest.raises(wb.DataError, match="'odd'"):
        wb.SubsetScorer(wb.IBk(), pd.DataFrame({"odd": column}), list("aabb"), folds=2)
