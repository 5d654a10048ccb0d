"""Twins: numba versions of Weka's schemes, with Weka's answers to the last bit. Arrays go in and arrays come out."""

import importlib
import pkgutil
from functools import cache

from wekabridge.bridge.options import CommandLine
from wekabridge.twins.base import Twin


@cache
def twin_classes() -> dict[str, type[Twin]]:
    """By Java class. Each package here declares its twins in its `__init__`."""
    packages = (f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__) if found.ispkg)
    members = (member for package in packages for member in vars(importlib.import_module(package)).values())
    twins = (member for member in members if isinstance(member, type) and issubclass(member, Twin))
    return {name: twin for twin in twins for name in getattr(twin, "java_classes", ())}


def twin_of(line: CommandLine) -> Twin | None:
    """The twin that covers a scheme which Weka has spelt out in full, if there is one."""
    twin = twin_classes().get(line.name)
    return twin.of(line) if twin else None
