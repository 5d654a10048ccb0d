"""What evaluation needs to know of a learner, which is a scheme string or an estimator.

A string is answered without importing scikit-learn, which takes longer than a small job does.
"""

from typing import Any

import pandas as pd

from wekabridge.bridge import schemes
from wekabridge.data import Dataset, holds_quantities
from wekabridge.errors import SettingError


def scheme_of(learner: Any) -> str | None:
    """Weka's full command line, if the learner is no more than that."""
    if isinstance(learner, str):
        return schemes.canonical(learner, "classifier")
    from wekabridge.learners import plain_scheme

    return plain_scheme(learner)


def describe(learner: Any) -> str:
    return scheme_of(learner) or " ".join(learner.__repr__(N_CHAR_MAX=10**6).split())


def predicts_numbers(learner: Any, X: Any = None, y: Any = None) -> bool:
    """An estimator says so itself. A scheme string does what the class column calls for, as in Weka."""
    if isinstance(learner, str):
        if isinstance(X, Dataset):
            return X.is_regression
        return getattr(y, "ndim", 1) == 1 and y is not None and holds_quantities(pd.Series(y))
    from sklearn.base import BaseEstimator, is_classifier, is_regressor

    if not isinstance(learner, BaseEstimator) or not (is_classifier(learner) or is_regressor(learner)):
        remedy = "Put it in imbalanced-learn's Pipeline, before" if hasattr(learner, "fit_resample") else "Give"
        raise SettingError(f"{learner!r} is not a classifier or a regressor. {remedy} one, such as wb.IBk().")
    return bool(is_regressor(learner))


def as_estimator(learner: Any, *, regression: bool) -> Any:
    if not isinstance(learner, str):
        return learner
    from wekabridge.learners import WekaClassifier, WekaRegressor

    return (WekaRegressor if regression else WekaClassifier)(learner)
