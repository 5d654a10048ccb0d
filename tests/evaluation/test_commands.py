import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from tests.evaluation.oracle import figure_lines, weka

J48 = ("--scheme", "weka.classifiers.trees.J48 -C 0.1 -M 2")


@pytest.fixture(autouse=True)
def files(flows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wb.write(flows, "flows.arff")
    flows.frame.to_csv("flows.csv", index=False)


def printed(run):
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def test_the_default_is_the_explorers_cross_validation(cli, flows):
    run = cli("evaluate", "flows.arff", *J48, "--normal", "normal")
    assert str(wb.cross_validate(wb.WekaClassifier(J48[1]), flows)) in run.stdout
    assert "false_alarm_rate" in run.stdout


def test_a_saved_model_gives_plain_weka_the_same_figures(cli):
    run = cli("evaluate", "flows.arff", "--test", "flows.csv", *J48, "--save", "tree.model")
    theirs = weka("weka.classifiers.trees.J48", "-l", "tree.model", "-T", "flows.arff", "-o")
    # A model file has no training classes, so Weka leaves the relative errors out.
    assert [line for line in figure_lines(run.stdout) if "elative" not in line] == figure_lines(theirs)


def test_a_saved_model_is_tested_as_plain_weka_tests_it(cli, flows):
    wb.WekaClassifier("J48").fit(flows.take(range(100))).save("tree.model")
    theirs = weka("weka.classifiers.trees.J48", "-l", "tree.model", "-T", "flows.arff")
    flows.frame.iloc[:, ::-1].to_csv("reversed.csv", index=False)
    ours = cli("evaluate", "reversed.csv", "--model", "tree.model").stdout
    assert figure_lines(ours) == figure_lines(theirs)
    assert ours.index("J48 pruned tree") < ours.index("Correctly Classified")
    assert "pruned tree" not in cli("evaluate", "flows.csv", "--model", "tree.model", "--no-model").stdout


def test_groups_and_times_govern_the_folds_and_are_no_features(cli):
    ward = np.arange(150) // 5
    pd.DataFrame({"ward": ward, "bed": 1, "label": ward % 2}).to_csv("wards.csv", index=False)
    command = ("wards.csv", "--scheme", "IBk", "--folds", 5)
    assert printed(cli("evaluate", *command, "--json"))["accuracy"] > 0.9
    assert printed(cli("evaluate", *command, "--groups", "ward", "--predictions", "g.csv", "--json"))["accuracy"] < 0.7
    assert pd.read_csv("g.csv").groupby(ward)["fold"].nunique().max() == 1
    assert cli("evaluate", *command, "--time", "ward", "--predictions", "t.csv").returncode == 0
    assert pd.read_csv("t.csv")["fold"].tolist() == np.repeat(range(1, 6), 25).tolist()
    assert printed(cli("experiment", *command, "--runs", 1, "--groups", "ward", "--json"))["results"][0]["mean"] < 70


def test_a_column_in_capitals_is_not_lost(cli, flows):
    flows.frame.assign(flag=flows.frame["flag"].str.lower()).to_csv("lower.csv", index=False)
    command = ("evaluate", "flows.arff", "--scheme", "NaiveBayes", "--json", "--test")
    assert (
        printed(cli(*command, "lower.csv"))["figures"]
        == printed(cli(*command, "flows.csv", "--save", "a.model"))["figures"]
    )
    assert cli("predict", "a.model", "lower.csv").stdout == cli("predict", "a.model", "flows.csv").stdout


@pytest.mark.slow
def test_a_small_evaluation_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "wekabridge", "evaluate", "flows.arff", "--scheme", "J48"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "pandas" in imported
    assert not {"sklearn", "scipy", "numba"} & set(imported)


def test_a_split_with_costs_and_predictions(cli, flows, tmp_path):
    (tmp_path / "a.cost").write_text("% Rows Columns\n2 2\n% Matrix elements\n0.0 1.0\n5.0 0.0\n")
    options = ("--split", 60, "--keep-order", "--costs", "a.cost", "--predictions", "p.csv", "--json")
    result = printed(cli("evaluate", "flows.arff", *J48, *options))
    (_, alarms), (misses, _) = result["confusion"]
    assert result["figures"]["total_cost"] == alarms + 5 * misses
    rows = pd.read_csv("p.csv")
    assert rows["row"].tolist() == list(range(91, 151))
    assert rows["actual"].tolist() == flows.y[90:].tolist()
    assert (rows["actual"] == rows["predicted"]).mean() == result["accuracy"]


@pytest.mark.parametrize("text", ["", "2 2\n", "2 2\n0 1 9\n5 0\n", "2 2\n0 1,5\n5 0\n", "0 1\n5 0\n", "1 1\n0\n"])
def test_a_cost_file_that_does_not_fit_is_refused(text, cli, tmp_path):
    (tmp_path / "a.cost").write_text(text)
    run = cli("evaluate", "flows.arff", *J48, "--costs", "a.cost")
    assert (run.returncode, run.stdout) == (2, "")
    assert "cost" in run.stderr


def test_a_coded_class_is_labels_unless_declared_or_asked_otherwise(cli, flows):
    coded = flows.frame.assign(label=flows.y.cat.codes)
    for name in ("coded.csv", "coded.arff"):
        wb.write(coded, name)

    def labels(*arguments):
        return printed(cli("evaluate", *arguments, "--scheme", "IBk", "--json")).get("labels")

    assert labels("coded.csv") == labels("coded.csv", "--test", "coded.csv") == ["0", "1"]
    assert labels("coded.arff", "--task", "classification") == ["0", "1"]
    assert labels("coded.arff") is labels("coded.csv", "--task", "regression") is None


def test_infinity_is_missing_and_counted(cli, flows):
    runs = []
    for cell in (np.inf, np.nan):
        flows.frame.assign(jitter=flows.frame["jitter"].mask(flows.frame.index < 2, cell)).to_csv("x.csv", index=False)
        runs.append(cli("evaluate", "x.csv", "--scheme", "IBk", "--folds", 2))
    assert runs[0].stdout == runs[1].stdout != ""
    assert "2 in 'jitter'" in runs[0].stderr


def test_a_test_file_is_matched_by_name_and_its_novelties_are_counted(cli, flows):
    test = flows.frame.astype({"service": object, "label": object}).iloc[:, ::-1]
    test.loc[0, "service"], test.loc[1, "label"] = "gopher", "worm"
    test.to_csv("test.csv", index=False)
    run = cli("evaluate", "flows.csv", "--test", "test.csv", "--scheme", "IBk", "--json")
    result = printed(run)
    assert (result["accuracy"], result["unseen"]) == (149 / 150, {"service": 1, "label": 1})
    assert "'service' has an unseen category" in run.stderr
    assert result["audit"]
    assert all(finding in run.stderr for finding in result["audit"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--folds", 5, "--split", 50), "only one"),
        (("--folds", 0), "at least 2"),
        (("--split", 0), "split is 0"),
        (("--keep-order",), "only to --split"),
        (("--save", "flows.csv"), "--force"),
        (("--save", "nowhere/a.model"), "no folder"),
        (("--predictions", "p.unknown"), "no format"),
        (("--positive", "worm"), "no class 'worm'"),
        (("--costs", "flows.csv"), "not a cost matrix"),
        (("--task", "regression"), "isn't numeric"),
        (("--scheme", "J84"), "J84"),
        (("--model", "a.model"), "either --scheme"),
        (("--split", 50, "--groups", "hour"), "only to cross-validation"),
        (("--groups", "huor"), "'hour'"),
        (("--time", "label"), "is the class"),
    ],
)
def test_evaluate_refuses_with_one_message(options, message, cli):
    run = cli("evaluate", "flows.arff", *J48, *options)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr


def test_predict_needs_no_class_and_takes_columns_in_any_order(cli, flows):
    model = wb.WekaClassifier("NaiveBayes").fit(flows.X, flows.y)
    model.save("bayes.model")
    flows.X.iloc[:, ::-1].assign(id=[f"{row:04}" for row in range(150)]).to_csv("new.csv", index=False)
    run = cli("predict", "bayes.model", "new.csv", "--copy", "id")
    table = pd.read_csv(io.StringIO(run.stdout), dtype={"id": str})
    assert list(table) == ["id", "predicted", "p(normal)", "p(attack)"]
    assert table["id"][7] == "0007"
    assert table["predicted"].tolist() == model.predict(flows.X).tolist()
    np.testing.assert_allclose(table["p(attack)"], model.distributions(flows.X)["attack"], rtol=1e-10)


def test_predict_counts_doubtful_cells_and_keeps_labels_from_running_as_formulas(cli, tmp_path):
    X = pd.DataFrame({"code": ["007", "x"], "size": [1, 9]})
    wb.IBk().fit(X, ["=1+1", "plain"]).save("a.model")
    (tmp_path / "new.csv").write_text("code,size\n007,Infinity\n7,9\n")
    run = cli("predict", "a.model", "new.csv")
    assert [line.split(",")[0].strip('"') for line in run.stdout.splitlines()[1:]] == ["'=1+1", "plain"]
    assert "1 in 'size'" in run.stderr
    assert "'code' has an unseen category in 1" in run.stderr


def test_predict_numbers_and_clusters(cli, flows):
    X = flows.X[["src_bytes", "flag"]]
    for model in (
        wb.WekaRegressor().fit(X, flows.frame["duration"]),
        wb.WekaClusterer("SimpleKMeans").fit(X),
    ):
        model.save("a.model")
        rows = printed(cli("predict", "a.model", "flows.csv", "--json"))
        assert [row["predicted"] for row in rows] == model.predict(X).tolist()


def test_predict_names_an_absent_column_and_replaces_no_file_unasked(cli, flows):
    wb.IBk().fit(flows.X, flows.y).save("a.model")
    flows.X.drop(columns="ttl").to_csv("short.csv", index=False)
    assert "'ttl'" in cli("predict", "a.model", "short.csv").stderr
    assert cli("predict", "a.model", "flows.arff", "--out", "flows.csv").returncode == 2
    assert len(pd.read_csv("flows.csv").columns) == 19
    assert cli("predict", "a.model", "flows.arff", "--out", "flows.csv", "--force").returncode == 0
    assert pd.read_csv("flows.csv")["predicted"].tolist() == flows.y.tolist()


def test_experiment_compares_and_saves(cli):
    command = (
        "experiment",
        "flows.arff",
        "flows.csv",
        "--scheme",
        "ZeroR",
        "--scheme",
        "NaiveBayes",
        "--runs",
        1,
    )
    rows = printed(cli(*command, "--out", "results.arff", "--json"))["results"]
    assert [row["verdict"] for row in rows] == ["baseline", "better"] * 2
    assert len(wb.read("results.arff").frame) == 40
    assert "better" in cli(*command, "--metric", "area_under_roc").stdout
    wins = printed(cli(*command, "--split", 50, "--runs", 3, "--engine", "weka", "--json"))["wins"]
    assert [tuple(row.values()) for row in wins] == [("NaiveBayes", 2, 0, 2), ("ZeroR", 0, 2, -2)]
    assert "kappa_statistic" in cli(*command, "--metric", "kappa_stat").stderr


@pytest.mark.slow
def test_predict_applies_a_run_folder(cli, flows):
    assert cli("select", "flows.arff", "--method", "chi2-corr", "--out", "run").returncode == 0
    run = wb.open_run("run")
    flows.X[run.selected].to_csv("new.csv", index=False)
    rows = printed(cli("predict", "run", "new.csv", "--json"))
    assert [row["predicted"] for row in rows] == run.predict(flows.X)["predicted"].tolist()
