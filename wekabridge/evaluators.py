"""Weka's attribute evaluators as classes, such as ``ReliefFAttributeEval(num_neighbours=5)``."""

from wekabridge.learners.generated import attach

__getattr__, __dir__ = attach(__name__)
