"""Weka's clusterers."""

from collections.abc import Mapping
from typing import Any, Self

from sklearn.base import ClusterMixin
from sklearn.utils.metaestimators import available_if

from wekabridge.bridge import models
from wekabridge.data import Ints
from wekabridge.errors import SettingError
from wekabridge.learners import inputs
from wekabridge.learners.base import AnyScheme, Model


class WekaClusterer(ClusterMixin, AnyScheme, Model):
    """Any of Weka's clusterers. The parameters are those of `WekaClassifier`.

    Attributes
    ----------
    labels_ : array
        The cluster of each training row.
    n_clusters_ : int

    Examples
    --------
    >>> WekaClusterer("SimpleKMeans -N 2").fit_predict([[1], [2], [8], [9]])
    array([1, 1, 0, 0])
    """

    _role = "clusterer"

    def __init__(self, scheme: str = "SimpleKMeans", options: Mapping[str, Any] | None = None) -> None:
        self.scheme = scheme
        self.options = options

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find clusters in X, or in a Dataset's columns but for its class. y is not used."""
        self._forget()
        _, sample_weight = inputs.target_and_weights(X, None, sample_weight)
        features = inputs.fit_features(self, X)
        self._set_header(X, features)
        rows = self._rows(features, sample_weight=sample_weight)
        return self._keep(models.train_clusterer(self.to_scheme(), rows), rows)

    @available_if(Model._can_update)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from more rows, as Weka's command line does row by row. `labels_` are then those of X."""
        _, sample_weight = inputs.target_and_weights(X, None, sample_weight)
        if first := not self.__sklearn_is_fitted__():
            self._set_header(X, inputs.fit_features(self, X))
        rows = self._more_rows(inputs.matched_features(self, X), None, sample_weight)
        if first:
            self._open = models.Trained(models.train_clusterer(self.to_scheme(), models.without_rows(rows)))
        if self._open is None:
            raise SettingError("Weka has finished this clusterer. Call partial_fit from the first rows on.")
        return self._keep(models.update_clusterer(self._open.java, rows), rows)

    def predict(self, X: Any) -> Ints:
        """The cluster of each row."""
        return models.clusters(self._fitted().for_use(), self._rows(inputs.matched_features(self, X)))

    def _keep(self, model: Any, rows: Any) -> Self:
        self._trained = models.Trained(model)
        self.n_clusters_ = models.cluster_count(model)
        self.labels_ = models.clusters(self._trained.for_use(), rows)
        return self
