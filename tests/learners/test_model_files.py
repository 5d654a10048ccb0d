import numpy as np
import pytest

import wekabridge as wb
from tests.learners.tables import mixed, plain_weka, printed_predictions
from wekabridge.bridge import models
from wekabridge.bridge.backend import java_class
from wekabridge.bridge.jvm import java_call

X, y = mixed()


@pytest.fixture(scope="module")
def tree():
    return wb.WekaClassifier("J48").fit(X, y)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "modèle.model"


@java_call
def java_object(class_name, *arguments):
    return java_class(class_name)(*arguments)


def test_models_go_both_ways_with_wekas_command_line(tmp_path):
    file, ours, theirs = tmp_path / "rows.arff", tmp_path / "ours.model", tmp_path / "theirs.model"
    wb.write(X.assign(label=y), file)
    model = wb.IBk(3).fit(X, y)
    model.save(ours)
    output = plain_weka("weka.classifiers.lazy.IBk", "-l", ours, "-T", file, "-p", 0)
    assert printed_predictions(output) == model.predict(X).tolist()

    wb.write(X.assign(label=y)[["size", "label", "rate", "port"]], file)
    plain_weka("weka.classifiers.lazy.IBk", "-K", 3, "-t", file, "-c", 2, "-no-cv", "-v", "-d", theirs)
    loaded = wb.load_model(theirs)
    assert loaded.to_scheme() == model.to_scheme()
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize("name", ["m.model", "m.model.gz"])
@pytest.mark.parametrize(
    "labels", [y, y.cat.codes * 5, y == "dos", y.cat.codes.astype(str)], ids=lambda y: str(y.dtype)
)
def test_a_loaded_model_predicts_the_same_labels(tmp_path, name, labels):
    model = wb.SMO(kernel="tanh", balanced=True).fit(X, labels)
    model.save(tmp_path / name)
    loaded = wb.load_model(tmp_path / name)
    assert loaded.predict(X.iloc[:, ::-1]).tolist() == model.predict(X).tolist()
    assert loaded.classes_.dtype == model.classes_.dtype


@pytest.mark.parametrize(
    "model",
    [
        wb.WekaRegressor("M5P"),
        wb.WekaRegressor("FilteredClassifier -F StringToWordVector -W IBk"),
        wb.WekaClusterer("SimpleKMeans"),
    ],
    ids=repr,
)
def test_other_kinds_load_as_what_they_are(path, model):
    features = X.assign(day=np.datetime64("2020-01-01")) if "IBk" in model.scheme else X
    model.fit(features, X["size"] * 2).save(path)
    loaded = wb.load_model(path)
    assert type(loaded) is type(model)
    np.testing.assert_array_equal(loaded.predict(features), model.predict(features))


def test_a_model_without_its_header_needs_the_training_data(tree, path):
    path.write_bytes(models.serialised(tree._trained.java))
    with pytest.raises(wb.DataError, match="without its header"):
        wb.load_model(path)
    loaded = wb.load_model(path, trained_on=wb.Dataset(X.assign(label=y)))
    assert loaded.predict(X).tolist() == tree.predict(X).tolist()


def test_a_class_outside_the_list_is_refused_unless_allowed(path):
    path.write_bytes(models.serialised(java_object("java.awt.Point")))
    with pytest.raises(wb.DataError, match=r"allow=\['java.awt.Point'\]"):
        wb.load_model(path)
    with pytest.raises(wb.DataError, match="neither a classifier nor a clusterer"):
        wb.load_model(path, allow=["java.awt.Point"])


def test_objects_that_would_read_further_objects_are_refused(tree, path, tmp_path):
    path.write_bytes(models.serialised(java_object("weka.core.SerializedObject", java_object("java.awt.Point"))))
    with pytest.raises(wb.DataError, match=r"holds a weka\.core\.SerializedObject"):
        wb.load_model(path)

    tree.save(inner := tmp_path / "inner.model")
    for name, flag in [("SerializedClassifier", "model"), ("InputMappedClassifier", "L")]:
        wb.WekaClassifier(name, {flag: inner}).fit(X, y).save(path)
        with pytest.raises(wb.DataError, match=name):
            wb.load_model(path)


def renamed(name):
    old = b"weka.classifiers.trees.J48"
    return lambda content: content.replace(bytes([len(old)]) + old, bytes([len(name)]) + name, 1)


def other_version(content):
    at = content.index(b"trees.J48") + len(b"trees.J48")  # The class's version number follows its name.
    return content[:at] + bytes(8) + content[at + 8 :]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (other_version, "another version of Weka wrote it, and weka.classifiers.trees.J48"),
        (renamed(b"weka.classifiers.trees.J49"), "needs the class weka.classifiers.trees.J49"),
        (renamed(b"weka.classifiers.trees.ADTree"), "package alternatingDecisionTrees"),
        (lambda content: content[:500], "cut short"),
        (lambda content: content[:-40], "cut short"),
        (lambda content: b"", "not a .model file"),
        (lambda content: b"@relation data", "not a .model file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_loaded_says_why(tree, path, change, message):
    tree.save(path)
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(wb.DataError, match=message):
        wb.load_model(path)
