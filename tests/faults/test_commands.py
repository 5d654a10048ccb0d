"""What `evaluate`, `experiment` and `predict` owe their users: the right class, whole counts, and unharmed files."""

import io
import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb


@pytest.fixture(autouse=True)
def flows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = wb.datasets.synthetic_flows(200, seed=2)
    wb.write(data, "flows.arff")
    wb.write(data, "flows.csv")
    return data


def printed(run):
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def predicted(run):
    assert run.returncode == 0, run.stderr
    return pd.read_csv(io.StringIO(run.stdout))["predicted"].tolist()


def test_folds_without_a_figure_are_counted(cli, flows):
    wb.write(flows.frame.assign(label=["rare"] * 3 + flows.y[3:].tolist()), "rare.arff")
    command = ("experiment", "rare.arff", "--scheme", "NaiveBayes", "--scheme", "IBk", "--runs", 1, "--metric")
    run = cli(*command, "weighted_avg_f_measure", "--json")
    assert all(7 <= row["folds"] < 10 for row in printed(run)["results"])
    assert "of 10 folds for IBk" in run.stderr
    assert "folds" in cli(*command, "unweighted_macro_avg_f_measure").stdout.splitlines()[1]
    assert [row["folds"] for row in printed(cli(*command, "macro_f1", "--json"))["results"]] == [10, 10]


def test_the_positive_class_is_the_attack_and_is_printed_and_can_be_chosen(cli, flows):
    command = ("experiment", "flows.arff", "--scheme", "ZeroR", "--runs", 1, "--metric", "false_positive_rate")
    assert flows.y.mode()[0] == "normal"
    (never_alarms,) = printed(cli(*command, "--json"))["results"]
    assert (never_alarms["mean"], never_alarms["positive"]) == (0, "attack")
    assert printed(cli(*command, "--positive", "normal", "--json"))["results"][0]["mean"] == 1
    assert "attack" in cli(*command).stdout


@pytest.mark.parametrize("command", [("evaluate",), ("experiment", "--runs", 1)])
def test_the_class_is_printed_and_asked_for_when_in_doubt(command, cli, cases):
    assert "Class: 'label'" in cli(*command, "flows.arff", "--scheme", "ZeroR").stderr
    run = cli(*command, cases / "class-first.csv", "--scheme", "ZeroR")
    assert (run.returncode, run.stdout) == (2, "")
    assert "--target" in run.stderr


@pytest.mark.parametrize("way", [("--folds", 3), ("--test", "flows.arff")])
def test_the_class_keeps_its_place(way, cli):
    from tests.evaluation.oracle import figure_lines, weka

    ours = cli("evaluate", "flows.arff", "--target", "service", "--scheme", "RandomTree -depth 4", *way).stdout
    theirs = weka(
        "weka.classifiers.trees.RandomTree", "-depth", 4, "-t", "flows.arff", "-c", 3, "-v",
        {"--folds": "-x", "--test": "-T"}[way[0]], way[1],
    )  # fmt: skip
    assert figure_lines(ours) == figure_lines(theirs)
    assert theirs[theirs.index("RandomTree") : theirs.index("Size of the tree")] in ours


def test_rows_without_names_or_class_are_matched_by_their_width(cli, flows):
    numbers = flows.X.select_dtypes("number")
    pd.concat([flows.y, numbers], axis=1).to_csv("train.csv", header=False, index=False)
    numbers.to_csv("new.csv", header=False, index=False)
    first = wb.read("train.csv").frame.columns[0]
    assert cli("evaluate", "train.csv", "--target", first, "--scheme", "IBk", "--save", "a.model").returncode == 0
    assert predicted(cli("predict", "a.model", "new.csv")) == flows.y.tolist()


def test_test_labels_are_matched_or_both_spellings_are_shown(cli, cases, flows):
    files = (cases / "c45-dot.data", "--test", cases / "c45-dot.test")
    assert printed(cli("evaluate", *files, "--scheme", "J48", "--json"))["accuracy"] > 0.8
    wb.write(flows.frame.assign(label=flows.y.map({"normal": "good", "attack": "bad"})), "other.csv")
    run = cli("evaluate", "flows.csv", "--test", "other.csv", "--scheme", "J48")
    assert run.returncode == 2
    assert all(label in run.stderr for label in ("good", "normal"))


@pytest.mark.parametrize("test", ["unlabelled.csv", "questions.arff"])
def test_an_unlabelled_test_file_points_to_predict(test, cli, flows):
    wb.write(flows.X, "unlabelled.csv")
    wb.write(flows.frame.assign(label=flows.y.where(flows.y.isna())), "questions.arff")
    run = cli("evaluate", "flows.arff", "--test", test, "--scheme", "J48")
    assert run.returncode == 2
    assert "wekabridge predict" in run.stderr


