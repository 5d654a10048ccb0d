"""The twin of Weka's SMO, and of our ExtendedSMO."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Self

from wekabridge.bridge.options import CommandLine
from wekabridge.twins.base import Seconds, Trainer, Twin, TwinSplit, Workload, covered_options
from wekabridge.twins.smo.settings import LINEAR, Kernel

EXTENDED = "wekabridge.ExtendedSMO"


@dataclass(frozen=True)
class SMOTwin(Twin):
    java_classes = ("weka.classifiers.functions.SMO", EXTENDED)

    kernel: Kernel
    cost: float
    scaling: int  # As after Weka's -N.
    tolerance: float
    epsilon: float
    seed: int
    is_extended: bool
    is_balanced: bool
    is_one_against_rest: bool

    @classmethod
    def of(cls, line: CommandLine) -> Self | None:
        # Without -M, the calibrator and its folds are idle.
        options = covered_options(
            line, "-K", "-C", "-N", "-L", "-P", "-W", "-balance", "-one-vs-rest", "-calibrator", "-V"
        )
        kernel = options and Kernel.of(CommandLine.parse(options["-K"]))
        if not options or not kernel:
            return None
        cost, tolerance, epsilon = (float(options[flag]) for flag in ("-C", "-L", "-P"))
        if not (
            min(cost, tolerance, epsilon, kernel.gamma) > 0 and math.isfinite(sum(kernel, cost + tolerance + epsilon))
        ):
            return None
        extensions = line.name == EXTENDED, "-balance" in options, "-one-vs-rest" in options
        return cls(kernel, cost, int(options["-N"]), tolerance, epsilon, int(options["-W"]), *extensions)

    def prepare(self, split: TwinSplit) -> Trainer:
        from wekabridge.twins.smo.machines import SMOTrainer

        return SMOTrainer(self, split)

    def seconds(self, work: Workload) -> Seconds:
        pairs = work.train_rows**2 * (0.3 if self.kernel.kind == LINEAR else 2)
        return Seconds(pairs * (work.inputs + 20) * 1e-9, pairs * (work.inputs + 20) * 2e-11)
