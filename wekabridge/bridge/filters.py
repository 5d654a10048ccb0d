"""Weka's filters, and its attribute selection."""

from typing import Any

import numpy as np

from wekabridge.bridge import schemes
from wekabridge.bridge.backend import is_instance, java_class, to_list, to_numpy, unwrap
from wekabridge.bridge.instances import wrapper_module
from wekabridge.bridge.jvm import filling, java_call
from wekabridge.bridge.models import require_suitable
from wekabridge.bridge.transfer import from_java, schema_of
from wekabridge.checks import require_count
from wekabridge.data import Floats, Ints, Table
from wekabridge.errors import SettingError


@java_call
def train(scheme: str, instances: Any) -> tuple[Any, Any]:
    """A new filter that has learnt from the instances, and what it made of them."""
    trained = schemes.create(scheme, "filter")
    require_suitable(trained, instances)
    trained.setInputFormat(instances)
    return trained, apply(trained, instances)


@java_call
def apply(trained: Any, instances: Any) -> Any:
    return filling("weka.filters.Filter", "useFilter", instances, trained)


@java_call
def output(instances: Any) -> tuple[Table, int]:
    """A filter's output, and the position of its class or -1."""
    return from_java(instances, sparse=True), int(instances.classIndex())


@java_call
def feature_names(instances: Any) -> list[str]:
    return [name for position, name in enumerate(schema_of(instances).names) if position != instances.classIndex()]


@java_call
def reads_class(trained: Any, instances: Any) -> bool:
    """Whether the features that a trained filter makes of some of these rows depend on their class."""
    return bool(java_class("wekabridge.Filters").readsClass(trained, instances))


@java_call
def changes_only_class(before: Any, after: Any) -> bool:
    return bool(java_class("wekabridge.Filters").changesOnlyClass(before, after))


@java_call
def select(evaluator: str, search: str, instances: Any) -> tuple[Any, Ints, dict[int, float]]:
    """Weka's AttributeSelection, the positions that it chose, and their scores if the search ranks."""
    selection = java_class("weka.attributeSelection.AttributeSelection")()
    searcher = _set_up(selection, evaluator, search, instances)
    filling(selection, "SelectAttributes", instances)
    chosen = to_numpy(selection.selectedAttributes()).astype(np.int64)
    ranks = is_instance(searcher, "weka.attributeSelection.RankedOutputSearch") and searcher.getGenerateRanking()
    ranked = map(to_numpy, to_list(selection.rankedAttributes())) if ranks else ()
    scores = {int(position): float(score) for position, score in ranked}
    return selection, chosen[chosen != instances.classIndex()], scores


@java_call
def select_in_folds(
    evaluator: str, search: str, instances: Any, folds: int, seed: int
) -> tuple[str, dict[str, Floats]]:
    """Weka's text on selecting in each training fold, and its figures for each attribute."""
    selection = java_class("wekabridge.SelectionFolds")()
    _set_up(selection, evaluator, search, instances)
    selection.setFolds(require_count("folds", folds, 2, instances.size()))
    selection.setSeed(seed)
    filling(selection, "run", instances)
    sums = np.array(list(map(to_numpy, to_list(selection.sums()))))
    if len(sums) == 1:
        return selection_text(selection), {"folds": sums[0]}
    means, squares = sums[:2] / folds, sums[2:] / folds
    figures = [*means, *np.sqrt(np.maximum(squares - means**2, 0))]
    names = ("merit", "rank", "merit_deviation", "rank_deviation")
    return selection_text(selection), dict(zip(names, figures, strict=True))


@java_call
def selection_text(selection: Any) -> str:
    return str(selection.toResultsString())


def wrapped_selection(selection: Any) -> Any:
    """The selection as python-weka-wrapper3 has it."""
    wrapper = wrapper_module("weka.attribute_selection").AttributeSelection()
    wrapper.jobject = unwrap(selection)
    return wrapper


@java_call
def scores_single_attributes(evaluator: str) -> bool:
    return is_instance(schemes.create(evaluator, "evaluator"), "weka.attributeSelection.AttributeEvaluator")


def _set_up(selection: Any, evaluator: str, search: str, instances: Any) -> Any:
    """Give Weka's AttributeSelection its evaluator and its search, and return the search."""
    judge = schemes.create(evaluator, "evaluator")
    if is_instance(judge, "weka.attributeSelection.AttributeTransformer"):
        raise SettingError(
            f"{evaluator.split()[0]} makes new columns, so it can't select among yours. "
            "Use WekaFilter('PrincipalComponents'), or the AttributeSelection filter."
        )
    require_suitable(judge, instances)
    searcher = schemes.create(search, "search")
    selection.setEvaluator(judge)
    selection.setSearch(searcher)
    return searcher
