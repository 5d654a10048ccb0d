"""One pool of workers for every grid of tasks."""

import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from numbers import Integral
from typing import Any, Generic, TypeVar

from threadpoolctl import ThreadpoolController

from wekabridge.bridge.calls import CancelScope, wait_for
from wekabridge.errors import SettingError

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Answer = TypeVar("Answer")


def thread_count(n_jobs: int | None) -> int:
    """Read `n_jobs` as scikit-learn does: None is one thread, and -1 is one for each core."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise SettingError(f"The number of jobs is {n_jobs!r}. Give a positive whole number, or -1 for all cores.")
    count = int(n_jobs or 1)
    if count > 0:
        return count
    return max(1, _cores() + 1 + count)


@cache
def _cores() -> int:
    from joblib import cpu_count  # It heeds a container's quota, as `os.cpu_count` doesn't.

    return int(cpu_count())


_thread = threading.local()


def stop_if_cancelled() -> None:
    """Long work calls this now and then, so that a pool's thread ends once nobody waits for it."""
    if hasattr(_thread, "cancelled") and _thread.cancelled.is_set():
        raise CancelledError


def _join(scope: CancelScope, cancelled: threading.Event) -> None:
    scope.enter()
    _thread.cancelled = cancelled


@cache
def _native_pools() -> Any:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[Any]:
    limit: AbstractContextManager[Any] = _native_pools().limit(limits=1, user_api="blas")
    return limit


class Workers(Generic[Shared]):
    """Runs `function(shared, task)` for many tasks, and gives the answers in the tasks' order.

    With a Dask `client`, `shared` goes to each worker once, also to one that joins or restarts later.
    """

    def __init__(self, shared: Shared, n_jobs: int | None = 1, client: Any = None) -> None:
        self.shared = shared
        self.client = client
        self.threads = thread_count(n_jobs)
        if client is not None:
            from wekabridge.workers import cluster

            self._name = cluster.share(client, shared)
            weakref.finalize(self, cluster.forget, client, self._name).atexit = False

    @property
    def width(self) -> int:
        """How many tasks run at once."""
        if self.client is None:
            return self.threads
        from wekabridge.workers import cluster

        return cluster.width(self.client)

    def map(self, function: Callable[[Shared, Task], Answer], tasks: Iterable[Task]) -> Iterator[Answer]:
        if self.client is not None:
            from wekabridge.workers import cluster

            yield from cluster.run(self.client, self._name, function, list(tasks))
        elif self.threads == 1:
            yield from (function(self.shared, task) for task in tasks)
        else:
            scope, cancelled = CancelScope(), threading.Event()
            pool = ThreadPoolExecutor(self.threads, initializer=_join, initargs=(scope, cancelled))
            try:
                # Were each of our threads to start BLAS threads too, they would spin waiting for each other.
                with one_blas_thread():
                    waiting = deque(pool.submit(function, self.shared, task) for task in tasks)
                    while waiting:
                        wait_for(waiting[0])
                        yield waiting.popleft().result()
            finally:
                # After Ctrl-C or an error, nobody wants the tasks that are left.
                pool.shutdown(wait=False, cancel_futures=True)
                cancelled.set()
                scope.cancel()
