"""Write the stubs through which editors complete the classes of Weka's schemes. With --check, only compare them."""

import math
import sys
from itertools import groupby
from pathlib import Path

import wekabridge
from wekabridge.bridge import beans
from wekabridge.bridge.listing import MODULES
from wekabridge.learners.generated import class_for, classes_of

HEAD = """# Written by jvm/stubs.py from the properties of Weka's classes. help() explains each parameter.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal

from wekabridge.learners.generated import FromProperties
"""
TYPES = {"switch": "bool", "whole": "int", "long": "int", "real": "float", "matrix": "Any", "scheme": "Any"}


def parameter(setting: beans.Property) -> str:
    kind = TYPES.get(setting.kind, "str | PathLike[str]" if setting.java_type == "java.io.File" else "str")
    if setting.choices:
        kind = f"Literal[{', '.join(map(repr, setting.choices))}] | str | int"
    if setting.is_list:
        kind = f"Sequence[{kind}]"
    default = setting.default
    shown = "..." if isinstance(default, float) and not math.isfinite(default) else repr(default)
    return f"{setting.name}: {kind}{' | None' if default is None and kind != 'Any' else ''} = {shown}"


def stub(module: str) -> str:
    classes = sorted((class_for(module, name) for name in classes_of(module)), key=lambda each: each.__qualname__)
    bases = sorted(
        {f"from {base.__module__} import {base.__name__}" for each in classes for base in each.__bases__[1:]}
    )
    lines = [HEAD + "\n".join(bases), "", "def __getattr__(name: str) -> Any: ...  # Installed packages' classes."]
    for package, members in groupby(classes, lambda each: each.__qualname__.split(".")[:-1]):
        lines += [f"{'    ' * depth}class {word}:" for depth, word in enumerate(package)]
        for each in members:
            parameters = [*map(parameter, beans.properties(each.java_class).values())]
            signature = ", ".join(["self", *["*"] * bool(parameters), *parameters])
            lines += [
                f"{'    ' * len(package)}class {each.__name__}(FromProperties, {each.__bases__[1].__name__}):",
                f"{'    ' * len(package)}    def __init__({signature}) -> None: ...",
            ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for name in MODULES:
        path = Path(wekabridge.__file__).with_name(f"{name}.pyi")
        if "--check" not in sys.argv:
            path.write_text(stub(name), encoding="utf-8", newline="\n")
        elif stub(name) != path.read_text(encoding="utf-8"):
            sys.exit(f"{path.name} differs from Weka's classes. Run python jvm/stubs.py and commit the stubs.")
