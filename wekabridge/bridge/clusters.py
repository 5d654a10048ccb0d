"""Weka's clusterers, and its evaluation of them."""

from typing import Any, NamedTuple

import numpy as np

from wekabridge.bridge import schemes, transfer
from wekabridge.bridge.backend import is_instance, java_class, to_numpy
from wekabridge.bridge.jvm import filling, java_call
from wekabridge.bridge.models import require_suitable
from wekabridge.checks import require_count
from wekabridge.data import Floats, Ints


class Assessment(NamedTuple):
    """What Weka's ClusterEvaluation found. `classes` has each cluster's label code, or -1 for none."""

    text: str
    assignments: Ints
    log_likelihood: float | None
    classes: Ints | None


@java_call
def train(scheme: str, instances: Any) -> Any:
    model = schemes.create(scheme, "clusterer")
    require_suitable(model, instances)
    filling(model, "buildClusterer", instances)
    return model


@java_call
def update(model: Any, instances: Any) -> Any:
    """Give an unfinished clusterer more rows, and return a finished copy of it."""
    return filling("wekabridge.Models", "updateClusterer", model, instances)


@java_call
def count(model: Any) -> int:
    return int(model.numberOfClusters())


@java_call
def has_density(scheme: str) -> bool:
    return _is_density(schemes.create(scheme, "clusterer"))


@java_call
def assignments(model: Any, instances: Any) -> Ints:
    return to_numpy(_helper().assignments(model, instances)).astype(np.int64)


@java_call
def memberships(model: Any, instances: Any) -> Floats:
    return to_numpy(_helper().memberships(model, instances)).reshape(-1, count(model))


@java_call
def log_densities(model: Any, instances: Any) -> Floats:
    return to_numpy(_helper().logDensities(model, instances))


@java_call
def centres(model: Any, header: Any) -> Any:
    """A frame with a row for each cluster, or None if the scheme has no centres."""
    found = _helper().centres(model, header)
    return None if found is None else transfer.dataset_of(found).frame


@java_call
def assess(model: Any, instances: Any) -> Assessment:
    """Cluster the rows. If they have a class, the model is not shown it, and the clusters are matched with it."""
    evaluation = java_class("weka.clusterers.ClusterEvaluation")()
    evaluation.setClusterer(model)
    evaluation.evaluateClusterer(instances, "", False)
    return Assessment(
        str(evaluation.clusterResultsToString()),
        to_numpy(evaluation.getClusterAssignments()).astype(np.int64),
        float(evaluation.getLogLikelihood()) if _is_density(model) else None,
        to_numpy(evaluation.getClassesToClusters()).astype(np.int64) if instances.classIndex() >= 0 else None,
    )


@java_call
def cross_validated_log_likelihood(scheme: str, instances: Any, folds: int, seed: int) -> float:
    """As Weka's command line has it, which shuffles once more than the method that it calls."""
    evaluation, random = java_class("weka.clusterers.ClusterEvaluation"), java_class("java.util.Random")(seed)
    folds = require_count("folds", folds, 2, instances.size())
    instances.randomize(random)
    return float(evaluation.crossValidateModel(schemes.create(scheme, "clusterer"), instances, folds, random))


def _is_density(model: Any) -> bool:
    return is_instance(model, "weka.clusterers.DensityBasedClusterer")


def _helper() -> Any:
    return java_class("wekabridge.Clusters")
