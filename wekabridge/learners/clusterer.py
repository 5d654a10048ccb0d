"""Weka's clusterers."""

from collections.abc import Mapping
from typing import Any, Self

from sklearn.base import ClusterMixin

from wekabridge.bridge import models
from wekabridge.data import Ints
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
        """Find clusters in a DataFrame or array; y is not used."""
        self._forget()
        scheme = self.to_scheme()
        rows = self._training_rows(inputs.fit_features(self, X), sample_weight=sample_weight)
        self._trained = models.Trained(models.train_clusterer(scheme, rows))
        self.n_clusters_ = models.cluster_count(self._trained.java)
        self.labels_ = models.clusters(self._trained.for_use(), rows)
        return self

    def predict(self, X: Any) -> Ints:
        """The cluster of each row."""
        return models.clusters(self._fitted().for_use(), self._rows(inputs.matched_features(self, X)))
