"""The predictions of an IBk that Weka holds. It has learnt nothing but its rows, so the twin can answer for it."""

from dataclasses import replace
from typing import Any

import numpy as np

from wekabridge.bridge.backend import to_list, to_numpy
from wekabridge.bridge.jvm import java_call
from wekabridge.bridge.models import Trained
from wekabridge.bridge.options import CommandLine
from wekabridge.bridge.transfer import from_java
from wekabridge.data import Floats, Schema, Table
from wekabridge.twins.base import TwinSplit, TwinTable, Workload
from wekabridge.twins.check import in_twin
from wekabridge.twins.choice import choose_twin, suits_twins
from wekabridge.twins.ibk import NearestNeighbours

FEWEST_QUERIES = 30  # For fewer, Weka's scans take less time than fetching its rows and sorting them into a tree.


def twin_distributions(trained: Trained, queries: Table) -> Floats | None:
    """What a model would predict for rows under its own header, if it is an IBk that the twin had better serve."""
    if queries.values.shape[0] < FEWEST_QUERIES or not trained.scheme.startswith(NearestNeighbours.java_classes):
        return None
    if NearestNeighbours.of(CommandLine.parse(trained.scheme)) is None:
        return None
    rows, position, ranges = _memory_of(trained.java)
    target = rows.schema.attributes[position]
    if not (len(rows.row_weights) and suits_twins(rows, target) and suits_twins(queries, target)):
        return None
    # A model that the Explorer saved has met its test rows, and they have widened its ranges for good.
    numeric = rows.schema.label_counts == 0
    own = np.column_stack([np.fmin.reduce(rows.values), np.fmax.reduce(rows.values)])
    if not np.array_equal(ranges[numeric, :2], own[numeric]):
        return None
    table = TwinTable.of(_without(rows, position), target, position, rows.values[:, position])
    split = TwinSplit(table, np.arange(len(table.values)), rows.row_weights, _without(queries, position).values)
    work = Workload.of(table.features, table.n_classes, len(split.train), len(split.test))
    twin = choose_twin(trained.scheme, work, 1, lambda: split, insist=False).twin
    return None if twin is None else in_twin(twin, split)[0]


@java_call
def _memory_of(model: Any) -> tuple[Table, int, Floats]:
    """The model's rows, its class's position, and each column's least and greatest value."""
    search = model.getNearestNeighbourSearchAlgorithm()
    rows, ranges = search.getInstances(), search.getDistanceFunction().getRanges()
    return from_java(rows, sparse=True), int(rows.classIndex()), np.array([to_numpy(each) for each in to_list(ranges)])


def _without(table: Table, column: int) -> Table:
    attributes = table.schema.attributes
    schema = Schema(attributes[:column] + attributes[column + 1 :])
    return replace(table, schema=schema, values=np.delete(table.values, column, axis=1))
