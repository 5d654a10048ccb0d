"""Any estimator, through its `fit` and `predict`: scikit-learn's, a Pipeline, or one of ours that is to be kept."""

from __future__ import annotations

import inspect
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from wekabridge.bridge.models import likeliest
from wekabridge.bridge.texts import with_strings
from wekabridge.data import Floats
from wekabridge.errors import SettingError
from wekabridge.evaluation.engines.base import Engine, Outcome, Task
from wekabridge.evaluation.examples import Examples
from wekabridge.evaluation.target import Target
from wekabridge.learners import Classifier, plain_scheme


@dataclass(eq=False)
class EstimatorEngine(Engine):
    estimator: Any

    def run(self, task: Task) -> Outcome:
        train, test = self.grid.train, self.grid.test
        if task.masks is not None:
            train, test = (rows.with_features(task.masks[0]) for rows in (train, self.grid.queries))
        started = perf_counter()
        model = fitted(self.estimator, train.take(self.grid.folds[task.fold][0]))
        trained = perf_counter()
        queries = test.take(self.grid.folds[task.fold][1]).X
        predicted, distributions = predictions_of(model, queries, self.grid.target, self.wants_distributions)
        return Outcome(predicted[None], distributions[None], trained - started, perf_counter() - trained, model=model)


def fitted(estimator: Any, rows: Examples) -> Any:
    """A copy of the estimator, trained on the rows."""
    model = last = clone(estimator)
    if (scheme := plain_scheme(model)) and rows.declared is not None:
        return model.fit(replace(rows, declared=with_strings(scheme, rows.schema, rows.frame)).to_dataset())
    prefix, resamples = "", False
    while isinstance(last, Pipeline):
        resamples |= any(hasattr(step, "fit_resample") and not hasattr(step, "transform") for _, step in last.steps)
        last, prefix = last[-1], f"{prefix}{last.steps[-1][0]}__"
    # Weka's schemes treat unlabelled rows in their own way; scikit-learn's refuse them.
    if rows.y.hasnans and (resamples or plain_scheme(last) is None):
        rows = rows.take(np.flatnonzero(rows.y.notna()))
    if not rows.is_weighted:
        # A sampler takes True and False for numbers, and can't make categories of them again.
        return model.fit(rows.X, rows.y.astype(bool) if resamples and rows.y.cat.categories.dtype == bool else rows.y)
    taken = inspect.getfullargspec(inspect.unwrap(last.fit))
    if resamples or (not taken.varkw and "sample_weight" not in taken.args + taken.kwonlyargs):
        name = "A Pipeline with a sampler" if resamples else type(last).__name__
        raise SettingError(f"{name} can't learn from weighted rows. Leave the weights out.")
    return model.fit(rows.X, rows.y, **{f"{prefix}sample_weight": rows.weights})


def predictions_of(model: Any, X: Any, target: Target, wants_distributions: bool = True) -> tuple[Floats, Floats]:
    """Each row's predicted class, and its distribution over the target's labels."""
    # Going through a Pipeline by hand transforms the rows once, and reaches Weka's own distributions.
    while isinstance(model, Pipeline) and type(model).__module__ in ("sklearn.pipeline", "imblearn.pipeline"):
        *steps, model = (step for _, step in model.steps if step not in (None, "passthrough"))
        for step in steps:
            X = step.transform(X) if hasattr(step, "transform") else X  # A sampler leaves test rows alone.
    if target.labels is None:
        predicted = np.asarray(model.predict(X), dtype=float).ravel()
        return predicted, predicted[:, None]
    if isinstance(model, Classifier) and plain_scheme(model):
        distributions = _spread(model.distributions(X), model.labels_, target)
        return likeliest(distributions), distributions
    predicted = target.encode(model.predict(X))
    if wants_distributions and hasattr(model, "predict_proba"):
        return predicted, _spread(model.predict_proba(X), model.classes_, target)
    return predicted, (predicted[:, None] == np.arange(len(target.labels))).astype(float)


def _spread(probabilities: Any, labels: Any, target: Target) -> Floats:
    """Move each column of probabilities to its label's place; labels that the model lacks get 0."""
    distributions = np.zeros((len(probabilities), len(target.attribute.labels)))
    distributions[:, list(map(target.position, labels))] = probabilities
    return distributions
