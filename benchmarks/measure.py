"""What the benchmarks share: the clock, the data folder and the shape of a result."""

import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Comparison:
    """One job done by us and by a peer in the same run. `target` is the least wanted peer / ours."""

    work: str
    peer: str
    our_seconds: float
    peer_seconds: float
    target: float | None = None
    same_answers: bool | None = None  # None where the two sides aren't meant to agree.


def timed(function, repeats=3):
    """The shortest of several runs in seconds, and the last run's result."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        result = function()
        best = min(best, time.perf_counter() - start)
    return best, result


def timed_briefly(function, seconds=1.5):
    """As `timed`, with as many runs as fit in so many seconds: at least one, and at most ten."""
    best, result = timed(function, 1)
    if repeats := min(9, int(seconds / best)):
        best = min(best, timed(function, repeats)[0])
    return best, result


def data_folder():
    if not os.environ.get("WEKABRIDGE_DATA"):
        sys.exit("Set WEKABRIDGE_DATA to the folder of real data sets (see docs/speed.md).")
    return Path(os.environ["WEKABRIDGE_DATA"])
