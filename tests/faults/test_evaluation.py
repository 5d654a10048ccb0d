"""Evaluations that differed from Weka's, or flattered, as soon as a table left the usual shape."""

import shlex
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekabridge as wb
from tests.evaluation.oracle import weka

PLACE_MATTERS = [
    "weka.classifiers.trees.RandomTree",
    "weka.classifiers.rules.JRip",
    'weka.classifiers.meta.FilteredClassifier -F "weka.filters.unsupervised.attribute.Remove -R {other}" '
    "-W weka.classifiers.trees.RandomTree",
]


@pytest.fixture(scope="module")
def flows():
    return wb.datasets.synthetic_flows(150, seed=3)


def plain_confusion(scheme, path, *options):
    java_class, *own = shlex.split(scheme)
    lines = weka(java_class, "-t", path, "-o", "-v", *options, *own).split("classified as")[1].strip().splitlines()
    return [list(map(int, line.split("|")[0].split())) for line in lines]


@pytest.mark.parametrize("scheme", PLACE_MATTERS, ids=["RandomTree", "JRip", "FilteredClassifier"])
@settings(max_examples=4)
@given(choices=st.data())
def test_the_class_in_any_column_gives_plain_wekas_matrix(scheme, flows, tmp_path_factory, choices):
    names = list(flows.X.columns)
    place = choices.draw(st.integers(0, len(names)))
    data = replace(flows, frame=flows.frame[[*names[:place], flows.target, *names[place:]]])
    path, scheme = tmp_path_factory.mktemp("moved") / "flows.arff", scheme.format(other=3 if place < 2 else 1)
    wb.write(data, path)
    way = choices.draw(st.sampled_from(["folds", "split", "test"]))
    options = {"folds": ["-x", 3], "split": ["-split-percentage", 66], "test": ["-T", path]}[way]
    expected, model = plain_confusion(scheme, path, "-c", place + 1, *options), wb.WekaClassifier(scheme)
    if way == "folds":
        results = [
            wb.cross_validate(model, data, folds=3),
            wb.cross_validate(scheme, data, folds=3, engine="accelerated"),
        ]
    elif way == "split":
        results = [wb.percentage_split(model, data), wb.percentage_split(model, data, keep_model=False)]
    else:
        results = [wb.evaluate(model, data, data), wb.evaluate(model, data, data, keep_model=False)]
    assert [result.confusion.to_numpy().tolist() for result in results] == [expected] * 2


def test_a_declared_numeric_class_is_never_taken_for_labels(flows, tmp_path):
    wb.write(flows.frame[["src_bytes", "flag", "failed_logins"]], tmp_path / "counts.arff")
    data = wb.read(tmp_path / "counts.arff")
    with pytest.raises(wb.DataError, match="WekaRegressor"):
        wb.cross_validate(wb.WekaClassifier("RandomTree"), data)
    assert "correlation_coefficient" in wb.cross_validate("RandomTree", data).figures


def test_a_scheme_that_works_on_strings_gets_them_in_every_fold():
    texts = [f"{word} note number {at % 16}" for at in range(20) for word in ("cheap", "lunch")]
    X, y = pd.DataFrame({"text": texts}), ["spam", "ham"] * 20
    model = wb.WekaClassifier("FilteredClassifier -F StringToWordVector -W J48")
    assert wb.cross_validate(model, X, y, folds=4).score("auc") == 1
    assert wb.percentage_split(model, X, y).accuracy == 1


def test_test_labels_in_another_spelling_are_matched_and_unknown_ones_are_asked_about():
    X = [[1], [2], [8], [9]]
    assert wb.evaluate(wb.IBk(), X, ["low", "low", "high", "high"], X, ["low.", "low.", "high.", "high."]).accuracy == 1
    with pytest.raises(wb.DataError, match=r"'big'.*'high'"):
        wb.evaluate(wb.IBk(), X, ["low", "low", "high", "high"], X, ["small", "small", "big", "big"])


def test_integers_that_a_double_cannot_hold_are_counted():
    X = pd.DataFrame({"code": 2**60 + np.arange(1, 9)})
    assert "'code'" in wb.cross_validate(wb.IBk(), X, list("abababab"), 2).notes[0]


def test_a_result_carries_the_audits_findings(flows):
    leaky = flows.X.assign(verdict=flows.y.map({"normal": "pass", "attack": "block"}))
    assert [finding.column for finding in wb.cross_validate(wb.IBk(), leaky, flows.y).findings] == ["verdict"]
    assert [finding.kind for finding in wb.evaluate("ZeroR", flows, flows).findings] == ["overlap"]


@pytest.mark.parametrize("families", [["attack"], ["dos", "probe"]])
def test_an_experiments_single_class_figures_are_about_the_attacks(families, flows):
    labels = np.where(flows.y == "normal", "normal", np.resize(families, 150))
    data = replace(flows, frame=flows.frame.assign(label=pd.Categorical(labels, ["normal", *families])))
    table = wb.Experiment("DecisionStump", {"flows": data}, runs=1, folds=3).run().table
    result = wb.cross_validate(wb.WekaClassifier("DecisionStump"), data, folds=3)
    alarms = result.predictions.query("actual == 'normal' and predicted != 'normal'").groupby("fold").size()
    assert table["num_false_positives"].tolist() == alarms.reindex([1, 2, 3], fill_value=0).tolist()
    assert table["false_positive_rate"].tolist() == pytest.approx(table["false_alarm_rate"].tolist())


def test_macro_f1_is_defined_in_every_fold_of_an_experiment(flows):
    data = replace(flows, frame=flows.frame.assign(label=flows.y.astype(str).mask(flows.frame.index < 2, "worm")))
    table = wb.Experiment("OneR", {"flows": data}, runs=1, folds=5).run().table
    assert table["macro_f1"].between(0, 1).all()


def test_an_experiment_takes_a_file_with_infinity_as_the_commands_do(flows, tmp_path):
    wb.write(
        flows.frame.assign(duration=flows.frame["duration"].mask(flows.frame.index < 3, np.inf)), tmp_path / "f.csv"
    )
    assert len(wb.Experiment("OneR", tmp_path / "f.csv", runs=1, folds=2).run().table) == 2


@pytest.mark.slow
def test_a_script_that_ends_leaves_no_table_on_the_cluster():
    from distributed import LocalCluster

    script = (
        "import sys, distributed, wekabridge as wb; from sklearn.naive_bayes import GaussianNB;"
        "client = distributed.Client(sys.argv[1]);"
        "scorer = wb.SubsetScorer(GaussianNB(), [[1], [2], [8], [9]], list('aabb'), cv=2, client=client)"
    )
    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        subprocess.run([sys.executable, "-c", script, cluster.scheduler_address], check=True)
        holders = [cluster.scheduler.worker_plugins, *(worker.plugins for worker in cluster.workers.values())]
        for _ in range(100):
            if not (left := [name for plugins in holders for name in list(plugins) if "wekabridge" in name]):
                break
            time.sleep(0.05)
        assert left == []


@pytest.mark.slow
def test_a_scheduler_that_is_lost_gives_one_message():
    from distributed import Client, LocalCluster

    cluster = LocalCluster(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None)
    with Client(cluster.scheduler_address, timeout=2) as client:
        scorer = wb.SubsetScorer("OneR", [[1], [2], [8], [9]], list("aabb"), folds=2, client=client)
        cluster.close()
        with pytest.raises(wb.RunError, match="scheduler"):
            scorer([True])
