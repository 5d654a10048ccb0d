"""Where independent tasks run: in this thread, on several threads, or on a Dask cluster."""

from wekabridge.workers.pool import Workers, one_blas_thread, stop_if_cancelled, thread_count

__all__ = ["Workers", "one_blas_thread", "stop_if_cancelled", "thread_count"]
