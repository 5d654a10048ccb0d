"""Waiting for Java in a way that Ctrl-C can end.

Python handles a signal only between bytecodes, and many Weka schemes never look for an interrupt. So
Java runs on daemon threads, and a caller who is interrupted leaves its thread behind.
"""

import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from typing import Any, TypeVar

from wekabridge.bridge import backend

T = TypeVar("T")

_POLL_SECONDS = 0.1
_WIND_DOWN_SECONDS = 0.5
_local = threading.local()
_idle: list["_Runner"] = []

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


class CancelScope:
    """Ends the Java calls of a group of threads, which Ctrl-C itself never reaches."""

    def __init__(self) -> None:
        self.cancelled = False

    def enter(self) -> None:
        """Make the calling thread one of the group."""
        _local.scope = self

    def cancel(self) -> None:
        """From now on, the group's calls raise CancelledError, those under way included."""
        self.cancelled = True


class _Runner(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="wekabridge-java", daemon=True)
        self.jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()
        self.scope = CancelScope()
        self.java_thread: Any = None
        self.start()

    def run(self) -> None:
        self.scope.enter()
        while job := self.jobs.get():
            try:
                job[1].set_result(job[0]())
            except BaseException as error:
                job[1].set_exception(error)
            del job  # It may hold a large table.
        if self.java_thread is not None:
            backend.detach()

    def abandon(self) -> None:
        self.scope.cancel()
        self.jobs.put(None)
        if self.java_thread is not None:
            backend.java_class("wekabridge.Lifecycle").cancel(self.java_thread)
        # A thread that comes back from Java while Python is shutting down can abort the process.
        self.join(_WIND_DOWN_SECONDS)


def retire_idle_threads() -> None:
    """As it ends, the JVM waits 0.3 s for any thread that is still attached."""
    while _idle:
        runner = _idle.pop()
        runner.jobs.put(None)
        runner.join(_WIND_DOWN_SECONDS)


def note_java_thread() -> None:
    """Once the JVM runs, learn which Java thread to interrupt for this runner."""
    runner = threading.current_thread()
    if isinstance(runner, _Runner) and runner.java_thread is None:
        runner.java_thread = backend.java_class("java.lang.Thread").currentThread()


def is_inner() -> bool:
    """Whether the caller runs within another call of `interruptibly`."""
    return isinstance(threading.current_thread(), _Runner)


def interruptibly(function: Callable[[], T]) -> T:
    """Run a function on a daemon thread, unless this already is one of ours, and wait for it."""
    _raise_if_cancelled()
    if is_inner():
        return function()
    try:
        runner = _idle.pop()
    except IndexError:
        runner = _Runner()
    outcome: Future[T] = Future()
    try:
        runner.jobs.put((function, outcome))
        wait_for(outcome)
    except BaseException:
        runner.abandon()
        raise
    _idle.append(runner)
    return outcome.result()


def wait_for(outcome: Future[Any]) -> None:
    """Wait in short spells: Python misses a Ctrl-C that arrives just as a wait begins, until that wait ends."""
    while not wait([outcome], _POLL_SECONDS).done:
        _raise_if_cancelled()


def _raise_if_cancelled() -> None:
    if hasattr(_local, "scope") and _local.scope.cancelled:
        raise CancelledError
