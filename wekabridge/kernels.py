"""Weka's kernels as classes, such as ``RBFKernel(gamma=0.1)``."""

from wekabridge.learners.generated import attach

__getattr__, __dir__ = attach(__name__)
