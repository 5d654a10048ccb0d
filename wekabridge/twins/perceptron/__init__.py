"""The twin of MultilayerPerceptron."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

from wekabridge.bridge.options import CommandLine
from wekabridge.twins.base import Seconds, Trainer, Twin, TwinSplit, Workload, covered_options


@dataclass(frozen=True)
class Perceptron(Twin):
    """Any hidden layers, rate, momentum, epochs, seed and decay, without a validation set."""

    java_classes = ("weka.classifiers.functions.MultilayerPerceptron",)
    subsets_per_call = 8

    hidden_layers: str  # As after Weka's -H: sizes and the letters a, i, o, t, with commas between.
    epochs: int
    learning_rate: float
    momentum: float
    decay: bool
    seed: int

    @classmethod
    def of(cls, line: CommandLine) -> Self | None:
        given = covered_options(line, "-L", "-M", "-N", "-V", "-S", "-E", "-H", "-D", "-R")
        if given is None or given["-V"] != "0":
            return None
        numbers = int(given["-N"]), float(given["-L"]), float(given["-M"])
        return cls(given["-H"], *numbers, "-D" in given, int(given["-S"]))

    def reseeded(self, seed: int) -> Self:
        return replace(self, seed=seed) if seed >= 0 else self  # Weka's setter ignores a negative one.

    def prepare(self, split: TwinSplit) -> Trainer:
        from wekabridge.twins.perceptron.network import NetworkTrainer

        return NetworkTrainer(split.labelled(), self)

    def seconds(self, work: Workload) -> Seconds:
        sizes = self.layer_sizes(work.inputs, work.classes)
        links, steps = sum(a * b for a, b in pairwise(sizes)), self.epochs * work.train_rows + work.test_rows
        return Seconds(1e-3 + steps * (3e-7 + 8e-9 * links), 5e-4 + steps * (6e-8 * len(sizes) + 2.5e-10 * links))

    def layer_sizes(self, inputs: int, classes: int) -> list[int]:
        letters = {"a": (inputs + classes) // 2, "i": inputs, "o": classes, "t": inputs + classes}
        names = [name.strip() for name in self.hidden_layers.split(",")]
        hidden = [letters[name] if name in letters else int(name) for name in names]
        return [inputs, *(size for size in hidden if size), classes]
