"""Schemes by their properties, which are what the Explorer's editor shows: from values to a command line, and back.

As with options, a value that Weka would not apply is refused: each is read back from the command line that results.
"""

from __future__ import annotations

import functools
import keyword
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from os import PathLike
from typing import Any, Literal

import numpy as np

from wekabridge.bridge import catalogue, schemes
from wekabridge.bridge.backend import JavaException, java_class, strings, throwable, to_list
from wekabridge.bridge.catalogue import short_name
from wekabridge.bridge.jvm import java_call
from wekabridge.bridge.options import CommandLine
from wekabridge.checks import refusal, require_count, require_switch
from wekabridge.errors import SettingError

Texts = tuple[str, ...]  # A value as Java takes and gives it: a text for each item.

_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_ODD_CAPITALS = {"MDLc": "MdlC", "IBk": "Ibk", "IDs": "Ids"}
_BITS = {"whole": 31, "long": 63}


@dataclass(frozen=True)
class Property:
    """One setting of a scheme. `choices` maps each choice, as the Explorer words it, to its code on a command line."""

    java_name: str
    kind: Literal["switch", "whole", "long", "real", "text", "choice", "matrix", "scheme"]
    java_type: str
    is_list: bool
    help: str
    choices: Mapping[str, str]
    usual: Texts

    @property
    def name(self) -> str:
        """The Explorer's name in snake case."""
        name = self.java_name
        for odd, even in _ODD_CAPITALS.items():
            name = name.replace(odd, even)
        name = _WORD_START.sub("_", name).lower()
        return f"{name}_" if keyword.iskeyword(name) else name

    @property
    def default(self) -> Any:
        """None stands for a default that is no plain value, or that is a folder on this machine."""
        plain = not self.is_list and self.kind not in ("matrix", "scheme") and self.java_type != "java.io.File"
        return self.value(self.usual) if plain else None

    def value(self, texts: Texts) -> Any:
        """What Java gave, in Python's types. Schemes stay command lines."""
        read: Any = {"switch": "true".__eq__, "whole": int, "long": int, "real": float}.get(self.kind, str)
        return list(map(read, texts)) if self.is_list else read(texts[0]) if texts else None

    def texts(self, value: Any) -> Texts:
        """A user's value, checked and spelt for Java."""
        if value is None:
            return self.usual
        if self.is_list and not isinstance(value, list | tuple):
            raise refusal(self.name, value, "a list")
        return tuple(map(self._text, value if self.is_list else [value]))

    def _text(self, value: Any) -> str:
        match self.kind:
            case "switch":
                return str(require_switch(self.name, value)).lower()
            case "whole" | "long":
                return str(require_count(self.name, value, -(2 ** _BITS[self.kind]), 2 ** _BITS[self.kind] - 1))
            case "real" if isinstance(value, Real) and not isinstance(value, bool):
                return repr(float(value)).replace("inf", "Infinity").replace("nan", "NaN")
            case "choice":
                for wording, code in self.choices.items():
                    if str(value).strip().lower() in (wording.strip().lower(), code.lower()):
                        return wording
                raise refusal(self.name, value, f"one of {', '.join(map(repr, self.choices))}")
            case "matrix" if not isinstance(value, str) and np.ndim(value) == 2:
                return "[" + "; ".join(" ".join(map(str, row)) for row in np.asarray(value).tolist()) + "]"
            case "text" if isinstance(value, list | tuple):
                return ",".join(map(str, value))
            case "text" | "matrix" if isinstance(value, str | int | PathLike) and not isinstance(value, bool):
                return str(value)
            case "scheme" if isinstance(value, str) or hasattr(value, "to_scheme"):
                scheme = value if isinstance(value, str) else value.to_scheme()
                return schemes.part(scheme, self.java_type)
        wanted = {
            "real": "a number",
            "matrix": "a square table",
            "scheme": "one of Weka's schemes, or its command line",
        }
        raise refusal(self.name, value, wanted.get(self.kind, "text"))

    def same(self, first: Texts, second: Texts, *, roughly: bool = False) -> bool:
        """Whether two values are equal; `roughly` allows for the ways in which Weka respells what it is given."""
        if len(first) != len(second):
            return False
        if self.kind == "real":
            precision = schemes.FLOAT32_PRECISION if roughly else 0
            pairs = zip(map(float, first), map(float, second), strict=True)
            return first == second or all(math.isclose(a, b, rel_tol=precision) for a, b in pairs)
        return list(map(self._gist, first)) == list(map(self._gist, second)) if roughly else first == second

    def _gist(self, text: str) -> str:
        if self.kind == "scheme":  # Its own options have had their check.
            return text.split()[0]
        return re.sub(r"\s|\.0\b", "", text).lower()


