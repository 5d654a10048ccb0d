"""The fewest features that lose nothing."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd

from wekabridge.checks import refusal, require_number
from wekabridge.data import Bools, require_columns
from wekabridge.data.sampling import protective_sample
from wekabridge.evaluation.metrics import MetricLike, Predictions
from wekabridge.evaluation.splits import Fold, cut
from wekabridge.selection.components import METHODS
from wekabridge.selection.methods.compact import judging
from wekabridge.selection.methods.compact.guided import SIZES, Guided
from wekabridge.selection.methods.compact.shortlist import feature_orders
from wekabridge.selection.methods.searching import SearchingMethod
from wekabridge.selection.methods.task import SelectionTask
from wekabridge.selection.rankers import RankingTask
from wekabridge.selection.search import Limits, Search

SHORTLIST = 64
SEARCH_ROWS = 5_000
JUDGING_TRAIN, JUDGING_TEST = 2, 4  # Times the search's rows.
TRIALS, MOST_TRIALS, FEW_ROWS = 3, 5, 700
LEAST_ERROR = 0.005  # Where trials are repeated: their searches find other subsets than the final one does.
BELOW_ALL_FEATURES = 0.01  # A subset must lose less than this, with a standard error to spare.


@METHODS.register("compact")
@dataclass(eq=False, repr=False)
class CompactSelector(SearchingMethod):
    """Keeps the smallest subset that is not measurably worse than the best one found.

    A forest and ReliefF make a shortlist, and a greedy search finds a good subset of each size. The search's own
    scores flatter small subsets, so the size is chosen on rows that it never saw: a third of a large table, or each
    fold in turn of a small one, for which everything is done again.

    Parameters
    ----------
    learner
        Any classifier or Pipeline, or a Weka scheme. The default is `IBk(k=3)`.
    max_loss
        How far below the best score a subset may be, such as 0.01 for a point. By default it is one standard
        error of their difference; and against all features, the loss and its standard error stay within 0.01.
    metric
        By default three parts accuracy to one part balanced accuracy, so that rare classes count.
    search
        In place of the greedy search of the shortlist.
    folds, cv, positive, costs, size_penalty, tune, min_features, max_features, keep
    max_evaluations, max_seconds, patience, search_rows
        As for `SearchingMethod`. `cv` and `groups` also govern the rows that judge; `validation` rows only judge.
        `max_evaluations` holds for each search, and `max_seconds` for all together.
    preset, random_state, engine, n_jobs
        As for `Method`.

    Attributes
    ----------
    front_ : DataFrame
        For each `size`: its `features`, its `score` on rows that the search never saw, and the standard `error`
        of that score's difference from the best.
    found_nothing_ : bool
        Whether no subset did measurably better than chance. The smallest is then selected, and a note says so.

    Notes
    -----
    The other attributes are those of `SearchingMethod`.

    Examples
    --------
    >>> from wekabridge.datasets.synthetic import NOISE, synthetic_flows
    >>> selector = CompactSelector().fit(synthetic_flows(600))
    >>> set(selector.selected_) & set(NOISE), list(selector.front_)
    (set(), ['size', 'score', 'error', 'features'])
    >>> len(selector.with_size(2).selected_)
    2
    """

    learner: Any = None
    _: KW_ONLY
    max_loss: float | None = None
    metric: MetricLike | None = None
    folds: int = 3

    wraps_any_learner = True

    def with_size(self, size: int) -> Self:
        """A fitted copy that selects the point of `front_` with this `size`."""
        if size not in (sizes := list(self.front_["size"])):
            raise refusal("The size", size, f"one of {', '.join(map(str, sizes))}")
        other = copy(self)
        other.selected_ = self.front_["features"].iloc[sizes.index(size)]
        other.support_ = pd.Index(self._input_names).isin(other.selected_)
        other.stages_ = self.stages_ | {"compact": other.selected_}
        return other

    def _default_metric(self) -> MetricLike:
        return {"accuracy": 0.75, "balanced_accuracy": 0.25}

    def _default_search(self) -> Search:
        return Guided(getattr(self, "_orders", ()))

    def _row_limit(self) -> int | None:
        if self.search_rows == "auto" and self.preset == "quick":
            return min(self.budget_.search_rows or SEARCH_ROWS, SEARCH_ROWS)
        return super()._row_limit()

    def _select(self, task: SelectionTask) -> list[str]:
        RankingTask(task.examples).require_numbers_or_labels()
        require_columns(self._kept, task.X.columns)
        if self.max_loss is not None:
            require_number("max_loss", self.max_loss)
        sizes, trials = self._sizes(task.X.columns), self._trials(task)
        untuned, has_spare_rows = copy(self), len(trials) == 1
        searches = 1 if has_spare_rows else len(trials) + 1
        own = task.take(trials[0][0]) if has_spare_rows else task
        masks = self._path(replace(own, progress=_part_of(task, 0, searches)), sizes, searches, confirm=True)
        judged = [self._predictions(task, trials[0], masks)] if has_spare_rows else []
        for number, fold in enumerate([] if has_spare_rows else trials, start=1):
            trial = copy(untuned)
            trial.notes_, trial.stages_, trial.rankings_ = [], {}, {}
            rows = replace(task.take(fold[0]), checkpoint=None, progress=_part_of(task, number, searches))
            judged.append(trial._predictions(task, fold, trial._path(rows, sizes, searches, confirm=False)))
        self.stages_["compact"] = self._choice(judging.pooled(judged), masks, task, smooth=not has_spare_rows)
        return self.stages_["compact"]

    def _sizes(self, names: pd.Index[str]) -> list[int]:
        """Every small size that the limits allow, and ever fewer of the larger ones."""
        limits = Limits(self.min_features, self.max_features, tuple(names.get_indexer(pd.Index(self._kept))))
        space, kept = limits.space(len(names)), len(limits.keep)
        larger = (30, 38, 48, SHORTLIST, *(100 * 3**power for power in range(12)))
        free = {size for size in (*SIZES, *larger) if space.smallest < size < space.largest}
        return [kept + size for size in sorted({space.smallest, *free, space.largest})]

    def _trials(self, task: SelectionTask) -> list[Fold]:
        """The rows to search and the rows to judge on. With rows to spare, once is enough."""
        if task.validation is not None:
            return [(np.arange(len(task.y)), np.arange(0))]
        cv = None if isinstance(self.cv, Integral) else self._cv(task)
        count = task.at_most(MOST_TRIALS if len(task.y) < FEW_ROWS else TRIALS)
        folds = cut(task.X, task.y, cv, task.groups, count, task.seed)[-MOST_TRIALS:]
        has_spare_rows = len(folds[-1][0]) >= (self._row_limit() or SEARCH_ROWS * JUDGING_TEST)
        return [(np.sort(train), np.sort(test)) for train, test in folds[-1 if has_spare_rows else 0 :]]

    def _path(self, task: SelectionTask, sizes: list[int], searches: int, *, confirm: bool) -> Bools:
        """A mask of each size: the best subset that the search found within it, filled up in the forest's order."""
        names, is_kept = task.X.columns, task.X.columns.isin(self._kept)
        rows, _ = protective_sample(task.y, self._row_limit() or len(task.y), task.seed)
        orders = feature_orders(task.take(rows).examples, task.seed)
        for name, order in orders.items():
            self.rankings_[name] = pd.Series(np.arange(len(order), 0.0, -1), names[order].rename("feature"), name=name)
        in_turn = pd.unique(np.column_stack(list(orders.values())).ravel())
        listed = np.sort(in_turn[~is_kept[in_turn]][: max(SHORTLIST, self.min_features)])
        self._orders = tuple(tuple(np.searchsorted(listed, o[np.isin(o, listed)]).tolist()) for o in orders.values())
        self.stages_["shortlist"] = list(names[np.isin(np.arange(len(names)), listed) | is_kept])

        searcher = copy(self)
        searcher.max_seconds = self.max_seconds and self.max_seconds / searches
        shortlisted = replace(task, validation=None).with_features(self.stages_["shortlist"])
        if not self._can_split(shortlisted):
            searcher.cv = None
        if not searcher._can_split(shortlisted):
            shortlisted = replace(shortlisted, groups=None)
        self.stages_["search"] = searcher._run_search(shortlisted, confirm=confirm)
        self.__dict__.update({name: value for name, value in vars(searcher).items() if name.endswith("_")})

        found, masks = self.best_by_size_, []
        for size in sizes:
            within = found[found["size"] <= size]
            mask = names.isin(within["features"].iloc[int(within["score"].argmax())] if len(within) else self._kept)
            mask[orders["forest"][~mask[orders["forest"]]][: size - mask.sum()]] = True
            masks.append(mask)
        return np.array(masks)

    def _can_split(self, task: SelectionTask) -> bool:
        """A trial's share of the rows may have too few groups or times left for the user's folds."""
        folds = task.at_most(self.folds)
        try:
            cut(task.X, task.y, self._cv(task), task.groups, folds, task.seed)
        except ValueError:
            return False
        return True

    def _predictions(self, task: SelectionTask, fold: Fold, masks: Bools) -> Predictions:
        """What each subset predicts for a trial's judging rows."""
        most = self._row_limit() or len(task.y)
        train = fold[0][protective_sample(task.y.iloc[fold[0]], JUDGING_TRAIN * most, task.seed)[0]]
        if task.validation is not None:
            return self._scorer(self.learner_, task.take(train), None).predictions(masks)
        picked, shares = protective_sample(task.y.iloc[fold[1]], JUDGING_TEST * most, task.seed)
        rows = np.union1d(train, fold[1][picked])
        train, test = np.searchsorted(rows, train), np.searchsorted(rows, fold[1][picked])
        weights = np.ones(len(rows))
        weights[test] = 1 if shares is None else shares
        return self._scorer(self.learner_, task.take(rows), weights, cv=[(train, test)]).predictions(masks)

    def _choice(self, judged: Predictions, masks: Bools, task: SelectionTask, *, smooth: bool) -> list[str]:
        measured = self.metric_.merit(judged)
        measured = np.nan_to_num(measured, nan=np.nanmin(measured, initial=0))
        scores = judging.rising_to_peak(measured) if smooth else measured
        paired = judging.paired_errors(judged, self.metric_, task.seed)
        errors = paired[measured.argmax()].clip(LEAST_ERROR if smooth else 0)
        features = [list(task.X.columns[mask]) for mask in masks]
        self.front_ = pd.DataFrame({"size": masks.sum(axis=1), "score": scores, "error": errors, "features": features})
        alike = 1 if task.groups is None else len(task.groups) / task.groups.nunique()
        self.found_nothing_ = not judging.beats_chance(judged, alike)
        if self.found_nothing_:
            self.notes_.append(
                "The search found nothing: on rows that it never saw, no subset did measurably better than chance. "
                "The selected features are as good as arbitrary."
            )
            return features[0]
        if self.max_loss is not None:
            return features[int(np.argmax(scores >= scores.max() - self.max_loss))]
        # A wide error must not excuse a loss: with few rows, it takes a gain to show that there is none.
        floor = np.clip(scores[-1] - BELOW_ALL_FEATURES + paired[-1], scores.max() - errors, scores.max())
        return features[int(np.argmax(scores >= floor))]


def _part_of(task: SelectionTask, number: int, searches: int) -> Callable[[int, int], None] | None:
    """One search's progress as a part of all searches'."""
    if (progress := task.progress) is None:
        return None
    return lambda done, planned: progress(number * planned + done, searches * planned)
