"""One pool of workers for every grid of tasks."""

import uuid
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from numbers import Integral
from typing import Any, Generic, TypeVar

import joblib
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
    return count if count > 0 else max(1, int(joblib.cpu_count()) + 1 + count)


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

            self._name = f"wekabridge-{uuid.uuid4().hex}"
            cluster.share(client, self._name, shared)
            weakref.finalize(self, cluster.forget, client, self._name).atexit = False

    @property
    def width(self) -> int:
        """How many tasks run at once."""
        return self.threads if self.client is None else max(1, sum(self.client.nthreads().values()))

    def map(self, function: Callable[[Shared, Task], Answer], tasks: Iterable[Task]) -> Iterator[Answer]:
        if self.client is not None:
            from wekabridge.workers import cluster

            yield from cluster.run(self.client, self._name, function, list(tasks))
        elif self.threads == 1:
            yield from (function(self.shared, task) for task in tasks)
        else:
            scope = CancelScope()
            pool = ThreadPoolExecutor(self.threads, initializer=scope.enter)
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
                scope.cancel()
