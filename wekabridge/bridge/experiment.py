"""The Experimenter's t-test, and what it records about a scheme and its models."""

from typing import Any

from wekabridge.bridge.backend import doubles, java_class, to_list, to_numpy
from wekabridge.bridge.jvm import java_call
from wekabridge.bridge.schemes import create
from wekabridge.data import Floats


@java_call
def corrected_t_test(x: Floats, y: Floats, test_train_ratio: float, significance: float) -> tuple[float, int]:
    """The p-value, and 1, -1 or 0 as `x` is significantly higher than `y`, lower, or neither."""
    test = java_class("wekabridge.Experiments").correctedTest
    probability, sign = to_numpy(test(doubles(x), doubles(y), float(test_train_ratio), float(significance)))
    return float(probability), int(sign)


@java_call
def measures(model: Any) -> dict[str, float]:
    """A trained model's additional measures, such as a tree's size."""
    helper = java_class("wekabridge.Experiments")
    return {name: float(helper.measure(model, name)) for name in to_list(helper.measureNames(model))}


@java_call
def version_id(scheme: str) -> str:
    """The number by which the Experimenter tells versions of a classifier apart."""
    return str(java_class("wekabridge.Experiments").versionId(create(scheme, "classifier")))
