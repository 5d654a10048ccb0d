"""The class column: labels or numbers, and the way between its values and Weka's codes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Attribute, Floats, Ints, label_text
from wekabridge.data.classes import some_labels
from wekabridge.data.columns import milliseconds_of
from wekabridge.data.schema import encode_column
from wekabridge.errors import SettingError


def as_quantities(y: Any) -> Any:
    """Dates as the milliseconds that Weka predicts for them; anything else as it is."""
    if isinstance(y, pd.Series) and y.dtype.kind == "M":
        return pd.Series(milliseconds_of(y), y.index, name=y.name)
    return y


def as_codes(classes: Floats) -> Ints:
    """Labels' positions as whole numbers, with -1 for missing."""
    return np.where(np.isnan(classes), -1, classes).astype(np.int64)


def unseen_note(column: str, count: int) -> str:
    return f"Column {column!r} has an unseen category in {count:,} of its rows; Weka takes it as missing."


@dataclass(frozen=True, eq=False)
class Target:
    """A class column's name, and its labels as the user has them; None for regression."""

    name: str
    labels: pd.Index[Any] | None

    @classmethod
    def of(cls, y: pd.Series[Any]) -> Target:
        return cls(str(y.name), y.cat.categories if isinstance(y.dtype, pd.CategoricalDtype) else None)

    @cached_property
    def attribute(self) -> Attribute:
        if self.labels is None:
            return Attribute(self.name, "numeric")
        return Attribute(self.name, "nominal", tuple(map(label_text, self.labels)))

    def including(self, y: pd.Series[Any]) -> Target:
        """The same target, with those labels of `y` that it lacks added at the end."""
        if self.labels is None:
            return self
        found = y.cat.remove_unused_categories().cat.categories
        new = found[np.isnan(self.encode(found))]
        return Target(self.name, pd.Index([*self.labels, *new])) if len(new) else self

    def encode(self, values: Any) -> Floats:
        """Numbers as they are and labels as their positions, with NaN for missing."""
        return encode_column(self.attribute, pd.Series(values, name=self.name))

    def unseen_in(self, y: pd.Series[Any]) -> dict[str, int]:
        """Under the class's name, the number of rows with a label that this target lacks, if there are any."""
        count = int(np.isnan(self.encode(y)).sum() - y.isna().sum())
        return {self.name: count} if count else {}

    def decode(self, classes: Floats) -> Any:
        if self.labels is None:
            return classes
        return pd.Categorical.from_codes(as_codes(classes), self.labels)

    def require_labels(self) -> pd.Index[Any]:
        if self.labels is None:
            raise SettingError(f"This needs classes, but {self.name!r} is numeric. See figures and predictions.")
        return self.labels

    def position(self, label: Any) -> int:
        labels = list(map(label_text, self.require_labels()))
        if label_text(label) not in labels:
            raise SettingError(f"There is no class {label!r}. The classes are {some_labels(labels, 10)}.")
        return labels.index(label_text(label))

    def positives(self, positive: Any, normal: Any) -> list[int]:
        """The positions of the classes named as `positive`, or of all but those named as `normal`."""
        if (positive is None) == (normal is None):
            raise SettingError("Name either the positive classes or, with normal=, the others.")
        named = normal if positive is None else positive
        chosen = set(map(self.position, named if pd.api.types.is_list_like(named) else [named]))
        if not 0 < len(chosen) < len(self.require_labels()):
            raise SettingError(f"The classes {named!r} are none or all. Name some and leave others.")
        return sorted(chosen if normal is None else set(range(len(self.require_labels()))) - chosen)

    def named_positives(self, positive: Any) -> list[int] | None:
        return None if positive is None else self.positives(positive, None)

    def cost_matrix(self, costs: Any) -> Floats | None:
        """Costs, actual by predicted: a DataFrame is matched by name; an array is in label order."""
        if costs is None:
            return None
        labels = list(map(label_text, self.require_labels()))
        if isinstance(costs, pd.DataFrame):
            costs = costs.rename(index=label_text, columns=label_text).reindex(index=labels, columns=labels)
        wanted = f"The costs must be {len(labels)} by {len(labels)} numbers, for the classes {some_labels(labels, 10)}."
        try:
            matrix = np.asarray(costs, dtype=float)
        except (TypeError, ValueError) as error:
            raise SettingError(wanted) from error
        if matrix.shape != (len(labels), len(labels)) or not np.isfinite(matrix).all():
            raise SettingError(wanted)
        return matrix
