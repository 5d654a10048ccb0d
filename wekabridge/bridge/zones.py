"""Time zones of models. Weka turns a date without a zone into a number by the zone of the machine that reads it.

A kept model is therefore trained on the numbers that Weka would read on this machine, its header says which zone
that was, and wherever it is used later, dates are turned into numbers by that zone.
"""

from typing import Any

from wekabridge.bridge.backend import java_class
from wekabridge.bridge.jvm import java_call
from wekabridge.data import Schema
from wekabridge.data.columns import has_time_zone


@java_call
def local_zone() -> str:
    return str(java_class("wekabridge.Dates").localZone())


@java_call
def zone_of(header: Any, schema: Schema) -> str:
    """The zone in which a saved header's dates were read."""
    positions = _without_zone(schema)
    return str(java_class("wekabridge.Dates").zone(header.attribute(positions[0]))) if positions else "UTC"


@java_call
def moved(instances: Any, schema: Schema, zone: str) -> Any:
    """Our own instances, changed as if their features' dates had been read in that zone."""
    for position in _without_zone(schema):
        if position != instances.classIndex():
            java_class("wekabridge.Dates").moveTo(instances, position, zone)
    return instances


def _without_zone(schema: Schema) -> list[int]:
    return [at for at, column in enumerate(schema) if column.kind == "date" and not has_time_zone(column.date_format)]
