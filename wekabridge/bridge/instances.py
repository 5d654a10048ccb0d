"""Tables to and from python-weka-wrapper3's Instances, through which all of that package stays in reach."""

import importlib
import logging
from dataclasses import replace
from types import ModuleType
from typing import Any

import pandas as pd

from wekabridge.bridge import backend, transfer
from wekabridge.bridge.jvm import java_call, start
from wekabridge.data import Dataset
from wekabridge.data.dataset import as_dataset
from wekabridge.errors import DataError


def to_instances(data: Any, *, target: str | None = None) -> Any:
    """Copy `data`, which is anything that `write` takes, into a `weka.core.dataset.Instances`.

    The class is `target`; by default the Dataset's own, or the last column.

    >>> instances = to_instances(pd.DataFrame({"depth": [1.5, 2.0], "soil": ["sand", "clay"]}))
    >>> instances.num_instances, instances.class_attribute.values
    (2, ['clay', 'sand'])
    >>> from_instances(instances)
       depth  soil
    0    1.5  sand
    1    2.0  clay
    """
    dataset = as_dataset(data)
    instances = transfer.instances_of(dataset if target is None else replace(dataset, target=target))
    return wrapper_module("weka.core.dataset").Instances(backend.unwrap(instances))


def from_instances(instances: Any) -> pd.DataFrame:
    """Copy `instances`, a `weka.core.dataset.Instances`, into a frame. Nominal attributes become categories.

    Its `attrs` keep the class, the relation's name and the weights, for `write` and `to_instances`.
    """
    return dataset_of_instances(instances).to_frame()


def dataset_of_instances(instances: Any) -> Dataset:
    """All that a `weka.core.dataset.Instances` holds."""
    if not hasattr(instances, "num_instances"):
        raise DataError(f"Expected python-weka-wrapper3's Instances, but got a {type(instances).__name__}.")
    return _dataset_of(instances.jobject)


def wrapper_module(name: str) -> ModuleType:
    """Import a module of python-weka-wrapper3 that runs on our JVM and leaves the program's logging alone."""
    start()
    root, placeholder = logging.getLogger(), logging.NullHandler()
    root.addHandler(placeholder)  # With a handler there, the package's call to basicConfig does nothing.
    try:
        module = importlib.import_module(name)
        wrapper: Any = importlib.import_module("weka.core.jvm")
    finally:
        root.removeHandler(placeholder)
    if not wrapper.started:
        wrapper.started = wrapper.with_package_support = True
    return module


@java_call
def _dataset_of(jobject: Any) -> Dataset:
    return transfer.dataset_of(backend.wrap(jobject))
