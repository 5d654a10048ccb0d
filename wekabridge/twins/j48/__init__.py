"""The twin of J48."""

import math
from dataclasses import dataclass
from typing import Self

from wekabridge.bridge.options import CommandLine
from wekabridge.twins.base import Seconds, Trainer, Twin, TwinSplit, Workload, covered_options


@dataclass(frozen=True)
class J48Twin(Twin):
    java_classes = ("weka.classifiers.trees.J48",)

    confidence: float
    least_weight: int
    prunes: bool
    raises_subtrees: bool
    collapses: bool
    smooths: bool
    charges_for_cuts: bool
    cuts_at_values: bool
    splits_in_two: bool

    @classmethod
    def of(cls, line: CommandLine) -> Self | None:
        flags = ("-C", "-M", "-U", "-S", "-O", "-A", "-J", "-B", "-L", "-doNotMakeSplitPointActualValue")
        options = covered_options(line, *flags)
        if options is None or {"-U", "-S"} <= options.keys():
            return None
        twin = cls(
            confidence=float(options.get("-C", 0.25)),
            least_weight=int(options["-M"]),
            prunes="-U" not in options,
            raises_subtrees="-S" not in options,
            collapses="-O" not in options,
            smooths="-A" in options,
            charges_for_cuts="-J" not in options,
            cuts_at_values="-doNotMakeSplitPointActualValue" not in options,
            splits_in_two="-B" in options,
        )
        return twin if 1e-6 <= twin.confidence <= 0.5 and 0 < twin.least_weight < 2**30 else None

    def prepare(self, split: TwinSplit) -> Trainer:
        from wekabridge.twins.j48.training import J48Trainer

        return J48Trainer(self, split)

    def seconds(self, work: Workload) -> Seconds:
        values = work.train_rows * work.features * math.log2(work.train_rows + 1)
        return Seconds(weka=1e-3 + 8e-8 * values, twin=4e-4 + 3e-9 * values)
