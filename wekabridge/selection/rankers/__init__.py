"""Scoring features one at a time, without a learner."""

from wekabridge.selection.components import RANKERS as RANKERS
from wekabridge.selection.rankers.base import Ranker as Ranker
from wekabridge.selection.rankers.base import RankingTask as RankingTask
from wekabridge.selection.rankers.contingency import Contingency as Contingency
from wekabridge.selection.rankers.contingency import chi_square as chi_square
from wekabridge.selection.rankers.correlation import correlation_filter as correlation_filter
from wekabridge.selection.rankers.evaluators import WekaRanker as WekaRanker
from wekabridge.selection.rankers.ranking import rank as rank
from wekabridge.selection.rankers.ranking import rank_several as rank_several
