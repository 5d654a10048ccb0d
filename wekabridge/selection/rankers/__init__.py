"""Scoring features one at a time, without a learner."""

from wekabridge.selection.rankers.contingency import Contingency, chi_square
from wekabridge.selection.rankers.correlation import correlation_filter
from wekabridge.selection.rankers.ranking import RANKERS, rank, rank_several

__all__ = ["RANKERS", "Contingency", "chi_square", "correlation_filter", "rank", "rank_several"]
