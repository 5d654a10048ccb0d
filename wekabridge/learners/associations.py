"""Association rules and item sets as DataFrames."""

from collections.abc import Mapping
from typing import Any, Self

import pandas as pd

from wekabridge.bridge import associations, models
from wekabridge.data import Dataset, as_frame
from wekabridge.learners import inputs
from wekabridge.learners.base import AnyScheme, WekaEstimator

_COLUMNS = [
    "premise", "consequence", "premise_count", "count", "support",
    "confidence", "lift", "leverage", "conviction",
]  # fmt: skip


class Associator(WekaEstimator):
    """The base of all our miners of association rules."""

    _role = "associator"

    def fit(self, X: Any, y: Any = None) -> Self:
        """Mine all the columns of a Dataset or DataFrame. Class rules are of its class, or its last column."""
        self._forget()
        whole = isinstance(X, Dataset)
        frame = inputs.fit_features(self, X.frame if whole else as_frame(X))
        self._set_header(X, frame)
        class_index = self.schema_.names.index(X.target) if whole else frame.shape[1] - 1
        self._trained = models.Trained(associations.mine(self.to_scheme(), self._rows(frame), class_index))
        self._n_rows = len(frame)
        return self

    @property
    def rules_(self) -> pd.DataFrame:
        """The rules, best first.

        `premise` and `consequence` are dicts from column to label; `count` is the number of rows that match
        both, and `support` their share. The metrics are Weka's; class rules have only their confidence.
        """
        rules = associations.rules(self._fitted().java, self._n_rows)
        return pd.DataFrame(rules) if rules else pd.DataFrame(columns=_COLUMNS)

    @property
    def item_sets_(self) -> pd.DataFrame:
        """Apriori's large item sets, smallest first: their `items` as a dict, their `count` and their `support`."""
        found = associations.item_sets(self._fitted().java)
        if found is None:
            raise AttributeError(f"{self._name} keeps no item sets. Apriori does.")
        sets = pd.DataFrame(found, columns=["items", "count"])
        return sets.assign(support=sets["count"] / self._n_rows)

    def model_text(self) -> str:
        """The rules as the Explorer prints them."""
        return models.text(self._fitted().java)


class WekaAssociator(AnyScheme, Associator):
    """Any of Weka's associators, on nominal columns. `scheme` and `options` are as for `WekaClassifier`.

    Examples
    --------
    >>> baskets = pd.DataFrame({"tea": list("yyyn"), "milk": list("yynn")})
    >>> WekaAssociator("Apriori -M 0.5").fit(baskets).item_sets_.tail(1)
                           items  count  support
    3  {'tea': 'y', 'milk': 'y'}      2      0.5
    """

    def __init__(self, scheme: str = "Apriori", options: Mapping[str, Any] | None = None) -> None:
        self.scheme = scheme
        self.options = options


def association_rules(
    data: Dataset | pd.DataFrame, scheme: str = "Apriori", options: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """The `rules_` of a `WekaAssociator` with this `scheme` and these `options`, fitted to `data`.

    Examples
    --------
    >>> baskets = pd.DataFrame({"tea": [True, True, True, False], "milk": [True, True, False, False]})
    >>> association_rules(baskets, "FPGrowth")[["premise", "consequence", "count", "confidence"]]
                premise      consequence  count  confidence
    0  {'milk': 'True'}  {'tea': 'True'}      2         1.0
    """
    return WekaAssociator(scheme, options).fit(data).rules_
