"""The parts of a record that say what a selector was and what it did, with which software."""

import dataclasses
import functools
import importlib.metadata
import inspect
import math
import platform
import re
from collections.abc import Mapping
from typing import Any

import joblib
import numpy as np
import pandas as pd

from wekabridge.own_code import code_digest
from wekabridge.runs.record import History, Search

PACKAGES = ("wekabridge", "numpy", "pandas", "scikit-learn", "numba")
EXECUTION = ("engine", "n_jobs", "verbose", "memory")  # Parameters that change no number.
LONGEST_LIST = 1_000


def versions() -> dict[str, str]:
    from wekabridge.bridge import jvm  # Reports use this module, and need no bridge.

    packages = {name: importlib.metadata.version(name) for name in PACKAGES}
    return packages | {"python": platform.python_version(), **jvm.versions()}


def parameters(thing: Any) -> dict[str, Any]:
    """The settings of an estimator, a search or a splitter, in the types that JSON has.

    If it or a setting is the user's own class or function, `own_code` is a digest that changes with each edit.
    """
    if hasattr(thing, "get_params"):
        found = thing.get_params(deep=False)
    elif dataclasses.is_dataclass(thing):
        found = {each.name: getattr(thing, each.name) for each in dataclasses.fields(thing)}
    else:
        found = {name: value for name, value in vars(thing).items() if not name.startswith("_")}
    settings = {name: described(value) for name, value in found.items() if name not in EXECUTION}
    return {"own_code": digest, **settings} if (digest := code_digest(thing)) else settings


def described(value: Any) -> Any:
    """Any setting as JSON that is the same in every process. It is only ever compared and shown, never run."""
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Mapping):
        return {str(key): described(item) for key, item in value.items()}
    if isinstance(value, list | tuple) and len(value) <= LONGEST_LIST:
        return list(map(described, value))
    if isinstance(value, list | tuple | set | frozenset | np.ndarray | pd.DataFrame | pd.Series):
        return f"{type(value).__name__} {joblib.hash(value)}"
    if isinstance(value, functools.partial):
        return {"function": described(value.func), "arguments": described(value.args), **described(value.keywords)}
    if inspect.isroutine(value) or inspect.isclass(value):
        return f"{value.__module__}.{value.__qualname__} {code_digest(value)}".rstrip()
    if hasattr(value, "__dict__"):
        return {"class": type(value).__name__, **parameters(value)}
    return re.sub(r" at 0x\w+", "", repr(value))


def rankings_of(selector: Any) -> dict[str, dict[str, Any]]:
    """A fitted selector's rankings, best first: one of our methods', or the `scores_` of any other."""
    rankings, names = getattr(selector, "rankings_", {}), getattr(selector, "feature_names_in_", ())
    scores: Any = getattr(selector, "scores_", None)
    if not rankings and np.shape(scores) == (len(names),):
        series = scores if isinstance(scores, pd.Series) else pd.Series(scores, names)
        rankings = {type(selector).__name__: series.sort_values(ascending=False, kind="stable")}
    return {name: ranking.to_dict() for name, ranking in rankings.items()}


def search_of(selector: Any) -> Search | None:
    if (found := getattr(selector, "search_result_", None)) is None:
        return None
    return Search(
        algorithm=repr(selector.search_),
        engine=selector.engine_,
        rows=selector.searched_rows_,
        features=selector.searched_features_,
        score=found.score,
        weka_score=selector.weka_score_,
        fitness=found.fitness,
        evaluations=found.evaluations,
        distinct=found.distinct,
        failures=found.failures,
        stopped_by=found.stopped_by,
        history=History(**found.history.to_dict("list")),
        best_by_size=selector.best_by_size_.to_dict("records"),
    )
