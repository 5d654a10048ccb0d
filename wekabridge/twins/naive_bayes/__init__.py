"""The twin of Weka's NaiveBayes, with a normal distribution for each numeric feature."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Self

from wekabridge.bridge.options import CommandLine
from wekabridge.twins.base import Seconds, Trainer, Twin, TwinSplit, Workload, covered_options


@dataclass(frozen=True)
class NaiveBayesTwin(Twin):
    java_classes = ("weka.classifiers.bayes.NaiveBayes", "weka.classifiers.bayes.NaiveBayesUpdateable")
    subsets_per_call = 256

    @classmethod
    def of(cls, line: CommandLine) -> Self | None:
        return None if covered_options(line, "-O") is None else cls()  # -O only changes how the model is printed.

    def prepare(self, split: TwinSplit) -> Trainer:
        from wekabridge.twins.naive_bayes.trainer import NaiveBayesTrainer

        return NaiveBayesTrainer(split.labelled())

    def seconds(self, work: Workload) -> Seconds:
        sorting = work.train_rows * math.log2(work.train_rows + 1) * work.features
        testing = work.test_rows * work.features * work.classes
        return Seconds(5e-4 + 9e-9 * sorting + 8e-8 * testing, 4e-4 + 1.3e-9 * sorting + 3e-9 * testing)
