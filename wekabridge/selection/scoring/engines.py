"""The three ways to predict a split's test rows from a subset: a twin, Weka itself, or scikit-learn."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
from sklearn.base import clone, is_classifier

from wekabridge.bridge import models, schemes
from wekabridge.bridge.transfer import to_java
from wekabridge.data import Bools, Ints
from wekabridge.errors import JavaError, SettingError
from wekabridge.learners import plain_scheme
from wekabridge.learners.classifier import likeliest
from wekabridge.selection.scoring.splits import Splits
from wekabridge.twins.ibk.neighbours import NeighboursTwin
from wekabridge.twins.perceptron.backpropagation import Schedule
from wekabridge.twins.perceptron.network import PerceptronSettings, PerceptronTwin
from wekabridge.twins.split import EncodedSplit

Twin = TypeVar("Twin")

SUBSETS_PER_WALK = 64  # More would push the walk's sums out of the first-level cache.
QUERIES_PER_TASK = 2048  # Keeps a task short enough for Ctrl-C.

# The schemes that the twins cover, as Weka spells them. Any other option goes to Weka.
IBK = re.compile(
    r'weka\.classifiers\.lazy\.IBk -K ([1-9]\d*) -W 0 -A "weka\.core\.neighboursearch\.LinearNNSearch '
    r'-A \\"weka\.core\.EuclideanDistance -R first-last\\""'
)
PERCEPTRON = re.compile(
    r"weka\.classifiers\.functions\.MultilayerPerceptron -L (?P<rate>\S+) -M (?P<momentum>\S+) -N (?P<epochs>\d+) "
    r'-V 0 -S (?P<seed>\d+) -E \d+ -H "?(?P<layers>[\daiot, ]+?)"?(?P<decay> -D)?'
)


class Task(NamedTuple):
    split: int
    rows: slice  # Of the split's test rows.
    first: int  # The position of `masks[0]` in its batch.
    masks: Bools


@dataclass
class Engine(ABC):
    name: ClassVar[str]
    splits: Splits

    def tasks(self, masks: Bools, workers: int) -> Iterator[Task]:
        for first in range(len(masks)):
            for split in range(len(self.splits.pairs)):
                yield Task(split, slice(None), first, masks[first : first + 1])

    @abstractmethod
    def predict(self, task: Task) -> Ints | str:
        """Class codes by subset and row, with -1 for unclassified; or why the learner failed."""


@dataclass
class TwinEngine(Engine, Generic[Twin]):
    name = "accelerated"
    _twins: dict[int, Twin] = field(default_factory=dict, init=False)

    @abstractmethod
    def _prepare(self, split: EncodedSplit) -> Twin: ...

    def twin(self, split: int) -> Twin:
        """Each worker prepares a split when it first meets it. Should two threads race, both make the same."""
        if split not in self._twins:
            self._twins[split] = self._prepare(self.splits.rows_of(split))
        return self._twins[split]


@dataclass
class NeighboursEngine(TwinEngine[NeighboursTwin]):
    k: int

    def _prepare(self, split: EncodedSplit) -> NeighboursTwin:
        return NeighboursTwin(split, self.k)

    def tasks(self, masks: Bools, workers: int) -> Iterator[Task]:
        """Subsets share their work, so it is the rows that are divided between workers."""
        even_pieces = workers // math.gcd(workers, len(self.splits.pairs))
        for first in range(0, len(masks), SUBSETS_PER_WALK):
            for split, (_, test) in enumerate(self.splits.pairs):
                pieces = even_pieces * math.ceil(len(test) / (QUERIES_PER_TASK * even_pieces))
                step = math.ceil(len(test) / pieces)
                for start in range(0, len(test), step):
                    yield Task(split, slice(start, start + step), first, masks[first : first + SUBSETS_PER_WALK])

    def predict(self, task: Task) -> Ints:
        return self.twin(task.split).predict(task.masks, task.rows)


@dataclass
class PerceptronEngine(TwinEngine[PerceptronTwin]):
    settings: PerceptronSettings

    def _prepare(self, split: EncodedSplit) -> PerceptronTwin:
        return PerceptronTwin(split, self.settings)

    def predict(self, task: Task) -> Ints:
        return self.twin(task.split).predict(task.masks)


@dataclass
class FittingEngine(Engine):
    """Fits a real learner for each subset and split, and survives its failures."""

    @abstractmethod
    def _fit_and_predict(self, mask: Bools, train: Ints, test: Ints) -> Ints: ...

    def predict(self, task: Task) -> Ints | str:
        try:
            return self._fit_and_predict(task.masks[0], *self.splits.pairs[task.split])[None]
        except (JavaError, MemoryError):  # These are the machine's faults, not the subset's.
            raise
        except Exception as error:
            return f"{type(error).__name__}: {error}"


@dataclass
class WekaEngine(FittingEngine):
    name = "weka"
    scheme: str

    def _fit_and_predict(self, mask: Bools, train: Ints, test: Ints) -> Ints:
        learn, query = (to_java(self.splits.subtable(mask, rows), class_index=mask.sum()) for rows in (train, test))
        distributions = models.distributions(models.train(self.scheme, learn), query)
        return np.nan_to_num(likeliest(distributions), nan=-1).astype(np.int64)


@dataclass
class EstimatorEngine(FittingEngine):
    name = "scikit-learn"
    estimator: Any

    def _fit_and_predict(self, mask: Bools, train: Ints, test: Ints) -> Ints:
        train = train[self.splits.classes[train] >= 0]
        learn, query = (self.splits.subtable(mask, rows).to_frame().iloc[:, :-1] for rows in (train, test))
        labels = self.splits.labels
        model = clone(self.estimator).fit(learn, labels.take(self.splits.classes[train]).to_numpy())
        return np.asarray(labels.get_indexer(model.predict(query)), dtype=np.int64)


def choose_engine(learner: Any, splits: Splits, *, twins: bool) -> Engine:
    """A twin if one covers the learner and the data, else the learner itself."""
    if isinstance(learner, str):
        scheme: str | None = schemes.canonical(learner, "classifier")
    elif hasattr(learner, "__sklearn_tags__") and is_classifier(learner):
        scheme = plain_scheme(learner)
    else:
        raise SettingError(f"The learner is {learner!r}. Give a classifier, such as wb.IBk(), or a Weka scheme.")
    if scheme is None:
        return EstimatorEngine(splits, learner)
    if twins and _suits_twins(splits):
        if found := IBK.fullmatch(scheme):
            return NeighboursEngine(splits, int(found[1]))
        if found := PERCEPTRON.fullmatch(scheme):
            schedule = Schedule(
                int(found["epochs"]), float(found["rate"]), float(found["momentum"]), bool(found["decay"])
            )
            return PerceptronEngine(splits, PerceptronSettings(found["layers"], schedule, int(found["seed"])))
    everything = np.ones(len(splits.features), dtype=bool)
    header = to_java(splits.subtable(everything, np.arange(0)), class_index=len(everything))
    models.require_suitable(schemes.create(scheme, "classifier"), header)
    return WekaEngine(splits, scheme)


def _suits_twins(splits: Splits) -> bool:
    """Numbers and labels only, with ranges that can't overflow, and something to learn from in every split."""
    return (
        all(attribute.kind == "numeric" or attribute.labels for attribute in splits.features)
        and splits.n_classes > 1
        and not (np.abs(splits.table.values) > np.finfo(float).max / 4).any()
        and all((splits.classes[train] >= 0).any() for train, _ in splits.pairs)
    )
