"""What a fitted model shows of itself: importances, coefficients and pictures."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import wekabridge as wb
from tests.learners.tables import mixed

X, y = mixed()
NUMBERS = X[["rate", "size"]].assign(noise=np.random.default_rng(1).random(60))


@pytest.mark.parametrize("scheme", ["RandomTree -K 3 -depth 2", "REPTree -P -M 1 -L 2"])
def test_a_trees_importances_are_scikit_learns_for_the_same_tree(scheme):
    theirs = DecisionTreeClassifier(criterion="entropy", max_depth=2).fit(NUMBERS, y)
    data = wb.Dataset(NUMBERS.assign(label=y)[["rate", "label", "size", "noise"]], "label")
    np.testing.assert_allclose(wb.WekaClassifier(scheme).fit(data).feature_importances_, theirs.feature_importances_)
    amount = NUMBERS["rate"] + 3 * NUMBERS["size"]
    theirs = DecisionTreeRegressor(max_depth=2).fit(NUMBERS, amount)
    ours = wb.WekaRegressor(scheme).fit(NUMBERS, amount)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)


@pytest.mark.parametrize("scheme", ["J48", "J48 -B", "RandomForest -I 20", "Bagging", "Logistic -R 1", "SMO"])
def test_scikit_learns_selectors_take_wekas_models(scheme):
    model = wb.WekaClassifier(scheme)
    assert "size" in RFE(model, n_features_to_select=2).fit(NUMBERS, y).get_feature_names_out()
    assert "size" in SelectFromModel(model).fit(X, y).get_feature_names_out()


def test_coefficients_are_scikit_learns():
    amount = NUMBERS @ [1, -2, 3] + np.arange(60) % 2
    ours = wb.WekaRegressor("LinearRegression -S 1").fit(NUMBERS, amount)
    np.testing.assert_allclose(ours.coef_, LinearRegression().fit(NUMBERS, amount).coef_, rtol=1e-5)
    for order in (["dos", "other"], ["other", "dos"]):
        labels = pd.Categorical(np.where(y == "dos", "dos", "other"), order)
        theirs = LogisticRegression(C=1e9, tol=1e-9, max_iter=999).fit(NUMBERS, labels).coef_
        np.testing.assert_allclose(wb.WekaClassifier("Logistic").fit(NUMBERS, labels).coef_, theirs, rtol=1e-3)
        for scheme in ("SMO", "SGD"):
            model = wb.WekaClassifier(scheme).fit(NUMBERS, labels)
            printed = re.findall(r"(-?[\d.]+) (?:\* )?\(normalized\)", model.model_text())
            assert abs(model.coef_[0]).round(4).tolist() == [abs(float(weight)) for weight in printed]
            assert model.coef_[0, 0] * theirs[0, 0] > 0


def test_other_models_have_neither():
    for model in (wb.IBk(), wb.IBk().fit(X, y), wb.SMO(kernel="rbf").fit(X, y), wb.Bagging("OneR").fit(X, y)):
        assert not hasattr(model, "coef_")
        assert not hasattr(model, "feature_importances_")
    assert not hasattr(wb.SMO(multiclass="one-vs-rest", kernel="tanh").fit(X, y), "coef_")
    assert wb.SMO(multiclass="one-vs-rest").fit(X, y).coef_.shape == (3, 3)


def texts(model):
    picture = ElementTree.fromstring(model._repr_mimebundle_()["image/svg+xml"])
    return [text.text for text in picture.iter("{http://www.w3.org/2000/svg}text")]


def test_a_notebook_shows_a_tree_as_a_picture_with_its_names_as_text():
    name = '<b>"size" & \\more'
    tree = wb.WekaClassifier("J48").fit(X.rename(columns={"size": name}), y)
    assert name in texts(tree)
    assert len(texts(tree)) == 2 * int(tree.model_text().split()[-1]) - 1
    assert "leaf 1  (1)" in texts(wb.WekaClusterer("Cobweb").fit(X[:2]))
    assert "image/svg+xml" not in wb.IBk().fit(X, y)._repr_mimebundle_()


def test_a_large_tree_is_cut():
    noise = np.random.default_rng(0).random((2000, 3))
    shown = texts(wb.WekaClassifier("RandomTree").fit(noise[:, 1:], noise[:, 0] > 0.5))
    assert any(text.endswith("…") for text in shown)
    assert len(shown) < 4 * 64
