# Written by jvm/stubs.py from the properties of Weka's classes. help() explains each parameter.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal

from wekabridge.learners.generated import FromProperties
from wekabridge.learners.associations import Associator

def __getattr__(name: str) -> Any: ...  # Installed packages' classes.
class Apriori(FromProperties, Associator):
    def __init__(self, *, car: bool = False, class_index: int = -1, delta: float = 0.05, do_not_check_capabilities: bool = False, lower_bound_min_support: float = 0.1, metric_type: Literal['Confidence', 'Lift', 'Leverage', 'Conviction'] | str | int = 'Confidence', min_metric: float = 0.9, num_rules: int = 10, output_item_sets: bool = False, remove_all_missing_cols: bool = False, significance_level: float = -1.0, treat_zero_as_missing: bool = False, upper_bound_min_support: float = 1.0, verbose: bool = False) -> None: ...
class FPGrowth(FromProperties, Associator):
    def __init__(self, *, delta: float = 0.05, do_not_check_capabilities: bool = False, find_all_rules_for_support_level: bool = False, lower_bound_min_support: float = 0.1, max_number_of_items: int = -1, metric_type: Literal['Confidence', 'Lift', 'Leverage', 'Conviction'] | str | int = 'Confidence', min_metric: float = 0.9, num_rules_to_find: int = 10, positive_index: int = 2, rules_must_contain: str = '', transactions_must_contain: str = '', upper_bound_min_support: float = 1.0, use_or_for_must_contain_list: bool = False) -> None: ...
class FilteredAssociator(FromProperties, Associator):
    def __init__(self, *, associator: Any = None, class_index: int = -1, do_not_check_capabilities: bool = False, filter: Any = None) -> None: ...
