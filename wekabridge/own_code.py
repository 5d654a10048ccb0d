"""A digest of the user's own code in an object, so that results saved before an edit aren't used after it."""

import contextlib
import dis
import functools
import hashlib
import inspect
import sys
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

# Their classes and functions are known by name.
LIBRARIES = sys.stdlib_module_names | {
    "wekabridge", "weka", "numpy", "scipy", "pandas", "sklearn", "imblearn", "numba", "joblib",
}  # fmt: skip


def code_digest(*things: Any) -> str:
    """A digest of the user's classes and functions in `things` and their settings, or "" if there are none.

    It is of bytecode, since a notebook has no source file: the same in every process of one Python version, and
    whatever the comments and layout. It takes in the functions, classes and constants that the code names, but
    not the contents of lists, dicts, arrays or files, which may be state that changes as the code runs.

    >>> code_digest(len, {"folds": 5})
    ''
    """
    walk = _Walk()
    for thing in things:
        walk.visit(thing)
    constants = [(name, text) for name, text in walk.constants if name not in walk.assigned]
    return hashlib.sha256(ascii([walk.code, constants]).encode()).hexdigest()[:16] if walk.code else ""


class _Walk:
    """The `code` and `constants` met so far. A name that the code has `assigned` to is a variable, such as a count."""

    def __init__(self) -> None:
        self.code: list[str | None] = []
        self.constants: list[tuple[str, str]] = []
        self.assigned: set[str] = set()
        self._seen: dict[int, Any] = {}  # Holding each object keeps its id from being used again.

    def visit(self, thing: Any, *, is_setting: bool = True) -> None:
        if id(thing) in self._seen or isinstance(thing, str | int | float | ModuleType):
            return
        self._seen[id(thing)] = thing
        if isinstance(thing, type):
            self._class(thing)
        elif isinstance(thing, FunctionType) and _is_own(thing.__module__):
            self._function(thing)
        else:
            for part in (type(thing), *_parts(thing, is_setting)):
                self.visit(part, is_setting=is_setting)

    def _class(self, kind: type) -> None:
        for base in (base for base in kind.__mro__ if _is_own(base.__module__)):
            self.code.append(base.__qualname__)
            self.code += [parent.__qualname__ for parent in base.__bases__]
            for name, member in sorted(vars(base).items()):
                if callable(member) or not name.startswith("__"):
                    self._named(f".{name}", member)

    def _function(self, function: FunctionType) -> None:
        self.code.append(_literal(function.__code__))
        steps = _instructions(function.__code__)
        self.assigned |= {name for step, name in steps if step == "STORE_GLOBAL"}
        self.assigned |= {f".{name}" for step, name in steps if step == "STORE_ATTR"}
        self.assigned |= {f"^{name}" for step, name in steps if step == "STORE_DEREF"}
        for default in (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()):
            self._named("", default)
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # A cell is empty until its variable is first set.
                self._named(f"^{name}", cell.cell_contents)
        if "site-packages" in function.__code__.co_filename:  # What an installed package calls could be all of it.
            return
        names = dict.fromkeys(name for _, name in steps)
        for name in dict.fromkeys(name for step, name in steps if step == "LOAD_GLOBAL"):
            self._named(name, value := function.__globals__.get(name))
            if isinstance(value, ModuleType) and _is_own(value.__name__):
                for member in (each for each in names if each in vars(value)):
                    self._named(f".{member}", vars(value)[member])

    def _named(self, name: str, value: Any) -> None:
        if (text := _literal(value)) is not None:
            self.constants.append((name, text))
        elif inspect.isroutine(value) or inspect.isclass(value):  # A library's may be swapped for another.
            self.constants.append((name, getattr(value, "__qualname__", "")))
        self.visit(value, is_setting=False)


def _is_own(module: str | None) -> bool:
    return str(module).partition(".")[0] not in LIBRARIES


def _parts(thing: Any, is_setting: bool) -> Iterator[Any]:
    """What may hold code. Only a setting is opened fully: a global, such as a logger, can lead anywhere."""
    if inspect.ismethod(thing):
        yield from (thing.__func__, thing.__self__)
    elif isinstance(thing, functools.partial):
        yield from (thing.func, thing.args, thing.keywords)
    elif isinstance(thing, property):
        yield thing.fget
    elif isinstance(thing, functools.cached_property):
        yield thing.func
    elif isinstance(thing, staticmethod | classmethod) or "__wrapped__" in getattr(thing, "__dict__", ()):
        yield thing.__wrapped__
    elif hasattr(type(thing), "get_params"):
        yield from thing.get_params(deep=False).values()
    elif isinstance(thing, list | tuple):
        yield from thing if is_setting else filter(callable, thing)
    elif isinstance(thing, Mapping):
        yield from thing.values() if is_setting else filter(callable, thing.values())
    elif is_setting:
        yield from getattr(thing, "__dict__", {}).values()


def _literal(value: Any) -> str | None:
    """A value that can't change as text, or None for any other. Code is without its file and line numbers."""
    if isinstance(value, CodeType):
        value = (value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_exceptiontable)
    if isinstance(value, tuple | frozenset):
        items = [_literal(item) or "?" for item in value]
        return f"({', '.join(items if isinstance(value, tuple) else sorted(items))})"
    is_plain = value is None or isinstance(value, str | bytes | int | float | complex | range | slice)
    return repr(value) if is_plain else None


@functools.lru_cache(maxsize=4096)
def _instructions(code: CodeType) -> list[tuple[str, str]]:
    """The operations that have a name or text, also those of the functions and comprehensions within."""
    own = [(step.opname, step.argval) for step in dis.get_instructions(code) if isinstance(step.argval, str)]
    return own + [step for inner in code.co_consts if isinstance(inner, CodeType) for step in _instructions(inner)]
