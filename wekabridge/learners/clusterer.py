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
    _open: models.Trained | None = None  # What `partial_fit` goes on from.

    def __init__(self, scheme: str = "SimpleKMeans", options: Mapping[str, Any] | None = None) -> None:
        self.scheme = scheme
        self.options = options

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find clusters in a DataFrame or array; y is not used."""
        self._forget()
        self._open = None
        scheme = self.to_scheme()
        rows = self._training_rows(inputs.fit_features(self, X), sample_weight=sample_weight)
        return self._keep(models.train_clusterer(scheme, rows), rows)

    @available_if(Model._can_update)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from more rows, as Weka's command line does row by row. `labels_` are then those of X."""
        if not self.__sklearn_is_fitted__():
            rows = self._training_rows(inputs.fit_features(self, X), sample_weight=sample_weight)
            self._open = models.Trained(models.open_clusterer(self.to_scheme(), rows))
        else:
            rows = self._rows(inputs.matched_features(self, X), sample_weight=sample_weight)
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