@pytest.mark.parametrize("spelling", ["flows.csv", "folder/../flows.csv", "soft.csv", "hard.csv"])
def test_no_output_replaces_an_input(spelling, cli, flows, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "soft.csv").symlink_to("flows.csv")
    (tmp_path / "hard.csv").hardlink_to("flows.csv")
    wb.IBk().fit(flows.X, flows.y).save("a.model")
    before = (tmp_path / "flows.csv").read_bytes()
    for command in [
        ("predict", "a.model", "flows.csv", "--out"),
        ("evaluate", "flows.csv", "--scheme", "ZeroR", "--save"),
        ("evaluate", "flows.arff", "--test", "flows.csv", "--scheme", "ZeroR", "--predictions"),
        ("experiment", "flows.csv", "--scheme", "ZeroR", "--out"),
    ]:
        run = cli(*command, spelling, "--force")
        assert (run.returncode, "is an input" in run.stderr) == (2, True)
    assert (tmp_path / "flows.csv").read_bytes() == before


def test_the_command_line_supplies_a_missing_header(cli, flows, tmp_path):
    from wekabridge.bridge import model_files, models

    flows.frame[["label", *flows.X]].to_csv("first.csv", index=False)
    wb.IBk().fit(wb.read("first.csv", target="label")).save("a.model")
    (tmp_path / "bare.model").write_bytes(models.serialised(model_files.read(tmp_path / "a.model")[0].java, None))
    assert "--trained-on" in cli("predict", "bare.model", "flows.csv").stderr
    header = ("--trained-on", "first.csv", "--target", "label")
    assert predicted(cli("predict", "bare.model", "flows.csv", *header)) == flows.y.tolist()
    assert printed(cli("evaluate", "flows.csv", "--model", "bare.model", *header, "--json"))["accuracy"] == 1


@pytest.mark.slow
def test_a_runs_model_refuses_raw_rows(cli):
    assert cli("select", "flows.arff", "--method", "goa-knn", "--max-evaluations", 20, "--out", "run").returncode == 0
    for command in (("predict", "run/model.model"), ("evaluate", "--model", "run/model.model")):
        run = cli(*command, "flows.csv")
        assert (run.returncode, "predict" in run.stderr) == (2, True)
        assert cli(*command, "run/test.arff").returncode == 0


def test_terminal_escapes_are_shown_and_not_obeyed(cli, flows):
    escape = "\x1b]0;title\x07\x9b2J"
    labelled = flows.frame.assign(label=flows.y.map(lambda label: label + escape))
    wb.write(wb.Dataset(labelled.rename(columns={"flag": escape}), relation=escape), "wild.arff")
    for command in [
        ("evaluate", "--scheme", "NaiveBayes", "--positive", "attack" + escape),
        ("experiment", "--scheme", "ZeroR", "--runs", 1, "--metric", "f_measure"),
        ("info",),
    ]:
        run = cli(*command, "wild.arff")
        assert run.returncode == 0, run.stderr
        assert not set(run.stdout + run.stderr) & set("\x1b\x07\x9b")
        assert r"\x1b]0;title" in run.stdout


@pytest.mark.slow
def test_names_outside_the_code_page_do_not_stop_a_command(flows, tmp_path):
    wb.write(flows.frame.assign(label=np.where(flows.y == "attack", "攻撃", "normal")), "wide.csv")
    command = [sys.executable, "-m", "wekabridge", "evaluate", "wide.csv", "--scheme", "ZeroR", "--save", "a.model"]
    run = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert run.returncode == 0, run.stderr
    assert rb"\u653b\u6483" in run.stdout
    assert (tmp_path / "a.model").exists()


@pytest.mark.slow
def test_published_rows_need_no_label(cli, real_data, tmp_path):
    lines = (real_data / "nsl-kdd/KDDTest+.txt").read_text().splitlines()[:500]
    (tmp_path / "kdd.txt").write_text("\n".join(lines))
    (tmp_path / "bare.txt").write_text("\n".join(line.rsplit(",", 2)[0] for line in lines))
    assert cli("evaluate", "kdd.txt", "--scheme", "J48", "--save", "kdd.model").returncode == 0
    assert predicted(cli("predict", "kdd.model", "bare.txt")) == predicted(cli("predict", "kdd.model", "kdd.txt"))

    partition = wb.read(real_data / "unsw-nb15/UNSW_NB15_testing-set.csv.gz").take(range(0, 80_000, 100))
    wb.IBk().fit(partition.X[["smean", "dmean", "sttl", "sinpkt"]], partition.y).save("unsw.model")
    assert len(predicted(cli("predict", "unsw.model", real_data / "unsw-nb15/UNSW-NB15_1.first3000.csv"))) == 3000
