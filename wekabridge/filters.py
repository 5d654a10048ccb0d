"""Weka's filters as classes, such as ``Normalize(scale=2)`` and ``supervised.Discretize()``."""

from wekabridge.learners.generated import attach

__getattr__, __dir__ = attach(__name__)
