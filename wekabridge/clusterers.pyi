# Written by jvm/stubs.py from the properties of Weka's classes. help() explains each parameter.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal

from wekabridge.learners.generated import FromProperties
from wekabridge.learners.clusterer import Clusterer

def __getattr__(name: str) -> Any: ...  # Installed packages' classes.
class Canopy(FromProperties, Clusterer):
    def __init__(self, *, debug: bool = False, do_not_check_capabilities: bool = False, dont_replace_missing_values: bool = False, max_num_candidate_canopies_to_hold_in_memory: int = 100, minimum_canopy_density: float = 2.0, num_clusters: int = -1, periodic_pruning_rate: int = 10000, seed: int = 1, t1: float = -1.25, t2: float = -1.0) -> None: ...
class Cobweb(FromProperties, Clusterer):
    def __init__(self, *, acuity: float = 1.0, cutoff: float = 0.0028209479177387815, debug: bool = False, do_not_check_capabilities: bool = False, save_instance_data: bool = False, seed: int = 42) -> None: ...
class EM(FromProperties, Clusterer):
    def __init__(self, *, debug: bool = False, display_model_in_old_format: bool = False, do_not_check_capabilities: bool = False, max_iterations: int = 100, maximum_number_of_clusters: int = -1, min_log_likelihood_improvement_cv: float = 1e-06, min_log_likelihood_improvement_iterating: float = 1e-06, min_std_dev: float = 1e-06, num_clusters: int = -1, num_execution_slots: int = 1, num_folds: int = 10, num_k_means_runs: int = 10, seed: int = 100) -> None: ...
class FarthestFirst(FromProperties, Clusterer):
    def __init__(self, *, debug: bool = False, do_not_check_capabilities: bool = False, num_clusters: int = 2, seed: int = 1) -> None: ...
class FilteredClusterer(FromProperties, Clusterer):
    def __init__(self, *, clusterer: Any = None, debug: bool = False, do_not_check_capabilities: bool = False, filter: Any = None) -> None: ...
class HierarchicalClusterer(FromProperties, Clusterer):
    def __init__(self, *, debug: bool = False, distance_function: Any = None, distance_is_branch_length: bool = False, do_not_check_capabilities: bool = False, link_type: Literal['SINGLE', 'COMPLETE', 'AVERAGE', 'MEAN', 'CENTROID', 'WARD', 'ADJCOMPLETE', 'NEIGHBOR_JOINING'] | str | int = 'SINGLE', num_clusters: int = 2, print_newick: bool = True) -> None: ...
class MakeDensityBasedClusterer(FromProperties, Clusterer):
    def __init__(self, *, clusterer: Any = None, debug: bool = False, do_not_check_capabilities: bool = False, min_std_dev: float = 1e-06) -> None: ...
class SimpleKMeans(FromProperties, Clusterer):
    def __init__(self, *, canopy_max_num_canopies_to_hold_in_memory: int = 100, canopy_minimum_canopy_density: float = 2.0, canopy_periodic_pruning_rate: int = 10000, canopy_t1: float = -1.25, canopy_t2: float = -1.0, debug: bool = False, display_std_devs: bool = False, distance_function: Any = None, do_not_check_capabilities: bool = False, dont_replace_missing_values: bool = False, fast_distance_calc: bool = False, initialization_method: Literal['Random', 'k-means++', 'Canopy', 'Farthest first'] | str | int = 'Random', max_iterations: int = 500, num_clusters: int = 2, num_execution_slots: int = 1, preserve_instances_order: bool = False, reduce_number_of_distance_calcs_via_canopies: bool = False, seed: int = 10) -> None: ...
