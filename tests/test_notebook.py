from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.slow
def test_the_tour_runs_and_shows_tables_and_pictures(monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    monkeypatch.setenv("PYTHONPATH", str(DOCS.parent))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(DOCS / "tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(DOCS), timeout=240)

    def shown(code):
        (cell,) = (cell for cell in notebook.cells if code in cell.source)
        return cell.outputs[-1].data

    for code in ("wb.read(", "wb.evaluate_fitted(", "wb.Experiment(", "wb.select("):
        assert "<table" in shown(code)["text/html"]
    assert "<svg" in str(shown("wb.classifiers.J48("))
    assert "image/png" in shown("plot_roc")
    assert "All 3 figures match" in shown("wb.replay(")["text/html"]
