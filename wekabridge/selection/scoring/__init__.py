"""Scoring feature subsets with a learner."""

from wekabridge.evaluation.metrics import MetricLike as Metric
from wekabridge.selection.scoring.scorer import SubsetScorer

__all__ = ["Metric", "SubsetScorer"]
