"""Bagging on one split: Weka's bags, and the average of the members' distributions."""

import numpy as np

from wekabridge.data import Bools, Floats, Ints
from wekabridge.twins.answers import Answers
from wekabridge.twins.bagging import BaggingTwin
from wekabridge.twins.base import Declined, TwinSplit
from wekabridge.twins.compiling import kernel
from wekabridge.twins.java_random import JavaRandom, as_java_int
from wekabridge.twins.trees.entropy import TOLERANCE
from wekabridge.workers import stop_if_cancelled


class BaggingTrainer:
    def __init__(self, twin: BaggingTwin, split: TwinSplit) -> None:
        total = split.weights.cumsum()[-1]  # `sum` would add in another order.
        if not 0 < total < np.inf or split.weights.min() < 0:
            raise Declined
        self.twin, self.split = twin, split
        self.limits, self.aliases = _alias_table(len(split.train) * (split.weights / total))

    def train(self, masks: Bools) -> Answers:
        sums = np.zeros((len(masks), len(self.split.test), self.split.table.n_classes))
        seeds = JavaRandom(self.twin.seed)
        for number in range(self.twin.bags):
            stop_if_cancelled()
            member = self.twin.member.reseeded(seeds.integer())
            sums += member.prepare(self._bag(number)).train(masks).distributions(slice(None))
        totals = sums.cumsum(axis=2)[..., -1:]
        if np.isnan(totals).any():
            raise Declined
        averages = sums / np.where(np.abs(totals) < TOLERANCE, 1, totals)
        return Answers(averages, [{"measureOutOfBagError": -1.0} for _ in masks])

    def _bag(self, number: int) -> TwinSplit:
        rows, random = self.split.train, JavaRandom(as_java_int(self.twin.seed + number))
        drawn = _draw(self.limits, self.aliases, random.doubles(int(len(rows) * (self.twin.percent / 100))))
        weights = np.ones(len(drawn))
        if self.twin.copies_as_weights:
            copies = np.bincount(drawn)
            drawn = np.flatnonzero(copies > 0)
            weights = copies[drawn].astype(np.float64)
        bag = self.split._replace(train=rows[drawn], weights=weights)
        if bag.table.classes[bag.train].max(initial=-1) < 0:
            raise Declined
        return bag


@kernel
def _alias_table(sizes: Floats) -> tuple[Floats, Ints]:
    """Walker's method: each row has a slot of size 1, and what it leaves of that goes to a row that needs more."""
    count = len(sizes)
    aliases, queue, light, heavy = np.zeros(count, np.int64), np.empty(count, np.int64), 0, count
    for row in range(count):
        if sizes[row] < 1:
            queue[light], light = row, light + 1
        else:
            queue[heavy - 1], heavy = row, heavy - 1
    for turn in range(count - 1 if light else 0):
        if heavy == count:
            break
        giver, taker = queue[turn], queue[heavy]
        aliases[giver] = taker
        sizes[taker] += sizes[giver] - 1
        heavy += sizes[taker] < 1
    for row in range(count):
        sizes[row] += row
    return sizes, aliases


@kernel
def _draw(limits: Floats, aliases: Ints, fractions: Floats) -> Ints:
    drawn = np.empty(len(fractions), np.int64)
    for at, fraction in enumerate(fractions):
        point = len(limits) * fraction
        slot = int(point)
        drawn[at] = slot if point < limits[slot] else aliases[slot]
    return drawn
