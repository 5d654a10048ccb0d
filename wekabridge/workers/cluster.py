"""The Dask side of `Workers`. It needs the `dask` extra."""

from collections.abc import Callable, Iterator
from typing import Any

import distributed


class _SharedData(distributed.WorkerPlugin):  # type: ignore[misc]
    """The scheduler hands a plugin to every worker that ever joins; scattered data would die with its holders."""

    def __init__(self, value: object) -> None:
        self.value = value


def share(client: Any, name: str, value: object) -> None:
    client.register_plugin(_SharedData(value), name=name)


def forget(client: Any, name: str) -> None:
    if client.status == "running":
        # Garbage collection may call this on the client's own thread, where waiting would deadlock.
        client.loop.add_callback(client.unregister_worker_plugin, name)


def run(client: Any, name: str, function: Callable[[Any, Any], Any], tasks: list[Any]) -> Iterator[Any]:
    futures = [client.submit(_on_worker, name, function, task, pure=False) for task in tasks]
    for future in futures:
        yield future.result()


def _on_worker(name: str, function: Callable[[Any, Any], Any], task: Any) -> Any:
    return function(distributed.get_worker().plugins[name].value, task)
