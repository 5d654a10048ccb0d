"""The Dask side of `Workers`. It needs the `dask` extra."""

import contextlib
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Any

import distributed
from distributed.comm import CommClosedError

from wekabridge.errors import RunError


class _SharedData(distributed.WorkerPlugin):  # type: ignore[misc]
    """The scheduler hands a plugin to every worker that ever joins; scattered data would die with its holders."""

    def __init__(self, value: object) -> None:
        self.value = value


class _Tidying(distributed.SchedulerPlugin):  # type: ignore[misc]
    """Removes a client's data when it leaves, since a script that is killed or just ends can't."""

    name, idempotent = "wekabridge-tidying", True

    def remove_client(self, scheduler: Any, client: str) -> None:
        for name in list(scheduler.worker_plugins):
            if name.startswith(f"wekabridge-{client}-"):
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, comm=None, name=name)


@contextlib.contextmanager
def _reaching(client: Any) -> Iterator[None]:
    """Dask has several errors for a scheduler that is gone. A task's own errors pass."""
    try:
        yield
    except Exception as error:
        lost = isinstance(error, CancelledError | CommClosedError) or isinstance(error.__cause__, CommClosedError)
        if client.status == "running" and not lost:
            raise
        raise RunError("The Dask scheduler can't be reached any more. Start it again, and repeat or resume.") from error


def share(client: Any, value: object) -> str:
    """Send a value to every worker, and give the name by which tasks find it."""
    name = f"wekabridge-{client.id}-{uuid.uuid4().hex}"
    with _reaching(client):
        client.register_plugin(_Tidying())
        client.register_plugin(_SharedData(value), name=name)
    return name


def width(client: Any) -> int:
    with _reaching(client):
        return max(1, int(sum(client.nthreads().values())))


def forget(client: Any, name: str) -> None:
    if client.status == "running":
        # Garbage collection may call this on the client's own thread, where waiting would deadlock.
        client.loop.add_callback(client.unregister_worker_plugin, name)


def run(client: Any, name: str, function: Callable[[Any, Any], Any], tasks: list[Any]) -> Iterator[Any]:
    with _reaching(client):
        futures = [client.submit(_on_worker, name, function, task, pure=False) for task in tasks]
        for future in futures:
            yield future.result()


def _on_worker(name: str, function: Callable[[Any, Any], Any], task: Any) -> Any:
    return function(distributed.get_worker().plugins[name].value, task)
