"""Searches, methods and rankers by name: the registries, and the text that stands for one with its settings."""

import ast
import difflib
import importlib
import inspect
import pkgutil
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

from wekabridge.checks import require_choice
from wekabridge.errors import SettingError

Kind: TypeAlias = Literal["search", "method", "ranker"]
Maker = TypeVar("Maker", bound=Callable[..., Any])

# A value is quoted, or runs up to the next key, so that `learner=IBk -K 3` needs no quotes.
SETTING = re.compile(r"""\s*([A-Za-z_][\w-]*)=("[^"]*"|'[^']*'|.*?)(?=\s+[A-Za-z_][\w-]*=|\s*$)""", re.DOTALL)
WORDS = {"true": True, "false": False, "none": None}


class Registry(dict[str, Callable[..., Any]]):
    """The classes of one kind, by their names on the command line. Importing `package` fills it."""

    def __init__(self, kind: Kind, package: str) -> None:
        self.kind, self.package = kind, package

    def register(self, name: str) -> Callable[[Maker], Maker]:
        """A decorator that enters a class under this name."""

        def enter(maker: Maker) -> Maker:
            self[name] = maker
            return maker

        return enter

    def named(self, name: str) -> Callable[..., Any]:
        importlib.import_module(self.package)
        if name.lower() in self:
            return self[name.lower()]
        hint = "".join(f" Did you mean {near!r}?" for near in difflib.get_close_matches(name.lower(), self, n=1))
        raise SettingError(f"There is no {self.kind} {name!r}.{hint} Give one of {', '.join(sorted(self))}.")


SEARCHES = Registry("search", "wekabridge.selection.search")
METHODS = Registry("method", "wekabridge.selection.methods")
RANKERS = Registry("ranker", "wekabridge.selection.rankers")
REGISTRIES = {registry.kind: registry for registry in (SEARCHES, METHODS, RANKERS)}


def component(text: str, kind: Kind, *, imports: bool = True) -> Any:
    """The search, method or ranker that a name with settings stands for.

    Parameters
    ----------
    text
        A registered name or ``module:Name``, and then any ``key=value``. A value is read as a Python
        literal if it is one and else as text; it is never evaluated. `Name` is a class or a ready object;
        a function is a ranker's score function, or else makes the search or method.
    kind
        "search", "method" or "ranker".
    imports
        Whether ``module:Name`` may import that module, from the current folder too. Give False for
        text that the user didn't type.

    Examples
    --------
    >>> component("ga population=20 crossover_kind=block", "search").population
    20
    >>> component("wrapper search='forward evaluations=50' learner=IBk -K 3", "method")
    WrapperSelector(learner='IBk -K 3', search=Forward(evaluations=50))
    """
    require_choice("kind", kind, REGISTRIES)
    name, rest = [*text.split(maxsplit=1), "", ""][:2]
    maker: Any = _imported(name) if imports and ":" in name else REGISTRIES[kind].named(name)
    settings = _settings(rest, text)
    if kind == "method" and isinstance(search := settings.get("search"), str):
        settings["search"] = component(search, "search", imports=imports)
    if kind == "method" and isinstance(ranker := settings.get("ranker"), str) and ":" in ranker:
        settings["ranker"] = component(ranker, "ranker", imports=imports)
    if inspect.isfunction(maker) and kind == "ranker":
        return partial(maker, **settings) if settings else maker
    try:
        return _built(maker, settings)
    except SettingError:
        raise
    except (AttributeError, TypeError, ValueError) as error:
        known = maker.get_params() if _is_built(maker) else inspect.signature(maker).parameters
        raise SettingError(
            f"The {kind} {text!r} can't be made: {error}. Its settings are: {', '.join(known) or 'none'}."
        ) from error


def _is_built(maker: Any) -> bool:
    return hasattr(maker, "get_params") and not inspect.isclass(maker)


def _built(maker: Any, settings: dict[str, Any]) -> Any:
    from sklearn.base import clone

    if _is_built(maker):
        return clone(maker).set_params(**settings)
    nested = {key: settings.pop(key) for key in list(settings) if "__" in key}
    return maker(**settings).set_params(**nested) if nested else maker(**settings)


def _imported(name: str) -> Any:
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)  # Last, so that no file of the user's hides a library.
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise SettingError(
            f"{name!r} can't be loaded: {error}. Give module:Name, for a module.py that is installed or in this folder."
        ) from error
    if not (callable(found) or _is_built(found)):
        raise SettingError(f"{name!r} is a {type(found).__name__}. Name a class, a function or a ready estimator.")
    return found


def _settings(rest: str, text: str) -> dict[str, Any]:
    if rest and not SETTING.match(rest):
        raise SettingError(f"{text!r} has {rest.split()[0]!r} after its name. Write each setting as key=value.")
    return {key.replace("-", "_"): _literal(value) for key, value in SETTING.findall(rest)}


def _literal(value: str) -> Any:
    try:
        return ast.literal_eval(value)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return WORDS.get(value.lower(), value)
