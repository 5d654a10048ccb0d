"""`rank`: one way in to Weka's evaluators, to ours and to the user's."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import pandas as pd

from wekabridge.bridge import catalogue
from wekabridge.data import Dataset
from wekabridge.errors import SettingError
from wekabridge.evaluation.findings import screen
from wekabridge.selection.components import RANKERS, component
from wekabridge.selection.rankers.base import Ranker, RankingTask, Sample
from wekabridge.selection.rankers.evaluators import WEKA_RANKERS, WekaRanker
from wekabridge.selection.rankers.functions import ScoreFunction

RankerLike: TypeAlias = str | Ranker | Callable[..., Any]
RankersLike: TypeAlias = Iterable[RankerLike] | Mapping[str, RankerLike]

FOR_LABELS = ("relieff", "fcbf", "mrmr")
FOR_QUANTITIES = ("relieff",)


def rank(X: Any, y: Any = None, method: RankerLike = "relieff", **options: Any) -> pd.Series[Any]:
    """Score each feature. The Series is by name, best first, with ties in column order.

    Ids, second labels and the like are left out, as `screen` decides. ``attrs["notes"]`` names them, and any rows
    that were sampled or left out; ``attrs["findings"]`` has the whole audit.

    Parameters
    ----------
    X, y
        Features and their class, or a Dataset alone: ``rank(data, "fcbf")``.
    method
        Weka's "relieff", "info-gain", "gain-ratio", "symmetrical-uncertainty" or "correlation", which
        may be followed by Weka's options; any other evaluator's scheme or object; our "fcbf", "mrmr",
        "mutual-information" or "chi-square"; a score function such as `f_classif`; or a `Ranker`.
    **options
        As for `rank_several`: keep, engine, n_jobs, random_state, sample, bins, weights and regression.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> rank(X, y, "info-gain").head(2).round(3).to_dict()
    {'petal length (cm)': 1.418, 'petal width (cm)': 1.378}
    """
    if isinstance(X, Dataset) and y is not None and not pd.api.types.is_list_like(y):
        y, method = None, y
    [ranking] = rank_several(X, y, [method], **options).values()
    return ranking


def rank_several(
    X: Any,
    y: Any = None,
    methods: RankersLike | None = None,
    *,
    keep: Iterable[str] = (),
    engine: str = "auto",
    n_jobs: int | None = 1,
    random_state: int = 0,
    sample: Sample = "auto",
    bins: int | None = None,
    weights: Any = None,
    regression: bool | None = None,
) -> dict[str, pd.Series[Any]]:
    """What `rank` gives for each of several methods, discretising only once. `borda` takes the result.

    Parameters
    ----------
    X, y
        Features and their class, or a Dataset alone.
    methods
        A list, or a dict that names them. By default relieff, fcbf and mrmr; for a quantity, relieff.
    keep
        The names of columns that are ranked whatever the audit finds.
    engine, n_jobs
        "weka" hands Weka's evaluators the whole table, where "auto" may take a faster route to the same
        numbers, on this many threads.
    sample, random_state
        The number of rows in a stratified sample, or None for all. With "auto", ReliefF, whose work is
        quadratic, takes at most 20,000, and supervised cut points are learned from at most 200,000.
    bins
        For our rankers: equal-width bins, in place of Weka's supervised discretisation.
    weights
        One weight for each row, for our rankers. A Dataset brings its own.
    regression
        Whether a class of numbers holds quantities. By default only floats do, and not even those if
        they are a few whole numbers that repeat.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> rankings = rank_several(*load_iris(return_X_y=True), ["fcbf", "mrmr"])
    >>> rankings["mrmr"].index[0]
    'x2'
    """
    task = RankingTask.of(
        X, y, weights, regression, engine=engine, n_jobs=n_jobs, seed=random_state, sample=sample, bins=bins
    )
    if methods is None:
        methods = FOR_LABELS if task.has_labels else FOR_QUANTITIES
    rankers = named_rankers(methods)
    if bins is not None and all(isinstance(ranker, WekaRanker | ScoreFunction) for ranker in rankers.values()):
        raise SettingError("bins applies only to fcbf, mrmr, mutual-information and chi-square. Leave it out.")
    screened, findings = screen(task.examples.to_dataset(), keep)
    task.notes.extend(str(finding) for finding in findings if finding.left_out)
    task = replace(task, examples=task.examples.with_features(task.examples.frame.columns.isin(screened.frame.columns)))
    rankings = {name: task.ranking(ranker, name) for name, ranker in rankers.items()}
    for ranking in rankings.values():
        ranking.attrs["findings"] = findings
    return rankings


def named_rankers(methods: RankersLike) -> dict[str, Ranker]:
    """Each method as a `Ranker`, under its text or its own name."""
    if isinstance(methods, Mapping):
        return {name: _as_ranker(method) for name, method in methods.items()}
    rankers: dict[str, Ranker] = {}
    for method in [methods] if isinstance(methods, str) else methods:
        plain = getattr(method, "func", method)
        name = method if isinstance(method, str) else getattr(plain, "__name__", type(plain).__name__)
        repeats = name in rankers and not isinstance(method, str)
        rankers[f"{name} {len(rankers) + 1}" if repeats else name] = _as_ranker(method)
    if not rankers:
        raise SettingError("There are no rankers. Give one or more, such as 'relieff'.")
    return rankers


def _as_ranker(method: RankerLike) -> Ranker:
    if isinstance(method, str):
        name, _, options = method.strip().partition(" ")
        if name.lower() in WEKA_RANKERS:
            return WekaRanker(f"{WEKA_RANKERS[name.lower()]} {options}")
        # What looks like a class name gets Weka's near matches, or the name of the package that holds it.
        if name.lower() not in RANKERS and (
            "eval" in name.lower() or "." in name or catalogue.matches(name, "evaluator")
        ):
            return WekaRanker(method)
        method = component(method, "ranker", imports=False)
    if hasattr(method, "to_scheme"):
        return WekaRanker(method.to_scheme())
    if isinstance(method, Ranker):
        return method
    if callable(method) and not isinstance(method, type):
        return ScoreFunction(method)
    raise SettingError(f"The method is {method!r}. Give a name such as 'relieff', a score function or a Ranker object.")
