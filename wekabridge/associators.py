"""Weka's miners of association rules as classes, such as ``Apriori(num_rules=20)``."""

from wekabridge.learners.generated import attach

__getattr__, __dir__ = attach(__name__)
