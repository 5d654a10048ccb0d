import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest

import wekabridge as wb
from wekabridge.datasets import synthetic_flows
from wekabridge.runs import statistics

pytestmark = pytest.mark.filterwarnings("ignore:Features .* are constant", "ignore:invalid value")

TIMES = ["select_seconds", "train_seconds", "test_seconds"]
LEARNERS = {"tree": "J48", "<i>Bayes_1": "NaiveBayes"}


class Counting(SelectKBest):
    fits = 0

    def fit(self, X, y):
        Counting.fits += 1
        if self.k == 13:
            raise ZeroDivisionError("unlucky")
        if self.k == 7 and Counting.fits == 3:
            raise KeyboardInterrupt
        return super().fit(X, y)


def flows(seed):
    frame = synthetic_flows(60, seed).frame
    return frame[[*frame.columns[:14], "label"]]


@pytest.fixture(scope="module")
def data():
    return {"one": flows(1), "two": (flows(2), flows(3))}


@pytest.fixture(scope="module")
def study(data, tmp_path_factory):
    selectors = {
        "all": None,
        "top": Counting(k=2),
        "bad": Counting(k=13),
        "search": "wrapper search=random max_evaluations=3 folds=2",
    }
    return wb.compare(data, selectors, LEARNERS, 2, tmp_path_factory.mktemp("study"), n_jobs=1)


def test_a_cell_is_what_select_gives(study, data):
    cell = study.scores.query("data == 'one' and selector == 'top' and learner == 'tree' and repeat == 2").iloc[0]
    run = wb.select(data["one"], Counting(k=2), "J48", seed=int(cell["seed"]))
    assert (cell["selected"], cell["accuracy"], cell["macro_f1"]) == (run.selected, *run.scores.iloc[0, 1:3])


def test_a_failed_cell_sinks_no_other(study):
    assert set(study.scores.dropna(subset="error")["selector"]) == {"bad"}
    assert study.scores["accuracy"].count() == 24
    assert list(study.by_data_set.columns) == ["all", "top", "search"]
    page = (study.path / "report.html").read_text(encoding="utf-8")
    assert ("ZeroDivisionError: unlucky" in page, "too few for a test" in page, "<i>" in page) == (True, True, False)


def test_seeds_on_one_test_file_are_no_evidence(study):
    verdicts = study.t_tests.query("selector != 'bad'").groupby("data")["verdict"].agg(set)
    assert (verdicts["two"], "untested" in verdicts["one"]) == ({"untested"}, False)


def test_a_subset_is_selected_once_unless_the_selector_wraps_the_learner(study):
    choices = list((study.path / "archives").glob("choice-*.json"))
    assert len(choices) == 2 * 2 * (1 + 1 + 2)  # Data sets, repeats, and all, top and a search for each learner.


def test_the_folder_opens_with_its_tables_and_figures(study):
    assert wb.open_study(study.path).scores.equals(study.scores)
    assert {path.name for path in (study.path / "figures").iterdir()} >= {"critical-difference.pdf", "fronts-2.pdf"}
    assert len(pd.read_csv(study.path / "tables" / "scores.csv")) == 32
    with pytest.raises(wb.RunError, match="open_study"):
        wb.open_run(study.path)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(study, tmp_path):
    body = wb.report.latex_tables(study, wb.report.tables(study))
    rules = "".join(rf"\let\{name}rule\hline" for name in ("top", "mid", "bottom"))
    (tmp_path / "all.tex").write_text(
        f"\\documentclass{{article}}{rules}\\begin{{document}}\n{body}\\end{{document}}", "utf-8"
    )
    assert (
        subprocess.run(
            ["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, input=b""
        ).returncode
        == 0
    )


@pytest.mark.slow
def test_plain_weka_confirms_a_sample_and_a_changed_cell_is_found(study, tmp_path):
    folder = shutil.copytree(study.path, tmp_path / "study")
    result = json.loads((folder / "result.json").read_text(encoding="utf-8"))
    result["cells"][1]["measurement"]["scores"]["macro_f1"] = 0.999
    (folder / "result.json").write_text(json.dumps(result))
    found = wb.verify(folder)
    assert (found.in_weka, [check.check for check in found.checks if not check.passed]) == (6, ["the cells"])


@pytest.mark.slow
def test_an_interrupted_study_goes_on_and_an_extended_one_computes_only_new_cells(data, tmp_path):
    def compare(selectors, **options):
        return wb.compare({"one": data["one"]}, selectors, {"tree": "J48"}, 2, n_jobs=1, outer_folds=2, **options)

    Counting.fits, selectors = 0, {"seven": Counting(k=7)}
    with pytest.raises(KeyboardInterrupt):
        compare(selectors, out=tmp_path)
    compare(selectors, out=tmp_path)
    assert Counting.fits == 5
    extended = compare(selectors := selectors | {"two": Counting(k=2)}, out=tmp_path)
    assert Counting.fits == 9
    assert extended.scores.drop(columns=TIMES).equals(compare(selectors).scores.drop(columns=TIMES))
    with pytest.raises(wb.RunError, match="another 'two'"):
        compare(selectors | {"two": Counting(k=3)}, out=tmp_path)


def test_identical_methods_do_not_differ():
    data = {str(seed): flows(seed) for seed in range(6)}
    study = wb.compare(data, dict.fromkeys("abc", SelectKBest(k=2)), {"stump": "DecisionStump"}, 2, n_jobs=1)
    assert set(study.t_tests["verdict"]) == {"tie"}
    assert (study.friedman.p_value, set(study.wilcoxon["p_holm"])) == (1, {1})


PLAN = """
repeats = 2
rows = 45
[data]
flows = "flows.csv"
[selectors]
all = "all"
top = "sklearn.feature_selection:SelectKBest k=2"
[learners]
tree = "sklearn.tree:DecisionTreeClassifier max_depth=2"
"""


def test_the_command_runs_a_plan(cli, data, tmp_path):
    wb.write(data["one"], tmp_path / "flows.csv")
    (tmp_path / "plan.toml").write_text(PLAN)
    done = cli("compare", tmp_path / "plan.toml", "--out", tmp_path / "study")
    assert (done.returncode, "Wins, ties and losses" in done.stdout) == (0, True), done.stderr
    assert set(wb.open_study(tmp_path / "study").scores["test_rows"]) == {15}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("repeats", "repeat", "wrong at repeat"),
        ("rows = 45", "rows = ", "not TOML"),
        ("rows = 45", "metric = 'f2'", "'f2'"),
        ("rows = 45", "metric = 'cost'", "cost matrix"),
        ("flows.csv", "absent.csv", "absent.csv"),
        ('"all"', '"goa"', "The selector 'all'"),
        ("sklearn.tree:DecisionTreeClassifier max_depth=2", "J84", "J48"),
    ],
)
def test_a_bad_plan_is_refused_before_any_work(cli, data, tmp_path, old, new, message):
    wb.write(data["one"], tmp_path / "flows.csv")
    (tmp_path / "plan.toml").write_text(PLAN.replace(old, new))
    done = cli("compare", tmp_path / "plan.toml", "--out", tmp_path / "study")
    assert (done.returncode, message in done.stderr, (tmp_path / "study").exists()) == (2, True, False), done.stderr


