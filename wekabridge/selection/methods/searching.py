"""The wrapper stage of a method: a search, scored by a learner, and confirmed by Weka."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid, PredefinedSplit

from wekabridge.checks import refusal, require_count
from wekabridge.data import Bools, Floats, require_columns
from wekabridge.data.sampling import protective_sample
from wekabridge.errors import DataError, SettingError
from wekabridge.evaluation.metrics import MetricLike, as_metric
from wekabridge.evaluation.splits import Fold
from wekabridge.selection.components import component
from wekabridge.selection.methods.base import Method
from wekabridge.selection.methods.objective import Objective
from wekabridge.selection.methods.task import SelectionTask
from wekabridge.selection.scoring import SubsetScorer
from wekabridge.selection.search import GA, Limits, Search, SearchResult, run_search


class SearchWarning(UserWarning):
    """The learner failed on some subsets, or Weka didn't confirm a twin's score."""


@dataclass(kw_only=True, eq=False, repr=False)
class SearchingMethod(Method):
    """The base class of methods with a search.

    By default it searches all features. A subclass may define `_default_search`, and a `_select` that calls
    `_run_search` on the features that it chooses.

    Parameters
    ----------
    search
        In place of the method's own: one of `wb.search`, your own, or a name such as "ga population=20".
    folds, cv
        The Explorer's folds; or any scikit-learn splitter, or pairs of positions in the rows given to `fit`.
    metric, positive, costs
        What is maximised, as for `SubsetScorer`: a name, a mix or a function; the classes that count as
        positive; and the cost matrix.
    size_penalty
        The part of a subset's fitness that rewards leaving features out.
    tune
        Settings of the learner to choose with the subset, such as ``{"k": [1, 3, 5]}``. Every subset is scored
        with every combination, which multiplies the work.
    min_features, max_features, keep
        Bounds on the subset's size, and the names of features that it always has.
    max_evaluations, max_seconds, patience
        Stop after so many subsets, so long, or so many batches without a gain. Only `max_seconds` makes
        the result depend on the machine.
    search_rows
        The size of the sample that the search sees: "auto" for the preset's, None for all rows. It has a useful
        number of every class, and scores weigh the classes by their true shares.
    learner, preset, random_state, engine, n_jobs
        As for `Method`.

    Attributes
    ----------
    search_, search_result_
        The search as it ran, and its winner, history and counts. The masks are over `searched_features_`.
    searched_rows_ : int
        How many rows it saw.
    best_by_size_ : DataFrame
        The best `score` found at each `size`, and its `features`. A metric that is better lower is negated.
    metric_ : Metric
    tuned_ : dict
        The settings that `tune` chose, which `learner_` has.
    engine_ : str
        What scored the subsets.
    weka_score_ : float or None
        If that was a twin, the winner's score in Weka itself.
    """

    search: Search | str | None = None
    folds: int = 5
    cv: Any = None
    metric: MetricLike | None = "accuracy"
    positive: Any = None
    costs: Any = None
    size_penalty: float = 0.0
    tune: Mapping[str, Sequence[Any]] | None = None
    min_features: int = 1
    max_features: int | None = None
    keep: Sequence[str] = ()
    max_evaluations: int | None = None
    max_seconds: float | None = None
    patience: int | None = None
    search_rows: int | Literal["auto"] | None = "auto"

    def set_params(self, **params: Any) -> Self:
        """As in scikit-learn. Among the `params`, ``search__population`` also reaches the method's own search."""
        if any(key.startswith("search__") for key in params):
            self.search = params.pop("search", self.search)
            self.search = clone(self._search())
        super().set_params(**params)
        return self

    def _default_search(self) -> Search:
        return GA()

    def _default_metric(self) -> MetricLike:
        """What `metric=None` stands for; scikit-learn allows no dict as a parameter's default."""
        return "accuracy"

    def _select(self, task: SelectionTask) -> Collection[str]:
        self.stages_["search"] = self._run_search(task)
        return self.stages_["search"]

    @property
    def _kept(self) -> list[str]:
        return [self.keep] if isinstance(self.keep, str) else list(self.keep)

    def _run_search(
        self, task: SelectionTask, reduce: Callable[[Bools], Bools] = lambda masks: masks, *, confirm: bool = True
    ) -> list[str]:
        """The best subset of the task's features. The learner sees what `reduce` leaves of each mask."""
        names = task.X.columns
        sample, shares = self._sample(task)
        settings = self._settings_to_try()
        learners = [clone(self.learner_).set_params(**setting) if setting else self.learner_ for setting in settings]
        objective = Objective([self._scorer(learner, sample, shares) for learner in learners], reduce)
        try:
            result = self._result(objective, task)
        except DataError as error:
            raise DataError(f"{error} {objective.first_failure}".strip()) from error
        if result.failures:
            self._warn(
                f"The learner failed on {result.failures} subsets, which were left out. {objective.first_failure}"
            )

        best = int(np.nanargmax(objective.by_scorer(result.mask[None]))) if len(settings) > 1 else 0
        scorer, winner = objective.scorers[best], reduce(result.mask[None])
        self.learner_, self.tuned_, self.engine_ = learners[best], settings[best], scorer.engine
        self.search_result_, self.searched_features_, self.searched_rows_ = result, list(names), len(sample.rows)
        self.best_by_size_ = _best_by_size(
            reduce(np.stack(list(result.best_by_size["mask"]))), result.best_by_size["score"], names
        )
        self.notes_ += scorer.notes
        if self.tuned_:
            self.notes_.append(
                f"The search chose {', '.join(f'{key}={value!r}' for key, value in self.tuned_.items())}."
            )
        self.weka_score_ = None
        if confirm and scorer.engine == "accelerated":
            self.weka_score_ = float(self._scorer(self.learner_, sample, shares, engine="weka")(winner)[0])
            if self.weka_score_ != result.score:
                self._warn(f"The twin scored the winner {result.score}, but Weka scores it {self.weka_score_}.")
        return list(names[winner[0]])

    def _result(self, objective: Objective, task: SelectionTask) -> SearchResult:
        """Run the search within the limits and the budget, and note any cut."""
        names, whole = list(task.X.columns), self._search()
        require_columns(self._kept, names)
        allowed = self.budget_.evaluations and max(100, self.budget_.evaluations // len(objective.scorers))
        budget = allowed if self.max_evaluations is None else require_count("max_evaluations", self.max_evaluations)
        sizes = (self.min_features, self.max_features, tuple(map(names.index, self._kept)))
        planned = whole.planned_in(Limits(*sizes).space(len(names)))
        too_long = budget is not None and (planned is None or planned > budget)
        self.search_ = whole.with_budget(budget) if budget and too_long else whole
        # A search that shortened itself may run a little over the preset's budget, to end its last round.
        most = budget if too_long and self.search_ is whole else self.max_evaluations
        result = run_search(
            self.search_, objective, len(names), seed=task.seed,
            limits=Limits(*sizes, most, self.max_seconds, self.patience), size_penalty=self.size_penalty,
            checkpoint=task.checkpoint, progress=task.progress,
        )  # fmt: skip
        if result.stopped_by == "evaluations" or (result.stopped_by == "finished" and self.search_ is not whole):
            cut = f"cut from {planned:,} evaluations to" if planned else "stopped after evaluation"
            self.notes_.append(f"The {type(whole).__name__} search was {cut} {result.evaluations:,}.")
        return result

    def _search(self) -> Search:
        search = self._default_search() if self.search is None else self.search
        search = component(search, "search", imports=False) if isinstance(search, str) else search
        if not isinstance(search, Search):
            raise refusal("The search", search, "a name or a search object, such as wb.search.GA()")
        return search

    def _settings_to_try(self) -> list[dict[str, Any]]:
        try:
            settings = list(ParameterGrid(self.tune or {}))
            if self.tune:
                clone(self.learner_).set_params(**settings[0])
        except (TypeError, ValueError) as error:
            raise SettingError(
                f"tune is {self.tune!r}. Give lists of values by the learner's parameter. {error}"
            ) from error
        return settings

    def _row_limit(self) -> int | None:
        if self.search_rows == "auto":
            return self.budget_.search_rows
        return None if self.search_rows is None else require_count("search_rows", self.search_rows, least=2)

    def _sample(self, task: SelectionTask) -> tuple[SelectionTask, Floats | None]:
        """The rows that the search sees, and the weights that give their classes their true shares in a score."""
        rows, shares = protective_sample(task.y, self._row_limit() or len(task.y), task.seed)
        if len(rows) < len(task.y):
            self.notes_.append(
                f"The search saw a stratified sample of {len(rows):,} of the {len(task.y):,} training rows."
                + " It has extra rows of rare classes, which its scores weigh down again." * (shares is not None)
            )
        return task.take(rows), shares

    def _scorer(self, learner: Any, task: SelectionTask, shares: Floats | None, **changes: Any) -> SubsetScorer:
        self.metric_ = as_metric(self._default_metric() if self.metric is None else self.metric)
        settings: dict[str, Any] = {"engine": self.engine, "test": task.validation}
        if task.validation is None:
            settings |= {"folds": task.at_most(self.folds), "cv": self._cv(task), "groups": task.groups}
        return SubsetScorer(
            learner, task.examples, seed=task.seed, metric=self.metric_, positive=self.positive, costs=self.costs,
            score_weight=shares, n_jobs=self.n_jobs, client=task.client, **settings | changes,
        )  # fmt: skip

    def _cv(self, task: SelectionTask) -> Any:
        """`cv` for the task's rows. Fixed folds name positions in the whole table, of which it may have only some."""
        if isinstance(self.cv, str) or not isinstance(self.cv, Iterable | PredefinedSplit):
            return self.cv
        if not isinstance(self.cv, Collection | PredefinedSplit):
            self.cv = list(self.cv)  # A generator would be used up by its first reader.
        folds: list[Fold] = []
        for pair in self.cv.split() if isinstance(self.cv, PredefinedSplit) else self.cv:
            sides = [np.flatnonzero(side) if side.dtype == bool else side for side in map(np.asarray, pair)]
            train, test = (np.searchsorted(task.rows, side[np.isin(side, task.rows)]) for side in sides)
            if len(train) and len(test):
                folds.append((train, test))
        return folds

    def _warn(self, message: str) -> None:
        self.notes_.append(message.strip())
        warnings.warn(message.strip(), SearchWarning, stacklevel=2)


def _best_by_size(masks: Bools, scores: pd.Series[float], names: pd.Index[str]) -> pd.DataFrame:
    found = pd.DataFrame(
        {"size": masks.sum(axis=1), "score": list(scores), "features": [list(names[mask]) for mask in masks]}
    )
    return found.loc[found.groupby("size")["score"].idxmax()].reset_index(drop=True)
