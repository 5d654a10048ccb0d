"""A genetic algorithm with mutual information inside its fitness, around a tanh-kernel SVM."""

from dataclasses import dataclass

import numpy as np

from wekabridge.checks import require_count
from wekabridge.data import Bools
from wekabridge.learners import SMO
from wekabridge.preprocessing import ColumnStep, Imputer, NominalCoder
from wekabridge.selection.components import METHODS
from wekabridge.selection.methods.base import matlab_script
from wekabridge.selection.methods.searching import SearchingMethod
from wekabridge.selection.methods.task import SelectionTask
from wekabridge.selection.search import GA, Search


@METHODS.register("ga-mi")
@dataclass(kw_only=True, eq=False, repr=False)
class GAMI(SearchingMethod):
    """Scores each chromosome by an SVM on only its `top` features by mutual information, and selects those.

    The SVM has MATLAB's set-up: tanh(x·y - 1) on standardised inputs, a box constraint for each class, and
    one against the rest. `rankings_` holds the ranking by mutual information, and `stages_` the best chromosome.

    Parameters
    ----------
    top
        How many of a chromosome's features count; with None, all.
    search, folds, cv, metric, positive, costs, size_penalty, tune, min_features, max_features, keep
    max_evaluations, max_seconds, patience, search_rows
        As for `SearchingMethod`, which also has the attributes.
    learner, preset, random_state, engine, n_jobs
        As for `Method`.

    Examples
    --------
    >>> from wekabridge.datasets import synthetic_flows
    >>> data = synthetic_flows(100, seed=0)
    >>> selector = GAMI(max_evaluations=20).fit(data.X, data.y)
    >>> len(selector.selected_), set(selector.selected_) <= set(selector.stages_["search"])
    (3, True)
    """

    top: int | None = 3
    folds: int = 3

    def _default_learner(self) -> SMO:
        return SMO(
            kernel="tanh",
            gamma=1,
            coef0=-1,
            scaling="standardize",
            balanced=True,
            multiclass="one-vs-rest",
        )

    def _default_search(self) -> Search:
        return GA(population=20, generations=10, tournament=2, crossover=0.9, mutation=0.01, crossover_kind="block")

    def _steps(self) -> list[ColumnStep | str]:
        return [Imputer(), NominalCoder(step=1)]

    def matlab_scripts(self) -> dict[str, str]:
        is_the_papers = self.learner is None and not self.tuned_
        return {name: matlab_script(name) for name in ("ga_mi.m", "tanh_kernel.m") if is_the_papers}

    def _select(self, task: SelectionTask) -> list[str]:
        if self.top is not None:
            require_count("top", self.top)
        [ranking] = self._rank(task, ["mutual-information"]).values()
        priority = task.X.columns.get_indexer(ranking.index)
        priority = priority[np.argsort(~ranking.index.isin(self._kept), kind="stable")]
        size = max(self.top or len(priority), self.min_features, len(self._kept))

        def most_informative(masks: Bools) -> Bools:
            reduced = masks.copy()
            reduced[:, priority] &= masks[:, priority].cumsum(axis=1) <= size
            return reduced

        selected = self._run_search(task, most_informative)
        self.stages_ = {"search": list(task.X.columns[self.search_result_.mask]), "most informative": selected}
        return selected
