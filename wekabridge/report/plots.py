"""Each plot draws on `ax` or on a new figure, and returns the axes.

It takes a run or its folder or, where that has what it needs, a fitted selector or an evaluation's result.
"""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.ticker import MaxNLocator, PercentFormatter

from wekabridge.checks import require_choice, require_count
from wekabridge.errors import RunError
from wekabridge.report import sources
from wekabridge.report.canvas import COLOURS, GREY, MARKERS, canvas, label
from wekabridge.report.sources import RunOrPath, record_of
from wekabridge.report.text import figure_text, heading
from wekabridge.runs.record import Curve, Scores

DASHES = ("-", "--", "-.")
MOST_FEATURES = 20
MOST_LABELLED_CLASSES = 30


def plot_convergence(run: Any, ax: Axes | None = None) -> Axes:
    """The best fitness so far, against the number of subsets that the search had proposed.

    `run` is a run, its folder or a fitted selector. It draws on `ax`, or in a new figure.
    """
    history = sources.search(run).history
    ax = canvas(ax, xlabel="Subsets proposed", ylabel="Best fitness so far")
    fitness = np.array(history.fitness, dtype=float)
    ax.step(history.evaluations, fitness, "o-", where="post", color=COLOURS[0], markevery=slice(-1, None))
    ax.set_xlim(left=0)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    ax.ticklabel_format(useOffset=False)
    return ax


def plot_sizes(run: Any, ax: Axes | None = None) -> Axes:
    """The search's own best score at each subset size. It is no test score: the search chose by it.

    `run` and `ax` are as for `plot_convergence`.
    """
    subsets, chosen = sources.search(run).best_by_size, len(sources.selected(run))
    ax = canvas(ax, xlabel="Features in the subset", ylabel="The search's own score (not a test score)")
    sizes, scores = [subset.size for subset in subsets], [subset.score for subset in subsets]
    ax.plot(sizes, scores, "o-", color=COLOURS[0], markersize=4 if len(sizes) < 60 else 2, linewidth=1)
    return _mark_size(ax, chosen)


def plot_rankings(run: Any, ax: Axes | None = None, *, top: int = MOST_FEATURES) -> Axes:
    """Where each ranking puts the `top` features by Borda's count. Selected features are in bold.

    `run` and `ax` are as for `plot_convergence`.
    """
    require_count("top", top)
    table = sources.ranks(run).drop(columns="borda").head(top)
    ax = canvas(ax, xlabel="Rank (1 is best)", height=rows_height(len(table)))
    places = np.arange(len(table))
    ax.hlines(places, table.min(axis="columns"), table.max(axis="columns"), color=GREY, linewidth=1, zorder=1)
    # Rankings that agree would hide each other if they shared a line exactly.
    shifts = (np.arange(table.shape[1]) - (table.shape[1] - 1) / 2) * 0.45 / table.shape[1]
    marks = [
        ax.scatter(table[name], places + shift, s=24, color=colour, marker=marker)
        for name, shift, colour, marker in zip(table.columns, shifts, cycle(COLOURS), cycle(MARKERS))
    ]
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    _name_rows(ax, list(table.index), sources.selected(run))
    names = [label(name) for name in table.columns]
    ax.legend(marks, names, frameon=False, ncols=3, loc="lower left", bbox_to_anchor=(0, 1), borderpad=0)
    return ax


def plot_frequency(run: RunOrPath, ax: Axes | None = None, *, top: int = MOST_FEATURES) -> Axes:
    """How often the repeats and the outer folds chose the `top` features. Selected features are in bold.

    `run` and `ax` are as for `plot_front`.
    """
    record = record_of(run)
    if not record.spreads:
        raise RunError("There is nothing to plot: the run had neither --repeats nor --outer-folds.")
    require_count("top", top)
    table = sources.frequencies(record).head(top)
    ax = canvas(ax, xlabel="Share of runs that chose the feature", height=rows_height(len(table)))
    thickness = 0.7 / table.shape[1]
    for at, name in enumerate(table.columns):
        places = np.arange(len(table)) - 0.35 + at * thickness
        ax.barh(places, table[name], thickness, align="edge", color=COLOURS[at], label=name)
    ax.set_xlim(0, 1)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    _name_rows(ax, list(table.index), record.selected)
    ax.legend(frameon=False, ncols=2, loc="lower left", bbox_to_anchor=(0, 1), borderpad=0)
    return ax


def plot_confusion(run: Any, ax: Axes | None = None) -> Axes:
    """The selected features' confusion matrix, shaded by share of the actual class.

    `run` is a run, its folder or an evaluation's result. It draws on `ax`, or in a new figure.
    """
    test = sources.evaluations(run)[0]
    counts, size = np.array(test.confusion, dtype=float), len(test.labels)
    ax = canvas(ax, xlabel="Predicted", ylabel="Actual", height=max(4, rows_height(size)))
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    colours = np.where(np.eye(size, dtype=bool)[..., None], to_rgb(COLOURS[0]), to_rgb(COLOURS[1]))
    strength = np.where(counts > 0, 0.1 + 0.9 * shares, 0)[..., None]
    is_labelled, edges = size <= MOST_LABELLED_CLASSES, np.arange(size + 1) - 0.5
    ax.pcolormesh(edges, edges, 1 - strength * (1 - colours), rasterized=not is_labelled)
    ax.invert_yaxis()
    ax.grid(False)
    ax.spines[:].set_visible(True)
    if is_labelled:
        names = [label(name) for name in test.labels]
        if size * max(map(len, names)) > 36:
            ax.set_xticks(range(size), names, rotation=40, ha="right", rotation_mode="anchor")
        else:
            ax.set_xticks(range(size), names)
        ax.set_yticks(range(size), names)
        ax.tick_params(length=0)
        for row, column in np.argwhere((counts > 0) | (size <= 6)):
            text = f"{counts[row, column]:,.0f}"
            ax.text(
                column, row, text, ha="center", va="center", fontsize=min(9.5, 800 / size / len(text)),
                color="white" if shares[row, column] > 0.6 else "black", in_layout=False,
            )  # fmt: skip
    return ax


