"""Weka's classifiers as classes, such as ``J48(confidence_factor=0.1)``."""

from wekabridge.learners.generated import attach

__getattr__, __dir__ = attach(__name__)
