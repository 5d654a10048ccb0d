"""How every kernel is compiled.

fastmath stays off throughout: it would reorder sums and fuse multiplications, and Java does neither.
"""

import contextlib
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from wekabridge.twins.base import Declined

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


def subroutine(function: Function) -> Function:
    """Like `inlined`, for a part so long that a copy at every call would slow compiling."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function))


class _WouldCompile(BaseException):
    pass


class _Veto(numba.core.event.Listener):  # type: ignore[misc]
    """numba announces a compilation only after it has failed to find the code on disk."""

    def __init__(self) -> None:
        self.thread = threading.get_ident()

    def on_start(self, event: Any) -> None:
        if threading.get_ident() == self.thread:
            raise _WouldCompile

    def on_end(self, event: Any) -> None:
        pass


def needs_compiling(work: Callable[[], object]) -> bool:
    """Try some work, but stop at the first kernel that is neither loaded nor on disk."""
    try:
        with numba.core.event.install_listener("numba:compile", _Veto()), contextlib.suppress(Declined):
            work()
    except _WouldCompile:
        return True
    return False
