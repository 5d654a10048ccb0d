"""Weka's searches for attributes as classes, such as ``Ranker(num_to_select=5)``."""

from wekabridge.learners.generated import attach

__getattr__, __dir__ = attach(__name__)
