"""Estimators from .model files."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.bridge import clusters, model_files, zones
from wekabridge.bridge.transfer import schema_of
from wekabridge.data import Dataset, Schema
from wekabridge.errors import DataError
from wekabridge.learners import inputs
from wekabridge.learners.classifier import WekaClassifier
from wekabridge.learners.clusterer import WekaClusterer
from wekabridge.learners.regressor import WekaRegressor


def load_model(
    path: str | PathLike[str], *, trained_on: Dataset | None = None, allow: Sequence[str] = ()
) -> WekaClassifier | WekaRegressor | WekaClusterer:
    """Load the .model file at `path`, from `save`, the Explorer or Weka's command line, as a fitted estimator.

    Only the classes of Weka's models and of installed packages are read, which makes a stranger's file less
    dangerous, not safe: it can still exhaust memory or time.

    Parameters
    ----------
    trained_on : Dataset, optional
        The training data, for a file that was saved without its header.
    allow : list of str
        More Java classes to accept, such as ``"org.example.*"`` for a model from a jar of your own.
    """
    trained, header = model_files.read(Path(path).expanduser(), (allow,) if isinstance(allow, str) else tuple(allow))
    if header is not None:
        schema, (relation, class_index) = schema_of(header), model_files.relation_and_class(header)
    elif trained_on is not None:
        whole = model_files.is_clusterer(trained.java)
        schema, relation = (trained_on if whole else trained_on.for_task()).schema, trained_on.relation
        class_index = schema.names.index(trained_on.target)
    else:
        raise DataError(
            f"{path} was saved without its header, or by another version of Weka whose header this one can't read, "
            "so the order of its columns and labels is unknown. Give the training file too: "
            "--trained-on FILE, or in Python trained_on=wekabridge.read(FILE)."
        )
    estimator: WekaClassifier | WekaRegressor | WekaClusterer
    if model_files.is_clusterer(trained.java):
        estimator, class_index = WekaClusterer(trained.scheme), -1
        estimator.n_clusters_ = clusters.count(trained.java)
    elif class_index < 0:
        raise DataError(f"The header in {path} names no class column.")
    elif schema.attributes[class_index].kind == "nominal":
        estimator = WekaClassifier(trained.scheme)
        labels = _typed(
            schema.attributes[class_index].labels, None if header is None else model_files.label_type(header)
        )
        estimator._set_labels(labels, labels)
    else:
        estimator = WekaRegressor(trained.scheme)
    estimator._trained, estimator.schema_, estimator.class_index_ = trained, schema, class_index
    estimator.relation_ = relation
    estimator._zone = zones.local_zone() if header is None else zones.zone_of(header, schema)
    _record_features(estimator, schema, class_index)
    model_files.require_usable(Path(path), trained, estimator._header())
    return estimator


def _typed(labels: tuple[str, ...], dtype: str | None) -> pd.Index:
    """The labels in the type that `save` noted."""
    if dtype is None:
        return pd.Index(labels)
    text = np.array(labels)
    typed: pd.Index = pd.Index(text == "True" if dtype == "bool" else text.astype(dtype))
    return typed


def _record_features(estimator: Any, schema: Schema, class_index: int) -> None:
    names = [name for position, name in enumerate(schema.names) if position != class_index]
    inputs.record_features(estimator, names, named=names != [f"x{at}" for at in range(len(names))])
