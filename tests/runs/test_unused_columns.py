"""A column that a command doesn't use can be absent, or hold anything."""

import io
import json

import pandas as pd
import pytest

import wekabridge as wb
from tests.runs.results import SMALL, result_of
from wekabridge.datasets import synthetic_flows

UNREADABLE = {"when": "01/02/2024", "weight": ["unknown", *range(119)]}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train, test = (synthetic_flows(120, seed).frame for seed in (1, 2))
    for name, frame in (("train", train), ("test", test)):
        frame.to_csv(f"{name}.csv", index=False)
        pd.DataFrame(UNREADABLE).join(frame).to_csv(f"untidy_{name}.csv", index=False)
    pd.DataFrame({"day": pd.date_range("2024-01-01", periods=120)}).join(train).to_csv("dated.csv", index=False)
    test.iloc[:, :-1].to_csv("unlabelled.csv", index=False)


pytestmark = pytest.mark.usefixtures("folder")
DROP = ("--drop", "when", "--drop", "weight")


@pytest.mark.parametrize(
    "given",
    [
        ("untidy_train.csv", "--test", "test.csv", *DROP),
        ("train.csv", "--test", "untidy_test.csv"),
        ("dated.csv", "--test", "test.csv"),
    ],
)
def test_select_gives_the_clean_files_result(cli, tmp_path, given):
    assert cli("select", "train.csv", "--test", "test.csv", *SMALL, "--out", "clean").returncode == 0
    assert cli("select", *given, *SMALL, "--out", "other").returncode == 0
    clean, other = result_of(tmp_path / "clean"), result_of(tmp_path / "other")
    assert (other["selected"], other["test"]["confusion"]) == (clean["selected"], clean["test"]["confusion"])


@pytest.mark.parametrize("test", ["test.csv", "untidy_test.csv"])
def test_evaluate_drops_columns(cli, test):
    done = cli("evaluate", "untidy_train.csv", "--test", test, *DROP, "--scheme", "J48", "--json")
    train, rows = wb.read("train.csv"), wb.read("test.csv")
    expected = wb.evaluate(wb.WekaClassifier("J48"), train.X, train.y, rows.X, rows.y)
    assert json.loads(done.stdout)["accuracy"] == expected.accuracy


def test_rank_drops_columns(cli):
    done = cli("rank", "untidy_train.csv", *DROP, "--method", "info-gain")
    assert (done.returncode, done.stdout) == (0, cli("rank", "train.csv", "--method", "info-gain").stdout)


def test_predict_reads_only_the_selected_columns(cli, finished_run):
    printed = pd.read_csv(io.StringIO(cli("predict", finished_run, "untidy_test.csv").stdout))
    expected = wb.open_run(finished_run).predict(wb.read("test.csv").frame)
    assert printed["predicted"].tolist() == expected["predicted"].tolist()


def test_predict_names_a_feature_without_values(cli, finished_run):
    name = wb.open_run(finished_run).selected[0]
    pd.read_csv("test.csv").assign(**{name: None}).to_csv("gaps.csv", index=False)
    assert f"Column {name!r} has no value in any row" in cli("predict", finished_run, "gaps.csv").stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--test", "unlabelled.csv"), "unlabelled.csv lacks the class column"),
        (("--target", "flag", "--drop", "flag"), "'flag' is the class, so it can't be left out"),
        (("--keep", "day"), "--type COLUMN=nominal"),
        (("--keep", "flag", "--drop", "flag"), "names 'flag', which is not a feature"),
        (("--drop", "flga"), "Did you mean 'flag'?"),
    ],
)
def test_a_column_in_the_wrong_role_is_named_as_such(cli, tmp_path, options, message):
    done = cli("select", "dated.csv", *options, "--out", "run")
    assert done.returncode == 2
    assert message in done.stderr
    assert not (tmp_path / "run").exists()
