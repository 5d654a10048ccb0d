import html
import re
import shlex
import subprocess
import sys

import matplotlib
import pytest

import wekabridge as wb
from tests.report.made_up import AWKWARD, CLASSES, resized, saved


def page_of(run):
    return (run.path / "report.html").read_text(encoding="utf-8")


def sections_of(run):
    return re.findall(r'<section id="(\w+)"', page_of(run))


def test_the_result_comes_first_and_what_a_run_lacks_is_left_out(run, filter_run, study):
    assert sections_of(run) == ["result", "search", "rankings", "stages", "errors", "spread", "data", "again"]
    assert sections_of(filter_run) == ["result", "rankings", "stages", "errors", "data", "again"]
    assert sections_of(study)[:2] == ["paper", "result"]
    assert f"{run.result['test']['accuracy']:.2%}</b>accuracy" in page_of(run)


def test_names_stay_text_in_the_plots(run):
    drawn = [html.unescape(text) for text in re.findall(r"<text[^>]*>([^<]*)</text>", page_of(run))]
    assert {name for name in (*AWKWARD, *CLASSES) if len(name) <= 30} <= set(drawn)
    assert {text.partition(": ")[2] for text in drawn if text.startswith("AUC")} == set(CLASSES)
    assert "<script" not in page_of(run)


def test_the_command_can_be_pasted_into_a_shell(run):
    assert shlex.split(html.unescape(re.search("<pre>(.*?)</pre>", page_of(run))[1])) == run.result["command"]


def test_only_figures_worse_than_published_are_marked(study):
    assert re.findall(r'<small class="worse">(.*?)<', page_of(study)) == ["▼ 2.50", "▲ 2.50"]
    for text in (
        "97.00%<small>± 12.71",
        'published">99.5%<',
        "The search sees the test rows.",
        "Drew 5 rows.",
    ):
        assert text in page_of(study)


@pytest.mark.filterwarnings("error")
def test_the_page_neither_depends_on_nor_changes_matplotlibs_settings(run, tmp_path):
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}):
        before = dict(matplotlib.rcParams.copy())
        path = wb.report.write_report(saved(tmp_path, run.result))
        assert dict(matplotlib.rcParams.copy()) == before
    assert path.read_text(encoding="utf-8") == page_of(run)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("features", "classes"), [(1, 2), (2, 20), (2000, 100)])
def test_any_size_gives_a_modest_page(run, tmp_path, features, classes):
    made = saved(tmp_path, resized(run.result, features, classes))
    assert wb.report.write_report(made).stat().st_size < 1_000_000
    assert f"feature {features - 1}<" in page_of(made)
    assert len(wb.report.tables(made)["rankings"]) == features


def test_a_report_needs_neither_java_nor_pyplot(filter_run, tmp_path):
    script = (
        "import sys, wekabridge as wb; wb.report.write_report(sys.argv[1]);"
        "print({'jpype', 'javabridge', 'matplotlib.pyplot'} & set(sys.modules))"
    )
    saved(tmp_path, filter_run.result)
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert done.stdout == "set()\n", done.stderr


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("search.history.fitness", []),
        ("search.best_by_size", "many"),
        ("rankings.extra", {"unknown": 1.0}),
        ("test.roc.0.true_positive_rate", [0.5]),
        ("test.per_class", {}),
        ("repeats.accuracy", None),
        ("seconds", float("inf")),
        ("audit", [3]),
        ("study.tables.0.name", "../../elsewhere"),
        ("study.tables.0.rows", []),
        ("study.tables.0.figures", ["features", "accuracy", "accuracy", "false alarm rate"]),
        ("study.tables.0.cells.0.values", ["high"]),
    ],
)
def test_a_damaged_result_is_refused_and_nothing_is_written(study, tmp_path, place, value):
    result = part = wb.open_run(study.path).result
    *parents, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in parents:
        part = part[key]
    part[last] = value
    for action in (wb.report.write_report, wb.report.show_run, wb.report.tables, wb.report.plot_roc):
        with pytest.raises(wb.RunError, match=r"result\.json is damaged"):
            action(saved(tmp_path, result))
    assert [path.name for path in tmp_path.iterdir()] == ["result.json"]
