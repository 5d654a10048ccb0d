"""Each recipe on synthetic and on real data, with its sizes cut down so that it runs in seconds."""

import json
from pathlib import Path

import pandas as pd
import pytest

import wekabridge as wb
from tests.studies.synthetic_sets import write_all
from wekabridge.selection.methods import base, presets
from wekabridge.studies.papers import PAPERS, chi2_corr, ga_mi, goa_knn, hybfs
from wekabridge.studies.samples import draw_apart


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(base, "budget_for", lambda *_: presets.Budget(evaluations=4, test_rows=500))
    monkeypatch.setattr(goa_knn, "COUNTS", dict.fromkeys(goa_knn.COUNTS, (10, 10)))
    monkeypatch.setattr(chi2_corr, "ROWS", 300)
    monkeypatch.setattr(ga_mi, "UNSW_COUNTS", dict.fromkeys(ga_mi.UNSW_COUNTS, (4, 5)))
    monkeypatch.setattr(ga_mi, "KDD_ROWS", (30, 100))
    monkeypatch.setattr(hybfs, "QUICK_ROWS", 240)
    monkeypatch.setattr(hybfs, "QUICK_SEARCH", {"search_rows": 160, "max_evaluations": 4})
    monkeypatch.setattr(hybfs, "QUICK_FORWARD_EVALUATIONS", 80)


def accuracies(run):
    """By table, row and source. What scikit-learn decides is left out, since it differs between its releases."""
    return {
        f"{table.name}: {cell.row}, {cell.source}, {cell.figure}": round(cell.values[0], 4)
        for table in run.record.study.tables
        for cell in table.cells
        if cell.source != "published" and cell.figure in ("accuracy", "k = 3", "share of rows")
        if cell.row != "compact" and table.name != "listed-network"
    }


@pytest.mark.filterwarnings("ignore:Got `batch_size`")
@pytest.mark.usefixtures("small")
@pytest.mark.parametrize("paper", PAPERS)
def test_a_recipe_keeps_its_figures_on_synthetic_rows(paper, tmp_path):
    """After a wanted change to a recipe, write its `accuracies` to pinned.json again."""
    write_all(tmp_path)
    run = wb.reproduce(paper, tmp_path, readings=True, n_jobs=1)
    assert accuracies(run) == json.loads(Path(__file__).with_name("pinned.json").read_text())[paper]
    assert any("compact" in table.rows for table in run.record.study.tables)


@pytest.mark.slow
@pytest.mark.usefixtures("small")
@pytest.mark.parametrize("paper", PAPERS)
def test_every_published_cell_has_ours_beside_it(cli, real_data, tmp_path, paper):
    repeats = 2 if paper == "chi2-corr" else 1
    done = cli("reproduce", paper, "--data-dir", real_data, "--repeats", repeats, "--out", tmp_path, "--json")
    assert done.returncode == 0, done.stderr
    for table in json.loads(done.stdout)["study"]["tables"]:
        cells = {(cell["row"], cell["figure"], cell["source"]): cell["values"] for cell in table["cells"]}
        assert cells
        for row, figure, _ in [key for key in cells if key[2] == "published"]:
            assert len(cells[row, figure, "as described"]) == len(cells[row, figure, "held out"]) == repeats
    result = json.loads(done.stdout)
    result["study"]["tables"][1]["cells"][-1]["values"][0] += 0.01 * (paper == "chi2-corr")
    (tmp_path / "result.json").write_text(json.dumps(result))
    failed = [check.check for check in wb.verify(tmp_path).checks if not check.passed]
    assert failed == ["the paper's tables"] * (paper == "chi2-corr")  # Only its cell was tampered with.


def test_missing_data_is_named(cli, tmp_path):
    done = cli("reproduce", "goa-knn", "--data-dir", tmp_path, "--out", tmp_path / "run")
    assert (done.returncode, "KDDTrain+.txt" in done.stderr, (tmp_path / "run").exists()) == (2, True, False)


def test_samples_share_no_row_and_a_short_family_serves_training_first():
    families = pd.Series(["dos"] * 20 + ["worm"] * 3 + ["other"] * 5)
    train, test = draw_apart(families, {"dos": (8, 5), "worm": (2, 4)}, seed=0)
    assert not set(train) & set(test)
    assert families[train].value_counts().to_dict() == {"dos": 8, "worm": 2}
    assert families[test].value_counts().to_dict() == {"dos": 5, "worm": 1}
