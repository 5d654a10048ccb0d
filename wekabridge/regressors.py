"""Weka's classifiers that predict numbers, as regressors, such as ``RandomForest(num_iterations=50)``."""

from wekabridge.learners.generated import attach

__getattr__, __dir__ = attach(__name__)
