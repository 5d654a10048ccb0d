"""Weka's schemes for people to read: a list of them all, and one's explanation."""

from __future__ import annotations

import keyword
import re
import textwrap
from dataclasses import dataclass

import pandas as pd

from wekabridge.bridge import beans, catalogue
from wekabridge.bridge.catalogue import BASE_CLASSES, Role, short_name
from wekabridge.bridge.options import CommandLine
from wekabridge.bridge.schemes import canonical, defaults_of, describe
from wekabridge.checks import require_choice

# The modules of wekabridge that have a class for each scheme, and the role of their schemes.
MODULES: dict[str, Role | None] = {
    "classifiers": "classifier",
    "regressors": "classifier",
    "filters": "filter",
    "clusterers": "clusterer",
    "associators": "associator",
    "evaluators": "evaluator",
    "searches": "search",
    "kernels": "kernel",
    "components": None,
}
_WIDTH = 100


@dataclass(frozen=True, repr=False)
class Explanation:
    """What a scheme is, and what can be set. Printed, it is a page of help.

    `scheme` is the full command line, and `python` the class that has the properties as parameters. `options`
    has each flag's `synopsis` and `description`, and `parameters` each one's `name`, `default` and `description`.
    """

    scheme: str
    role: Role
    python: str
    summary: str
    options: list[dict[str, str]]
    parameters: list[dict[str, object]]

    def __repr__(self) -> str:
        options = "\n".join(_entry(each["synopsis"], each["description"]) for each in self.options)
        parameters = ", ".join(f"{each['name']}={each['default']!r}" for each in self.parameters)
        call = textwrap.fill(f"In Python: {self.python}({parameters})", _WIDTH, subsequent_indent="    ")
        return "\n\n".join(filter(None, [self.scheme, _paragraphs(self.summary), options, call]))


def schemes(scheme: str | None = None, *, role: str | None = None) -> pd.DataFrame | Explanation:
    """List Weka's schemes, those of installed packages included, or explain one.

    Parameters
    ----------
    scheme : str, optional
        A name such as "J48", with any options.
    role : str, optional
        Only a classifier, filter, clusterer, associator, evaluator, search or kernel.

    Examples
    --------
    >>> schemes(role="search")["python"].tolist()
    ['searches.BestFirst', 'searches.GreedyStepwise', 'searches.Ranker']
    >>> schemes("J48 -U").scheme
    'weka.classifiers.trees.J48 -U -M 2'
    """
    roles: list[Role] = list(BASE_CLASSES) if role is None else [require_choice("role", role, BASE_CLASSES)]
    if scheme is None:
        return pd.DataFrame([_listed(name, each) for each in roles for name in catalogue.classes(each)])
    line = CommandLine.parse(scheme)
    name = catalogue.resolve(line.name, *roles)
    found = next(each for each in roles if catalogue.matches(name, each))
    summary, options = describe(name)
    return Explanation(
        canonical(scheme, found) if line.words else str(defaults_of(name)),
        found,
        _python_name(name, found),
        summary,
        [{"synopsis": synopsis, "description": text} for synopsis, text in options],
        [{"name": p.name, "default": p.default, "description": _help(p)} for p in beans.properties(name).values()],
    )


def explained(class_name: str) -> str:
    """The docstring of a scheme's Python class: Weka's summary, and its help on each property."""
    entries = [_entry(f"{p.name} : default {_default(p)}", _help(p)) for p in beans.properties(class_name).values()]
    summary = _paragraphs(describe(class_name)[0])
    return "\n".join([f"Weka's {class_name}.", "", summary, "", "Parameters", "----------", *entries])


def python_path(class_name: str, role: Role | None) -> str:
    """A class's short name; if others share that, after the last word of its package that they lack."""
    *package, name = class_name.split(".")
    taken = {word for other in catalogue.matches(name, role) if other != class_name for word in other.split(".")}
    own = [word + "_" * keyword.iskeyword(word) for word in package if word not in taken]
    return ".".join([*own[-1:], name]) if taken else name


def _python_name(class_name: str, role: Role) -> str:
    module = next(module for module, its_role in MODULES.items() if its_role == role)
    return f"{module}.{python_path(class_name, role)}"


def _listed(class_name: str, role: Role) -> dict[str, str]:
    first_sentence = re.split(r"(?<=[a-z)]\.)\s|\n", describe(class_name)[0].strip())[0]
    python = _python_name(class_name, role)
    return {
        "role": role,
        "name": short_name(class_name),
        "class": class_name,
        "python": python,
        "summary": first_sentence,
    }


def _default(setting: beans.Property) -> str:
    if setting.kind == "scheme":
        return ", ".join(short_name(scheme.split()[0]) for scheme in setting.usual) or "none"
    return repr(setting.default)


def _help(setting: beans.Property) -> str:
    choices = f" One of {', '.join(map(repr, setting.choices))}." if setting.choices else ""
    return (setting.help + choices).strip()


def _entry(heading: str, text: str) -> str:
    return "\n".join([heading, *textwrap.wrap(text, _WIDTH, initial_indent="    ", subsequent_indent="    ")])


def _paragraphs(text: str) -> str:
    return "\n".join(textwrap.fill(paragraph, _WIDTH) for paragraph in text.strip().splitlines())
