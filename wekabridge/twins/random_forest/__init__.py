"""The twin of RandomForest, which is Bagging over RandomTree."""

from dataclasses import dataclass
from typing import Self

from wekabridge.bridge.options import CommandLine
from wekabridge.twins.bagging import ENSEMBLE_FLAGS, BaggingTwin
from wekabridge.twins.random_tree import RandomTreeTwin


@dataclass(frozen=True)
class RandomForestTwin(BaggingTwin):
    java_classes = ("weka.classifiers.trees.RandomForest",)

    @classmethod
    def of(cls, line: CommandLine) -> Self | None:
        member = RandomTreeTwin.of(line.changed(dict.fromkeys(ENSEMBLE_FLAGS, False)))
        return cls.over(member, {flag: value or "" for flag, value in line.options}, copies_as_weights=True)
