"""Whole tables to Weka's Instances and back, a block of rows per call."""

from itertools import groupby
from typing import Any

import numpy as np

from wekabridge.bridge.backend import doubles, ints, java_class, strings, to_list, to_numpy
from wekabridge.bridge.jvm import filling, java_call
from wekabridge.data import Attribute, Dataset, Floats, Schema, Table
from wekabridge.data.columns import has_time_zone
from wekabridge.data.schema import row_blocks

ISO_DATE = "yyyy-MM-dd'T'HH:mm:ss"


@java_call
def header(schema: Schema, relation: str = "data", class_index: int = -1) -> Any:
    """A new weka.core.Instances without rows."""
    return to_java(Table(schema, np.empty((0, len(schema)))), relation, class_index)


@java_call
def to_java(table: Table, relation: str = "data", class_index: int = -1) -> Any:
    """A new weka.core.Instances that holds the table."""
    attributes = java_class("java.util.ArrayList")()
    for plain, run in groupby(enumerate(table.schema), lambda at: at[1].kind == "numeric" and at[1].weight == 1):
        if plain:
            _transfer().declareNumeric(attributes, strings(attribute.name for _, attribute in run))
        else:
            for position, attribute in run:
                attributes.add(_declare(attribute, table.pools.get(position, [])))
    instances = java_class("weka.core.Instances")(relation, attributes, table.values.shape[0])
    instances.setClassIndex(int(class_index))
    _append(instances, table.values, table.row_weights)
    return instances


def instances_of(data: Dataset) -> Any:
    """A new weka.core.Instances with all that a Dataset holds."""
    return to_java(data.to_table(sparse=True), data.relation, list(data.frame.columns).index(data.target))


@java_call
def schema_of(instances: Any) -> Schema:
    declared = to_list(_transfer().declarations(instances))
    weights = to_numpy(_transfer().attributeWeights(instances)).tolist()
    attributes = []
    for position, (name, kind, weight) in enumerate(zip(declared[::2], declared[1::2], weights, strict=True)):
        source: Any = None if kind == "numeric" else instances.attribute(position)
        labels = tuple(to_list(_transfer().values(source))) if kind == "nominal" else ()
        date_format = source.getDateFormat() if kind == "date" else None
        inner = schema_of(source.relation()) if kind == "relational" else None
        attributes.append(Attribute(name, kind, labels, date_format, weight, inner))
    return Schema(tuple(attributes))


@java_call
def from_java(instances: Any, *, sparse: bool = False) -> Table:
    """The table that an Instances holds. With `sparse`, sparse rows give a sparse table."""
    schema = schema_of(instances)
    values = values_of(instances, sparse=sparse)
    return Table(schema, values, pools_of(instances, schema), weights_of(instances))


@java_call
def dataset_of(instances: Any) -> Dataset:
    """All that an Instances holds, with dates as Weka would print them."""
    table = from_java(instances, sparse=True)
    _to_clock_readings(table, instances)
    target = table.schema.names[instances.classIndex()]
    return Dataset.from_table(table, instances.relationName(), target)


@java_call
def values_of(instances: Any, *, sparse: bool = False) -> Floats:
    """The cells, stored column by column as pandas likes them; or as a CSR array."""
    shape = (int(instances.numInstances()), int(instances.numAttributes()))
    if sparse and _transfer().isSparse(instances):
        from scipy.sparse import csr_array

        starts = np.concatenate([[0], to_numpy(_transfer().storedCounts(instances)).cumsum()])
        stored = to_numpy(_transfer().storedCells(instances)), to_numpy(_transfer().storedColumns(instances))
        values: Floats = csr_array((*stored, starts), shape=shape)
        return values
    values = np.empty(shape, order="F")
    for rows in row_blocks(shape[0], shape[1] * 4):
        values[rows] = to_numpy(_transfer().columns(instances, rows.start, rows.stop)).reshape(shape[1], -1).T
    return values


@java_call
def weights_of(instances: Any) -> Floats:
    return to_numpy(_transfer().weights(instances))


@java_call
def pools_of(instances: Any, schema: Schema) -> dict[int, list[Any]]:
    pools = {}
    for position, attribute in enumerate(schema):
        if attribute.kind == "string":
            pools[position] = to_list(_transfer().values(instances.attribute(position)))
        elif attribute.inner is not None:
            pools[position] = _bags_of(instances.attribute(position), attribute.inner)
    return pools


def sparse_arguments(values: Any) -> tuple[Any, Any, Any]:
    """A CSR array as the helper classes take it: where each row starts, its columns, and its cells."""
    return ints(values.indptr), ints(values.indices), doubles(values.data)


def _transfer() -> Any:
    return java_class("wekabridge.Transfer")


def _declare(attribute: Attribute, pool: list[Any]) -> Any:
    if attribute.inner is not None:
        declared = _declare_bags(attribute.name, attribute.inner, pool)
    else:
        texts = [attribute.date_format or ISO_DATE] if attribute.kind == "date" else attribute.labels or pool
        declared = _transfer().attribute(attribute.name, attribute.kind, strings(texts))
    declared.setWeight(float(attribute.weight))
    return declared


def _declare_bags(name: str, schema: Schema, bags: list[Table]) -> Any:
    declared = java_class("weka.core.Attribute")(name, header(schema, name))
    for bag in bags:
        declared.addRelation(to_java(bag, name))
    return declared


def _bags_of(attribute: Any, schema: Schema) -> list[Table]:
    bags = [attribute.relation(code) for code in range(attribute.numValues())]
    return [Table(schema, values_of(bag), pools_of(bag, schema), weights_of(bag)) for bag in bags]


def _append(instances: Any, values: Any, weights: Floats) -> None:
    if isinstance(values, np.ndarray):
        for rows in row_blocks(*values.shape):
            filling("wekabridge.Transfer", "append", instances, doubles(values[rows]), doubles(weights[rows]))
    else:
        filling("wekabridge.Transfer", "appendSparse", instances, *sparse_arguments(values), doubles(weights))


def _to_clock_readings(table: Table, instances: Any) -> None:
    """Dates that Weka parsed in the user's own JVM are in the local time zone; ours are in UTC."""
    for position, attribute in enumerate(table.schema):
        if attribute.kind == "date" and not has_time_zone(attribute.date_format):
            cells, at = table.column_in_place(position)
            source = instances.attribute(position)
            cells[at] = to_numpy(java_class("wekabridge.Dates").clockReadings(source, doubles(cells[at])))
        elif attribute.kind == "relational":
            for code, bag in enumerate(table.pools[position]):
                _to_clock_readings(bag, instances.attribute(position).relation(code))
