"""released/ has a folder of each kind, on synthetic data, in each format that was ever released. Never rewrite them."""

import shutil
from pathlib import Path

import pytest

import wekabridge as wb

RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize("stored", sorted(RELEASED.glob("format-?")), ids=lambda path: path.name)
def test_a_stored_run_still_opens_verifies_predicts_and_reports(cli, stored, tmp_path):
    run = wb.open_run(shutil.copytree(stored, tmp_path / "run"))
    assert cli("verify", run.path).returncode == 0
    rows = wb.read(run.path / "synthetic.csv")
    assert (run.predict(rows.frame)["predicted"].astype(str) == rows.y.astype(str)).mean() > 0.7
    wb.report.write_report(run)
    assert run.selected[0] in (run.path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("stored", sorted(RELEASED.glob("format-?-study")), ids=lambda path: path.name)
def test_a_stored_study_still_opens_and_verifies_and_its_cells_are_used_again(cli, stored, tmp_path):
    study = wb.open_study(shutil.copytree(stored, tmp_path / "study"))
    assert wb.verify(study)
    again = wb.compare(**wb.read_plan(study.path / "plan.toml"), out=study.path)
    assert again.scores.equals(study.scores)  # Even the times, which only saved cells can repeat.


@pytest.fixture
def unfinished(tmp_path, monkeypatch):
    """The run of format 1 as a kill would have left it, and its own command."""
    folder = shutil.copytree(RELEASED / "format-1", tmp_path / "format-1")
    finished = wb.open_run(folder).result
    shutil.copy(folder / "synthetic.csv", tmp_path)
    (folder / "result.json").unlink()
    monkeypatch.chdir(tmp_path)
    return finished, [*finished["command"][1:], "--resume"]


@pytest.mark.slow
def test_an_unfinished_run_of_format_1_resumes_to_its_result(cli, unfinished):
    finished, command = unfinished
    assert "folds 3, not 4" in cli(*command, "--folds", 4).stderr
    assert cli(*command).returncode == 0
    resumed = wb.open_run("format-1").result
    assert (resumed["selected"], resumed["search"]["score"]) == (finished["selected"], finished["search"]["score"])
    assert cli("verify", "format-1").returncode == 0


def test_an_unfinished_run_of_format_1_refuses_other_data(cli, unfinished):
    Path("synthetic.csv").write_text(Path("synthetic.csv").read_text().replace("normal\n", "attack\n", 1))
    assert "other data" in cli(*unfinished[1]).stderr
