"""Searches over feature subsets. Each only proposes masks; `run_search` does the rest."""

from wekabridge.selection.components import SEARCHES as SEARCHES
from wekabridge.selection.search.ant_colony import ACO as ACO
from wekabridge.selection.search.base import Proposals as Proposals
from wekabridge.selection.search.base import Search as Search
from wekabridge.selection.search.driver import run_search as run_search
from wekabridge.selection.search.floating import Floating as Floating
from wekabridge.selection.search.genetic import GA as GA
from wekabridge.selection.search.grasshopper import GOA as GOA
from wekabridge.selection.search.grey_wolf import GWO as GWO
from wekabridge.selection.search.nsga2 import NSGA2 as NSGA2
from wekabridge.selection.search.particle_swarm import PSO as PSO
from wekabridge.selection.search.random import Random as Random
from wekabridge.selection.search.result import SearchResult as SearchResult
from wekabridge.selection.search.sequential import Backward as Backward
from wekabridge.selection.search.sequential import Forward as Forward
from wekabridge.selection.search.space import Limits as Limits
from wekabridge.selection.search.space import Space as Space
from wekabridge.selection.search.whale import WOA as WOA