def test_friedman_and_nemenyi_match_a_worked_example():
    """Ranks 1, 2, 3 in five sets and 2, 1, 3 in one: sums 7, 11, 18, so 12 / 72 * (49 + 121 + 324) - 72."""
    found = statistics.friedman(pd.DataFrame([[3, 2, 1]] * 5 + [[2, 3, 1]], columns=list("abc")))
    assert list(found.ranks) == pytest.approx([7 / 6, 11 / 6, 3])
    assert (found.statistic, found.p_value) == pytest.approx((31 / 3, np.exp(-31 / 6)))
    assert found.critical_difference == pytest.approx(2.343 * (3 * 4 / 36) ** 0.5, abs=1e-3)  # Demšar's q for three.


def test_friedman_with_ties_is_scipys():
    from scipy.stats import friedmanchisquare

    scores = pd.DataFrame(np.random.default_rng(0).integers(0, 4, (9, 4)))
    assert statistics.friedman(scores)[1:3] == pytest.approx(tuple(friedmanchisquare(*scores.T.to_numpy())))


def test_wilcoxon_and_holm_match_a_worked_example():
    """Of the 64 patterns of six signs, two are as one-sided as a's lead over b, and four as its lead over c."""
    gaps = np.arange(1.0, 7)
    table = statistics.wilcoxon_holm(pd.DataFrame({"a": 0 * gaps, "b": -10 * gaps, "c": [1, *-gaps[1:]]}))
    assert list(table["p"]) == pytest.approx([2 / 64, 4 / 64, 2 / 64])
    assert list(table["p_holm"]) == pytest.approx([6 / 64] * 3)
    assert statistics.holm([0.04, np.nan, 0.01]) == pytest.approx([0.04, np.nan, 0.02], nan_ok=True)


def test_the_corrected_t_test_matches_a_worked_example_and_weka():
    """Mean 2, variance 1, three splits: t = 2 / sqrt(1/3 + 1/2), and with two degrees p = 1 - t / sqrt(2 + t²)."""
    from wekabridge.bridge.experiment import corrected_t_test

    t = 2 / (5 / 6) ** 0.5
    p, low, high = statistics.corrected_t_test([1, 2, 3], 0.5)
    assert (p, (high - low) / 2) == pytest.approx((1 - t / (2 + t * t) ** 0.5, 4.303 * (5 / 6) ** 0.5), rel=1e-3)
    assert p == pytest.approx(corrected_t_test(np.arange(1.0, 4), np.zeros(3), 0.5, 0.05)[0])


@pytest.mark.parametrize("selector", [None, Counting(k=13)], ids=["one cell", "only a failure"])
@pytest.mark.slow
def test_the_smallest_study_has_a_report(data, tmp_path, capsys, selector):
    study = wb.compare({"one": data["one"]}, {"only": selector}, {"tree": "J48"}, 1, tmp_path)
    wb.report.show_run(study)
    assert ("too few" in capsys.readouterr().out, study.friedman, len(study.summary)) == (True, None, 1)
