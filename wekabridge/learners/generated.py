"""A Python class for each of Weka's schemes, made from its properties when it is first asked for."""

from __future__ import annotations

import functools
import inspect
from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator

from wekabridge.bridge import beans, catalogue, models
from wekabridge.bridge.catalogue import short_name
from wekabridge.bridge.listing import MODULES, explained, python_path
from wekabridge.learners.associations import Associator
from wekabridge.learners.classifier import Classifier
from wekabridge.learners.clusterer import Clusterer
from wekabridge.learners.filter import Filter
from wekabridge.learners.regressor import Regressor


class Part(BaseEstimator):
    """A scheme that is only ever a parameter of another: a kernel, an evaluator, a search, a distance."""

    def to_scheme(self) -> str:
        """The full command line."""
        return self._scheme()

    def _scheme(self) -> str:
        raise NotImplementedError


class FromProperties(BaseEstimator):
    """An estimator whose parameters are the properties of a Java class."""

    java_class: ClassVar[str]

    def set_params(self, **parameters: Any) -> Self:
        """Set parameters. Those of a scheme inside, as ``kernel__gamma``, reach it even if it is a default or text."""
        known = beans.properties(self.java_class)
        for name in {key.partition("__")[0] for key in parameters if "__" in key} & known.keys():
            inner = parameters.get(name, getattr(self, name))
            if known[name].kind == "scheme" and not known[name].is_list and isinstance(inner, str | None):
                parameters[name] = from_scheme(known[name].texts(inner)[0])
        super().set_params(**parameters)
        return self

    def _scheme(self) -> str:
        return beans.scheme_of(
            self.java_class, **{name: getattr(self, name) for name in beans.properties(self.java_class)}
        )


_BASES: dict[str, type] = {
    "classifiers": Classifier,
    "regressors": Regressor,
    "filters": Filter,
    "clusterers": Clusterer,
    "associators": Associator,
}


def from_scheme(scheme: str) -> Any:
    """The object for `scheme`, a command line, with the schemes inside it as objects too.

    >>> from_scheme("AdaBoostM1 -I 5 -W J48 -- -C 0.1")
    AdaBoostM1(classifier=J48(confidence_factor=0.1), num_iterations=5)
    """
    class_name, values = beans.values_of(scheme)
    for name, value in values.items():
        if beans.properties(class_name)[name].kind == "scheme":
            values[name] = list(map(from_scheme, value)) if isinstance(value, list) else from_scheme(value)
    role = catalogue.role_of(class_name)
    return class_for(next(module for module, its_role in MODULES.items() if its_role == role), class_name)(**values)


@functools.cache
def class_for(module: str, class_name: str) -> type:
    """The Python class of a Java one, as one of our modules has it."""
    if module == "classifiers" and models.class_kinds(class_name) == {"numeric"}:
        return class_for("regressors", class_name)
    defaults = {name: each.default for name, each in beans.properties(class_name).items()}

    def __init__(self: Any, **parameters: Any) -> None:
        for unknown in parameters.keys() - defaults.keys():
            raise TypeError(f"{short_name(class_name)} has no parameter {unknown!r}. It has {', '.join(defaults)}.")
        vars(self).update(defaults | parameters)

    keywords = (
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value) for name, value in defaults.items()
    )
    vars(__init__)["__signature__"] = inspect.Signature(
        [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD), *keywords]
    )
    members = {
        "__init__": __init__,
        "__doc__": explained(class_name),
        "__module__": f"wekabridge.{module}",
        "__qualname__": python_path(class_name, MODULES[module]),
        "java_class": class_name,
    }
    return type(short_name(class_name), (FromProperties, _BASES.get(module, Part)), members)


class Namespace:
    """The classes of one of our modules. Where two share a name, a word of its Java package picks one."""

    def __init__(self, module: str, words: tuple[str, ...] = ()) -> None:
        self._module, self._words = module, words

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        role = MODULES[self._module]
        found = self._within(catalogue.matches(name, role))
        if len(found) == 1:
            if self._module == "regressors" and "numeric" not in models.class_kinds(found[0]):
                raise AttributeError(f"{name} can't predict numbers. It is among the classifiers.")
            return class_for(self._module, found[0])
        if found:
            paths = " or ".join(f"{self._module}.{python_path(each, role)}" for each in found)
            raise AttributeError(f"{name} can mean {paths}.")
        word = name.removesuffix("_")  # As in global_, which Python would take for its keyword.
        if any(word in each.split(".")[:-1] for each in self._within(catalogue.classes(role))):
            return Namespace(self._module, (*self._words, word))
        raise AttributeError(
            f"There is no {'.'.join([self._module, *self._words, name])}. {catalogue.remedy(name, role)}"
        )

    def __dir__(self) -> list[str]:
        paths = (python_path(each, MODULES[self._module]).split(".") for each in self._within(classes_of(self._module)))
        return sorted({path[-1] if self._words else path[0] for path in paths})

    def _within(self, class_names: list[str]) -> list[str]:
        return [each for each in class_names if set(self._words) <= set(each.split("."))]


def classes_of(module: str) -> list[str]:
    """The full Java names of the classes that one of our modules lists."""
    role = MODULES[module]
    names = beans.component_classes() if role is None else catalogue.classes(role)
    return [name for name in names if module != "regressors" or "numeric" in models.class_kinds(name)]


def attach(module_name: str) -> tuple[Any, Any]:
    """The `__getattr__` and `__dir__` of one of our modules."""
    namespace = Namespace(module_name.rpartition(".")[2])
    return namespace.__getattr__, namespace.__dir__
