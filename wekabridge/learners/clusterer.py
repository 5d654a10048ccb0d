"""Weka's clusterers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

import pandas as pd
from sklearn.base import ClusterMixin, clone
from sklearn.utils.metaestimators import available_if

from wekabridge.bridge import clusters, models
from wekabridge.data import Attribute, Dataset, Floats, Ints, Schema, with_class
from wekabridge.errors import DataError, SettingError
from wekabridge.learners import inputs
from wekabridge.learners.base import AnyScheme, Model
from wekabridge.learners.cluster_result import ClusterResult
from wekabridge.learners.parameters import require_java_int


class Clusterer(ClusterMixin, Model):
    """The base of all our clusterers. A Dataset's class is kept from them; to cluster it too, give its `frame`.

    Attributes
    ----------
    labels_ : array
        The cluster of each training row; -1 for noise.
    n_clusters_ : int
    """

    _role = "clusterer"

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find clusters in X, or in a Dataset's columns but for its class. y is not used."""
        self._forget()
        rows = self._first_rows(X, sample_weight)
        return self._keep(clusters.train(self.to_scheme(), rows), rows)

    @available_if(Model._can_update)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from more rows, as Weka's command line does row by row. `labels_` are then those of X."""
        if self.__sklearn_is_fitted__():
            _, sample_weight = inputs.target_and_weights(X, None, sample_weight)
            rows = self._more_rows(inputs.matched_features(self, X), None, sample_weight)
        else:
            rows = self._first_rows(X, sample_weight)
            self._open = models.Trained(clusters.train(self.to_scheme(), models.without_rows(rows)))
        if self._open is None:
            raise SettingError("Weka has finished this clusterer. Call partial_fit from the first rows on.")
        return self._keep(clusters.update(self._open.java, rows), rows)

    def predict(self, X: Any) -> Ints:
        """The cluster of each row."""
        return clusters.assignments(self._fitted().for_use(), self._new_rows(X))

    def memberships(self, X: Any) -> Floats:
        """Rows by clusters: probabilities from a clusterer with a density, and else 0 or 1."""
        return clusters.memberships(self._fitted().for_use(), self._new_rows(X))

    def _has_density(self) -> bool:
        try:
            return clusters.has_density(self._scheme())
        except SettingError:  # Whatever is wrong with the scheme, `fit` will say.
            return False

    @available_if(_has_density)  # type: ignore[untyped-decorator]
    def score_samples(self, X: Any) -> Floats:
        """The logarithm of each row's density. EM and MakeDensityBasedClusterer have one."""
        return clusters.log_densities(self._fitted().for_use(), self._new_rows(X))

    @available_if(_has_density)  # type: ignore[untyped-decorator]
    def score(self, X: Any, y: Any = None) -> float:
        """Weka's log-likelihood: the mean of `score_samples`."""
        return float(self.score_samples(X).mean())

    def cross_validate(self, X: Any, folds: int = 10, seed: int = 1, sample_weight: Any = None) -> float:
        """The log-likelihood of held-out rows, as from Weka's command line with ``-x folds -s seed``."""
        scheme = self.to_scheme()
        if not self._has_density():
            raise SettingError(
                f"{self._name} has no density to cross-validate. Use EM, or wrap it in MakeDensityBasedClusterer."
            )
        rows = clone(self)._first_rows(X, sample_weight)
        return clusters.cross_validated_log_likelihood(scheme, rows, folds, require_java_int("seed", seed, 0))

    def evaluate(self, X: Any, y: Any = None) -> ClusterResult:
        """Cluster these rows as the Explorer does. Given y, or a Dataset with a class, match classes to clusters."""
        trained, features = self._fitted(), inputs.matched_features(self, X)
        if isinstance(X, Dataset) and y is None and X.target not in self._input_names and not X.is_regression:
            y = X.y
        if y is None:
            return ClusterResult.of(clusters.assess(trained.for_use(), self._rows(features)), features.index, None)
        if pd.Series(y).name in self._input_names:
            raise DataError(
                f"The clusterer was shown the class {y.name!r}, which gives the answer away. Fit without it."
            )
        labels = inputs.class_labels(y, features)
        schema = Schema((*self.schema_, Attribute.of(str(labels.name), labels)))
        table = self._checked(schema.encode(with_class(features, labels), sparse=True))
        rows = self._to_java(table, class_index=len(self.schema_))
        return ClusterResult.of(clusters.assess(trained.for_use(), rows), features.index, labels)

    @property
    def cluster_centers_(self) -> pd.DataFrame:
        """A row for each cluster, with means and commonest labels: of k-means, EM, FarthestFirst and Canopy."""
        centres: pd.DataFrame | None = clusters.centres(self._fitted().java, self._header())
        if centres is None:
            raise AttributeError(f"{self._name} has no centres.")
        return centres

    def _first_rows(self, X: Any, sample_weight: Any) -> Any:
        _, sample_weight = inputs.target_and_weights(X, None, sample_weight)
        features = inputs.fit_features(self, X)
        self._set_header(X, features)
        return self._rows(features, sample_weight=sample_weight)

    def _new_rows(self, X: Any) -> Any:
        return self._rows(inputs.matched_features(self, X))

    def _keep(self, model: Any, rows: Any) -> Self:
        self._trained = models.Trained(model)
        self.n_clusters_ = clusters.count(model)
        self.labels_ = clusters.assignments(self._trained.for_use(), rows)
        return self


class WekaClusterer(AnyScheme, Clusterer):
    """Any of Weka's clusterers. `scheme` and `options` are as for `WekaClassifier`.

    Examples
    --------
    >>> model = WekaClusterer("SimpleKMeans -N 2").fit([[1], [2], [8], [9]])
    >>> model.labels_, model.cluster_centers_["x0"].tolist()
    (array([1, 1, 0, 0]), [8.5, 1.5])
    >>> model.evaluate([[0], [3], [7]], ["low", "high", "high"]).incorrect
    1
    """

    def __init__(self, scheme: str = "SimpleKMeans", options: Mapping[str, Any] | None = None) -> None:
        self.scheme = scheme
        self.options = options
