"""Weka's figures for some predictions. The areas are ours: Weka takes longer over them than a twin trains."""

import numpy as np

from wekabridge.bridge.evaluation import Report, Tested, assess
from wekabridge.data import Attribute, Floats
from wekabridge.evaluation.areas import Curve


def report_on(target: Attribute, tests: list[Tested], costs: Floats | None = None) -> Report:
    actual = np.concatenate([test.actual for test in tests])
    weights = np.concatenate([test.weights for test in tests])
    # Weka's curves count an unlabelled row as negative.
    curves = (
        Curve.of(actual == label, np.concatenate([test.distributions[:, label] for test in tests]), weights)
        for label in range(len(target.labels))
    )
    return assess(target, tests, [(curve.roc_area, curve.precision_recall_area) for curve in curves], costs)
