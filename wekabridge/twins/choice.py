"""Whether a twin serves a job: it must cover the scheme and the rows, be the quicker way, and agree with Weka."""

import contextlib
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from wekabridge.bridge.catalogue import short_name
from wekabridge.bridge.options import CommandLine
from wekabridge.data import Attribute, Table
from wekabridge.twins import check, twin_of
from wekabridge.twins.base import Seconds, Twin, TwinSplit, Workload

EngineChoice: TypeAlias = Literal["auto", "accelerated", "weka"]

IMPORT_SECONDS = 0.5  # To import numba, and ready it to load machine code.
LOAD_SECONDS = 0.1  # To load one twin's machine code from the disk.
COMPILE_SECONDS = 15.0  # To make that code, once for each installation.
CHECK_SECONDS = 0.005

_loaded: set[type[Twin]] = set()
_compiling: dict[type[Twin], subprocess.Popen[bytes]] = {}
_forgone: dict[type[Twin], float] = {}  # The time that small jobs in this process would have saved, had it loaded.


class TwinChoice(NamedTuple):
    twin: Twin | None
    notes: tuple[str, ...] = ()


def suits_twins(features: Table, target: Attribute) -> bool:
    """Dense numbers and labels without attribute weights, in ranges that can't overflow, and several classes."""
    limit = np.finfo(float).max / 4
    return (
        not features.is_sparse
        and len(target.labels) > 1
        and all(a.weight == 1 and (a.kind == "numeric" or a.labels) for a in features.schema)
        and not np.fmax.reduce(features.values, axis=None, initial=0) > limit
        and not np.fmin.reduce(features.values, axis=None, initial=0) < -limit
    )


def choose_twin(scheme: str, work: Workload, times: int, first: Callable[[], TwinSplit], *, insist: bool) -> TwinChoice:
    """The twin for `times` trainings like the `first`, if any. With `insist`, however long it takes to get ready."""
    twin = twin_of(CommandLine.parse(scheme))
    if twin is None:
        return TwinChoice(None)
    seconds = Seconds(*(times * each for each in twin.seconds(work)))
    saving = np.inf if insist else seconds.weka - seconds.twin - CHECK_SECONDS
    if saving <= 0 or not _is_worth_loading(type(twin), saving):
        return TwinChoice(None)
    sample = check.sample_of(first(), twin, seconds.twin)
    if type(twin) not in _loaded and _forgone[type(twin)] < COMPILE_SECONDS and not _is_compiled(twin, sample):
        _compile_meanwhile(twin, sample)
        return TwinChoice(None)
    verdict = check.agrees(twin, scheme, sample)
    _loaded.add(type(twin))
    if verdict is False:
        name = short_name(scheme.split()[0])
        return TwinChoice(None, (f"The twin of {name} disagreed with this Weka on some rows, so Weka did the work.",))
    return TwinChoice(twin if verdict else None)


def _is_worth_loading(kind: type[Twin], saving: float) -> bool:
    """Many small jobs, as in a grid search, are worth it together."""
    _forgone[kind] = _forgone.get(kind, 0) + saving
    return kind in _loaded or _forgone[kind] > LOAD_SECONDS + IMPORT_SECONDS * (not _loaded)


def _is_compiled(twin: Twin, sample: TwinSplit) -> bool:
    from wekabridge.twins.compiling import needs_compiling

    return not needs_compiling(lambda: check.in_twin(twin, sample))


def _compile_meanwhile(twin: Twin, sample: TwinSplit) -> None:
    """Weka does this job, while a process of low priority leaves the machine code on disk for the next."""
    if type(twin) in _compiling:
        return
    helper = subprocess.Popen(
        [sys.executable, "-P", "-m", "wekabridge.twins.precompile"],
        stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
    )  # fmt: skip
    _compiling[type(twin)] = helper
    assert helper.stdin is not None
    with contextlib.suppress(OSError), helper.stdin:  # If it can't start, later jobs compile for themselves.
        pickle.dump((twin, sample), helper.stdin)
