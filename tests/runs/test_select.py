import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from tests.runs.results import SMALL, numbers, result_of
from wekabridge.datasets import synthetic_flows
from wekabridge.runs.spread import derived_seeds

SMALL_METHODS = {
    "goa-knn": SMALL,
    "hybfs": ("--max-evaluations", "10", "--search-rows", "100"),
    "ga-mi": ("--max-evaluations", "10"),
    "chi2-corr": (),
}


@pytest.fixture
def pair(tmp_path):
    for name, seed in (("train", 1), ("test", 2)):
        wb.write(synthetic_flows(200, seed), tmp_path / f"{name}.csv")
    return tmp_path / "train.csv", "--test", tmp_path / "test.csv"


def test_the_folder_holds_what_the_final_learner_saw(finished_run):
    result = result_of(finished_run)
    train, test = (wb.read(finished_run / f"{name}.arff") for name in ("train", "test"))
    assert list(train.X.columns) == result["selected"]
    assert (result["search"]["engine"], result["search"]["weka_score"]) == (
        "accelerated",
        result["search"]["score"],
    )
    again = wb.evaluate(wb.WekaClassifier(result["scheme"]), train.X, train.y, test.X, test.y)
    assert again.confusion.to_numpy().tolist() == result["test"]["confusion"]
    assert (finished_run / "report.html").is_file()


def test_the_recorded_command_gives_the_same_numbers_with_one_job(cli, finished_run, tmp_path):
    command = result_of(finished_run)["command"][1:]
    command[command.index("--out") + 1] = tmp_path / "again"
    assert cli(*command, "--jobs", 1).returncode == 0
    assert numbers(result_of(tmp_path / "again")) == numbers(result_of(finished_run))


@pytest.mark.parametrize("method", SMALL_METHODS)
def test_each_method_verifies_and_predicts_raw_rows(cli, pair, tmp_path, method):
    done = cli("select", *pair, *SMALL_METHODS[method], "--method", method, "--out", tmp_path / "run")
    assert (done.returncode, "quick" in done.stdout) == (0, True), done.stderr
    assert cli("verify", tmp_path / "run").returncode == 0
    run, raw = wb.open_run(tmp_path / "run"), wb.read(pair[-1])
    predicted = run.predict(raw.frame[run.selected[::-1]])["predicted"]
    assert (predicted.astype(str) == raw.y.astype(str)).mean() == run.result["test"]["accuracy"]


@pytest.mark.parametrize("method", ["goa-knn", "wrapper"])
def test_the_test_rows_never_change_the_subset(cli, pair, tmp_path, method):
    cli("select", *pair, *SMALL, "--method", method, "--out", tmp_path / "first")
    test = pd.read_csv(pair[-1])
    test["label"] = np.random.default_rng(0).permutation(test["label"])
    test.loc[0, "label"] = "a new class"
    test.loc[1, test.select_dtypes(exclude="number").columns[0]] = "a new label"
    test.loc[2, test.select_dtypes("float").columns] = 1e12
    test[test.columns[::-1]].to_csv(pair[-1], index=False)
    done = cli("select", *pair, *SMALL, "--method", method, "--out", tmp_path / "second")
    first, second = result_of(tmp_path / "first"), result_of(tmp_path / "second")
    assert first["search"] == second["search"]
    assert np.sum(second["test"]["confusion"]) == 200
    assert "unseen category" in done.stderr
    assert cli("verify", tmp_path / "second").returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("method", SMALL_METHODS)
def test_pure_noise_scores_at_chance(cli, tmp_path, method):
    rng = np.random.default_rng(5)
    for name, rows in (("train", 100), ("test", 1000)):
        wb.write(pd.DataFrame(rng.random((rows, 60))).assign(y=rng.permutation(rows) % 2), tmp_path / f"{name}.csv")
    budget = () if method == "chi2-corr" else ("--max-evaluations", 100)
    done = cli(
        "select",
        tmp_path / "train.csv",
        "--test",
        tmp_path / "test.csv",
        "--method",
        method,
        *budget,
        "--out",
        tmp_path / "run",
        "--json",
    )
    assert json.loads(done.stdout)["test"]["accuracy"] == pytest.approx(0.5, abs=0.05)  # Three standard errors.


