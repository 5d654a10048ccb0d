import json

import pytest

import wekabridge as wb

HINTS = ("--decimal", ",", "--type", "day=date:%d/%m/%Y")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """A CSV file that could be read in two ways, and the right reading of it as ARFF."""
    monkeypatch.chdir(tmp_path)
    rows = [f"{1 + row % 2}.{row:03};0{1 + row % 9}/02/2024;{'ab'[row % 2]}" for row in range(1, 41)]
    (tmp_path / "doubtful.csv").write_text("\n".join(["mass;day;kind", *rows]))
    wb.write(wb.read("doubtful.csv", decimal=",", types={"day": "date:%d/%m/%Y"}), "clean.arff")


@pytest.mark.parametrize(
    "command",
    [
        "rank {}",
        "evaluate {} --scheme OneR",
        "evaluate clean.arff --test {} --scheme OneR",
        "evaluate {} --test clean.arff --scheme OneR",
        "predict m.model {}",
    ],
)
def test_hints_give_the_clean_files_result(cli, command):
    cli("evaluate", "clean.arff", "--scheme", "OneR", "--save", "m.model")
    doubtful = command.format("doubtful.csv").split()
    assert cli(*doubtful).returncode == 2
    hinted, clean = cli(*doubtful, *HINTS), cli(*command.format("clean.arff").split())
    assert (hinted.returncode, hinted.stdout) == (0, clean.stdout), hinted.stderr


def test_a_hint_that_no_file_can_use_is_refused(cli):
    assert "does not apply" in cli("evaluate", "doubtful.csv", "--scheme", "OneR", "--sheet", "2024").stderr


def test_a_run_is_not_resumed_under_another_reading(cli):
    command = ("select", "doubtful.csv", "--method", "chi2-corr", "--drop", "day", "--out", "run")
    assert cli(*command, "--decimal", ",").returncode == 0
    assert "other data" in cli(*command, "--decimal", ".", "--resume").stderr


def test_an_experiment_drops_a_column_where_it_occurs(cli, samples):
    command = ("experiment", "doubtful.csv", samples / "breast-cancer.arff", "--scheme", "OneR", "--runs", 1, "--json")
    done = cli(*command, "--decimal", ",", "--drop", "day")
    assert len(json.loads(done.stdout)["results"]) == 2
    assert "Did you mean 'day'" in cli(*command, "--decimal", ",", "--drop", "dayy", "--drop", "day").stderr
