"""Reading CSV beside plain `pandas.read_csv`. We may take twice as long, and must be exact."""

import gzip
import os
import tempfile
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pandas as pd

import wekabridge as wb
from benchmarks.measure import Comparison, data_folder, timed
from wekabridge.io.delimited.scan import EXACT


def write_cic_rows(path, n_rows):
    """Real rows, repeated until there are enough."""
    source = wb.datasets.files("cic-ids2017", "all", data_folder())[0]
    with (gzip.open if source.suffix == ".gz" else open)(source, "rb") as file:
        header, *rows = islice(file, n_rows + 1)
    path.write_bytes(header + b"".join(islice(cycle(rows), n_rows)))


def write_random_doubles(path, n_rows):
    """The hard case for an exact parser: every number has about 17 digits."""
    wb.write(pd.DataFrame(np.random.default_rng(0).normal(size=(n_rows, 20))).add_prefix("x"), path)


@contextmanager
def one_core():
    """Our reader uses several threads, as pandas does since version 3.1."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def run(small: bool = False):
    tables = {
        "CIC-IDS2017 rows, repeated": write_cic_rows,
        "synthetic rows of 17-digit numbers": write_random_doubles,
    }
    with tempfile.TemporaryDirectory() as folder, one_core():
        path = Path(folder, "table.csv")
        for n_rows in (2_000,) if small else (25_000, 500_000):
            for kind, write in tables.items():
                write(path, n_rows)
                our_seconds, ours = timed(partial(wb.read, path))
                peer_seconds, _ = timed(partial(pd.read_csv, path))
                # Before version 3.1, pandas is exact only with a slower parser than the one that was timed.
                exact = pd.read_csv(path, **EXACT).select_dtypes("number")
                same = np.array_equal(ours.frame.select_dtypes("number"), exact, equal_nan=True)
                work = f"Read CSV: {n_rows:,} {kind}"
                yield Comparison(work, "pandas.read_csv", our_seconds, peer_seconds, 1 / 2, same)
