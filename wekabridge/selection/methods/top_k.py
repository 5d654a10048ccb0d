"""The best k features by one ranker, or by Borda's count of several."""

from dataclasses import dataclass

from wekabridge.checks import require_count
from wekabridge.selection.aggregation import borda
from wekabridge.selection.components import METHODS
from wekabridge.selection.methods.base import Method
from wekabridge.selection.methods.task import SelectionTask
from wekabridge.selection.rankers.ranking import FOR_LABELS, RankerLike, RankersLike


@METHODS.register("top-k")
@dataclass(eq=False, repr=False)
class TopK(Method):
    """Keeps the `k` features that a ranker puts first.

    Parameters
    ----------
    ranker
        Anything that `rank` takes: a name, a Weka evaluator's scheme, a score function or a `Ranker`.
    k
        How many features to keep, or all if there are no more.
    learner, preset, random_state, engine, n_jobs
        As for `Method`, like the attributes. The learner only serves a run's final model.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> TopK("info-gain", k=2).fit(*load_iris(return_X_y=True)).selected_
    ['x2', 'x3']
    """

    ranker: RankerLike = "relieff"
    k: int = 10

    def _select(self, task: SelectionTask) -> list[str]:
        k = require_count("k", self.k)
        [ranking] = self._rank(task, [self.ranker]).values()
        self.stages_["top"] = list(ranking.index[:k])
        return self.stages_["top"]


@METHODS.register("borda")
@dataclass(eq=False, repr=False)
class BordaTopK(Method):
    """Keeps the `k` features with the highest Borda count over several rankers.

    Parameters
    ----------
    rankers
        A list of what `rank` takes, or a dict that names them.
    k
        How many features to keep, or all if there are no more.
    learner, preset, random_state, engine, n_jobs
        As for `Method`, like the attributes. The learner only serves a run's final model.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.feature_selection import f_classif
    >>> BordaTopK(["relieff", "mrmr", f_classif], k=2).fit(*load_iris(return_X_y=True)).selected_
    ['x2', 'x3']
    """

    rankers: RankersLike = FOR_LABELS
    k: int = 10

    def _select(self, task: SelectionTask) -> list[str]:
        k = require_count("k", self.k)
        self.stages_["borda top"] = list(borda(self._rank(task, self.rankers)).index[:k])
        return self.stages_["borda top"]