def plot_roc(run: Any, ax: Axes | None = None) -> Axes:
    """For two classes, the selected against all features; for more, each of the largest against the rest.

    `run` and `ax` are as for `plot_confusion`.
    """
    first, *_ = both = sources.evaluations(run)
    if not first.roc:
        raise RunError("There is nothing to plot: a ROC curve needs test rows of two classes.")
    if len(first.labels) > 2:
        return _draw_curves([(curve.label, curve) for curve in first.roc], ax)
    return _draw_curves([(each.name or curve.label, curve) for each in both for curve in each.roc], ax)


def plot_precision_recall(result: Any, ax: Axes | None = None) -> Axes:
    """An evaluation's precision against its recall, for the classes that `plot_roc` shows.

    `result` is that of an evaluation. It draws on `ax`, or in a new figure.
    """
    if not hasattr(result, "precision_recall"):
        raise RunError("There is nothing to plot: a run keeps no such curves. Give the result of an evaluation.")
    if not (found := sources.evaluations(result)[0]).roc:
        raise RunError("There is nothing to plot: a curve needs test rows of two classes.")
    ax = canvas(ax, xlabel="Recall", ylabel="Precision")
    for name, colour, dashes in zip((curve.label for curve in found.roc), cycle(COLOURS), cycle(DASHES)):
        points, area = result.precision_recall(name), figure_text("decimal", found.per_class[name]["area_under_prc"])
        ax.step(points["recall"], points["precision"], dashes, color=colour, label=f"Area {area}: {label(name)}")
    ax.legend(loc="lower left", fontsize="small", edgecolor="none")
    return ax


def plot_front(run: RunOrPath, ax: Axes | None = None) -> Axes:
    """The front's subsets by size: the selector's own score, and the scores that they then got on the test rows.

    `run` is a run or its folder. It draws on `ax`, or in a new figure.
    """
    record = record_of(run)
    if not record.front:
        raise RunError(f"There is nothing to plot: {record.settings.method} gives no front.")
    ax, sizes = canvas(ax, xlabel="Features in the subset", ylabel="Score"), [point.size for point in record.front]
    ax.plot(sizes, [point.score for point in record.front], "o:", color=GREY, markersize=3, label="the selector's own")
    for metric, colour, marker in zip(Scores.model_fields, COLOURS[::2], MARKERS, strict=False):
        scores = [point.held_out.by_metric[metric] for point in record.front]
        ax.plot(sizes, scores, color=colour, marker=marker, markersize=4, linewidth=1, label=f"test {heading(metric)}")
    return _mark_size(ax, len(record.selected))


def plot_study_roc(run: RunOrPath, ax: Axes | None = None, *, source: str = "held out") -> Axes:
    """The ROC curves of a reproduction's classifiers under one `source`, such as "as described" or "held out".

    `run` and `ax` are as for `plot_front`.
    """
    study = record_of(run).study
    if not study or not study.curves:
        raise RunError("There is nothing to plot: the run is not of a study that compares ROC curves.")
    require_choice("The source", source, dict.fromkeys(curve.source for curve in study.curves))
    ax = _draw_curves([(curve.name, curve) for curve in study.curves if curve.source == source], ax)
    ax.set_title(label(source), loc="left")
    return ax


def rows_height(rows: int) -> float:
    """Inches for a plot with a line of text for each row."""
    return 1.1 + 0.22 * min(rows, 60)


def _mark_size(ax: Axes, chosen: int) -> Axes:
    ax.axvline(chosen, color=COLOURS[1], linestyle="--", linewidth=1, label=f"selected: {chosen:,}")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    ax.ticklabel_format(useOffset=False)
    ax.legend(frameon=False)
    return ax


def _name_rows(ax: Axes, names: Sequence[str], selected: Sequence[str]) -> None:
    ax.set_yticks(range(len(names)), [label(name) for name in names])
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    for name, text in zip(names, ax.get_yticklabels(), strict=True):
        text.set_fontweight("bold" if name in selected else "normal")


def _draw_curves(curves: Sequence[tuple[str, Curve]], ax: Axes | None) -> Axes:
    ax = canvas(ax, xlabel="False positive rate", ylabel="True positive rate")
    ax.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=0.8)
    for (name, curve), colour, dashes in zip(curves, cycle(COLOURS), cycle(DASHES)):
        # The area comes first, since a legend drops a label that starts with an underscore.
        text = f"AUC {figure_text('decimal', curve.auc)}: {label(name)}"
        ax.plot(curve.false_positive_rate, curve.true_positive_rate, dashes, color=colour, label=text)
    ax.legend(loc="lower right", fontsize="small", edgecolor="none")
    return ax
