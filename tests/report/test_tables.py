import csv
import json
import shutil
import subprocess

import pandas as pd
import pytest

import wekabridge as wb
from tests.report.made_up import AWKWARD, saved
from wekabridge.report.text import figure_text


def test_the_tables_hold_the_runs_numbers(run):
    tables, test = wb.report.tables(run.path), run.result["test"]
    assert list(tables["result"]["accuracy"]) == [test["accuracy"], run.result["baseline"]["accuracy"]]
    assert tables["confusion"].set_index("actual").to_numpy().tolist() == test["confusion"]
    assert list(tables["rankings"]["feature"]) == run.result["stages"]["borda top"]
    assert tables["sizes"].to_dict("records") == run.result["search"]["best_by_size"]
    assert tables["frequency"].set_index("feature")["repeats"].to_dict() == run.result["repeats"]["frequency"]
    for name in ("precision", "recall", "F1", "AUC"):
        assert tables["classes"][name].notna().all()


def test_agreement_is_spearmans_correlation(run):
    scores = pd.DataFrame({name: pd.Series(range(len(it)), list(it)) for name, it in run.result["rankings"].items()})
    agreement = wb.report.tables(run)["agreement"].set_index("ranking")
    assert agreement.to_numpy() == pytest.approx(scores.corr("spearman").to_numpy())


def test_a_papers_table_has_means_and_deviations(study):
    table = wb.report.tables(study)["paper-searches"].set_index(["row", "source"])
    assert list(table["accuracy"]) == pytest.approx([0.995, 0.997, 0.97, 0.5])
    assert table.loc[("GOA", "held out"), "accuracy sd"] == pytest.approx(0.02 / 2**0.5)
    assert pd.isna(table.loc[("GOA", "published"), "accuracy sd"])


def test_every_table_is_written_and_a_spreadsheet_gets_no_formula(run):
    written = {path.name for path in (run.path / "tables").iterdir()}
    assert written == {f"{name}.{kind}" for name in wb.report.tables(run) for kind in ("csv", "tex")}
    rankings, sizes = (
        list(csv.DictReader((run.path / "tables" / name).read_text(encoding="utf-8").splitlines()))
        for name in ("rankings.csv", "sizes.csv")
    )
    assert {row["feature"] for row in rankings} == set(AWKWARD) - {"=1+1"} | {"'=1+1"}
    assert json.loads(sizes[-1]["features"]) == run.result["search"]["best_by_size"][-1]["features"]


def test_markdown_renders_to_the_same_names(run):
    from markdown_it import MarkdownIt

    tokens = MarkdownIt().enable("table").parse(wb.report.markdown_tables(run, ["rankings"]))
    cells = {
        "".join(part.content for part in token.children if part.type == "text") for token in tokens if token.children
    }
    assert set(AWKWARD) <= cells


def test_a_studys_markdown_is_its_papers_tables(study):
    text = wb.report.markdown_tables(study)
    assert "| GOA | published | 16 | 99.5% | 0.5% |" in text
    assert "|  | held out | 12.5 ± 19.1 | 97.00% ± 12.71 |" in text
    assert "Confusion" not in text
    with pytest.raises(wb.SettingError, match=r"no table 'searches'.*paper-searches"):
        wb.report.markdown_tables(study, ["searches"])


def test_latex_is_escaped(run):
    text = wb.report.latex_tables(run, ["rankings"])
    assert r"a\&b\%c\#d\{e\}\textbackslash{}input\textbar{}\textasciitilde{}\textasciicircum{} &" in text
    assert "\n{[}bold{]}x" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(study, tmp_path):
    body = wb.report.latex_tables(study, wb.report.tables(study))
    for foreign in ("流量 प्रवाह", "攻撃"):  # These need XeLaTeX and a font.
        body = body.replace(foreign, "x")
    rules = "".join(rf"\let\{name}rule\hline" for name in ("top", "mid", "bottom"))
    document = f"\\documentclass{{article}}{rules}\\begin{{document}}\n{body}\\end{{document}}"
    (tmp_path / "all.tex").write_text(document, encoding="utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout[-600:]


def test_rounding_never_claims_a_perfect_score():
    assert [figure_text("rate", value) for value in (1.0, 0.99999, 0.0)] == [
        "100.00%",
        "99.9990%",
        "0.00%",
    ]


def test_the_terminal_gets_the_result(run, capsys):
    wb.report.show_run(run)
    out = capsys.readouterr().out
    expected = ["hybfs", "quick", run.result["scheme"], "Weka confirmed", "2 repeats", "2 outer folds"]
    for text in (
        *expected,
        *run.selected,
        f"{run.result['test']['accuracy']:.2%}",
        str(run.path / "report.html"),
    ):
        assert text in out


def test_the_terminal_gets_a_studys_tables(study, capsys):
    wb.report.show_run(study)
    out = capsys.readouterr().out
    for text in ("quick", "published", "99.5%", "97.00% ± 12.71", "rate 8", "2 seeds"):
        assert text in out


def test_a_score_that_weka_disputes_is_never_called_confirmed(run, tmp_path, capsys):
    disputed = saved(tmp_path, run.result | {"search": run.result["search"] | {"weka_score": 0.125}})
    wb.report.show_run(disputed)
    assert "did NOT confirm" in capsys.readouterr().out
    assert "Weka did not confirm" in wb.report.write_report(disputed).read_text(encoding="utf-8")


def test_names_never_drive_the_terminal(run, tmp_path, capsys):
    from wekabridge.report.terminal import show_table

    name = "\x1b[2J\x9b[red]\u202e"
    renamed = json.loads(json.dumps(run.result).replace("<script>", json.dumps(name)[1:-1]))
    wb.report.show_run(saved(tmp_path, renamed))
    show_table(pd.DataFrame({name: [name]}), name)
    out = capsys.readouterr().out
    assert out.count(r"\x1b[2J\x9b[red]\u202e") >= 4
    assert not set(out) & set("\x1b\x9b\u202e")


def test_a_wide_table_is_cut_to_fit_the_terminal(study, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    wb.report.show_run(study)
    lines = capsys.readouterr().out.splitlines()
    assert 50 < max(len(line) for line in lines if line.startswith("─")) <= 80
    assert sum(line.startswith("GOA ") for line in lines) > 1
