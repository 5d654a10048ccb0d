"""What every twin is given and what it gives: settings, then a trainer for a split, then models for some subsets.

Each step holds the work that the next can share. Nothing here imports numba, and neither does a twin's own
`__init__`, so that a job which turns out to be Weka's never waits for that.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeVar, runtime_checkable

import numpy as np

from wekabridge.bridge.options import CommandLine
from wekabridge.data import Attribute, Bools, Floats, Ints, Schema, Table

Derived = TypeVar("Derived")


@dataclass(frozen=True, eq=False)
class TwinTable:
    """Dense rows in Weka's encoding, with numeric and nominal features only, and no infinite cell."""

    features: Schema
    target: Attribute
    class_position: int  # How many of the features come before the class in Weka's header.
    values: Floats  # Rows by features, C-contiguous, with NaN for missing.
    classes: Ints  # -1 where missing.
    _derived: dict[Any, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, features: Table, target: Attribute, class_position: int, classes: Floats) -> TwinTable:
        codes = np.nan_to_num(classes, nan=-1).astype(np.int64)
        return cls(features.schema, target, class_position, np.ascontiguousarray(features.values), codes)

    @cached_property
    def label_counts(self) -> Ints:
        """For each feature; 0 if it is numeric."""
        return self.features.label_counts

    @property
    def n_classes(self) -> int:
        return len(self.target.labels)

    def derived(self, make: Callable[[TwinTable], Derived]) -> Derived:
        """`make(self)`, worked out once for all splits. Should two threads race, both make the same."""
        if make not in self._derived:
            self._derived[make] = make(self)
        kept: Derived = self._derived[make]
        return kept


class TwinSplit(NamedTuple):
    """Training and test rows, each in the order in which Weka would see them."""

    table: TwinTable
    train: Ints  # Positions in `table`. They can repeat, and can lack a class, though not all of them do.
    weights: Floats  # One for each of `train`.
    test: Floats  # Rows by features, like `table.values`.

    def labelled(self) -> TwinSplit:
        """Without the training rows that lack a class, which most schemes drop first."""
        known = self.table.classes[self.train] >= 0
        return self._replace(train=self.train[known], weights=self.weights[known])


class Workload(NamedTuple):
    """The size of one training and test."""

    train_rows: int
    test_rows: int
    features: int
    inputs: int  # The features, with one for each label of those that have more than two.
    classes: int

    @classmethod
    def of(cls, features: Schema, classes: int, train_rows: int, test_rows: int) -> Workload:
        inputs = sum(len(feature.labels) if len(feature.labels) > 2 else 1 for feature in features)
        return cls(train_rows, test_rows, len(features), inputs, classes)


class Seconds(NamedTuple):
    """Rough times on one core. They choose between engines and set budgets, and never change an answer."""

    weka: float
    twin: float


class Models(Protocol):
    """One trained model for each of some subsets."""

    def distributions(self, rows: slice, /) -> Floats:
        """By subset, test row and class. A slice of the rows gets what it would after all the rows before it."""

    def measures(self) -> list[Mapping[str, float]]:
        """For each subset, what Weka's `enumerateMeasures` lists, such as `measureTreeSize`."""


class Trainer(Protocol):
    """A split, with the work done that all its subsets share. Several threads may use it at once."""

    def train(self, masks: Bools) -> Models:
        """What Weka would learn from the table cut down to each mask's features. No mask is empty."""


@runtime_checkable
class Decider(Protocol):
    """A trainer that can tell which class is likeliest for much less than it costs to give the distributions."""

    def likeliest(self, masks: Bools) -> Ints:
        """By subset and test row: the first class with the highest of `train(masks)`'s probabilities."""


class Declined(Exception):
    """A twin met something that only Weka can answer, so Weka does that task."""


class Twin(ABC):
    """One Weka classifier's settings. Subclasses are frozen dataclasses."""

    java_classes: ClassVar[tuple[str, ...]]
    #: How many subsets gain from being trained in one call.
    subsets_per_call: ClassVar[int] = 1
    #: Whether testing is the work, so that workers had better divide the test rows than the subsets.
    is_lazy: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def of(cls, line: CommandLine) -> Self | None:
        """The twin of a scheme that Weka has spelt out in full, or None if any of its options isn't covered."""

    @abstractmethod
    def prepare(self, split: TwinSplit) -> Trainer:
        """This, and whatever it returns, may raise `Declined`."""

    @abstractmethod
    def seconds(self, work: Workload) -> Seconds: ...

    def witness(self, line: CommandLine) -> CommandLine | None:
        """If this scheme's answers hide the last bits of its arithmetic, a relative that shows them to the check."""
        return None

    def reseeded(self, seed: int) -> Self:
        """What an ensemble's `setSeed` makes of this member; the same, unless the scheme is Randomizable."""
        return self


class Unmeasured(NamedTuple):
    """The models of a scheme that has no measures, given by their `distributions`."""

    distributions: Callable[[slice], Floats]
    subsets: int

    def measures(self) -> list[Mapping[str, float]]:
        return [{}] * self.subsets


def covered_options(line: CommandLine, *flags: str) -> dict[str, str] | None:
    """The options by flag, with "" for a switch; None if there is one beyond `flags` that could change an answer."""
    options = {flag: value or "" for flag, value in line.options}
    return options if options.keys() <= {*flags, "-batch-size", "-num-decimal-places"} else None
