"""Calls that are made and written down at once, so that the Python shown is the Python that ran."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


@dataclass
class Script:
    """The lines so far, the objects that their variables hold, and what the user should know about them."""

    lines: list[str] = field(default_factory=lambda: ["import wekabridge as wb", ""])
    variables: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def let(self, name: str, function: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> T:
        """Call one of wekabridge's public names, or a variable's method, and give the result a name.

        >>> from wekabridge.datasets import synthetic_flows
        >>> script = Script(variables={"data": (data := synthetic_flows(10))})
        >>> half = script.let("half", data.take, range(5))
        >>> script.lines[-1]
        'half = data.take(range(0, 5))'
        """
        owner = self._spelt(function.__self__) if hasattr(function, "__self__") else "wb"
        given = {key: value for key, value in keywords.items() if value is not None}
        spelt = [*map(self._spelt, arguments), *(f"{key}={self._spelt(value)}" for key, value in given.items())]
        result = self.variables[name] = function(*arguments, **keywords)
        self.lines.append(f"{name} = {owner}.{function.__name__}({', '.join(spelt)})")
        return result

    def define(self, name: str, value: object) -> None:
        """Name a value that later lines use."""
        self.lines.append(f"{name} = {self._spelt(value)}")
        self.variables[name] = value

    def attribute(self, owner: object, name: str) -> Any:
        """An attribute of a variable, which later lines spell as such."""
        value = self.variables[f"{self._spelt(owner)}.{name}"] = getattr(owner, name)
        return value

    def copy(self) -> Script:
        return Script(list(self.lines), dict(self.variables), list(self.notes))

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def _spelt(self, value: object) -> str:
        for name, held in reversed(self.variables.items()):
            if held is value:
                return name
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key!r}: {self._spelt(each)}" for key, each in value.items()) + "}"
        return repr(str(value) if isinstance(value, Path) else value)
