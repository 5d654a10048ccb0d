"""The plots of a comparison. Each takes a study or its folder, draws on `ax` or a new figure, and returns the axes."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from wekabridge.checks import require_choice
from wekabridge.errors import RunError
from wekabridge.report.canvas import COLOURS, GREY, MARKERS, canvas, label
from wekabridge.report.plots import rows_height
from wekabridge.report.sources import RunOrPath, study_of
from wekabridge.runs.study import Choice

POINTS = 200


def plot_critical_difference(study: RunOrPath, ax: Axes | None = None) -> Axes:
    """Each selector's mean rank over the data sets. A bar joins those that Nemenyi's test can't tell apart.

    `study` is what `compare` gave, or its folder. It draws on `ax`, or in a new figure.
    """
    if (found := study_of(study).friedman) is None:
        raise RunError("There is nothing to plot: ranks need two selectors and two data sets.")
    ranks, reach = found.ranks.to_numpy(), found.critical_difference
    ax = canvas(
        ax,
        xlabel=f"Mean rank (1 is best); the critical difference is {reach:.2f}",
        height=rows_height(len(ranks)) + 0.6,
    )
    lasts = np.searchsorted(ranks, ranks + reach, side="left") - 1
    cliques = [(first, last) for first, last in enumerate(lasts) if last > first and last not in lasts[:first]]
    for at, (first, last) in enumerate(cliques):
        height = -0.7 - 0.4 * at
        ax.plot([ranks[first] - 0.03, ranks[last] + 0.03], [height] * 2, color=COLOURS[1], linewidth=3)
    top = -0.7 - 0.4 * len(cliques)
    ax.vlines(ranks, top, range(len(ranks)), color=GREY, linewidth=0.8)
    ax.plot(ranks, range(len(ranks)), "o", color=COLOURS[0])
    ax.set_yticks(range(len(ranks)), [f"{label(str(name))} ({rank:.2f})" for name, rank in found.ranks.items()])
    ax.set(xlim=(0.85, len(ranks) + 0.15), ylim=(len(ranks) - 0.5, top), xticks=range(1, len(ranks) + 1))
    ax.tick_params(axis="y", length=0)
    return ax


def plot_study_convergence(study: RunOrPath, data: str, ax: Axes | None = None) -> Axes:
    """Each searching selector's mean best fitness on one data set, against the subsets proposed.

    `data` is the data set's name. `study` and `ax` are as for `plot_critical_difference`.
    """
    curves = {}
    for name, choices in searches(study, data).items():
        histories = [pd.Series(it.history.fitness, it.history.evaluations, float) for it in choices if it.history]
        steps = np.unique(np.linspace(0, max(each.index.max() for each in histories), POINTS).round())
        held = [each[~each.index.duplicated(keep="last")].reindex(steps, method="ffill") for each in histories]
        curves[name] = pd.concat(held, axis="columns").mean(axis="columns", skipna=False)
    return _overlaid(curves, canvas(ax, xlabel="Subsets proposed", ylabel="Best fitness so far"))


def plot_study_fronts(study: RunOrPath, data: str, ax: Axes | None = None) -> Axes:
    """Each searching selector's mean best own score at each subset size, on one data set.

    `study`, `data` and `ax` are as for `plot_study_convergence`.
    """
    points = {name: [point for it in choices for point in it.sizes] for name, choices in searches(study, data).items()}
    curves = {
        name: pd.DataFrame(each, columns=["size", "score"]).groupby("size")["score"].mean()
        for name, each in points.items()
    }
    return _overlaid(curves, canvas(ax, xlabel="Features in the subset", ylabel="The search's own score"))


def searches(study: RunOrPath, data: str) -> dict[str, list[Choice]]:
    """By selector, its selections on this data set that had a search."""
    record, found = study_of(study).record, dict[str, list[Choice]]()
    require_choice("The data set", data, record.data)
    for cell in record.cells:
        if cell.data == data and cell.choice.history and cell.choice.history.evaluations:
            found.setdefault(cell.selector, []).append(cell.choice)
    return found


def _overlaid(curves: dict[str, "pd.Series[Any]"], ax: Axes) -> Axes:
    if not curves:
        raise RunError("There is nothing to plot: no selector searched on this data set.")
    lines = [
        ax.plot(
            curve.index,
            curve,
            color=colour,
            marker=marker,
            markersize=4,
            markevery=slice(-1, None, -max(1, len(curve) // 12)),
        )[0]
        for curve, colour, marker in zip(curves.values(), cycle(COLOURS), cycle(MARKERS))
    ]
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    ax.legend(lines, [label(name) for name in curves], frameon=False, fontsize="small")
    return ax
