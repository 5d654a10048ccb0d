"""released/ has a run folder, on synthetic data, in each format that was ever released. Never rewrite them."""

import shutil
from pathlib import Path

import pytest

import wekabridge as wb


@pytest.mark.parametrize("stored", sorted(Path(__file__).with_name("released").iterdir()), ids=lambda path: path.name)
def test_a_stored_run_still_opens_verifies_predicts_and_reports(cli, stored, tmp_path):
    run = wb.open_run(shutil.copytree(stored, tmp_path / "run"))
    assert cli("verify", run.path).returncode == 0
    rows = wb.read(run.path / "synthetic.csv")
    assert (run.predict(rows.frame)["predicted"].astype(str) == rows.y.astype(str)).mean() > 0.7
    wb.report.write_report(run)
    assert run.selected[0] in (run.path / "report.html").read_text(encoding="utf-8")
