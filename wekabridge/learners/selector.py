"""Feature selectors: the base of all ours, and Weka's attribute selection."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_array, check_is_fitted

from wekabridge.bridge import filters, models, schemes
from wekabridge.bridge.options import join
from wekabridge.data import Bools
from wekabridge.learners import inputs
from wekabridge.learners.base import TunableOptions, WekaEstimator
from wekabridge.learners.parameters import scheme_with


class Selector(SelectorMixin, BaseEstimator):
    """A selector whose `fit` calls `inputs.fit_features` and sets `support_`, one boolean for each column."""

    support_: Bools

    def transform(self, X: Any) -> Any:
        """The selected columns. A frame's are found by name and keep their types."""
        mask = self._get_support_mask()
        features = inputs.known_features(self, X)
        if isinstance(X, pd.DataFrame):
            return features.loc[:, mask]
        return check_array(X, dtype=None, accept_sparse="csr", ensure_all_finite=False)[:, mask]

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self, "support_")
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = inputs.tag_inputs(super().__sklearn_tags__())
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class WekaSelector(TunableOptions, Selector, WekaEstimator):
    """Weka's attribute selection, with any evaluator and search.

    Parameters
    ----------
    evaluator : str
        A scheme, as in `WekaClassifier`.
    search : str, optional
        Ranker for an evaluator of single attributes, and BestFirst for one of subsets, if not given.
    evaluator_options, search_options : dict, optional
        Options that replace the schemes', by flag. A grid search reaches them as ``search_options__N``.

    Attributes
    ----------
    selected_ : list of str
        The chosen columns, in Weka's order.
    scores_ : Series or None
        If the search ranks, the score that it gives each column, in the order of its ranking.

    Examples
    --------
    >>> X = pd.DataFrame({"noise": list("abab"), "signal": list("aabb")})
    >>> WekaSelector("InfoGainAttributeEval", "Ranker -N 1").fit(X, [0, 0, 1, 1]).selected_
    ['signal']
    """

    _role = "filter"

    def __init__(
        self,
        evaluator: str = "CfsSubsetEval",
        search: str | None = None,
        evaluator_options: Mapping[str, Any] | None = None,
        search_options: Mapping[str, Any] | None = None,
    ) -> None:
        self.evaluator = evaluator
        self.search = search
        self.evaluator_options = evaluator_options
        self.search_options = search_options

    def fit(self, X: Any, y: Any) -> Self:
        """Select columns. Floats in y make a numeric class, and all else labels."""
        self._forget()
        features = inputs.fit_features(self, X)
        rows = self._training_rows(features, inputs.any_target(y, features))
        selection, chosen, scores = filters.select(*self._parts(), rows)
        self._trained = models.Trained(selection)
        self.selected_ = list(features.columns[chosen])
        self.scores_ = pd.Series({features.columns[at]: score for at, score in scores.items()}) if scores else None
        self.support_ = np.isin(np.arange(features.shape[1]), chosen)
        return self

    def model_text(self) -> str:
        """The selection as the Explorer prints it."""
        return filters.selection_text(self._fitted().java)

    def to_weka(self) -> Any:
        """The selection itself, as python-weka-wrapper3's `AttributeSelection`."""
        return filters.wrapped_selection(self._fitted().java)

    def _parts(self) -> tuple[str, str]:
        evaluator = schemes.canonical(scheme_with(self.evaluator, self.evaluator_options), "evaluator")
        search = self.search or ("Ranker" if filters.scores_single_attributes(evaluator) else "BestFirst")
        return evaluator, schemes.canonical(scheme_with(search, self.search_options), "search")

    def _scheme(self) -> str:
        evaluator, search = self._parts()
        return join(["weka.filters.supervised.attribute.AttributeSelection", "-E", evaluator, "-S", search])
