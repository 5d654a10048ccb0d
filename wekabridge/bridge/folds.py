"""Weka's own shuffling, stratifying and cutting, done on a light table of row numbers and classes."""

from typing import Any

import numpy as np

from wekabridge.bridge.backend import java_class, to_numpy
from wekabridge.bridge.jvm import java_call
from wekabridge.bridge.transfer import to_java
from wekabridge.data import Attribute, Floats, Ints, Schema, Table


@java_call
def cut_folds(classes: Floats, folds: int, seed: int, *, stratified: bool) -> list[tuple[Ints, Ints]]:
    """The training and test positions of each fold. `classes` holds codes from 0, and NaN where missing."""
    rows, random = _shuffled_rows(classes, seed)
    if stratified:
        rows.stratify(folds)
    return [
        (_positions(rows.trainCV(folds, fold, random)), _positions(rows.testCV(folds, fold))) for fold in range(folds)
    ]


@java_call
def shuffle(count: int, seed: int) -> Ints:
    """The order in which Weka's shuffle leaves `count` rows."""
    rows, _ = _shuffled_rows(np.zeros(count), seed)
    return _positions(rows)


@java_call
def random_split(classes: Floats, count: int, percent: float, seed: int) -> tuple[Ints, Ints]:
    """The Experimenter's split: stratified if there is a `count` of labels, and with its sizes rounded by lot."""
    rows, random = _shuffled_rows(classes, seed)
    order, rounded = _positions(rows), java_class("weka.core.Utils").probRound
    codes = np.nan_to_num(classes, nan=count)[order]
    strata = [np.split(part, [rounded(len(part) * percent / 100, random)]) for part in _strata(order, codes, count)]
    train, test = (np.concatenate(side) for side in zip(*strata, strict=True))
    for side in (train, test) if count else ():
        rows = _shuffled_rows(np.zeros(len(side)), random)[0]
        side[:] = side[_positions(rows)]
    return train, test


def _strata(order: Ints, codes: Floats, count: int) -> list[Ints]:
    return [order[codes == code] for code in range(count + 1)]


def _shuffled_rows(classes: Floats, seed: Any) -> tuple[Any, Any]:
    """`seed` is a number, or a Java generator to go on with."""
    labels = tuple(map(str, range(int(np.nanmax(classes, initial=0)) + 1)))
    schema = Schema((Attribute("row", "numeric"), Attribute("class", "nominal", labels)))
    rows = to_java(Table(schema, np.column_stack([np.arange(len(classes)), classes])), class_index=1)
    random = java_class("java.util.Random")(seed) if isinstance(seed, int) else seed
    rows.randomize(random)
    return rows, random


def _positions(rows: Any) -> Ints:
    return to_numpy(rows.attributeToDoubleArray(0)).astype(np.int64)
