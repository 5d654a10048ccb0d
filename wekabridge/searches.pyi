# Written by jvm/stubs.py from the properties of Weka's classes. help() explains each parameter.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal

from wekabridge.learners.generated import FromProperties
from wekabridge.learners.generated import Part

def __getattr__(name: str) -> Any: ...  # Installed packages' classes.
class BestFirst(FromProperties, Part):
    def __init__(self, *, direction: Literal['Backward', 'Forward', 'Bi-directional'] | str | int = 'Forward', lookup_cache_size: int = 1, search_termination: int = 5, start_set: str = '') -> None: ...
class GreedyStepwise(FromProperties, Part):
    def __init__(self, *, conservative_forward_selection: bool = False, debugging_output: bool = False, generate_ranking: bool = False, num_execution_slots: int = 1, num_to_select: int = -1, search_backwards: bool = False, start_set: str = '', threshold: float = -1.7976931348623157e+308) -> None: ...
class Ranker(FromProperties, Part):
    def __init__(self, *, generate_ranking: bool = True, num_to_select: int = -1, start_set: str = '', threshold: float = -1.7976931348623157e+308) -> None: ...
