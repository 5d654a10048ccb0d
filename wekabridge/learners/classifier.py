"""Classifiers: labels in, labels out, matched by name."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if

from wekabridge.bridge import model_files
from wekabridge.bridge.models import likeliest
from wekabridge.data import Floats
from wekabridge.errors import DataError
from wekabridge.learners import inputs
from wekabridge.learners.base import AnyScheme
from wekabridge.learners.predictor import Predictor


class Classifier(ClassifierMixin, Predictor):
    """The base of all our classifiers.

    Attributes
    ----------
    classes_ : array
        The labels that occur in y, sorted, as in scikit-learn: the columns of `predict_proba`.
    labels_ : array
        The labels in Weka's header: y's categories in their order if it has any, else `classes_`.
        A tie goes to the first.
    """

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Train on a Dataset, or on X and y. Rows whose label is missing are left to Weka, which skips them."""
        self._forget()
        y, sample_weight = inputs.target_and_weights(X, y, sample_weight)
        inputs.refuse_numeric_class(X)
        features = inputs.fit_features(self, X)
        labels = inputs.class_labels(y, features)
        self._train(X, features, labels, sample_weight)
        self._set_labels(labels.cat.categories, labels.cat.remove_unused_categories().cat.categories)
        return self

    @available_if(Predictor._can_update)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Any, y: Any = None, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn from more rows; only schemes that Weka can update have this method.

        The first call fixes the header, so it needs every label: in `classes`, or as y's categories.
        """
        y, sample_weight = inputs.target_and_weights(X, y, sample_weight)
        inputs.refuse_numeric_class(X)
        first = not self.__sklearn_is_fitted__()
        features = inputs.fit_features(self, X) if first else inputs.matched_features(self, X)
        labels = inputs.class_labels(y, features)
        if first and classes is None and not isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
            raise DataError("classes must be passed on the first call to partial_fit.")
        declared = _declared(labels, classes) if first else pd.Index(self.labels_)
        if classes is not None and set(classes) != set(declared):
            raise DataError(f"classes={classes!r} is not the same as on the first call: {list(declared)}.")
        if unknown := labels.cat.remove_unused_categories().cat.categories.difference(declared).tolist():
            raise DataError(f"y has the labels {unknown}, which are not among the classes {list(declared)}.")
        self._update(X, features, labels.cat.set_categories(declared), sample_weight)
        self._set_labels(declared, declared)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Weka's label for each row, in y's type. A row that Weka leaves unclassified gets None."""
        choices = likeliest(self._distributions(X))
        predicted: NDArray[Any] = self.labels_[np.nan_to_num(choices).astype(int)]
        if (unclassified := np.isnan(choices)).any():
            warnings.warn(f"Weka left {unclassified.sum()} rows unclassified; they are None.", stacklevel=2)
            return np.where(unclassified, np.array(None), predicted)
        return predicted

    def predict_proba(self, X: Any) -> Floats:
        """Rows by `classes_`. What Weka gives to labels that y declares but never uses is shared out."""
        shares = self._distributions(X)[:, pd.Index(self.labels_).get_indexer(self.classes_)]
        if len(self.classes_) < len(self.labels_):
            totals = shares.sum(axis=1, keepdims=True)
            np.divide(shares, totals, out=shares, where=totals > 0)
        return shares

    def distributions(self, X: Any) -> pd.DataFrame:
        """Weka's probabilities as they are: X's rows by `labels_`."""
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(self._distributions(X), index=index, columns=self.labels_)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The accuracy on a Dataset, or on X and y."""
        return float(super().score(*self._scored(X, y, sample_weight)))

    def _oriented(self, weights: Floats) -> Floats:
        return -weights if len(weights) == 1 and list(self.classes_) == list(self.labels_[::-1]) else weights

    def _set_labels(self, declared: pd.Index[Any], used: pd.Index[Any]) -> None:
        self.labels_: NDArray[Any] = declared.to_numpy()
        self.classes_: NDArray[Any] = pd.Categorical(used.to_numpy()).categories.to_numpy()

    def _header(self) -> Any:
        header, dtype = super()._header(), self.labels_.dtype
        return model_files.with_label_type(header, dtype.name) if dtype.kind in "biuf" else header


class WekaClassifier(AnyScheme, Classifier):
    """Any of Weka's classifiers.

    Parameters
    ----------
    scheme : str
        A class name, short or full, and any options; or a configuration copied from the Explorer.
    options : dict, optional
        Options that replace the scheme's, by flag: ``{"C": 0.1, "U": True}``. A grid search reaches
        them as ``options__C``.

    Examples
    --------
    >>> WekaClassifier("J48 -C 0.1", options={"M": 5}).to_scheme()
    'weka.classifiers.trees.J48 -C 0.1 -M 5'
    >>> WekaClassifier("J48").fit([[1], [2], [8], [9]], [0, 0, 1, 1]).predict([[10]])
    array([1])
    """

    def __init__(self, scheme: str = "J48", options: Mapping[str, Any] | None = None) -> None:
        self.scheme = scheme
        self.options = options


def plain_scheme(estimator: object) -> str | None:
    """The scheme, if fitting the estimator is no more than training that scheme on the encoded table."""
    if not isinstance(estimator, Predictor):
        return None
    # A subclass that fits or predicts in its own way is no longer just its scheme.
    methods = (getattr(type(estimator), name, None) for name in ("fit", "predict", "predict_proba"))
    ours = all(method is None or method.__module__.startswith("wekabridge.learners.") for method in methods)
    return estimator.to_scheme() if ours else None


def _declared(labels: pd.Series[Any], classes: Any) -> pd.Index[Any]:
    if classes is None or set(classes) == set(labels.cat.categories):
        return labels.cat.categories
    return pd.Categorical(classes).categories
