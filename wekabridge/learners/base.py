"""What the estimators share: a scheme, the header that it was fitted on, and the trained Java object."""

from __future__ import annotations

import gzip
import warnings
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from wekabridge.bridge import models, schemes, zones
from wekabridge.bridge.catalogue import Role, short_name
from wekabridge.bridge.texts import with_strings
from wekabridge.bridge.transfer import to_java
from wekabridge.data import Attribute, Dataset, Floats, Schema, Table, with_class
from wekabridge.errors import DataError, SettingError
from wekabridge.io.atomic import replacing
from wekabridge.learners import inputs
from wekabridge.learners.parameters import scheme_with
from wekabridge.learners.tree_picture import tree_svg
from wekabridge.preprocessing.unseen import warn_of_unseen


class WekaEstimator(BaseEstimator):
    """An estimator that stands for one Weka scheme, and keeps the trained Java object.

    Attributes
    ----------
    schema_ : Schema
        The header that Weka was given: a Dataset's own, or the columns of X and then the class if there is one.
    class_index_ : int
        The class's position in `schema_`, or -1.
    relation_ : str
        The Dataset's relation name, or "data".
    """

    _role: ClassVar[Role]
    schema_: Schema
    class_index_: int
    relation_: str
    _trained: models.Trained
    _sparse = False

    def to_scheme(self) -> str:
        """The full command line, to paste into the Explorer or to follow ``java -cp weka.jar``."""
        return schemes.canonical(self._scheme(), self._role)

    def count_unseen(self, X: Any) -> dict[str, int]:
        """By column, the cells of X whose category training never saw. Weka gets them as missing."""
        return self._encode(inputs.matched_features(self, X)).unseen

    def _scheme(self) -> str:
        raise NotImplementedError

    @property
    def _name(self) -> str:
        return short_name(self.to_scheme().split()[0])

    def _set_header(self, X: Any, features: pd.DataFrame, target: pd.Series[Any] | None = None) -> None:
        """Declare these columns, which came from X. In a Dataset the class has its place; else it comes last."""
        whole = isinstance(X, Dataset)
        declared = {attribute.name: attribute for attribute in (X.schema if whole else Schema.of(features))}
        if target is not None:
            name = str(target.name)
            declared[name] = replace(Attribute.of(name, target), weight=declared[name].weight if whole else 1.0)
        elif whole and X.target not in features:
            del declared[X.target]
        self.schema_ = with_strings(self.to_scheme(), Schema(tuple(declared.values())), features)
        self.class_index_ = -1 if target is None else self.schema_.names.index(str(target.name))
        self.relation_, self._sparse = (X.relation, X.sparse) if whole else ("data", False)

    def _rows(self, features: pd.DataFrame, target: pd.Series[Any] | None = None, sample_weight: Any = None) -> Any:
        """The rows in Java, under the header."""
        table = self._checked(self._encode(features, target))
        table.weights = self._weights(sample_weight, len(features))
        return self._to_java(table, self.class_index_)

    def _checked(self, table: Table) -> Table:
        """Refuse infinity, and warn of what encoding has lost."""
        cells: Any = table.values
        if np.isinf(cells.data if table.is_sparse else cells).any():
            inputs.refuse_infinity(table.to_frame())
        warn_of_unseen(table.unseen)
        for loss in table.rounding_notes():
            warnings.warn(loss, stacklevel=2)
        return table

    def _to_java(self, table: Table, class_index: int) -> Any:
        return to_java(table, self.relation_, class_index)

    def _encode(self, features: pd.DataFrame, target: pd.Series[Any] | None = None) -> Table:
        frame = features
        if self.class_index_ >= 0:
            known = pd.Series(np.nan, features.index) if target is None else target
            frame = with_class(features, known.rename(self.schema_.names[self.class_index_]))
        return self.schema_.encode_sparse(frame) if self._sparse else self.schema_.encode(frame, sparse=True)

    def _weights(self, sample_weight: Any, n_rows: int) -> Floats | None:
        weights = inputs.row_weights(sample_weight, n_rows)
        if self._role != "filter":  # A filter hands a Dataset's weights on to whatever learns from its rows.
            self._refuse_if_ignored(weights)
        return weights

    def _refuse_if_ignored(self, weights: Floats | None) -> None:
        if weights is not None and np.ptp(weights) and not models.heeds_weights(self.to_scheme(), self._role):
            remedy = ", or wrap it in WeightedInstancesHandlerWrapper" if self._role == "classifier" else ""
            raise SettingError(f"{self._name} would ignore sample_weight. Leave the weights out{remedy}.")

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

    _open: models.Trained | None = None  # What `partial_fit` goes on from, where a finished model can't go on.

    def model_text(self) -> str:
        """The model as the Explorer prints it."""
        return models.text(self._fitted().java)

    def graph(self) -> str:
        """The model's graph: Graphviz source for a tree, XML BIF for a Bayesian network."""
        return models.graph(self._fitted().java)

    def to_svg(self) -> str:
        """A tree as an SVG picture, which is also how a notebook shows it. A large tree is cut to its top levels."""
        if not models.is_tree(self._fitted().java):
            raise SettingError(f"{self._name} is not a tree. J48, REPTree, RandomTree, LMT and M5P are.")
        return tree_svg(self.graph())

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        bundle: dict[str, str] = super()._repr_mimebundle_(**options)
        if self.__sklearn_is_fitted__() and models.is_tree(self._trained.java):
            picture = self.to_svg()
            bundle |= {"image/svg+xml": picture, "text/html": f'<div style="overflow-x: auto">{picture}</div>'}
        return bundle

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .model file at `path`, with its header, for the Explorer, ``java ... -l`` or `load_model`.

        A name that ends in .gz is compressed.
        """
        trained = self._fitted()
        content = models.serialised(trained.java, self._header())
        with replacing(path) as temporary:
            temporary.write_bytes(gzip.compress(content) if temporary.suffix == ".gz" else content)

    def _more_rows(self, features: pd.DataFrame, target: pd.Series[Any] | None, sample_weight: Any) -> Any:
        """Rows for `partial_fit`, which must not lose the categories that its first rows happened to lack."""
        for name in self._encode(features, target).unseen:
            raise DataError(
                f"Column {name!r} has a category that the first call to partial_fit did not declare. "
                "Give the column a pandas CategoricalDtype with all its categories, from the first call on."
            )
        return self._rows(features, target, sample_weight)

    def _forget(self) -> None:
        super()._forget()
        self._open = None

    def _can_update(self) -> bool:
        try:
            return models.can_update(self._scheme(), self._role)
        except SettingError:  # Whatever is wrong with the scheme, `fit` will say.
            return False

    def _header(self) -> Any:
        return self._to_java(Table(self.schema_, np.empty((0, len(self.schema_)))), self.class_index_)

    def _set_header(self, X: Any, features: pd.DataFrame, target: pd.Series[Any] | None = None) -> None:
        super()._set_header(X, features, target)
        self._zone = zones.local_zone()

    def _to_java(self, table: Table, class_index: int) -> Any:
        return zones.moved(super()._to_java(table, class_index), self.schema_, self._zone)


class TunableOptions(BaseEstimator):
    """Lets a grid search reach each flag in a dict of options, as ``options__FLAG``."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        parameters: dict[str, Any] = super().get_params(deep)
        for name, options in list(parameters.items()):
            if deep and name.endswith("options") and isinstance(options, Mapping):
                parameters |= {f"{name}__{flag}": value for flag, value in options.items()}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        """As in scikit-learn. Among the `parameters`, ``options__C`` sets the one option -C."""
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
