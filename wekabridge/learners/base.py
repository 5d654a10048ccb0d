"""What the estimators share: a scheme, the header that it was fitted on, and the trained Java object."""

from __future__ import annotations

import gzip
from collections.abc import Mapping
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from wekabridge.bridge import models, schemes
from wekabridge.bridge.catalogue import Role, short_name
from wekabridge.bridge.transfer import header, to_java
from wekabridge.data import Floats, Schema, Table, with_class
from wekabridge.errors import SettingError
from wekabridge.io.atomic import replacing
from wekabridge.learners import inputs
from wekabridge.learners.parameters import scheme_with


class WekaEstimator(BaseEstimator):
    """An estimator that stands for one Weka scheme, and keeps the trained Java object.

    Attributes
    ----------
    schema_ : Schema
        The header that Weka was given: the columns of X, then the class if there is one.
    class_index_ : int
        The class's position in `schema_`, or -1.
    """

    _role: ClassVar[Role]
    schema_: Schema
    class_index_: int
    _trained: models.Trained

    def to_scheme(self) -> str:
        """The full command line, to paste into the Explorer or to follow ``java -cp weka.jar``."""
        return schemes.canonical(self._scheme(), self._role)

    def count_unseen(self, X: Any) -> dict[str, int]:
        """By column, the cells of X whose category training never saw. Weka gets them as missing."""
        return self._encode(inputs.matched_features(self, X)).unseen

    def _scheme(self) -> str:
        raise NotImplementedError

    def _training_rows(
        self, features: pd.DataFrame, target: pd.Series[Any] | None = None, sample_weight: Any = None
    ) -> Any:
        """Set the header from these columns, and hand them to Java."""
        frame = features if target is None else with_class(features, target)
        self.schema_ = Schema.of(frame)
        self.class_index_ = -1 if target is None else frame.shape[1] - 1
        return self._rows(features, target, sample_weight)

    def _rows(self, features: pd.DataFrame, target: pd.Series[Any] | None = None, sample_weight: Any = None) -> Any:
        table = self._encode(features, target)
        cells: Any = table.values
        if np.isinf(cells.data if table.is_sparse else cells).any():
            inputs.refuse_infinity(table.to_frame())
        inputs.warn_of_unseen(table.unseen)
        table.weights = self._weights(sample_weight, len(features))
        return to_java(table, class_index=self.class_index_)

    def _encode(self, features: pd.DataFrame, target: pd.Series[Any] | None = None) -> Table:
        if self.class_index_ < 0:
            return self.schema_.encode(features, sparse=True)
        known = pd.Series(np.nan, features.index) if target is None else target
        name = self.schema_.names[self.class_index_]
        return self.schema_.encode(with_class(features, known.rename(name)), sparse=True)

    def _weights(self, sample_weight: Any, n_rows: int) -> Floats | None:
        weights = inputs.row_weights(sample_weight, n_rows)
        if weights is not None and np.ptp(weights) and not models.heeds_weights(self.to_scheme(), self._role):
            name = short_name(self.to_scheme().split()[0])
            remedy = ", or wrap it in WeightedInstancesHandlerWrapper" if self._role == "classifier" else ""
            raise SettingError(f"{name} would ignore sample_weight. Leave the weights out{remedy}.")
        return weights

    def __sklearn_tags__(self) -> Any:
        return inputs.tag_inputs(super().__sklearn_tags__())

    def to_weka(self) -> Any:
        """The trained object itself, as python-weka-wrapper3 wraps it; its `jobject` is the Java object."""
        return models.wrapped(self._fitted().java, self._role)

    def _fitted(self) -> models.Trained:
        check_is_fitted(self)
        return self._trained

    def _forget(self) -> None:
        """A fit that fails must not leave the last model behind a new header."""
        if self.__sklearn_is_fitted__():
            del self._trained

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_trained")


class Model(WekaEstimator):
    """An estimator whose model the Explorer can print and load."""

    def model_text(self) -> str:
        """The model as the Explorer prints it."""
        return models.text(self._fitted().java)

    def graph(self) -> str:
        """The model's graph: Graphviz source for a tree, XML BIF for a Bayesian network."""
        return models.graph(self._fitted().java)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .model file, with its header, for the Explorer, ``java ... -l`` or `load_model`.

        A name that ends in .gz is compressed.
        """
        trained = self._fitted()
        content = models.serialised(trained.java, header(self.schema_, self._relation(), self.class_index_))
        with replacing(path) as temporary:
            temporary.write_bytes(gzip.compress(content) if temporary.suffix == ".gz" else content)

    def _can_update(self) -> bool:
        try:
            return models.can_update(self._scheme(), self._role)
        except SettingError:  # Whatever is wrong with the scheme, `fit` will say.
            return False

    def _relation(self) -> str:
        return "data"


class TunableOptions(BaseEstimator):
    """Lets a grid search reach each flag in a dict of options, as ``options__FLAG``."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        parameters: dict[str, Any] = super().get_params(deep)
        for name, options in list(parameters.items()):
            if deep and name.endswith("options") and isinstance(options, Mapping):
                parameters |= {f"{name}__{flag}": value for flag, value in options.items()}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        flags = {key: parameters.pop(key) for key in list(parameters) if "options__" in key}
        super().set_params(**parameters)
        for key, value in flags.items():
            name, _, flag = key.partition("__")
            super().set_params(**{name: {**(getattr(self, name, None) or {}), flag: value}})
        return self


class AnyScheme(TunableOptions):
    """An estimator that takes its scheme as text."""

    scheme: str
    options: Mapping[str, Any] | None

    def _scheme(self) -> str:
        return scheme_with(self.scheme, self.options)
