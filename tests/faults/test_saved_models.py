"""Models from other Wekas, machines and time zones."""

# ruff: noqa: F811

import pandas as pd
import pytest

import wekabridge as wb
from tests.bridge.processes import launch, run  # noqa: F401
from tests.learners.tables import mixed, plain_weka, printed_predictions
from wekabridge.bridge import transfer
from wekabridge.bridge.backend import ints, java_class
from wekabridge.bridge.jvm import java_call


def test_a_model_from_another_zone_reads_dates_as_it_did_there(cases, tmp_path):
    data, model = wb.read(cases / "dates.arff"), wb.load_model(cases / "dates-tokyo.model")
    assert model.score(data.X, data.y) == 1
    model.save(tmp_path / "again.model")
    assert wb.load_model(tmp_path / "again.model").score(data.X, data.y) == 1


def test_our_model_serves_the_weka_on_its_machine_and_us_anywhere(cases, run, tmp_path):
    file = cases / "dates.arff"
    run(f"data = wb.read({str(file)!r}); wb.WekaClassifier().fit(data.X, data.y).save('j48.model')", TZ="Asia/Tokyo")
    data, model = wb.read(file), tmp_path / "j48.model"
    output = plain_weka("-Duser.timezone=Asia/Tokyo", "weka.classifiers.trees.J48", "-l", model, "-T", file, "-p", 0)
    assert printed_predictions(output) == data.y.tolist() == wb.load_model(model).predict(data.X).tolist()


def test_an_older_model_that_weka_can_use_predicts(cases):
    model = wb.load_model(cases / "old-model-no-batch-size.model")
    assert model.to_scheme().startswith("weka.classifiers.trees.J48")
    assert model.predict_proba(pd.DataFrame([dict.fromkeys(model.feature_names_in_)])).sum() == pytest.approx(1)


@pytest.mark.parametrize("name", ["old-model-called-damaged.model", "old-model-empty-header.model"])
def test_another_versions_model_is_called_that(cases, name):
    with pytest.raises(wb.DataError, match="another version of Weka"):
        wb.load_model(cases / name)


def test_a_clusterer_is_not_given_the_columns_that_the_explorer_ignored(tmp_path):
    X, y = mixed()
    model = wb.WekaClusterer("SimpleKMeans -N 3").fit(X)
    header = transfer.header(wb.Schema.of(X.assign(label=y)[["label", *X]]))

    @java_call
    def save_as_the_explorer_does():
        stream = java_class("java.io.ObjectOutputStream")(java_class("java.io.FileOutputStream")(str(tmp_path / "k")))
        for part in (model._trained.java, header, ints([0])):
            stream.writeObject(part)
        stream.close()

    save_as_the_explorer_does()
    assert wb.load_model(tmp_path / "k").predict(X).tolist() == model.labels_.tolist()
