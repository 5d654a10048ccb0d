"""Scores of `select` that could flatter, and `verify` of a record that was changed."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

QUICK = ("--search", "random", "--max-evaluations", 12, "--folds", 3, "--jobs", 1)


@pytest.fixture
def select(cli, tmp_path):
    """Run the command on a frame or a file, and give what it printed and its result.json."""

    def run(data, *options):
        if isinstance(data, pd.DataFrame):
            data.to_csv(tmp_path / "data.csv", index=False)
        done = cli(
            "select",
            tmp_path / "data.csv" if isinstance(data, pd.DataFrame) else data,
            *options,
            "--out",
            tmp_path / "run",
        )
        result = tmp_path / "run" / "result.json"
        return done, json.loads(result.read_text(encoding="utf-8")) if result.exists() else None

    return run


def noise(rows, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(rows, 5))).add_prefix("x").assign(y=rng.permutation(["a", "b"] * (rows // 2)))


def planted(kind):
    rng = np.random.default_rng(1)
    if kind == "copies":
        return noise(100).sample(frac=4, replace=True, random_state=0)
    if kind == "group id":
        frame = noise(100).loc[np.arange(400) // 4].reset_index(names="patient_id")
        frame.iloc[:, 1:-1] += rng.normal(0, 0.01, (400, 5))
        return frame
    frame = noise(400).sort_values("y")
    frame.insert(0, *(("id", range(400)) if kind == "id" else ("verdict", frame["y"].map({"a": "pass", "b": "block"}))))
    return frame


@pytest.mark.parametrize("kind", ["id", "group id", "second label", "copies"])
def test_noise_with_a_planted_shortcut_scores_at_chance(select, kind):
    done, result = select(planted(kind), *QUICK)
    if done.returncode == 2:
        assert "--drop" in done.stderr
        return
    assert set(result["features"]) == {"x0", "x1", "x2", "x3", "x4"}
    assert max(result["test"]["accuracy"], result["search"]["score"]) < 0.75
    assert "no better than guessing" in done.stdout


def test_a_second_label_is_left_out_and_named_unless_kept(select, cases, tmp_path):
    done, result = select(cases / "second-label-column.csv", *QUICK)
    [name] = [finding["column"] for finding in result["audit"] if finding["kind"] == "leak"]
    assert (name in result["features"], name in done.stdout) == (False, True)
    shutil.rmtree(tmp_path / "run")
    done, result = select(cases / "second-label-column.csv", *QUICK, "--keep", name)
    assert (name in result["selected"], "audit doubts" in done.stdout) == (True, True)


def test_a_small_nominal_table_is_not_split_by_its_few_combinations(select):
    frame = pd.DataFrame(np.random.default_rng(0).choice(["p", "q", "r"], (600, 3)), columns=list("uvw"))
    frame["y"] = np.where((frame["u"] == frame["v"]) ^ (frame["w"] == "p"), "yes", "no")
    done, result = select(frame, "--search", "backward", "--learner", "IBk", "--folds", 3)
    assert result["test"]["accuracy"] == 1
    assert "never saw" not in done.stdout


@pytest.mark.parametrize("shared", [30, 100])
def test_a_test_files_overlap_is_given_with_the_score_without_it(select, tmp_path, shared):
    train = noise(100)
    pd.concat([train[:shared], noise(100, seed=5)[shared:]]).to_csv(tmp_path / "test.csv", index=False)
    done, result = select(train, "--test", tmp_path / "test.csv", *QUICK, "--learner", "IBk")
    assert (f"{shared} repeat a training row" in done.stdout, "never saw" in done.stdout) == (True, False)
    if shared == 100:
        assert "say nothing about new rows" in done.stdout
    else:
        honest = result["comparison"]["overlap"]["test"]["accuracy"]
        assert honest == pytest.approx((result["test"]["accuracy"] * 100 - 30) / 70)
        assert f"{honest:.2%}" in done.stdout


def test_guessing_the_commonest_class_is_called_that(select, cases):
    done, _ = select(cases / "imbalanced.csv", *QUICK, "--learner", "ZeroR")
    for words in ("macro-F1", "balanced accuracy", "Always guessing", "no better than guessing"):
        assert words in done.stdout


def test_a_difference_has_its_interval(select, samples, tmp_path):
    done, result = select(samples / "breast-cancer.arff", *QUICK)
    difference = result["comparison"]["over_all_features"]["accuracy"]
    assert difference["value"] == pytest.approx(result["test"]["accuracy"] - result["baseline"]["accuracy"])
    assert difference["low"] < difference["value"] < difference["high"]
    page = (tmp_path / "run" / "report.html").read_text(encoding="utf-8")
    assert f" to {difference['high'] * 100:+.2f} at 95%" in page
    assert "95%" in done.stdout


def test_each_outer_fold_has_its_own_seed(select):
    _, result = select(noise(60), "--search", "random", "--max-evaluations", 1, "--outer-folds", 4, "--repeats", 2)
    seeds = [run["seed"] for part in ("repeats", "outer_folds") for run in result[part]["runs"]]
    assert len(set(seeds)) == 6
    assert result["outer_folds"]["stability"] < 0.9


def test_a_wide_table_gives_no_warning_of_pandas(select, recwarn):
    frame = pd.DataFrame(np.random.default_rng(0).random((40, 150))).add_prefix("x").assign(y=["a", "b"] * 20)
    done, _ = select(frame, "--method", "goa-knn", "--max-evaluations", 30, "--folds", 2)
    assert (done.returncode, [each for each in recwarn if each.category is pd.errors.PerformanceWarning]) == (0, [])


EDITS = {
    "a lower accuracy": ("test.accuracy", 0.5),
    "another MCC": ("baseline.mcc", 0.1),
    "other features": ("selected", ["jitter"]),
    "another area": ("test.per_class.attack.area_under_roc", 0.99),
    "another curve": ("test.roc.0.true_positive_rate.1", 0.7),
    "other labels": ("target", "flag"),
    "more rows": ("rows.train", 3000),
}


@pytest.mark.parametrize(
    "edit", [each if at < 1 else pytest.param(each, marks=pytest.mark.slow) for at, each in enumerate(EDITS)]
)
def test_verify_finds_a_changed_figure_or_name_in_format_1(cli, tmp_path, edit):
    folder = shutil.copytree(Path(__file__).parents[1] / "runs" / "released" / "format-1", tmp_path / "run")
    result = part = json.loads((folder / "result.json").read_text())
    *parents, last = (int(key) if key.isdigit() else key for key in EDITS[edit][0].split("."))
    for key in parents:
        part = part[key]
    part[last] = EDITS[edit][1]
    (folder / "result.json").write_text(json.dumps(result))
    assert cli("verify", folder).returncode == 1
