"""The twin of RandomTree."""

import math
from dataclasses import dataclass, replace
from typing import Self

from wekabridge.bridge.options import CommandLine
from wekabridge.twins.base import Seconds, Trainer, Twin, TwinSplit, Workload, covered_options


@dataclass(frozen=True)
class RandomTreeTwin(Twin):
    java_classes = ("weka.classifiers.trees.RandomTree",)

    features_per_node: int  # Below 1 for Weka's default.
    least_weight: float
    max_depth: int  # 0 for no limit.
    breaks_ties_randomly: bool
    seed: int

    @classmethod
    def of(cls, line: CommandLine) -> Self | None:
        options = covered_options(line, "-K", "-M", "-V", "-S", "-depth", "-B")  # -V is only for a numeric class.
        if options is None:
            return None
        return cls(
            features_per_node=int(options["-K"]),
            least_weight=float(options["-M"]),
            max_depth=int(options.get("-depth", 0)),
            breaks_ties_randomly="-B" in options,
            seed=int(options["-S"]),
        )

    def tries(self, features: int) -> int:
        """How many of that many features a node draws at first."""
        # Weka's logarithm to base 2 is exact for every power of 2 that a table's width could be.
        return min(self.features_per_node, features) if self.features_per_node > 0 else features.bit_length()

    def reseeded(self, seed: int) -> Self:
        return replace(self, seed=seed)

    def prepare(self, split: TwinSplit) -> Trainer:
        from wekabridge.twins.random_tree.training import RandomTreeTrainer

        return RandomTreeTrainer(self, split)

    def seconds(self, work: Workload) -> Seconds:
        values = work.train_rows * self.tries(work.features) * math.log2(work.train_rows + 1)
        return Seconds(weka=5e-4 + 7e-8 * values, twin=3e-4 + 6e-9 * values)
