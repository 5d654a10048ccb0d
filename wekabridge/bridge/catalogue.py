"""Which schemes Weka has, and which class a short name means."""

import difflib
import functools
from collections.abc import Iterable
from typing import Literal, TypeAlias

from wekabridge.bridge.backend import java_class, to_list
from wekabridge.bridge.jvm import java_call
from wekabridge.bridge.packages import installed, package_of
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
def _class_names(ending: str = "") -> list[str]:
    return sorted(
        name
        for name in set(to_list(java_class("wekabridge.Schemes").classNames(ending)))
        if name.startswith(_SCHEME_PACKAGES) and not name.startswith(_OTHER_PACKAGES) and "$" not in name
    )


def _in_role(names: Iterable[str], role: Role | None) -> list[str]:
    return _of_type(names, BASE_CLASSES[role] if role else _ANY_COMPONENT)


def of_type(name: str, java_type: str) -> list[str]:
    """The classes that `name` can mean, and that can stand for a Java type."""
    return _of_type(matches(name, None), java_type)


@java_call
def _of_type(names: Iterable[str], base: str) -> list[str]:
    helper = java_class("wekabridge.Schemes")
    return [name for name in names if helper.isKindOf(name, base)]


@functools.cache
def classes(role: Role | None) -> list[str]:
    """The full names of all schemes in a role, those of loaded packages included."""
    return _in_role(_class_names(), role)


@functools.cache
def kinds_of(java_type: str) -> list[str]:
    """The full names of the classes that can stand for a Java type."""
    return _of_type(_class_names(), java_type)


def role_of(class_name: str) -> Role | None:
    """The role of a class, given its full name."""
    if "." not in class_name:
        return None
    return next((role for role in BASE_CLASSES if _in_role([class_name], role)), None)


def matches(name: str, role: Role | None) -> list[str]:
    """The classes that a full name, or the end of one, can mean."""
    if role and _in_role([name], role):
        return [name]
    ending = name.removeprefix(".")
    return _in_role([each for each in _class_names(ending) if f".{each}".endswith(f".{ending}")], role)


def resolve(name: str, *roles: Role | None) -> str:
    """The full name of the one class that `name` means in any of these roles."""
    found = sorted({each for role in roles for each in matches(name, role)})
    if len(found) > 1:
        raise SettingError(f"{name!r} can mean {' or '.join(found)}. Give the full name.")
    if not found:
        role = roles[0] if len(roles) == 1 else None
        raise SettingError(f"Weka has no {role or 'scheme'} {name!r}. {remedy(name, role)}")
    return found[0]


def package_advice(name: str) -> str | None:
    """How to get a class that belongs to one of Weka's packages."""
    package = package_of(name)
    if package in installed():
        return (
            f"It is in the Weka package {package}, which is installed but did not load; a package that it needs may "
            "be missing. With the variable WEKABRIDGE_VERBOSE=1, Weka says why."
        )
    return package and (
        f"It is in the Weka package {package}: install that with Weka's package manager "
        f"(java -cp weka.jar weka.core.WekaPackageManager -install-package {package})."
    )


def remedy(name: str, role: Role | None) -> str:
    """What to do about a name that no scheme in the role has."""
    for other in matches(name, None):
        if other_role := role_of(other):
            return f"{other} has the role {other_role!r}."
    if advice := package_advice(name):
        return advice
    known = classes(role) if role else [each for any_role in BASE_CLASSES for each in classes(any_role)]
    by_spelling = {short_name(each).lower(): each for each in known}
    if near := difflib.get_close_matches(short_name(name).lower(), by_spelling, n=3, cutoff=0.65):
        return f"Did you mean {' or '.join(by_spelling[each] for each in near)}?"
    return "`wekabridge schemes` lists those that it has."
