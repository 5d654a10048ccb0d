"""Roughly how long a learner takes, from which presets choose their samples. No answer depends on the clock."""

import math
import re
from typing import Any

from wekabridge.bridge.options import CommandLine
from wekabridge.evaluation.learner import scheme_of
from wekabridge.twins import twin_classes, twin_of
from wekabridge.twins.base import Twin, Workload

__all__ = ["Workload", "estimated_seconds"]

# scikit-learn's modules whose learners' time grows about as the rows do, with their cost in trees.
_TREES_WORTH = {"tree": 1, "naive_bayes": 0.2, "dummy": 0.1, "discriminant_analysis": 1, "linear_model": 5}
_TREES_WORTH |= {"ensemble": 30, "neural_network": 50}
_COMPARES_ALL_ROWS = re.compile(r"\.lazy\.|\.GaussianProcesses|\.SMOreg|\.LibSVM")


def estimated_seconds(learner: Any, work: Workload, *, twins: bool = True) -> float:
    """For one training and test on one core. A learner that we don't know is taken to be quadratic in the rows."""
    rows = work.train_rows + work.test_rows
    tree = 2e-3 + 1e-8 * rows * math.log2(rows + 1) * work.features
    quadratic = 2e-3 + work.train_rows * rows * (5e-9 + 3e-10 * work.inputs)
    if (scheme := scheme_of(learner)) is None:
        if steps := getattr(learner, "steps", None):
            return tree + estimated_seconds(steps[-1][1], work, twins=False)
        package, module, *_ = f"{type(learner).__module__}.".split(".")
        return tree * _TREES_WORTH[module] if package == "sklearn" and module in _TREES_WORTH else quadratic
    if twin := _twin(scheme):
        return twin.seconds(work).twin if twins else twin.seconds(work).weka
    # What has no twin under these options, or holds schemes that have one, takes about as long as Weka does for them.
    relatives = (_twin(str(scheme_of(name))) for name in twin_classes() if re.search(rf"{re.escape(name)}\b", scheme))
    known = [relative.seconds(work).weka for relative in relatives if relative]
    members = 10 if ".meta." in scheme else 1
    return members * max(5 * tree, quadratic * bool(_COMPARES_ALL_ROWS.search(scheme)), *known)


def _twin(scheme: str) -> Twin | None:
    return twin_of(CommandLine.parse(scheme))
