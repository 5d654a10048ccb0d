"""Weka's clusterers as classes, such as ``SimpleKMeans(num_clusters=3)``."""

from wekabridge.learners.generated import attach

__getattr__, __dir__ = attach(__name__)
