"""Training Weka's classifiers and using them on whole tables, and what all trained schemes share."""

from __future__ import annotations

import functools
import re
from typing import Any

import numpy as np

from wekabridge.bridge import schemes
from wekabridge.bridge.backend import byte_array, is_instance, java_class, to_bytes, to_list, to_numpy, unwrap
from wekabridge.bridge.catalogue import Role, short_name
from wekabridge.bridge.instances import wrapper_module
from wekabridge.bridge.jvm import filling, java_call
from wekabridge.data import Floats
from wekabridge.errors import DataError, SettingError, WekaError

# Predicting leaves these as they were. Others may change: IBk widens its ranges with every query.
_UNCHANGED_BY_USE = re.compile(r"weka\.classifiers\.(bayes|functions|meta|rules|trees)\.|wekabridge\.")
_CLASS_NAME = re.compile(r"\b[a-z]\w*(?:\.[a-z]\w*)*\.[A-Z]\w*")
_WRAPPERS = {
    "classifier": ("weka.classifiers", "Classifier"),
    "clusterer": ("weka.clusterers", "Clusterer"),
    "associator": ("weka.associations", "Associator"),
    "filter": ("weka.filters", "Filter"),
}
_CONVERSIONS = {
    "string": "make it nominal (--type COLUMN=nominal, or astype('category') in Python), "
    "or count its words with StringToWordVector",
    "numeric": "make it nominal with the Discretize filter",
    "nominal": "make it numeric with the NominalToBinary filter",
}


class Trained:
    """A trained Java object, in a form that can be pickled and copied."""

    def __init__(self, java: Any) -> None:
        self.java = java

    @functools.cached_property
    def java(self) -> Any:
        # Only now, because an error while unpickling would hang a pool of forked workers.
        return _deserialised(self._pickled)

    @functools.cached_property
    def scheme(self) -> str:
        try:
            return schemes.scheme_of(self.java)
        except WekaError:  # An older Weka's model may lack some of today's options.
            return schemes.class_name(self.java)

    def for_use(self) -> Any:
        """An object that predicts from the fitted state, whatever was predicted before."""
        unchanged = all(map(_UNCHANGED_BY_USE.match, _CLASS_NAME.findall(self.scheme)))
        return self.java if unchanged else copy(self.java)

    def __getstate__(self) -> bytes:
        return serialised(self.java) if "java" in vars(self) else self._pickled

    def __setstate__(self, pickled: bytes) -> None:
        self._pickled = pickled


@java_call
def train(scheme: str, instances: Any) -> Any:
    """A new classifier, trained on the instances."""
    model = schemes.create(scheme, "classifier")
    require_suitable(model, instances)
    filling("wekabridge.Prints", "build", model, instances)
    return model


@java_call
def distributions(model: Any, instances: Any) -> Floats:
    """Rows by the header's labels; for a numeric class, one column of predicted values."""
    flat = to_numpy(java_class("wekabridge.Models").distributions(model, instances))
    return flat.reshape(-1, instances.numClasses())


@java_call
def can_update(scheme: str, role: Role) -> bool:
    created = schemes.create(scheme, role)
    return is_instance(created, f"weka.{role}s.Updateable{role.title()}")


@functools.cache
@java_call
def class_kinds(class_name: str) -> set[str]:
    """Which of "nominal" and "numeric" a classifier's class can be, given suitable schemes inside it."""
    return set(to_list(java_class("wekabridge.Models").classKinds(schemes.fresh(class_name))))


def likeliest(distributions: Floats) -> Floats:
    """Weka's choice: the first of the likeliest classes, or none if no class has any probability."""
    best, choice = np.zeros(distributions.shape[:-1]), np.full(distributions.shape[:-1], np.nan)
    # NumPy is slow along a short last axis, and a search comes here with millions of rows.
    for label, shares in enumerate(np.moveaxis(distributions, -1, 0)):
        np.copyto(choice, label, where=shares > best)
        np.fmax(best, shares, out=best)
    return choice


@java_call
def heeds_weights(scheme: str, role: Role) -> bool:
    return is_instance(schemes.create(scheme, role), "weka.core.WeightedInstancesHandler")


@java_call
def update(model: Any, instances: Any) -> Any:
    """Give a classifier more rows, and return it; or a finished copy, if it is of a kind that needs finishing."""
    return filling("wekabridge.Models", "update", model, instances)


@java_call
def without_rows(instances: Any) -> Any:
    return instances.stringFreeStructure()


@java_call
def copy(model: Any) -> Any:
    return java_class("wekabridge.Models").copy(model)


@java_call
def serialised(model: Any, header: Any = None) -> bytes:
    """The content of a .model file."""
    return to_bytes(java_class("wekabridge.ModelFiles").write(model, header))


@java_call
def text(model: Any) -> str:
    return str(java_class("wekabridge.Models").text(model))


@java_call
def graph(model: Any) -> str:
    if not is_instance(model, "weka.core.Drawable") or not model.graphType():
        raise SettingError(f"{_name(model)} has no graph. Trees such as J48 and REPTree, and BayesNet, have one.")
    return str(model.graph())


@java_call
def is_tree(model: Any) -> bool:
    return is_instance(model, "weka.core.Drawable") and model.graphType() == 1


@java_call
def importances(model: Any, header: Any) -> Floats | None:
    """By attribute, its share in lowering the impurity of a tree or forest; None for any other model."""
    shares = java_class("wekabridge.Importances").of(model, header)
    return None if shares is None else to_numpy(shares)


@java_call
def coefficients(model: Any) -> tuple[list[str], Floats] | None:
    """A linear model's own inputs, and its rows of weights on them; None for any other model."""
    found = java_class("wekabridge.Coefficients").of(model)
    return None if found is None else (to_list(found.names()), np.array(list(map(to_numpy, to_list(found.rows())))))


def wrapped(model: Any, role: Role) -> Any:
    """The object as python-weka-wrapper3 has it."""
    module, name = _WRAPPERS[role]
    return getattr(wrapper_module(module), name)(jobject=unwrap(model))


@java_call
def require_suitable(scheme: Any, instances: Any) -> None:
    """Name the columns that a scheme can't take; Weka's own message gives only their type."""
    unfit = to_numpy(java_class("wekabridge.Models").unfitAttributes(scheme, instances)).tolist()
    if not unfit:
        return
    is_class = instances.classIndex() in unfit
    column = instances.attribute(instances.classIndex() if is_class else unfit[0])
    kind = java_class("weka.core.Attribute").typeToString(column)
    if not is_class:
        others = f" (and {len(unfit) - 1} more)" if len(unfit) > 1 else ""
        remedy = _CONVERSIONS.get(kind, "make it numeric")
        problem = f"the {kind} column {column.name()!r}{others}. Drop it (--drop COLUMN in a command), or {remedy}."
    elif kind == "nominal":
        count = column.numValues()
        problem = f"{column.name()!r} as its class: it is nominal, with {count} class{'es' * (count != 1)}."
    else:
        problem = (
            f"the {kind} column {column.name()!r} as its class. Name another with --target (target= in Python). "
            "If it does hold labels, read it with --type COLUMN=nominal, or use astype('category')."
        )
    raise DataError(f"{_name(scheme)} can't take {problem}")


def _name(model: Any) -> str:
    return short_name(schemes.class_name(model))


@java_call
def _deserialised(content: bytes) -> Any:
    return java_class("wekabridge.ModelFiles").readTrusted(byte_array(content))
