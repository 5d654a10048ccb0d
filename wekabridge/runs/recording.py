"""The parts of result.json that say what a method did, on which data, with which software."""

import importlib.metadata
import math
import platform
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from wekabridge.bridge import jvm
from wekabridge.runs.layout import checksum
from wekabridge.selection.methods import Method
from wekabridge.selection.methods.searching import SearchingMethod

PACKAGES = ("wekabridge", "numpy", "pandas", "scikit-learn", "numba")


def input_records(paths: Iterable[Path], role: str) -> list[dict[str, str]]:
    return [{"role": role, "path": str(path), "sha256": checksum(path)} for path in paths]


def versions() -> dict[str, str]:
    packages = {name: importlib.metadata.version(name) for name in PACKAGES}
    return packages | {"python": platform.python_version(), **jvm.versions()}


def method_record(selector: Method) -> dict[str, Any]:
    return {
        "selected": selector.selected_,
        "preprocessing": {step: touched._asdict() for step, touched in selector.touched_.items()},
        "rankings": {name: _plain(ranking) for name, ranking in selector.rankings_.items()},
        "stages": selector.stages_,
        "search": search_record(selector) if isinstance(selector, SearchingMethod) else None,
    }


def search_record(selector: SearchingMethod) -> dict[str, Any]:
    found = selector.search_result_
    return {
        "algorithm": repr(selector.search_),
        "engine": selector.engine_,
        "rows": selector.searched_rows_,
        "features": selector.searched_features_,
        "score": found.score,
        "weka_score": selector.weka_score_,
        "fitness": found.fitness,
        "evaluations": found.evaluations,
        "distinct": found.distinct,
        "failures": found.failures,
        "stopped_by": found.stopped_by,
        "history": {name: list(_plain(column).values()) for name, column in found.history.items()},
        "best_by_size": selector.best_by_size_.to_dict("records"),
    }


def _plain(values: "pd.Series[Any]") -> dict[Any, Any]:
    """JSON has no NaN or infinity."""
    return {key: value if math.isfinite(value) else None for key, value in values.to_dict().items()}
