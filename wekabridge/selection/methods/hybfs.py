"""Three rankers, Borda's count and a genetic algorithm (Rathinam and Pichandi, 2026)."""

from dataclasses import dataclass
from typing import Any

from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

from wekabridge.checks import require_choice, require_count
from wekabridge.evaluation.metrics import MetricLike
from wekabridge.learners import MultilayerPerceptron
from wekabridge.preprocessing import ColumnStep, Imputer, IQRCapper, MinMaxScaler, NominalCoder
from wekabridge.selection.aggregation import borda, borda_table, consensus, intersection
from wekabridge.selection.components import METHODS
from wekabridge.selection.methods.base import DROP_DUPLICATES
from wekabridge.selection.methods.searching import SearchingMethod
from wekabridge.selection.methods.task import SelectionTask
from wekabridge.selection.rankers.ranking import RankersLike
from wekabridge.selection.search import GA, Search

FITNESS = {"accuracy": 0.5, "f1": 0.5}


@METHODS.register("hybfs")
@dataclass(kw_only=True, eq=False, repr=False)
class HybFS(SearchingMethod):
    """Searches the Borda count's best features with a network, and keeps those that the rankers also agree on.

    Parameters
    ----------
    rankers, top, votes
        The search sees the `top` features by Borda's count. A feature of its subset is kept if at least
        `votes` of the `rankers` have it in their own `top`.
    network
        "weka" is ``MultilayerPerceptron -H 64,32 -N 50``. "listed" is the network that the paper's
        settings describe, which Weka lacks: scikit-learn's, with ReLU and Adam.
    fence
        Outliers are capped this many interquartile ranges beyond the quartiles.
    metric
        By default half accuracy and half F1. For the paper's other reading, give "accuracy" and a `size_penalty`.
    search, folds, cv, positive, costs, size_penalty, tune, min_features, max_features, keep
    max_evaluations, max_seconds, patience, search_rows
        As for `SearchingMethod`.
    learner, preset, random_state, engine, n_jobs
        As for `Method`.

    Attributes
    ----------
    borda_table_ : DataFrame
        Each ranker's ranks and Borda's count. `stages_` has the top, the search's subset, the consensus
        and their intersection. The rest is as for `SearchingMethod`.

    Examples
    --------
    >>> from wekabridge.datasets import synthetic_flows
    >>> data = synthetic_flows(60, seed=0)
    >>> list(HybFS(top=8, max_evaluations=10).fit(data.X, data.y).stages_)
    ['borda top', 'search', 'consensus', 'intersection']
    """

    rankers: RankersLike = ("relieff", "fcbf", "mrmr")
    top: int = 30
    votes: int = 2
    network: str = "weka"
    fence: float = 1.5
    metric: MetricLike | None = None
    folds: int = 3

    def _default_learner(self) -> Any:
        require_choice("network", self.network, ("weka", "listed"))
        return MultilayerPerceptron(hidden_layers=(64, 32), epochs=50) if self.network == "weka" else listed_network()

    def _default_search(self) -> Search:
        return GA(population=50, generations=100, tournament=3, crossover=0.8, mutation=0.02, elite=1)

    def _default_metric(self) -> MetricLike:
        return FITNESS

    def _steps(self) -> list[ColumnStep | str]:
        return [Imputer(), DROP_DUPLICATES, IQRCapper(self.fence), NominalCoder(step=1), MinMaxScaler()]

    def _select(self, task: SelectionTask) -> list[str]:
        require_count("top", self.top)
        self._rank(task, self.rankers)
        self.borda_table_ = borda_table(self.rankings_)
        best = list(borda(self.rankings_).index[: self.top])
        agreed = consensus(self.rankings_, top=self.top, votes=self.votes)
        found = self._run_search(task.with_features([*best, *self._kept]))
        both = intersection(found, [*agreed, *self._kept])
        self.stages_ = {"borda top": best, "search": found, "consensus": agreed, "intersection": both}
        if len(both) < self.min_features:
            self.notes_.append(
                f"The rankers agree on only {len(both)} of the search's features, so its whole subset stands."
            )
            return found
        return both


def listed_network() -> Any:
    """The imputer is for labels that training never saw, which reach the network as missing."""
    network = MLPClassifier(
        (64, 32), learning_rate_init=0.001, batch_size=128, max_iter=50, n_iter_no_change=50, random_state=0
    )
    return make_pipeline(Imputer(), network)
