"""A Dataset reaches Weka as it is, and text reaches the schemes that work on it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

import wekabridge as wb
from tests.learners.tables import mixed, plain_weka

X, y = mixed()
DATA = wb.Dataset(X.assign(label=y)[["size", "label", "rate", "port"]], "label", relation="flows")
TEXTS = pd.DataFrame({"text": ["buy pills now", "see you soon", "cheap pills here", "see the minutes"] * 5})
SPAM = ["spam", "ham"] * 10


def test_a_model_of_a_dataset_is_plain_wekas_and_keeps_its_header(tmp_path):
    data = replace(DATA, weights=np.arange(60) % 3 + 1.0)
    wb.write(data, tmp_path / "flows.arff")
    model = wb.WekaClassifier("RandomTree").fit(data)
    printed = plain_weka("weka.classifiers.trees.RandomTree", "-t", tmp_path / "flows.arff", "-c", 2, "-no-cv")
    assert model.model_text().strip() in printed
    model.save(tmp_path / "tree.model")
    loaded = wb.load_model(tmp_path / "tree.model")
    assert (loaded.relation_, loaded.class_index_, loaded.schema_) == ("flows", 1, data.schema)
    assert loaded.score(data) == model.score(X, y, data.weights) == 1


def test_attribute_weights_reach_weka():
    weighted = wb.Dataset(X.assign(label=y), attribute_weights={"size": 0.0, "rate": 0.0})
    bayes = wb.WekaClassifier("NaiveBayes")
    np.testing.assert_allclose(bayes.fit(weighted).predict_proba(X), bayes.fit(X[["port"]], y).predict_proba(X))


def test_labels_keep_their_type_and_the_relation_its_name(tmp_path):
    data = wb.Dataset(X.assign(label=y.cat.codes), relation="flows")
    wb.WekaClassifier().fit(data).save(tmp_path / "tree.model")
    loaded = wb.load_model(tmp_path / "tree.model")
    assert (loaded.relation_, loaded.predict(data).dtype) == ("flows", np.int8)


def test_a_declared_numeric_class_is_not_taken_for_labels(tmp_path):
    wb.write(X.assign(count=np.arange(60.0) % 7), tmp_path / "counts.arff")
    data = wb.read(tmp_path / "counts.arff")
    with pytest.raises(wb.DataError, match="WekaRegressor"):
        wb.WekaClassifier("RandomTree").fit(data)
    assert wb.WekaRegressor("RandomTree").fit(data).score(data) > 0.9
    data = data.for_task(regression=False)
    assert wb.WekaClassifier("RandomTree").fit(data).score(data) == 1


def test_text_that_repeats_is_counted_as_words():
    assert "pills" in wb.WekaFilter("StringToWordVector").fit_transform(TEXTS)
    new = pd.DataFrame({"text": ["pills pills", "see me"]})
    for scheme in ["NaiveBayesMultinomialText", "FilteredClassifier -F StringToWordVector -W NaiveBayes"]:
        assert wb.WekaClassifier(scheme).fit(TEXTS, SPAM).predict(new).tolist() == ["spam", "ham"]


def test_labels_beside_text_and_declared_labels_stay_nominal():
    words = wb.WekaFilter("StringToWordVector")
    assert words.fit_transform(TEXTS.assign(port=["web", "mail"] * 10))["port"].dtype == "category"
    assert list(words.fit_transform(TEXTS.astype("category"))) == ["text"]


@pytest.mark.parametrize("scheme", ["AddNoise -P 50", "MakeIndicator"])
def test_a_filter_that_changes_the_class_gives_it_back(scheme):
    with pytest.raises(wb.SettingError, match="changes y"):
        wb.WekaFilter(scheme).fit_transform(X, y)
    changed = wb.WekaFilter(scheme).fit_transform(wb.Dataset(X.assign(label=y)))
    assert changed.y.tolist() != y.tolist()
    assert changed.y.tolist() == wb.WekaFilter(scheme).fit_resample(X, y)[1].tolist()


def test_a_filter_that_reads_the_class_gets_it():
    errors = wb.WekaFilter("AddClassification -error -W J48").fit(X[:30], y[:30])
    with pytest.raises(wb.SettingError, match="reads the class"):
        errors.transform(X[30:])
    wrong = wb.WekaClassifier("J48").fit(X[:30], y[:30]).predict(X[30:]) != y[30:]
    assert (errors.transform(X[30:], y[30:])["error"] == "yes").tolist() == wrong.tolist()
    assert (errors.transform(DATA.take(range(30, 60))).frame["error"] == "yes").tolist() == wrong.tolist()


def test_a_selector_in_a_pipeline_is_wekas_attribute_selected_classifier():
    features, selector = X.iloc[:, ::-1], wb.WekaSelector("InfoGainAttributeEval", "Ranker -N 2")
    steps = make_pipeline(selector, wb.WekaClassifier("RandomTree")).fit(features, y)
    whole = wb.WekaClassifier('AttributeSelectedClassifier -E InfoGainAttributeEval -S "Ranker -N 2" -W RandomTree')
    assert steps[1].model_text() in whole.fit(features, y).model_text()
    assert list(steps[0].transform(DATA).frame) == [*steps[0].get_feature_names_out(), "label"]


@pytest.mark.parametrize("size", [1, 25, 60])
def test_partial_fit_is_wekas_incremental_result_for_any_chunks(size, tmp_path):
    model, row_by_row = (wb.WekaClassifier("NaiveBayesUpdateable") for _ in range(2))
    for start in range(0, 60, size):
        model.partial_fit(X[start : start + size], y[start : start + size])
    assert model.model_text() == row_by_row.partial_fit(X[:2], y[:2]).partial_fit(X[2:], y[2:]).model_text()
    if size == 60:
        wb.write(X.assign(label=y), tmp_path / "flows.arff")
        printed = plain_weka("weka.classifiers.bayes.NaiveBayesUpdateable", "-t", tmp_path / "flows.arff", "-no-cv")
        assert model.model_text().strip() in printed


def test_partial_fit_loses_no_category_that_its_first_rows_lacked():
    model = wb.WekaClassifier("NaiveBayesUpdateable").partial_fit(pd.DataFrame({"port": ["web"]}), ["a"], ["a", "b"])
    with pytest.raises(wb.DataError, match=r"'port'.*CategoricalDtype"):
        model.partial_fit(pd.DataFrame({"port": ["mail"]}), ["b"])


def test_a_text_files_repeated_phrases_and_numbered_labels_are_taken_for_what_they_are(tmp_path):
    TEXTS.assign(spam=[1, 0] * 10).to_csv(tmp_path / "mail.csv", index=False)
    data = wb.read(tmp_path / "mail.csv")
    words = wb.WekaFilter("StringToWordVector").fit_transform(data.X, data.y)
    assert "pills" in wb.WekaSelector("InfoGainAttributeEval", "Ranker -N 2").fit(words, data.y).selected_


def test_from_instances_keeps_the_weights_and_the_relation(tmp_path):
    data = replace(DATA, weights=np.arange(60.0))
    wb.write(wb.from_instances(wb.to_instances(data)), tmp_path / "flows.arff")
    again = wb.read(tmp_path / "flows.arff")
    assert (again.relation, again.weights.tolist()) == ("flows", data.weights.tolist())
