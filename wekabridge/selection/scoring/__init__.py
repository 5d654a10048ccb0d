"""Scoring feature subsets with a learner."""

from wekabridge.selection.scoring.objective import Metric
from wekabridge.selection.scoring.scorer import SubsetScorer

__all__ = ["Metric", "SubsetScorer"]
