"""The wrapper stage of a method: a search, scored by a learner, and confirmed by Weka."""

from __future__ import annotations

import warnings
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from wekabridge.checks import require_count
from wekabridge.data import Bools, Floats, Ints, require_columns
from wekabridge.data.sampling import stratified_sample
from wekabridge.errors import DataError, SettingError
from wekabridge.selection.components import component
from wekabridge.selection.methods.base import Method, SelectionTask
from wekabridge.selection.scoring import Metric, SubsetScorer
from wekabridge.selection.search import Limits, Search, run_search


class SearchWarning(UserWarning):
    """The learner failed on some subsets, or Weka didn't confirm a twin's score."""


@dataclass(kw_only=True, eq=False, repr=False)
class SearchingMethod(Method):
    """A method with a search. It takes `Method`'s parameters and these.

    Parameters
    ----------
    search
        In place of the method's own; see `wb.search`.
    folds, metric, size_penalty
        How a subset is scored, as for `SubsetScorer`.
    min_features, max_features, keep
        Bounds on the subset's size, and the names of features that it always has.
    max_evaluations, max_seconds, patience
        Stop after so many subsets, so long, or so many batches without a gain. Only `max_seconds` makes
        the result depend on the machine.
    search_rows
        The size of the stratified sample that the search sees: "auto" for the preset's, None for all rows.

    Attributes
    ----------
    search_result_ : SearchResult
        The search's winner, history and counts. Its masks are over `searched_features_`.
    best_by_size_ : DataFrame
        The best `score` found at each `size`, and its `features`.
    engine_ : str
        What scored the subsets.
    weka_score_ : float or None
        If that was a twin, the winner's score in Weka itself.
    """

    search: Search | str | None = None
    folds: int = 5
    cv: Any = None
    metric: Metric = "accuracy"
    size_penalty: float = 0.0
    min_features: int = 1
    max_features: int | None = None
    keep: Sequence[str] = ()
    max_evaluations: int | None = None
    max_seconds: float | None = None
    patience: int | None = None
    search_rows: int | Literal["auto"] | None = "auto"

    @abstractmethod
    def _default_search(self) -> Search: ...

    def _metric(self) -> Metric:
        return self.metric

    @property
    def _kept(self) -> list[str]:
        return [self.keep] if isinstance(self.keep, str) else list(self.keep)

    def _run_search(self, task: SelectionTask, reduce: Callable[[Bools], Bools] = lambda masks: masks) -> list[str]:
        """The best subset of the task's features. The learner sees what `reduce` leaves of each mask."""
        names = task.X.columns
        require_columns(self._kept, names)
        require_count("folds", self.folds, least=2)
        rows = self._sample(task)
        given = {"cv": self.cv, "groups": None if task.groups is None else task.groups[rows]}
        given["sample_weight"] = None if task.weights is None else task.weights[rows]
        make_scorer = partial(
            SubsetScorer, self.learner_, task.X.iloc[rows], task.y.iloc[rows], folds=min(self.folds, len(rows)),
            seed=task.seed, test=task.validation, metric=self._metric(), n_jobs=self.n_jobs, client=task.client,
            **{key: value for key, value in given.items() if value is not None},
        )  # fmt: skip
        scorer = make_scorer(engine=self.engine)
        limits = Limits(
            self.min_features, self.max_features, tuple(map(list(names).index, self._kept)),
            self.max_evaluations, self.max_seconds, self.patience,
        )  # fmt: skip
        space, whole, budget = (
            limits.space(len(names)),
            self._search(),
            self.max_evaluations or self.budget_.evaluations,
        )
        planned = whole.planned_in(space)
        self.search_ = whole if budget is None or (planned or 0) <= budget else whole.with_budget(budget)
        if planned is None or self.search_ is whole:
            limits = replace(limits, evaluations=budget if planned is None or planned > (budget or 0) else None)
        try:
            result = run_search(
                self.search_, _once_each(scorer, reduce), len(names), seed=task.seed, limits=limits,
                size_penalty=self.size_penalty, checkpoint=task.checkpoint, progress=task.progress,
            )  # fmt: skip
        except DataError as error:
            raise DataError(f"{error} {_first_failure(scorer)}".strip()) from error
        if result.stopped_by == "evaluations" or (result.stopped_by == "finished" and self.search_ != whole):
            plan = f" from {planned:,}" if planned else ""
            self.notes_.append(
                f"The {type(whole).__name__} search was cut{plan} to {result.evaluations:,} evaluations."
            )
        if result.failures:
            self._warn(
                f"The learner failed on {result.failures} subsets, which were left out. {_first_failure(scorer)}"
            )

        winner = reduce(result.mask[None])
        self.search_result_, self.searched_features_, self.engine_ = result, list(names), scorer.engine
        self.searched_rows_ = len(rows)
        self.best_by_size_ = _best_by_size(
            reduce(np.stack(list(result.best_by_size["mask"]))), result.best_by_size["score"], names
        )
        self.weka_score_ = float(make_scorer(engine="weka")(winner)[0]) if scorer.engine == "accelerated" else None
        if self.weka_score_ not in (None, result.score):
            self._warn(f"The accelerated twin scored the winner {result.score}, but Weka scores it {self.weka_score_}.")
        return list(names[winner[0]])

    def _sample(self, task: SelectionTask) -> Ints:
        size = self.budget_.search_rows if self.search_rows == "auto" else self.search_rows
        rows = stratified_sample(task.y, len(task.y) if size is None else size, task.seed)
        if len(rows) < len(task.y):
            self.notes_.append(
                f"The search saw a stratified sample of {len(rows):,} of the {len(task.y):,} training rows."
            )
        return rows

    def _search(self) -> Search:
        search = self._default_search() if self.search is None else self.search
        search = component(search, "search", imports=False) if isinstance(search, str) else search
        if not isinstance(search, Search):
            raise SettingError(f"The search is {search!r}. Give a name or a search object, such as wb.search.GA().")
        return search

    def set_params(self, **params: Any) -> Self:
        """As in scikit-learn; ``search__population`` also reaches the method's own search."""
        if any(key.startswith("search__") for key in params):
            self.search = params.pop("search", self.search)
            self.search = clone(self._search())
        super().set_params(**params)
        return self

    def _warn(self, message: str) -> None:
        self.notes_.append(message.strip())
        warnings.warn(message.strip(), SearchWarning, stacklevel=2)


def _once_each(scorer: SubsetScorer, reduce: Callable[[Bools], Bools]) -> Callable[[Bools], Floats]:
    """The archive knows only the search's own masks, and many of those can reduce to one subset."""
    known: dict[bytes, float] = {}

    def score(masks: Bools) -> Floats:
        subsets = reduce(masks)
        if new := {key: subset for subset in subsets if (key := subset.tobytes()) not in known}:
            known.update(zip(new, scorer(list(new.values())), strict=True))
        return np.array([known[subset.tobytes()] for subset in subsets])

    return score


def _first_failure(scorer: SubsetScorer) -> str:
    return next((f"On {list(names)}: {cause}" for names, cause in scorer.failures.items()), "")


def _best_by_size(masks: Bools, scores: pd.Series[float], names: pd.Index[str]) -> pd.DataFrame:
    found = pd.DataFrame(
        {"size": masks.sum(axis=1), "score": list(scores), "features": [list(names[mask]) for mask in masks]}
    )
    return found.loc[found.groupby("size")["score"].idxmax()].reset_index(drop=True)
