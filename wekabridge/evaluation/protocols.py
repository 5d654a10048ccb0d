"""The Explorer's ways to test a learner: on a test set, by cross-validation, on a percentage split, or as it is."""

from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.bridge.evaluation import Tested
from wekabridge.data import Dataset
from wekabridge.errors import SettingError
from wekabridge.evaluation.engines import Engine, Grid, choose_engine
from wekabridge.evaluation.examples import Examples
from wekabridge.evaluation.learner import as_estimator, describe, predicts_numbers, scheme_of
from wekabridge.evaluation.result import Result
from wekabridge.evaluation.splits import cut, percentage_rows, without_groups
from wekabridge.evaluation.target import Target
from wekabridge.evaluation.tested_fold import TestedFold, try_and_keep, try_fold
from wekabridge.workers import Workers


def evaluate(
    model: Any,
    X_train: Any,
    y_train: Any,
    X_test: Any = None,
    y_test: Any = None,
    *,
    sample_weight: Any = None,
    test_weight: Any = None,
    costs: Any = None,
    keep_model: bool = True,
    engine: str = "auto",
) -> Result:
    """Train a copy of the model on some rows and test it on others.

    Columns and labels are matched by name. A test class that training lacks counts as an error.

    Parameters
    ----------
    model : str or estimator
        A Weka scheme, one of our learners, a Pipeline, or any classifier or regressor of scikit-learn.
    X_train, y_train, X_test, y_test
        The features and classes of both sets; or two Datasets, as ``evaluate(model, train, test)``.
    sample_weight, test_weight : array, optional
        The weights of the training rows and of the test rows. A Dataset brings its own.
    costs : DataFrame or array, optional
        The cost of each outcome, actual by predicted. It changes no prediction, and adds
        `total_cost` and `average_cost` to the result's figures.
    keep_model : bool
        Whether the result has the fitted copy as `model`. Weka itself trains a model that is kept.
    engine : "auto", "accelerated" or "weka"
        As for `cross_validate`, where no model is kept.

    Examples
    --------
    >>> evaluate("IBk", [[1], [9]], ["low", "high"], [[2], [8], [7]], ["low", "high", "low"]).predictions
       fold actual predicted
    0     1    low       low
    1     1   high      high
    2     1    low      high
    """
    if isinstance(y_train, Dataset) and X_test is None:
        y_train, X_test = None, y_train
    if X_test is None:
        raise SettingError("There are no test rows. Give X_test and y_test, or a Dataset for each of both sets.")
    regression = predicts_numbers(model, X_train, y_train)
    train = Examples.of(X_train, y_train, sample_weight, regression=regression)
    grid = Grid.held_out(train, Examples.of(X_test, y_test, test_weight, regression=regression))
    return _tested_once(model, grid, "Evaluation on test set", costs, keep_model, engine)


def cross_validate(
    model: Any,
    X: Any,
    y: Any = None,
    folds: int = 10,
    seed: int = 1,
    *,
    cv: Any = None,
    groups: Any = None,
    sample_weight: Any = None,
    costs: Any = None,
    engine: str = "auto",
    n_jobs: int | None = 1,
    client: Any = None,
) -> Result:
    """Cross-validate a learner, by default on the Explorer's own folds.

    Parameters
    ----------
    model, sample_weight, costs
        As for `evaluate`.
    X, y
        Features and classes; or a Dataset alone, which brings its weights and keeps its class in its column.
    folds, seed : int
        The Explorer's number of folds, and the seed of its shuffle.
    cv : splitter, list of pairs, or int, optional
        In place of `folds`: any splitter of scikit-learn's, such as ``GroupKFold(5)``, or `ForwardInTime`.
    groups : array or str, optional
        Each row's group, for `cv`; or the column that holds it, which is then no feature. Without `cv`, the
        folds are stratified as far as whole groups allow.
    engine : "auto", "accelerated" or "weka"
        "auto" uses the scheme's twin, our faster version with the same answers, where that saves time.
        "accelerated" uses it even for a small job, and "weka" never does.
    n_jobs, client
        Threads, or a Dask client, for the folds. The result is the same as on one thread.

    Examples
    --------
    >>> cross_validate("IBk", [[1], [2], [3], [7], [8], [9]], list("aaabbb"), folds=3).accuracy
    1.0
    """
    X, groups = without_groups(X, groups)
    regression = predicts_numbers(model, X, y)
    rows = Examples.of(X, y, sample_weight, regression=regression)
    matrix = rows.target.cost_matrix(costs)
    grid = Grid(rows, rows, cut(rows.X, rows.y, cv, groups, folds, seed))
    chosen = choose_engine(model, grid, engine)
    tested = list(Workers(chosen, n_jobs, client).map(try_fold, range(len(grid.folds))))
    title = f"{len(tested)}-fold cross-validation"
    if not (cv is None or isinstance(cv, int)):
        title += f" by {type(cv).__name__}" if hasattr(cv, "split") else " on given folds"
    elif groups is not None or not regression:
        title = f"{'Stratified' if groups is None else 'Grouped'} {title}"
    return _result(model, chosen, title, tested, matrix)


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
    keep_model: bool = True,
    engine: str = "auto",
) -> Result:
    """Shuffle as the Explorer does, train on the first part of the rows, and test on the rest.

    Parameters
    ----------
    model, X, y, seed, sample_weight, costs
        As for `cross_validate`.
    percent : float
        The share to train on, from 1 to below 100.
    keep_order : bool
        Leave out the shuffle.
    keep_model, engine
        As for `evaluate`.

    Examples
    --------
    >>> percentage_split("IBk", [[1], [9], [2], [8]], list("abab"), percent=50, keep_order=True).predictions
       fold actual predicted
    2     1      a         a
    3     1      b         b
    """
    rows = Examples.of(X, y, sample_weight, regression=predicts_numbers(model, X, y))
    grid = Grid(rows, rows, [percentage_rows(len(rows), percent, seed, keep_order=keep_order)])
    return _tested_once(model, grid, f"Evaluation on the rest of a {percent:g}% split", costs, keep_model, engine)


