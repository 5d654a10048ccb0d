"""`rank`: one way in to Weka's evaluators and to ours."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from typing import Any

import pandas as pd

from wekabridge.bridge import catalogue
from wekabridge.bridge.evaluators import attribute_evaluator
from wekabridge.bridge.options import CommandLine
from wekabridge.checks import require_choice, require_count
from wekabridge.errors import SettingError
from wekabridge.selection.rankers.contingency import COUNTING_RANKERS, Contingency, Sample
from wekabridge.selection.rankers.evaluators import WEKA_RANKERS, weka_ranking
from wekabridge.selection.rankers.problem import Problem

RANKERS = (*WEKA_RANKERS, *COUNTING_RANKERS)


def rank(
    X: Any,
    y: Any,
    method: str = "relieff",
    *,
    engine: str = "auto",
    n_jobs: int | None = 1,
    random_state: int = 0,
    sample: Sample = "auto",
    bins: int | None = None,
    weights: Any = None,
    regression: bool | None = None,
) -> pd.Series[Any]:
    """Score each feature. The Series is by name, best first, with ties in column order.

    Its ``attrs["notes"]`` lists, in sentences, any rows that were sampled or left out.

    Parameters
    ----------
    method
        Weka's "relieff", "info-gain", "gain-ratio", "symmetrical-uncertainty" or "correlation", which
        may be followed by Weka's options; any other evaluator's scheme; or our "fcbf", "mrmr",
        "mutual-information" or "chi-square".
    engine
        "weka" hands Weka's evaluators the whole table, where "auto" may take a faster route to the same
        numbers.
    sample, random_state
        The number of rows in a stratified sample, or None for all. With "auto", ReliefF, whose work is
        quadratic, takes at most 20,000, and supervised cut points are learned from at most 200,000.
    bins
        For our rankers: equal-width bins, in place of Weka's supervised discretisation.
    weights
        One weight for each row, for our rankers.
    regression
        Whether a class of numbers holds quantities. By default only floats do, and not even those if
        they are a few whole numbers that repeat.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> rank(X, y, "info-gain").head(2).round(3).to_dict()
    {'petal length (cm)': 1.418, 'petal width (cm)': 1.378}
    """
    return rank_several(
        X, y, [method], engine=engine, n_jobs=n_jobs, random_state=random_state, sample=sample, bins=bins,
        weights=weights, regression=regression,
    )[method]  # fmt: skip


def rank_several(
    X: Any,
    y: Any,
    methods: Iterable[str],
    *,
    engine: str = "auto",
    n_jobs: int | None = 1,
    random_state: int = 0,
    sample: Sample = "auto",
    bins: int | None = None,
    weights: Any = None,
    regression: bool | None = None,
) -> dict[str, pd.Series[Any]]:
    """What `rank` gives for each of these methods, discretising only once. `borda` takes the result.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> rankings = rank_several(*load_iris(return_X_y=True), ["fcbf", "mrmr"])
    >>> rankings["mrmr"].index[0]
    'x2'
    """
    require_choice("engine", engine, ("auto", "weka"))
    if sample not in ("auto", None):
        require_count("sample", sample, least=2)
    lines = {method: _evaluator(method) for method in methods}
    rankings = {}
    if ours := [method for method, line in lines.items() if line is None]:
        counts = Contingency(
            X,
            y,
            bins=bins,
            sample=sample,
            random_state=random_state,
            weights=weights,
            regression=regression,
            n_jobs=n_jobs,
        )
        rankings = {method: counts.rank(method.lower()) for method in ours}
    elif bins is not None:
        raise SettingError(f"bins applies only to {', '.join(COUNTING_RANKERS)}. Leave it out.")
    for method, line in lines.items():
        if line is not None:
            rankings[method] = weka_ranking(
                Problem.of(X, y, weights, regression),
                method,
                line,
                engine=engine,
                sample=sample,
                seed=random_state,
                n_jobs=n_jobs,
            )
    return {method: rankings[method] for method in lines}


def _evaluator(method: str) -> CommandLine | None:
    """The Weka evaluator that a method names, or None for one of ours."""
    if not isinstance(method, str):
        raise SettingError(f"The method is {method!r}. Give a name or a scheme, such as 'relieff'.")
    name, _, options = method.strip().partition(" ")
    if method.lower() in COUNTING_RANKERS:
        return None
    if name.lower() in COUNTING_RANKERS:
        raise SettingError(f"The method is {method!r}, but {name} takes no options.")
    if name.lower() in WEKA_RANKERS:
        return attribute_evaluator(f"{WEKA_RANKERS[name.lower()]} {options}")
    # What looks like a class name gets Weka's near matches, or the name of the package that holds it.
    if "eval" in name.lower() or "." in name or catalogue.matches(name, "evaluator"):
        return attribute_evaluator(method)
    near = difflib.get_close_matches(name.lower(), RANKERS, n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    raise SettingError(
        f"There is no ranker {name!r}.{hint} Give one of {', '.join(RANKERS)}, or a Weka evaluator's scheme."
    )
