"""The --scheduler option."""

import contextlib
import importlib.util
from collections.abc import Iterator
from typing import Any

from wekabridge.errors import SettingError


@contextlib.contextmanager
def connected(address: str | None) -> Iterator[Any]:
    """A Dask client for the scheduler at `address`, or None without one."""
    if address is None:
        yield None
        return
    if importlib.util.find_spec("distributed") is None:
        raise SettingError("--scheduler needs Dask. Install wekabridge's `dask` extra.")
    import distributed

    with contextlib.ExitStack() as stack:
        try:
            client = stack.enter_context(distributed.Client(address, timeout=10, set_as_default=False))
            workers = client.nthreads()
        except (OSError, ValueError) as error:
            raise SettingError(f"No Dask scheduler answers at {address}: {error}") from error
        if not workers:
            raise SettingError(f"The scheduler has no workers. Start some with `dask worker {address}`.")
        yield client
