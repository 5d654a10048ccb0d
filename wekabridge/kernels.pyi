# Written by jvm/stubs.py from the properties of Weka's classes. help() explains each parameter.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal

from wekabridge.learners.generated import FromProperties
from wekabridge.learners.generated import Part

def __getattr__(name: str) -> Any: ...  # Installed packages' classes.
class NormalizedPolyKernel(FromProperties, Part):
    def __init__(self, *, cache_size: int = 250007, debug: bool = False, exponent: float = 1.0, use_lower_order: bool = False) -> None: ...
class PolyKernel(FromProperties, Part):
    def __init__(self, *, cache_size: int = 250007, debug: bool = False, exponent: float = 1.0, use_lower_order: bool = False) -> None: ...
class PrecomputedKernelMatrixKernel(FromProperties, Part):
    def __init__(self, *, debug: bool = False, kernel_matrix_file: str | PathLike[str] | None = None) -> None: ...
class Puk(FromProperties, Part):
    def __init__(self, *, cache_size: int = 250007, debug: bool = False, omega: float = 1.0, sigma: float = 1.0) -> None: ...
class RBFKernel(FromProperties, Part):
    def __init__(self, *, cache_size: int = 250007, debug: bool = False, gamma: float = 0.01) -> None: ...
class StringKernel(FromProperties, Part):
    def __init__(self, *, cache_size: int = 250007, debug: bool = False, internal_cache_size: int = 200003, lambda_: float = 0.5, max_subsequence_length: int = 9, pruning_method: Literal['No pruning', 'Lambda pruning'] | str | int = 'No pruning', subsequence_length: int = 3, use_normalization: bool = False) -> None: ...
class TanhKernel(FromProperties, Part):
    def __init__(self, *, cache_size: int = 250007, debug: bool = False, gamma: float = 1.0, offset: float = -1.0) -> None: ...
