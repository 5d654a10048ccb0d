"""Any search with any learner."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from wekabridge.selection.components import METHODS
from wekabridge.selection.methods.searching import SearchingMethod
from wekabridge.selection.search import Search


@dataclass(eq=False, repr=False)
class _Parts:
    """Declared first, so that these two can be given by position, in this order."""

    search: Search | str | None = None
    learner: Any = None


@METHODS.register("wrapper")
@dataclass(eq=False, repr=False)
class WrapperSelector(SearchingMethod, _Parts):
    """Selects the subset on which a learner cross-validates best, with no preprocessing.

    Parameters
    ----------
    search
        One of `wb.search`, your own, or a name such as "ga population=20". The default is `GA()`.
    learner
        Any classifier or Pipeline, or a Weka scheme. The default is `IBk(k=3)`.
    preset
        The search runs as given, unless this is "quick".
    folds, cv, metric, positive, costs, size_penalty, tune, min_features, max_features, keep
    max_evaluations, max_seconds, patience, search_rows
        As for `SearchingMethod`, which also has the attributes.
    random_state, engine, n_jobs
        As for `Method`.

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

    wraps_any_learner = True
