"""Whole tables to Weka's Instances and back, a block of rows per call."""

from typing import Any

import numpy as np

from wekabridge.bridge.backend import doubles, java_class, strings, to_list, to_numpy
from wekabridge.bridge.jvm import java_call
from wekabridge.data import Attribute, Schema, Table


@java_call
def to_java(table: Table, relation: str = "data", class_index: int = -1) -> Any:
    """A new weka.core.Instances that holds the table."""
    transfer = java_class("wekabridge.Transfer")
    attributes = java_class("java.util.ArrayList")()
    for position, attribute in enumerate(table.schema):
        values = table.pools.get(position, attribute.labels)
        attributes.add(transfer.attribute(attribute.name, attribute.kind, strings(values)))
    instances = java_class("weka.core.Instances")(relation, attributes, len(table.values))
    instances.setClassIndex(class_index)
    weights = np.ones(len(table.values)) if table.weights is None else table.weights
    transfer.append(instances, doubles(table.values), doubles(weights))
    return instances


@java_call
def schema_of(instances: Any) -> Schema:
    transfer = java_class("wekabridge.Transfer")
    attributes = []
    for position in range(instances.numAttributes()):
        attribute = instances.attribute(position)
        kind = java_class("weka.core.Attribute").typeToString(attribute)
        labels = tuple(to_list(transfer.values(attribute))) if kind == "nominal" else ()
        attributes.append(Attribute(attribute.name(), kind, labels))
    return Schema(tuple(attributes))


@java_call
def from_java(instances: Any) -> Table:
    transfer = java_class("wekabridge.Transfer")
    schema = schema_of(instances)
    values = to_numpy(transfer.cells(instances)).reshape(-1, len(schema))
    pools = {
        at: to_list(transfer.values(instances.attribute(at)))
        for at, a in enumerate(schema)
        if a.kind == "string"
    }
    return Table(schema, values, pools, to_numpy(transfer.weights(instances)))
