"""A run's model on new rows, and run folders that were damaged or belong to other data."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from wekabridge.datasets import synthetic_flows

QUICK = ("--method", "goa-knn", "--max-evaluations", 30, "--folds", 2, "--jobs", 1)


@pytest.fixture
def table(tmp_path):
    """Synthetic rows whose features are far from the scale of 0 to 1."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(500, 100, (150, 3)).round(2), columns=["a", "b", "c"])
    frame["y"] = np.where(frame.sum(axis="columns") + rng.normal(0, 80, 150) > 1500, "high", "low")
    frame.to_csv(tmp_path / "raw.csv", index=False)
    return tmp_path / "raw.csv"


@pytest.fixture
def command(table, tmp_path):
    return ("select", table, *QUICK, "--min-features", 2, "--out", tmp_path / "run")


@pytest.fixture
def run(cli, command, tmp_path):
    assert cli(*command).returncode == 0
    return tmp_path / "run"


def answers(done):
    return pd.read_csv(io.StringIO(done.stdout))["predicted"].tolist()


def test_raw_and_prepared_rows_are_never_taken_for_each_other(cli, run, table, tmp_path):
    wb.write(wb.read(run / "test.arff"), tmp_path / "prepared.csv")
    copy = shutil.copy(run / "model.model", tmp_path / "copied.model")
    for source, rows in ((run / "model.model", table), (copy, table), (run, tmp_path / "prepared.csv")):
        done = cli("predict", source, rows)
        assert (done.returncode, "prepare" in done.stderr) == (2, True)
    actual = wb.read(run / "test.arff").y.astype(str)
    for source, rows in ((run / "model.model", tmp_path / "prepared.csv"), (copy, run / "test.arff")):
        assert (actual == answers(cli("predict", source, rows))).mean() == wb.open_run(run).result["test"]["accuracy"]
    instructions = (run / "weka.txt").read_text()
    assert "takes prepared rows" in instructions
    assert "-cp weka.jar " in instructions


def test_a_runs_model_refuses_raw_rows_in_python_too(run, table, tmp_path):
    prepared, accuracy = wb.read(run / "test.arff"), wb.open_run(run).result["test"]["accuracy"]
    beside, apart = (wb.load_model(file) for file in (run / "model.model", shutil.copy(run / "model.model", tmp_path)))
    for model in (beside, apart):
        with pytest.raises(wb.DataError, match="prepares them"):
            model.predict(wb.read(table).X)
        assert wb.evaluate_fitted(model, prepared).accuracy == accuracy
    assert beside.score(prepared.X, prepared.y) == accuracy
    assert len(apart.fit(wb.read(table)).predict(wb.read(table).X))


def test_an_answer_depends_on_its_own_row_only(run, table):
    opened, rows = wb.open_run(run), wb.read(table).X * 1.1
    alone = opened.predict(rows)
    outlier = pd.DataFrame({"a": [1e6], "b": [500.0], "c": [-1e6]}, index=[-1])
    assert opened.predict(pd.concat([outlier, rows[::-1]])).loc[rows.index].equals(alone)


@pytest.mark.slow
def test_the_class_keeps_its_place_and_is_printed(cli, tmp_path):
    frame = synthetic_flows(120, seed=1).frame
    frame[["label", *frame.columns[:-1]]].to_csv(tmp_path / "first.csv", index=False)
    options = ("--target", "label", "--search", "random", "--learner", "RandomTree", "--max-evaluations", 3)
    done = cli("select", tmp_path / "first.csv", *options, "--out", tmp_path / "run")
    assert done.stdout.split()[:2] == ["Class:", "label"]
    assert wb.read(tmp_path / "run" / "baseline" / "train.arff", target="label").frame.columns[0] == "label"
    assert " -c 1 " in (tmp_path / "run" / "weka.txt").read_text()
    assert cli("verify", tmp_path / "run").returncode == 0


def test_a_folder_knows_its_table_whatever_the_file(cli, run, command, table):
    (run / "result.json").unlink()
    frame = pd.read_csv(table)
    frame.to_csv(table, index=False, sep=";")
    assert cli(*command, "--resume").returncode == 0
    with pytest.raises(wb.RunError, match="other data"):
        wb.select(frame[::-1], "goa-knn", out=run, resume=True, max_evaluations=30, folds=2, min_features=2)


def test_resuming_without_the_model_says_so(cli, run, command):
    (run / "model.model").unlink()
    done = cli(*command, "--resume")
    assert (done.returncode, "model.model is missing" in done.stderr) == (2, True)
    (run / "result.json").unlink()
    assert cli(*command, "--resume").returncode == 0
    assert (run / "model.model").exists()


def test_a_damaged_repeat_gets_one_message(cli, command, tmp_path):
    cli(*command, "--repeats", 2)
    (tmp_path / "run" / "result.json").unlink()
    (tmp_path / "run" / "archives" / "repeat-2.json").write_text(json.dumps({}))
    done = cli(*command, "--repeats", 2, "--resume")
    assert (done.returncode, "repeat-2.json is damaged" in done.stderr) == (2, True)


@pytest.mark.slow
def test_a_lost_scheduler_gets_one_message_and_the_run_resumes(cli, command, monkeypatch):
    distributed = pytest.importorskip("distributed")
    shape = {"n_workers": 1, "threads_per_worker": 1, "processes": False, "protocol": "tcp://", "host": "127.0.0.1"}
    with distributed.LocalCluster(**shape, dashboard_address=None) as cluster:
        submit = distributed.Client.submit

        def close_first(client, *arguments, **options):
            cluster.close()
            return submit(client, *arguments, **options)

        monkeypatch.setattr(distributed.Client, "submit", close_first)
        done = cli(*command, "--scheduler", cluster.scheduler_address)
    assert (done.returncode, "scheduler" in done.stderr.partition("Error: ")[2]) == (2, True)
    assert cli(*command, "--resume").returncode == 0


@pytest.mark.slow
def test_a_run_with_a_packaged_learner_predicts(table, tmp_path):
    from wekabridge.bridge import jvm

    if not (javac := jvm.java_executable().with_name("javac")).exists():
        pytest.skip("needs a JDK")
    (tmp_path / "Own.java").write_text("package weka.classifiers.rules; public class Own extends OneR {}")
    subprocess.run([javac, "-cp", jvm.weka_jar(), "-d", tmp_path / "classes", tmp_path / "Own.java"], check=True)
    package = tmp_path / "wekafiles" / "packages" / "own"
    Path(shutil.make_archive(package / "own", "zip", tmp_path / "classes")).rename(package / "own.jar")
    (package / "Description.props").write_text("PackageName=own\nVersion=1.0.0\nDepends=weka (>=3.8.0)\n")
    select = ["select", table, "--method", "chi2-corr", "--learner", "weka.classifiers.rules.Own", "--out", "run"]
    environment = os.environ | {"WEKA_HOME": str(tmp_path / "wekafiles")}
    for command in (select, ["predict", "run", table]):
        words = [sys.executable, "-m", "wekabridge", *command]
        done = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert len(answers(done)) == 150
