"""The twin of Weka's SMO, and of our ExtendedSMO."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Self

from wekabridge.bridge.options import CommandLine
from wekabridge.twins.base import Seconds, Trainer, Twin, TwinSplit, Workload, covered_options
from wekabridge.twins.smo.settings import LINEAR, Kernel

EXTENDED = "wekabridge.ExtendedSMO"
FLAGS = ("-K", "-C", "-N", "-L", "-P", "-W", "-balance", "-one-vs-rest")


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
        options = covered_options(line, *FLAGS, "-calibrator", "-V")
        if options is None or (kernel := Kernel.of(CommandLine.parse(options["-K"]))) is None:
            return None
        cost, tolerance, epsilon = (float(options[flag]) for flag in ("-C", "-L", "-P"))
        if not all(0 < number < math.inf for number in (cost, tolerance, epsilon)):
            return None
        extensions = line.name == EXTENDED, "-balance" in options, "-one-vs-rest" in options
        return cls(kernel, cost, int(options["-N"]), tolerance, epsilon, int(options["-W"]), *extensions)

    def witness(self, line: CommandLine) -> CommandLine | None:
        """Pairs of classes only vote, but against the rest the decision values come through."""
        return None if self.is_one_against_rest else replace(line, name=EXTENDED).changed({"-one-vs-rest": True})

    def prepare(self, split: TwinSplit) -> Trainer:
        from wekabridge.twins.smo.trainer import SMOTrainer

        return SMOTrainer(self, split)

    def seconds(self, work: Workload) -> Seconds:
        if self.is_one_against_rest and work.classes > 2:
            machines, whole_problems = work.classes, float(work.classes)
        else:
            machines, whole_problems = math.comb(work.classes, 2), math.sqrt(work.classes - 1)
        # How hard the classes are to part can change this tenfold.
        if self.kernel.kind == LINEAR:
            pairs, weka, twin = float(work.train_rows**2), 3e-10, 7e-12
        else:
            pairs, weka, twin = work.train_rows * (work.train_rows + work.test_rows / 8), 2.5e-9, 4e-11
        size, cells = whole_problems * pairs * (work.inputs + 80), (work.train_rows + work.test_rows) * work.inputs
        return Seconds(3e-3 * machines + 5e-8 * cells + weka * size, 4e-4 * (machines + 1) + 8e-9 * cells + twin * size)
