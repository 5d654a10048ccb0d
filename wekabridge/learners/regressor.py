"""Weka's classifiers, on a numeric class."""

from collections.abc import Mapping
from typing import Any, Self

from sklearn.base import RegressorMixin
from sklearn.utils.metaestimators import available_if

from wekabridge.data import Floats
from wekabridge.learners import inputs
from wekabridge.learners.base import AnyScheme
from wekabridge.learners.predictor import Predictor


class Regressor(RegressorMixin, Predictor):
    """The base of all our regressors."""

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Train on a Dataset, or on X and y."""
        self._forget()
        y, sample_weight = inputs.target_and_weights(X, y, sample_weight)
        features = inputs.fit_features(self, X)
        self._train(X, features, inputs.numeric_target(y, features), sample_weight)
        return self

    @available_if(Predictor._can_update)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from more rows; only schemes that Weka can update have this method."""
        y, sample_weight = inputs.target_and_weights(X, y, sample_weight)
        features = inputs.matched_features(self, X) if self.__sklearn_is_fitted__() else inputs.fit_features(self, X)
        self._update(X, features, inputs.numeric_target(y, features), sample_weight)
        return self

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The coefficient of determination on a Dataset, or on X and y."""
        return float(super().score(*self._scored(X, y, sample_weight)))

    def predict(self, X: Any) -> Floats:
        """Weka's value for each row; NaN where it gives none."""
        return self._distributions(X)[:, 0]


class WekaRegressor(AnyScheme, Regressor):
    """Any of Weka's schemes that predicts a number. `scheme` and `options` are as for `WekaClassifier`.

    Examples
    --------
    >>> WekaRegressor("LinearRegression").fit([[1], [2], [3]], [2, 4, 6]).predict([[10]]).round(3)
    array([20.])
    """

    def __init__(self, scheme: str = "LinearRegression", options: Mapping[str, Any] | None = None) -> None:
        self.scheme = scheme
        self.options = options
