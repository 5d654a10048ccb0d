"""Feature selectors: the base of all ours, and Weka's attribute selection."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_array, check_is_fitted

from wekabridge.bridge import filters, models, schemes
from wekabridge.bridge.options import join
from wekabridge.data import Bools, Dataset, Ints, with_class
from wekabridge.learners import inputs
from wekabridge.learners.base import TunableOptions, WekaEstimator
from wekabridge.learners.parameters import require_java_int, scheme_with


class Selector(SelectorMixin, BaseEstimator):
    """A selector whose `fit` calls `inputs.fit_features` and sets `support_`, one boolean for each column."""

    support_: Bools

    def transform(self, X: Any) -> Any:
        """The selected columns. A frame's are found by name and keep their types; a Dataset keeps its class too."""
        positions = self._positions()
        features = inputs.matched_features(self, X)
        if isinstance(X, Dataset):
            return self._reduced(X, features.iloc[:, positions])
        if isinstance(X, pd.DataFrame):
            return features.iloc[:, positions]
        return check_array(X, dtype=None, accept_sparse="csr", ensure_all_finite=False)[:, positions]

    def _positions(self) -> Ints:
        """The selected columns, in the order in which they are returned."""
        return np.flatnonzero(self._get_support_mask())

    def _reduced(self, data: Dataset, features: pd.DataFrame) -> Dataset:
        """The Dataset with these features, and then its class if it has the one that selection had."""
        if data.target in self._input_names:
            return replace(data, frame=features, target="")
        return replace(data, frame=with_class(features, data.y))

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self, "support_")
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = inputs.tag_inputs(super().__sklearn_tags__())
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


@dataclass(frozen=True, repr=False, eq=False)
class SelectionFolds:
    """Attribute selection in each training fold of a cross-validation. Printed, it is the Explorer's text.

    `table` has a row for each feature. If the search ranks, it has the mean `merit` and `rank` and their
    deviations, best first; else the number of `folds` in which the feature was selected.
    """

    text: str
    table: pd.DataFrame

    def __repr__(self) -> str:
        return self.text


class WekaSelector(TunableOptions, Selector, WekaEstimator):
    """Weka's attribute selection, with any evaluator and search.

    Parameters
    ----------
    evaluator : str, or one of `wekabridge.evaluators`
        A scheme, as in `WekaClassifier`.
    search : str, or one of `wekabridge.searches`, optional
        Ranker for an evaluator of single attributes, and BestFirst for one of subsets, if not given.
    evaluator_options, search_options : dict, optional
        Options that replace the schemes', by flag. A grid search reaches them as ``search_options__N``.

    Attributes
    ----------
    selected_ : list of str
        The chosen columns, in Weka's order, which is that of `transform` too.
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
        evaluator: Any = "CfsSubsetEval",
        search: Any = None,
        evaluator_options: Mapping[str, Any] | None = None,
        search_options: Mapping[str, Any] | None = None,
    ) -> None:
        self.evaluator = evaluator
        self.search = search
        self.evaluator_options = evaluator_options
        self.search_options = search_options

    def fit(self, X: Any, y: Any = None) -> Self:
        """Select columns of a Dataset, or of X. Floats in y make a numeric class, and all else labels."""
        self._forget()
        selection, chosen, scores = filters.select(*self._parts(), self._training_rows(X, y))
        names = self.schema_.names
        self._trained = models.Trained(selection)
        self.selected_ = [names[position] for position in chosen]
        self.scores_ = pd.Series({names[position]: score for position, score in scores.items()}) if scores else None
        self.support_ = pd.Index(self._input_names).isin(self.selected_)
        return self

    def cross_validate(self, X: Any, y: Any = None, folds: int = 10, seed: int = 1) -> SelectionFolds:
        """Select in each training fold, as the Explorer does, to see how steady the choice is. Nothing is fitted.

        `folds` and `seed` are the Explorer's.
        """
        fresh = clone(self)
        rows = fresh._training_rows(X, y)
        text, figures = filters.select_in_folds(*self._parts(), rows, folds, require_java_int("seed", seed, 0))
        table = pd.DataFrame(figures, fresh.schema_.names).loc[fresh._input_names]
        return SelectionFolds(text, table.sort_values("rank", kind="stable") if "rank" in table else table.astype(int))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """The names of the columns that `transform` returns. `input_features` is as in scikit-learn."""
        names: NDArray[Any] = super().get_feature_names_out(input_features)
        return names[self._positions().argsort().argsort()]

    def inverse_transform(self, X: Any) -> Any:
        """The selected columns back in their places, with zeros in the others."""
        columns = check_array(X, dtype=None, accept_sparse="csc", ensure_all_finite=False)
        order = self._positions().argsort()
        return super().inverse_transform(columns[:, order] if columns.shape[1] == len(order) else columns)

    def model_text(self) -> str:
        """The selection as the Explorer prints it."""
        return filters.selection_text(self._fitted().java)

    def to_weka(self) -> Any:
        """The selection itself, as python-weka-wrapper3's `AttributeSelection`."""
        return filters.wrapped_selection(self._fitted().java)

    def _positions(self) -> Ints:
        check_is_fitted(self)
        return pd.Index(self._input_names).get_indexer(pd.Index(self.selected_)).astype(np.int64)

    def _training_rows(self, X: Any, y: Any) -> Any:
        y, weights = inputs.target_and_weights(X, y)
        features = inputs.fit_features(self, X)
        target = inputs.any_target(y, features, X)
        self._set_header(X, features, target)
        return self._rows(features, target, weights)

    def _parts(self) -> tuple[str, str]:
        evaluator = schemes.canonical(scheme_with(self.evaluator, self.evaluator_options), "evaluator")
        search = self.search or ("Ranker" if filters.scores_single_attributes(evaluator) else "BestFirst")
        return evaluator, schemes.canonical(scheme_with(search, self.search_options), "search")

    def _scheme(self) -> str:
        evaluator, search = self._parts()
        return join(["weka.filters.supervised.attribute.AttributeSelection", "-E", evaluator, "-S", search])
