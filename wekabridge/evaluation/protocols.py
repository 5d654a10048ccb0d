"""The Explorer's three ways to test a learner: a test set, cross-validation and a percentage split."""

import operator
from dataclasses import replace
from typing import Any

from sklearn.base import BaseEstimator, is_classifier, is_regressor

from wekabridge.errors import SettingError
from wekabridge.evaluation.folds import cross_validation_folds, percentage_rows
from wekabridge.evaluation.result import Result
from wekabridge.evaluation.rows import Rows
from wekabridge.evaluation.target import Target
from wekabridge.evaluation.trial import fold_runner, try_estimator
from wekabridge.learners import plain_scheme
from wekabridge.workers import Workers


def evaluate(
    model: Any,
    X_train: Any,
    y_train: Any,
    X_test: Any,
    y_test: Any,
    *,
    sample_weight: Any = None,
    test_weight: Any = None,
    costs: Any = None,
) -> Result:
    """Train a copy of the model on some rows and test it on others. The result keeps the copy as `model`.

    Columns and labels are matched by name. A test class that training lacks counts as an error.

    Parameters
    ----------
    model : estimator
        One of our learners, a Pipeline, or any classifier or regressor of scikit-learn.
    sample_weight, test_weight : array, optional
        The weights of the training rows and of the test rows.
    costs : DataFrame or array, optional
        The cost of each outcome, actual by predicted. It changes no prediction, and adds
        `total_cost` and `average_cost` to the result's figures.

    Examples
    --------
    >>> from wekabridge.learners import IBk
    >>> evaluate(IBk(), [[1], [9]], ["low", "high"], [[2], [8], [7]], ["low", "high", "low"]).predictions
       fold actual predicted
    0     1    low       low
    1     1   high      high
    2     1    low      high
    """
    regression = predicts_numbers(model)
    train = Rows.of(X_train, y_train, sample_weight, regression=regression)
    test = Rows.of(X_test, y_test, test_weight, regression=regression)
    return _held_out(model, train, test, costs, "Evaluation on test set")


def cross_validate(
    model: Any,
    X: Any,
    y: Any = None,
    folds: int = 10,
    seed: int = 1,
    *,
    sample_weight: Any = None,
    costs: Any = None,
    n_jobs: int | None = 1,
    client: Any = None,
) -> Result:
    """Cross-validate on the Explorer's own folds. `model` and `costs` are as for `evaluate`.

    `X` may be a Dataset, which brings its class and its weights. Folds run on `n_jobs` threads, or on the
    workers of a Dask `client`, with the same result as on one thread.

    >>> from wekabridge.learners import IBk
    >>> cross_validate(IBk(), [[1], [2], [3], [7], [8], [9]], list("aaabbb"), folds=3).accuracy
    1.0
    """
    regression = predicts_numbers(model)
    rows = Rows.of(X, y, sample_weight, regression=regression)
    target = Target.of(rows.y)
    matrix = target.cost_matrix(costs)
    cuts = cross_validation_folds(rows.y, folds, seed, stratified=not regression)
    trials = list(Workers(fold_runner(model, rows), n_jobs, client).map(operator.call, cuts))
    title = f"{'' if regression else 'Stratified '}{folds}-fold cross-validation"
    return Result(describe(model), title, target, rows.y.index, trials, matrix)


def percentage_split(
    model: Any,
    X: Any,
    y: Any = None,
    percent: float = 66,
    seed: int = 1,
    *,
    keep_order: bool = False,
    sample_weight: Any = None,
    costs: Any = None,
) -> Result:
    """Shuffle as the Explorer does, train on the first `percent` of the rows, and test on the rest.

    `keep_order` leaves out the shuffle. The other parameters are as for `cross_validate`.

    >>> from wekabridge.learners import IBk
    >>> split = percentage_split(IBk(), [[1], [9], [2], [8]], list("abab"), percent=50, keep_order=True)
    >>> split.predictions
       fold actual predicted
    2     1      a         a
    3     1      b         b
    """
    rows = Rows.of(X, y, sample_weight, regression=predicts_numbers(model))
    if plain_scheme(model):
        rows = rows.with_fixed_labels()
    train, test = percentage_rows(len(rows), percent, seed, keep_order=keep_order)
    title = f"Evaluation on the rest of a {percent:g}% split"
    result = _held_out(model, rows.take(train), rows.take(test), costs, title)
    return replace(result, index=rows.y.index, trials=[replace(result.trials[0], rows=test)])


def predicts_numbers(model: Any) -> bool:
    if not isinstance(model, BaseEstimator) or not (is_classifier(model) or is_regressor(model)):
        remedy = f"WekaClassifier({model!r}) or WekaRegressor({model!r})" if isinstance(model, str) else "one"
        raise SettingError(f"{model!r} is not a classifier or a regressor. Give {remedy}.")
    return bool(is_regressor(model))


def describe(model: Any) -> str:
    return plain_scheme(model) or " ".join(repr(model).split())


def _held_out(model: Any, train: Rows, test: Rows, costs: Any, title: str) -> Result:
    target = Target.of(train.y).including(test.y)
    matrix = target.cost_matrix(costs)
    trial, fitted = try_estimator(model, train, test, target)
    return Result(describe(model), title, target, test.y.index, [trial], matrix, fitted)
