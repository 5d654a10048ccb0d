"""Searches over feature subsets. Each only proposes masks; `run_search` does the rest."""

from wekabridge.selection.search.ants import ACO
from wekabridge.selection.search.base import Proposals, Search
from wekabridge.selection.search.blind import Random
from wekabridge.selection.search.driver import run_search
from wekabridge.selection.search.genetic import GA
from wekabridge.selection.search.grasshopper import GOA
from wekabridge.selection.search.result import SearchResult
from wekabridge.selection.search.sequential import Backward, Forward
from wekabridge.selection.search.space import Limits, Space
from wekabridge.selection.search.swarm import PSO

#: The searches by their names on the command line.
SEARCHES: dict[str, type[Search]] = {
    search.__name__.lower(): search for search in (GA, GOA, PSO, ACO, Forward, Backward, Random)
}

__all__ = [
    "ACO", "GA", "GOA", "PSO", "SEARCHES", "Backward", "Forward", "Limits", "Proposals", "Random", "Search",
    "SearchResult", "Space", "run_search",
]  # fmt: skip
