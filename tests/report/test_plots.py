import pytest
from matplotlib.figure import Figure

import wekabridge as wb


@pytest.fixture
def ax():
    return Figure().add_subplot()


def test_convergence_and_sizes_are_the_searchs(run, ax):
    search = run.result["search"]
    assert wb.report.plot_convergence(run, ax) is ax
    assert list(ax.lines[0].get_ydata()) == search["history"]["fitness"]
    ax.clear()
    wb.report.plot_sizes(run.path, ax)
    assert ax.lines[0].get_xydata().tolist() == [[it["size"], it["score"]] for it in search["best_by_size"]]
    assert "search's own score" in ax.get_ylabel()


def test_the_confusion_matrix_has_actual_classes_in_rows(run, ax):
    wb.report.plot_confusion(run, ax)
    drawn = {text.get_position()[::-1]: int(text.get_text()) for text in ax.texts}
    assert [[drawn[row, column] for column in range(3)] for row in range(3)] == run.result["test"]["confusion"]
    assert ax.yaxis_inverted()


def test_two_classes_compare_selected_with_all_features(filter_run, ax):
    wb.report.plot_roc(filter_run, ax)
    curves = [filter_run.result[part]["roc"][0] for part in ("test", "baseline")]
    assert [list(line.get_ydata()) for line in ax.lines[1:]] == [it["true_positive_rate"] for it in curves]
    assert ax.get_legend().get_texts()[1].get_text() == f"AUC {curves[1]['auc']:.4f}: all features"


@pytest.mark.parametrize("plot", ["plot_rankings", "plot_frequency"])
def test_top_limits_the_features(run, ax, plot):
    assert len(getattr(wb.report, plot)(run, ax, top=4).get_yticklabels()) == 4
    with pytest.raises(wb.SettingError, match="top"):
        getattr(wb.report, plot)(run, ax, top=0)


def test_a_studys_curves_are_by_protocol(study, ax):
    assert wb.report.plot_study_roc(study, ax).get_legend().get_texts()[0].get_text().endswith("kNN")
    with pytest.raises(wb.SettingError, match="held out"):
        wb.report.plot_study_roc(study, ax, source="published")


@pytest.mark.parametrize("plot", ["plot_convergence", "plot_sizes", "plot_frequency", "plot_study_roc"])
def test_a_plot_of_what_the_run_lacks_says_so(filter_run, plot):
    with pytest.raises(wb.RunError, match="nothing to plot"):
        getattr(wb.report, plot)(filter_run)


def test_without_axes_a_notebook_gets_a_figure_to_show(filter_run):
    from matplotlib import pyplot

    figure = wb.report.plot_roc(filter_run).figure
    assert figure is pyplot.gcf()
    pyplot.close(figure)


def test_a_fitted_selector_is_drawn_as_its_run_is(run, ax):
    for plot in (wb.report.plot_convergence, wb.report.plot_sizes):
        one, other = (plot(source, Figure().add_subplot()).lines[0].get_xydata() for source in (run, run.selector))
        assert one.tolist() == other.tolist()
    assert wb.report.plot_rankings(run.selector, ax).get_yticklabels()
    with pytest.raises(wb.RunError, match="nothing to plot"):
        wb.report.plot_sizes(wb.GOAKNN())


def test_a_result_is_drawn(samples, ax):
    result = wb.cross_validate("NaiveBayes", wb.read(samples / "breast-cancer.arff"), folds=2)
    drawn = {text.get_text() for text in result.plot_confusion(ax).texts}
    assert drawn == set(map(str, result.confusion.to_numpy().flat))
    legend = result.plot_roc(Figure().add_subplot()).get_legend()
    assert f"{result.auc('malignant'):.4f}: malignant" in legend.get_texts()[0].get_text()
    assert result.plot_precision_recall(Figure().add_subplot()).lines[0].get_xdata()[-1] == 1
