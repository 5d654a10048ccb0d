"""The twin of REPTree, which is Bagging's default member."""

import math
from dataclasses import dataclass, replace
from typing import Self

from wekabridge.bridge.options import CommandLine
from wekabridge.twins.base import Seconds, Trainer, Twin, TwinSplit, Workload, covered_options


@dataclass(frozen=True)
class REPTreeTwin(Twin):
    java_classes = ("weka.classifiers.trees.REPTree",)
    subsets_per_call = 8  # They share the shuffles.

    least_weight: int
    max_depth: int  # Below 0 for no limit.
    prunes: bool
    folds: int  # One of them is held out for pruning.
    seed: int

    @classmethod
    def of(cls, line: CommandLine) -> Self | None:
        options = covered_options(line, "-M", "-V", "-N", "-S", "-L", "-P", "-I")  # -V is only for a numeric class.
        if options is None or float(options["-I"]) != 0 or int(options["-N"]) < 2:
            return None
        return cls(
            least_weight=int(options["-M"]),
            max_depth=int(options["-L"]),
            prunes="-P" not in options,
            folds=int(options["-N"]),
            seed=int(options["-S"]),
        )

    def reseeded(self, seed: int) -> Self:
        return replace(self, seed=seed)

    def prepare(self, split: TwinSplit) -> Trainer:
        from wekabridge.twins.rep_tree.training import REPTreeTrainer

        return REPTreeTrainer(self, split)

    def seconds(self, work: Workload) -> Seconds:
        values = work.train_rows * work.features * math.log2(work.train_rows + 1)
        return Seconds(weka=1e-3 + 4e-8 * values, twin=4e-4 + 2e-9 * values)
