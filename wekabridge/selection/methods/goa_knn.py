"""Grasshopper optimisation around k nearest neighbours (Hosseiny et al., 2021)."""

from dataclasses import dataclass

from wekabridge.learners import IBk
from wekabridge.preprocessing import ColumnStep, MinMaxScaler, NominalCoder
from wekabridge.selection.components import METHODS
from wekabridge.selection.methods.base import matlab_script
from wekabridge.selection.methods.searching import SearchingMethod
from wekabridge.selection.search import GOA, Search


@METHODS.register("goa-knn")
@dataclass(kw_only=True, eq=False, repr=False)
class GOAKNN(SearchingMethod):
    """Codes labels as 0.001, 0.002, ..., scales to [0, 1], and lets grasshoppers search for IBk's best subset.

    Parameters
    ----------
    k
        The number of neighbours.
    size_penalty
        The paper minimises a·error + (1 - a)·(share of features kept); this is 1 - a.
    search, folds, cv, metric, positive, costs, tune, min_features, max_features, keep
    max_evaluations, max_seconds, patience, search_rows
        As for `SearchingMethod`, which also has the attributes.
    learner, preset, random_state, engine, n_jobs
        As for `Method`.

    Examples
    --------
    >>> from wekabridge.datasets import synthetic_flows
    >>> data = synthetic_flows(300, seed=0)
    >>> selector = GOAKNN(max_evaluations=300, max_features=4).fit(data.X, data.y)
    >>> selector.transform(data.X).shape[1] <= 4, selector.weka_score_ == selector.search_result_.score
    (True, True)
    """

    k: int = 3
    folds: int = 10
    size_penalty: float = 0.01

    def _default_learner(self) -> IBk:
        return IBk(k=self.k)

    def _default_search(self) -> Search:
        return GOA(agents=30, iterations=150)

    def _steps(self) -> list[ColumnStep | str]:
        return [NominalCoder(step=0.001), MinMaxScaler()]

    def matlab_scripts(self) -> dict[str, str]:
        script = matlab_script("goa_knn.m").replace("k = 3;", f"k = {self.tuned_.get('k', self.k):d};")
        return {"goa_knn.m": script} if self.learner is None else {}
