"""How every kernel is compiled.

fastmath stays off throughout: it would reorder sums and fuse multiplications, and Java does neither.
"""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL while it runs."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    # With both the package and the home folder read-only, each process compiles for itself.
    with contextlib.suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A part of a kernel: it can't allocate, and so costs no call and no reference counting."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function))
