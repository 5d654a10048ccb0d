"""A kernel's settings, in a form that compiled code can read."""

from __future__ import annotations

from typing import NamedTuple

from wekabridge.bridge.options import CommandLine
from wekabridge.twins.base import covered_options

LINEAR, AFFINE, QUADRATIC, RBF, TANH = range(5)
SAFE_SIZE = 1e70  # Products of a few numbers below this are finite.
_PACKAGE = "weka.classifiers.functions.supportVector"


class Kernel(NamedTuple):
    """x·y, x·y + offset, (x·y + offset)², exp(-gamma |x - y|²) or tanh(gamma x·y + offset)."""

    kind: int
    gamma: float
    offset: float
    cache_size: int

    @classmethod
    def of(cls, line: CommandLine) -> Kernel | None:
        options = covered_options(line, "-C", "-E", "-L", "-G", "-R")
        if options is None:
            return None
        if line.name == f"{_PACKAGE}.PolyKernel":
            # The JVM has its own rounding for `Math.pow`, unless it is to square.
            offset = float("-L" in options)
            kind = {1.0: AFFINE if offset else LINEAR, 2.0: QUADRATIC}.get(float(options["-E"]))
        else:
            offset = float(options.get("-R", 0))
            kind = {f"{_PACKAGE}.RBFKernel": RBF, "wekabridge.TanhKernel": TANH}.get(line.name)
        gamma = float(options.get("-G", 1))
        if kind is None or not (0 < gamma < SAFE_SIZE and abs(offset) < SAFE_SIZE):
            return None
        return cls(kind, gamma, offset, int(options["-C"]))