def evaluate_fitted(model: Any, X: Any, y: Any = None, *, sample_weight: Any = None, costs: Any = None) -> Result:
    """Test a model that is fitted or loaded, without training it again, as ``java -l MODEL -T TEST`` does.

    The training rows aren't known, so the figures that are relative to their classes are NaN.

    Parameters
    ----------
    model : estimator
    X, y, sample_weight, costs
        As for `cross_validate`.

    Examples
    --------
    >>> from wekabridge.learners import IBk
    >>> evaluate_fitted(IBk().fit([[1], [9]], ["low", "high"]), [[2], [3]], ["low", "high"]).accuracy
    0.5
    """
    from sklearn.utils.validation import check_is_fitted

    from wekabridge.evaluation.engines.estimator import predictions_of

    if isinstance(model, str):
        raise SettingError(f"The model is the text {model!r}. Give a fitted one, such as load_model(PATH).")
    regression = predicts_numbers(model)
    check_is_fitted(model)
    rows = Examples.of(X, y, sample_weight, regression=regression)
    known = Target(rows.target.name, None if regression else pd.Index(getattr(model, "labels_", model.classes_)))
    rows = rows.spelt_like(known)
    target, started = known.including(rows.y), perf_counter()
    matrix = target.cost_matrix(costs)
    queries = X if isinstance(X, Dataset) and scheme_of(model) else rows.X
    tested = Tested(None, target.encode(rows.y), rows.weights, *predictions_of(model, queries, target))
    fold = TestedFold(np.arange(len(rows)), tested, 0.0, perf_counter() - started)
    unseen = (model.count_unseen(rows.X) if hasattr(model, "count_unseen") else {}) | known.unseen_in(rows.y)
    engine = "weka" if scheme_of(model) else "scikit-learn"
    return Result(describe(model), "Re-evaluation on test set", engine, target, rows, [fold], matrix, model, unseen)


def _tested_once(model: Any, grid: Grid, title: str, costs: Any, keep_model: bool, engine: str) -> Result:
    matrix = grid.target.cost_matrix(costs)
    if keep_model and scheme_of(model):
        from wekabridge.evaluation.engines.estimator import EstimatorEngine

        chosen: Engine = EstimatorEngine(grid, "weka", as_estimator(model, regression=grid.target.labels is None))
    else:
        chosen = choose_engine(model, grid, engine)
    fold, fitted = try_and_keep(chosen, 0)
    return _result(model, chosen, title, [fold], matrix, fitted if keep_model else None)


def _result(model: Any, engine: Engine, title: str, tested: list[TestedFold], costs: Any, fitted: Any = None) -> Result:
    grid = engine.grid
    apart = grid.train is not grid.test
    return Result(
        describe(model), title, engine.name, grid.target, grid.test, tested, costs, fitted,
        grid.train.unseen_in(grid.test) if apart else {}, grid.train if apart else None, engine.notes,
    )  # fmt: skip
