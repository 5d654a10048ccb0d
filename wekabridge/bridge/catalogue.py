"""Which schemes Weka has, and which class a short name means."""

import csv
import difflib
import functools
from collections.abc import Iterable
from typing import Literal, TypeAlias

from wekabridge.bridge.backend import java_class, to_list
from wekabridge.bridge.jvm import java_call, weka_jar
from wekabridge.errors import SettingError

Role: TypeAlias = Literal["classifier", "filter", "clusterer", "associator", "evaluator", "search", "kernel"]

BASE_CLASSES: dict[Role, str] = {
    "classifier": "weka.classifiers.Classifier",
    "filter": "weka.filters.Filter",
    "clusterer": "weka.clusterers.Clusterer",
    "associator": "weka.associations.Associator",
    "evaluator": "weka.attributeSelection.ASEvaluation",
    "search": "weka.attributeSelection.ASSearch",
    "kernel": "weka.classifiers.functions.supportVector.Kernel",
}
# Options also name distance functions, tokenizers and the like, which have no role of their own.
_ANY_COMPONENT = "java.io.Serializable"
_SCHEME_PACKAGES = ("weka.", "wekabridge.")
_OTHER_PACKAGES = ("weka.gui.", "weka.knowledgeflow.", "weka.experiment.", "weka.datagenerators.")


def short_name(class_name: str) -> str:
    return class_name.rpartition(".")[2]


@functools.cache
@java_call
def _class_names() -> list[str]:
    return sorted(
        name
        for name in set(to_list(java_class("wekabridge.Schemes").classNames()))
        if name.startswith(_SCHEME_PACKAGES) and not name.startswith(_OTHER_PACKAGES) and "$" not in name
    )


@java_call
def _in_role(names: Iterable[str], role: Role | None) -> list[str]:
    base = BASE_CLASSES[role] if role else _ANY_COMPONENT
    helper = java_class("wekabridge.Schemes")
    return [name for name in names if helper.isKindOf(name, base)]


@functools.cache
def classes(role: Role) -> list[str]:
    """The full names of all schemes in a role, those of loaded packages included."""
    return _in_role(_class_names(), role)


def role_of(class_name: str) -> Role | None:
    return next((role for role in BASE_CLASSES if _in_role([class_name], role)), None)


def matches(name: str, role: Role | None) -> list[str]:
    """The classes that a full name, or the end of one, can mean."""
    ending = "." + name.removeprefix(".")
    return _in_role([name], role) or _in_role((n for n in _class_names() if n.endswith(ending)), role)


def resolve(name: str, role: Role | None) -> str:
    """The full name of the one class that `name` means in a role."""
    found = matches(name, role)
    if len(found) > 1:
        raise SettingError(f"{name!r} can mean {' or '.join(found)}. Give the full name.")
    if not found:
        raise SettingError(f"Weka has no {role or 'scheme'} {name!r}. {_remedy(name, role)}")
    return found[0]


def role_among(name: str, roles: list[Role]) -> Role:
    """The one role, of these, in which Weka has a scheme of this name."""
    found = [role for role in roles if matches(name, role)]
    if len(found) > 1:
        meanings = " or ".join(each for role in found for each in matches(name, role))
        raise SettingError(f"{name!r} can mean {meanings}. Give the full name.")
    if not found:
        role = roles[0] if len(roles) == 1 else None
        raise SettingError(f"Weka has no {role or 'scheme'} {name!r}. {_remedy(name, role)}")
    return found[0]


def package_advice(name: str) -> str | None:
    """How to get a class that belongs to one of Weka's packages."""
    with weka_jar().with_name("pkg_suggestions.csv").open(encoding="utf-8", newline="") as listing:
        for package, class_name in csv.reader(listing):
            if f".{class_name}".endswith("." + name.removeprefix(".")):
                return (
                    f"It is in the Weka package {package}: install that with Weka's package manager "
                    f"(java weka.core.WekaPackageManager -install-package {package})."
                )
    return None


def _remedy(name: str, role: Role | None) -> str:
    for other in matches(name, None):
        if other_role := role_of(other):
            return f"{other} is in the role of {other_role}."
    if advice := package_advice(name):
        return advice
    known = classes(role) if role else [each for any_role in BASE_CLASSES for each in classes(any_role)]
    by_spelling = {short_name(each).lower(): each for each in known}
    if near := difflib.get_close_matches(short_name(name).lower(), by_spelling, n=3, cutoff=0.65):
        return f"Did you mean {' or '.join(by_spelling[each] for each in near)}?"
    return "`wekabridge schemes` lists those that it has."