def test_a_row_of_units_in_new_rows_is_refused(cli, pair, finished_run, tmp_path):
    header, *rows = pair[-1].read_text().splitlines()
    pair[-1].write_text("\n".join([header, ",".join(["ms"] * len(header.split(","))), *rows]))
    for command in (("select", *pair, "--out", tmp_path / "run"), ("predict", finished_run, pair[-1])):
        done = cli(*command)
        assert (done.returncode, "line 2" in done.stderr, "'ms' is not a number" in done.stderr) == (2, True, True)


def test_a_repeat_is_the_run_with_that_seed(cli, pair, tmp_path):
    cli("select", pair[0], *SMALL, "--repeats", 3, "--outer-folds", 2, "--out", tmp_path / "all")
    cli("select", pair[0], *SMALL, "--seed", derived_seeds(0, 3)[2], "--out", tmp_path / "third")
    result, third = result_of(tmp_path / "all"), result_of(tmp_path / "third")
    runs = result["repeats"]["runs"]
    assert (runs[2]["selected"], runs[2]["accuracy"]) == (third["selected"], third["test"]["accuracy"])
    assert sum(result["repeats"]["frequency"].values()) == pytest.approx(
        np.mean([len(run["selected"]) for run in runs])
    )
    assert sum(fold["rows"] for fold in result["outer_folds"]["runs"]) == 200


def test_another_search_and_learner(cli, pair, tmp_path):
    options = (
        "--search",
        "forward",
        "--learner",
        "J48 -C 0.1",
        "--max-features",
        2,
        "--metric",
        "accuracy=1,mcc=1",
    )
    result = json.loads(cli("select", *pair, *options, "--folds", 2, "--out", tmp_path / "run", "--json").stdout)
    assert result["scheme"].startswith("weka.classifiers.trees.J48 -C 0.1")
    assert [entry["size"] for entry in result["search"]["best_by_size"]] == [1, 2]


@pytest.mark.skipif(not shutil.which("octave"), reason="needs GNU Octave")
def test_octave_repeats_the_final_evaluation(finished_run):
    done = subprocess.run(
        ["octave", "--no-gui", "--norc", finished_run / "matlab" / "goa_knn.m"],
        capture_output=True,
        text=True,
    )
    accuracy = float(done.stdout.rpartition("Accuracy:")[2])
    assert accuracy == pytest.approx(result_of(finished_run)["test"]["accuracy"], abs=0.01)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (None, (), "no file"),
        ("", (), "empty"),
        ("a,y\n1,p\n2,q\n3,p\n4,q\n", ("--target", "nope"), "nope"),
        ("a,y\n1,p\n2,p\n3,p\n4,p\n", (), "one class"),
        ("a,y\n1,0.5\n2,0.7\n3,0.1\n4,0.2\n", (), "class"),
        ("a,y\n1,p\n2,q\n3,p\n4,q\n", ("--learner", "J84"), "J48"),
        ("a,y\n1,p\n2,q\n3,p\n4,q\n", ("--method", "chi2-corr", "--search", "ga"), "--search"),
        ("a,y\n1,p\n2,q\n3,p\n4,q\n", ("--keep", "b"), "'b'"),
        ("a,y\n1,p\n2,q\n3,p\n4,q\n", ("--jobs", "0"), "jobs"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(cli, tmp_path, text, options, message):
    if text is not None:
        (tmp_path / "data.csv").write_text(text)
    done = cli("select", tmp_path / "data.csv", *options, "--out", tmp_path / "run")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr.partition("Error: ")[2]
    assert not (tmp_path / "run").exists()
