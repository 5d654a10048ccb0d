"""One trial: train a fresh learner on some rows, and note what it predicts for others."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from time import perf_counter
from typing import Any, TypeAlias

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from wekabridge.bridge import models
from wekabridge.bridge.evaluation import Tested
from wekabridge.bridge.experiment import measures
from wekabridge.bridge.transfer import to_java
from wekabridge.data import Floats, Ints, Table
from wekabridge.errors import SettingError
from wekabridge.evaluation.rows import Rows
from wekabridge.evaluation.target import Target
from wekabridge.learners import Classifier, plain_scheme
from wekabridge.learners.classifier import likeliest

Fold: TypeAlias = tuple[Ints, Ints]


@dataclass(frozen=True)
class Trial:
    """`rows` has the tested rows' positions, and `measures` Weka's facts on the model, such as its size."""

    rows: Ints
    tested: Tested
    train_seconds: float
    test_seconds: float
    unseen: dict[str, int] = field(default_factory=dict)
    measures: dict[str, float] = field(default_factory=dict)


def fold_runner(model: Any, rows: Rows) -> Callable[[Fold], Trial]:
    """A function that tries the model on one fold. It can be pickled, and called on several threads."""
    scheme, target = plain_scheme(model), Target.of(rows.y)
    # Where a scheme would ignore the weights, its estimator is the one to say so.
    if scheme is None or (np.ptp(rows.weights) and not models.heeds_weights(scheme, "classifier")):
        return partial(_estimator_fold, model, rows, target)
    return partial(_scheme_fold, scheme, rows.table, target.encode(rows.y), target)


def try_estimator(model: Any, train: Rows, test: Rows, target: Target) -> tuple[Trial, Any]:
    """The trial of any scikit-learn estimator, and the fitted copy of it."""
    started = perf_counter()
    fitted = _fit(clone(model), train)
    trained = perf_counter()
    predicted, distributions = _predict(fitted, test.X, target)
    finished = perf_counter()
    actual, unseen = target.encode(test.y), train.unseen_in(test)
    if target.labels is not None and (new := int((actual >= len(train.y.cat.categories)).sum())):
        unseen[target.name] = new
    prior = _prior(target.encode(train.y), train.weights)
    tested = Tested(*prior, actual, test.weights, predicted, distributions)
    return Trial(np.arange(len(test)), tested, trained - started, finished - trained, unseen), fitted


def _estimator_fold(model: Any, rows: Rows, target: Target, fold: Fold) -> Trial:
    train, test = fold
    trial, _ = try_estimator(model, rows.take(train), rows.take(test), target)
    return replace(trial, rows=test)


def _scheme_fold(scheme: str, table: Table, classes: Floats, target: Target, fold: Fold) -> Trial:
    """A plain scheme needs no pandas in each fold, which on small data would take longer than Weka does."""
    weights = table.row_weights
    train, test = fold

    def instances(rows: Ints) -> Any:
        part = replace(table, values=table.values[rows], weights=weights[rows])
        return to_java(part, class_index=len(table.schema) - 1)

    started = perf_counter()
    model = models.train(scheme, instances(train))
    trained = perf_counter()
    distributions = models.distributions(model, instances(test))
    finished = perf_counter()
    predicted = distributions[:, 0] if target.labels is None else likeliest(distributions)
    tested = Tested(*_prior(classes[train], weights[train]), classes[test], weights[test], predicted, distributions)
    return Trial(test, tested, trained - started, finished - trained, measures=measures(model))


def _fit(model: Any, rows: Rows) -> Any:
    last, prefix = model, ""
    while isinstance(last, Pipeline):
        last, prefix = last[-1], f"{prefix}{last.steps[-1][0]}__"
    # Weka's schemes treat unlabelled rows in their own way; scikit-learn's refuse them.
    if rows.y.hasnans and plain_scheme(last) is None:
        rows = rows.take(np.flatnonzero(rows.y.notna()))
    if not rows.is_weighted:
        return model.fit(rows.X, rows.y)
    taken = inspect.getfullargspec(inspect.unwrap(last.fit))
    if not taken.varkw and "sample_weight" not in taken.args + taken.kwonlyargs:
        raise SettingError(f"{type(last).__name__} can't learn from weighted rows. Leave the weights out.")
    return model.fit(rows.X, rows.y, **{f"{prefix}sample_weight": rows.weights})


def _predict(model: Any, X: Any, target: Target) -> tuple[Floats, Floats]:
    """Each row's predicted class, and its distribution over the target's labels."""
    # Going through a Pipeline by hand transforms the rows once, and reaches Weka's own distributions.
    while type(model) is Pipeline:
        *transformers, model = (step for _, step in model.steps if step not in (None, "passthrough"))
        for transformer in transformers:
            X = transformer.transform(X)
    if target.labels is None:
        predicted = np.asarray(model.predict(X), dtype=float).ravel()
        return predicted, predicted[:, None]
    if isinstance(model, Classifier) and plain_scheme(model):
        distributions = _spread(model.distributions(X), model.labels_, target)
        return likeliest(distributions), distributions
    predicted = target.encode(model.predict(X))
    if hasattr(model, "predict_proba"):
        return predicted, _spread(model.predict_proba(X), model.classes_, target)
    return predicted, (predicted[:, None] == np.arange(len(target.labels))).astype(float)


def _spread(probabilities: Any, labels: Any, target: Target) -> Floats:
    """Move each column of probabilities to its label's place; labels that the model lacks get 0."""
    distributions = np.zeros((len(probabilities), len(target.attribute.labels)))
    distributions[:, list(map(target.position, labels))] = probabilities
    return distributions


def _prior(classes: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The distinct training classes and their total weights, which is all that Weka's priors depend on."""
    known = ~np.isnan(classes)
    values, which = np.unique(classes[known], return_inverse=True)
    return values, np.bincount(which, weights[known]).astype(float)