@functools.cache
@java_call
def properties(class_name: str) -> dict[str, Property]:
    """A class's properties, by their Python names."""
    fresh, found = schemes.fresh(class_name), []
    for name, kind, java_type, is_list, tip, *choices in map(to_list, to_list(_helper().describe(fresh))):
        coded = dict(zip(choices[::2], choices[1::2], strict=True))
        found.append(
            Property(name, kind, java_type, is_list == "true", " ".join(tip.split()), coded, _get(fresh, name))
        )
    return {each.name: each for each in sorted(found, key=lambda each: each.name)}


def scheme_of(class_name: str, /, **values: Any) -> str:
    """The command line of a class with these properties, and its defaults for the rest."""
    known = properties(class_name)
    given = ((name, known[name].texts(value)) for name, value in values.items())
    return _scheme_of(
        class_name, tuple(pair for pair in given if not known[pair[0]].same(pair[1], known[pair[0]].usual))
    )


@java_call
def values_of(scheme: str) -> tuple[str, dict[str, Any]]:
    """The class of a scheme, and those of its properties that are not at their defaults."""
    created = schemes.create(scheme, None)
    class_name = schemes.class_name(created)
    found = ((each, _get(created, each.java_name)) for each in properties(class_name).values())
    return class_name, {each.name: each.value(texts) for each, texts in found if not each.same(texts, each.usual)}


def component_classes() -> list[str]:
    """The classes without a role that some scheme takes as a property: distances, tokenizers and the like."""
    in_roles = {name for role in catalogue.BASE_CLASSES for name in catalogue.classes(role)}
    found: set[str] = set()
    owners = in_roles
    while owners:
        types = {each.java_type for owner in owners for each in properties(owner).values() if each.kind == "scheme"}
        owners = {name for java_type in types for name in catalogue.kinds_of(java_type)} - in_roles - found
        found |= owners
    return sorted(found)


@functools.lru_cache(maxsize=1024)
@java_call
def _scheme_of(class_name: str, changes: tuple[tuple[str, Texts], ...]) -> str:
    known, bean, owner = properties(class_name), schemes.fresh(class_name), short_name(class_name)
    # Twice, since a meta scheme hands some settings on to the scheme inside, and some setters undo others.
    for name, texts in changes * 2:
        try:
            _helper().set(bean, known[name].java_name, strings(texts))
        except JavaException as error:
            raise SettingError(
                f"{owner} refuses {_shown(known[name], texts)}: {throwable(error).getMessage()}"
            ) from None
    line = _readable(schemes.report(bean))
    again = schemes.instantiate(line)
    for name, texts in changes:
        if not known[name].same(texts, kept := _get(again, known[name].java_name), roughly=True):
            is_set = known[name].same(texts, _get(bean, known[name].java_name), roughly=True)
            cause = "its command line can't say so" if is_set else "the value is out of range"
            raise SettingError(
                f"{owner} ignores {_shown(known[name], texts)} and uses {known[name].value(kept)!r}: {cause}, "
                "or other parameters rule it out."
            )
    return str(line)


def _readable(line: CommandLine) -> CommandLine:
    """Weka writes options whose text is empty, but can't read them."""
    line = line.changed({flag: False for flag, value in line.options if value == ""})
    lost_its_text = line.options and line.options[-1][1] is None and not schemes.is_accepted(line)
    return line.changed({line.options[-1][0]: False}) if lost_its_text else line


def _shown(setting: Property, texts: Texts) -> str:
    return f"{setting.name}={setting.value(texts)!r}"


def _get(bean: Any, java_name: str) -> Texts:
    return tuple(to_list(_helper().get(bean, java_name)))


def _helper() -> Any:
    return java_class("wekabridge.Beans")
