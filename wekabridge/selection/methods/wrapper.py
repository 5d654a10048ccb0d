"""Any search with any learner."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from wekabridge.learners import IBk
from wekabridge.preprocessing import ColumnStep
from wekabridge.selection.components import METHODS
from wekabridge.selection.methods.base import SelectionTask
from wekabridge.selection.methods.searching import SearchingMethod
from wekabridge.selection.search import GA, Search


@dataclass(eq=False, repr=False)
class _Parts:
    """Declared first, so that these two can be given by position, in this order."""

    search: Search | str | None = None
    learner: Any = None


@METHODS.register("wrapper")
@dataclass(eq=False, repr=False)
class WrapperSelector(SearchingMethod, _Parts):
    """Selects the subset on which a learner cross-validates best, with no preprocessing.

    The defaults are `GA()` and `IBk(k=3)`, and the search runs as given unless `preset` is "quick".
    The other parameters and the attributes are those of `SearchingMethod`.

    Examples
    --------
    >>> import wekabridge as wb
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> wb.WrapperSelector(wb.search.Forward(), wb.IBk(k=3), max_features=1).fit(X, y).selected_
    ['petal width (cm)']
    """

    search: Search | str | None = None
    learner: Any = None
    _: KW_ONLY
    preset: str = "paper"

    def _default_learner(self) -> IBk:
        return IBk(k=3)

    def _default_search(self) -> Search:
        return GA()

    def _steps(self) -> list[ColumnStep | str]:
        return []

    def _select(self, task: SelectionTask) -> list[str]:
        self.stages_["search"] = self._run_search(task)
        return self.stages_["search"]
