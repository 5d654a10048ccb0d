"""The twin of Bagging, over any scheme that has a twin."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from wekabridge.bridge.options import CommandLine
from wekabridge.twins import twin_of
from wekabridge.twins.base import Seconds, Trainer, Twin, TwinSplit, Workload, covered_options

#: The options that Bagging and RandomForest share, and that aren't their members'.
ENSEMBLE_FLAGS = ("-P", "-I", "-num-slots", "-print")


@dataclass(frozen=True)
class BaggingTwin(Twin):
    java_classes: ClassVar[tuple[str, ...]] = ("weka.classifiers.meta.Bagging",)
    subsets_per_call = 8  # They share the bags, and whatever a member works out for one.

    member: Twin
    bags: int
    percent: int  # Of the training rows, drawn for each bag.
    copies_as_weights: bool
    seed: int

    @classmethod
    def of(cls, line: CommandLine) -> Self | None:
        options = covered_options(line, *ENSEMBLE_FLAGS, "-S", "-W", "-represent-copies-using-weights")
        if options is None:
            return None
        member = twin_of(CommandLine.of(options["-W"], line.tail))
        return cls.over(member, options, copies_as_weights="-represent-copies-using-weights" in options)

    @classmethod
    def over(cls, member: Twin | None, options: dict[str, str], *, copies_as_weights: bool) -> Self | None:
        bags, percent = int(options["-I"]), int(options["-P"])
        if member is None or bags < 1 or not 0 < percent <= 100 or int(options["-num-slots"]) < 0:
            return None
        return cls(member, bags, percent, copies_as_weights, int(options["-S"]))

    def witness(self, line: CommandLine) -> CommandLine | None:
        named = line.values("-W")  # RandomForest doesn't name its member.
        return self.member.witness(CommandLine.of(str(named[0]), line.tail)) if named else None

    def reseeded(self, seed: int) -> Self:
        return replace(self, seed=seed)

    def prepare(self, split: TwinSplit) -> Trainer:
        from wekabridge.twins.bagging.training import BaggingTrainer

        return BaggingTrainer(self, split)

    def seconds(self, work: Workload) -> Seconds:
        rows = work.train_rows * self.percent / 100 * (0.63 if self.copies_as_weights else 1)
        member = self.member.seconds(work._replace(train_rows=max(1, round(rows))))
        return Seconds(self.bags * member.weka, self.bags * member.twin)
