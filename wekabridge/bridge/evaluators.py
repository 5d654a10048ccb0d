"""Weka's attribute evaluators, and its supervised discretisation. The class is a table's last column."""

from typing import Any

import numpy as np

from wekabridge.bridge import schemes
from wekabridge.bridge.backend import is_instance, to_numpy
from wekabridge.bridge.catalogue import short_name
from wekabridge.bridge.jvm import filling, java_call
from wekabridge.bridge.models import require_suitable
from wekabridge.bridge.options import CommandLine
from wekabridge.bridge.transfer import to_java
from wekabridge.data import Floats, Table
from wekabridge.errors import SettingError

# -E, the better encoding, is what Weka's evaluators use. -Y numbers the bins: named by their ranges,
# those of very small numbers would clash.
_DISCRETIZE = "weka.filters.supervised.attribute.Discretize -E -Y"


@java_call
def attribute_evaluator(scheme: str) -> CommandLine:
    """The full command line of an evaluator, once it is known to score the original columns one by one."""
    evaluator = schemes.create(scheme, "evaluator")
    line = CommandLine.parse(schemes.scheme_of(evaluator))
    if is_instance(evaluator, "weka.attributeSelection.AttributeTransformer"):
        raise SettingError(f"{short_name(line.name)} scores new columns of its own making. Use WekaFilter.")
    if not is_instance(evaluator, "weka.attributeSelection.AttributeEvaluator"):
        raise SettingError(f"{short_name(line.name)} scores subsets, not single features. Use WekaSelector.")
    return line


@java_call
def attribute_scores(scheme: str, table: Table) -> Floats:
    """What a fresh evaluator gives each feature."""
    evaluator, instances = schemes.create(scheme, "evaluator"), _labelled(table)
    require_suitable(evaluator, instances)
    filling(evaluator, "buildEvaluator", instances)
    return np.array([evaluator.evaluateAttribute(at) for at in range(len(table.schema) - 1)], dtype=float)


@java_call
def takes_weights(scheme: str) -> bool:
    return is_instance(schemes.create(scheme, "evaluator"), "weka.core.WeightedInstancesHandler")


@java_call
def cut_points(table: Table) -> list[Floats]:
    """Where Fayyad and Irani's method cuts each feature. A value on a cut belongs below it."""
    discretize, instances = schemes.create(_DISCRETIZE, "filter"), _labelled(table)
    discretize.setInputFormat(instances)
    filling("weka.filters.Filter", "useFilter", instances, discretize)
    found = (discretize.getCutPoints(at) for at in range(len(table.schema) - 1))
    return [np.empty(0) if cuts is None else to_numpy(cuts) for cuts in found]


def _labelled(table: Table) -> Any:
    return to_java(table, class_index=len(table.schema) - 1)
