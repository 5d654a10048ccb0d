"""The steps. Each keeps a few numbers for each column, so a fitted one goes to JSON and applies to any of them."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
import pandas as pd

from wekabridge.bridge import evaluators
from wekabridge.checks import require_count, require_number, require_positive
from wekabridge.data import Attribute, Bools, Floats, Schema, Table
from wekabridge.errors import DataError
from wekabridge.preprocessing.base import ColumnStep, Rule, encoded
from wekabridge.preprocessing.unseen import warn_of_unseen


class Imputer(ColumnStep):
    """Fill missing cells with the training mean or, in nominal columns, the most frequent label.

    Infinity counts as missing. A column with no value at all survives: numbers become 0, labels stay missing.

    >>> imputer = Imputer()
    >>> imputer.fit_transform(pd.DataFrame({"rate": [1, np.inf, 3], "protocol": ["tcp", "tcp", None]}))
       rate protocol
    0   1.0      tcp
    1   2.0      tcp
    2   3.0      tcp
    >>> imputer.touched_
    Touched(rows=2, cells=2, total_rows=3)
    """

    kinds = ("numeric", "nominal")

    def _learn(self, column: pd.Series[Any], attribute: Attribute, y: Any) -> Rule | None:
        if attribute.kind == "numeric":
            values = _finite(column)
            return {"mean": float(values.mean()) if len(values) else 0.0}
        counts = _label_counts(column, attribute)
        return {"mode": max(counts, key=counts.__getitem__)} if counts else None

    def _apply(self, column: pd.Series[Any], rule: Rule) -> tuple[Any, Bools]:
        if "mode" in rule:
            missing = column.isna().to_numpy()
            return _filled(column, rule["mode"]) if missing.any() else column.array, missing
        values = encoded(column)
        missing = ~np.isfinite(values)
        if not missing.any() and column.dtype == values.dtype:
            return column.array, missing
        values[missing] = rule["mean"]
        return values, missing


class IQRCapper(ColumnStep):
    """Cap numbers at the fences, `factor` interquartile ranges beyond the quartiles.

    A column whose quartiles are equal is left alone, since capping would make it constant.

    >>> IQRCapper().fit_transform(pd.DataFrame({"bytes": [1, 2, 3, 4, 900]}))["bytes"].tolist()
    [1.0, 2.0, 3.0, 4.0, 7.0]
    """

    def __init__(self, factor: float = 1.5) -> None:
        self.factor = factor

    def _check_settings(self) -> None:
        require_number("factor", self.factor)

    def _learn(self, column: pd.Series[Any], attribute: Attribute, y: Any) -> Rule | None:
        if not len(values := _finite(column)):
            return None
        first, third = np.percentile(values, [25, 75], overwrite_input=True)
        reach = self.factor * (third - first)
        return {"low": float(first - reach), "high": float(third + reach)} if third > first else None

    def _apply(self, column: pd.Series[Any], rule: Rule) -> tuple[Any, Bools]:
        values = encoded(column)
        outside = (values < rule["low"]) | (values > rule["high"])
        return np.clip(values, rule["low"], rule["high"], out=values), outside


class MinMaxScaler(ColumnStep):
    """Scale numbers so that the training rows span 0 to 1. New rows may fall outside; a constant becomes 0.

    >>> MinMaxScaler().fit_transform(pd.DataFrame({"bytes": [10, 15, 30]}))["bytes"].tolist()
    [0.0, 0.25, 1.0]
    """

    def _learn(self, column: pd.Series[Any], attribute: Attribute, y: Any) -> Rule | None:
        if not len(values := _finite(column)):
            return None
        return {"minimum": float(values.min()), "range": float(np.ptp(values)) or 1.0}

    def _apply(self, column: pd.Series[Any], rule: Rule) -> tuple[Any, Bools]:
        values = encoded(column)
        # Dividing maps the largest value to exactly 1, which multiplying by the range's inverse doesn't.
        return _with_changes((values - rule["minimum"]) / rule["range"], values)


class Discretizer(ColumnStep):
    """Replace numbers by the number of their bin, from 0, among `bins` bins of equal width.

    A value on an edge belongs to the upper bin, and one beyond the training range to the nearest.

    >>> Discretizer(bins=4).fit_transform(pd.DataFrame({"bytes": [0, 30, 50, 100]}))["bytes"].tolist()
    [0.0, 1.0, 2.0, 3.0]
    """

    def __init__(self, bins: int = 10) -> None:
        self.bins = bins

    def _check_settings(self) -> None:
        require_count("bins", self.bins, least=2)

    def _learn(self, column: pd.Series[Any], attribute: Attribute, y: Any) -> Rule | None:
        values = _finite(column)
        if not len(values) or values.min() == values.max():
            return {"edges": []}
        return {"edges": np.linspace(values.min(), values.max(), self.bins + 1)[1:-1].tolist()}

    def _apply(self, column: pd.Series[Any], rule: Rule) -> tuple[Any, Bools]:
        return _binned(column, rule["edges"], "right")


class SupervisedDiscretizer(ColumnStep):
    """Replace numbers by the number of their bin, from 0, cut where Weka's supervised Discretize filter cuts them.

    That is Fayyad and Irani's method, which needs the classes. A column that says too little about them gets one
    bin. A value on a cut belongs to the lower bin, as in Weka.

    >>> sizes = pd.DataFrame({"bytes": [1, 2, 3, 4, 7, 8, 9, 900]})
    >>> SupervisedDiscretizer().fit(sizes, ["normal"] * 4 + ["attack"] * 4).rules_
    {'bytes': {'cuts': [5.5]}}
    """

    def _learn(self, column: pd.Series[Any], attribute: Attribute, y: Any) -> Rule | None:
        if y is None or np.shape(y) != column.shape:
            raise DataError("SupervisedDiscretizer requires y to be passed, with one class for each row.")
        values, (classes, labels) = encoded(column), pd.factorize(pd.Series(y))
        known = np.isfinite(values) & (classes >= 0)
        if not known.any():
            return {"cuts": []}
        schema = Schema(
            (attribute, Attribute(f"{attribute.name}'s class", "nominal", tuple(map(str, range(len(labels))))))
        )
        [cuts] = evaluators.cut_points(Table(schema, np.column_stack([values[known], classes[known]])))
        return {"cuts": list(map(float, cuts))}

    def _apply(self, column: pd.Series[Any], rule: Rule) -> tuple[Any, Bools]:
        return _binned(column, rule["cuts"], "left")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class NominalCoder(ColumnStep):
    """Code the labels that occur in training as `step`, 2 * `step`, ..., in their categories' order.

    `step=1` is plain ordinal coding. Labels that are declared, as a column's categories, but in no training
    row get the codes after those. Any other label becomes missing, and a warning counts them.

    >>> coder = NominalCoder().fit(pd.DataFrame({"protocol": pd.Categorical(["tcp", "udp"], ["icmp", "tcp", "udp"])}))
    >>> coder.transform(pd.DataFrame({"protocol": ["udp", "icmp", "tcp"]}))["protocol"].tolist()
    [0.002, 0.003, 0.001]
    """

    kinds = ("nominal",)

    def __init__(self, step: float = 0.001) -> None:
        self.step = step

    def _check_settings(self) -> None:
        require_positive("step", self.step)

    def _learn(self, column: pd.Series[Any], attribute: Attribute, y: Any) -> Rule | None:
        return {"labels": list(dict.fromkeys([*_label_counts(column, attribute), *attribute.labels]))}

    def _check_result(self, before: pd.DataFrame, after: pd.DataFrame) -> None:
        lost = {name: int(before[name].count() - after[name].count()) for name in self.rules_ if name in before}
        warn_of_unseen({name: count for name, count in lost.items() if count})

    def _apply(self, column: pd.Series[Any], rule: Rule) -> tuple[Any, Bools]:
        # 9 / 1000 is 0.009, but 9 * 0.001 is 0.009000000000000001.
        return (encoded(column, rule["labels"]) + 1) / (1 / self.step), column.notna().to_numpy()


def _finite(column: pd.Series[Any]) -> Floats:
    values = encoded(column)
    return values[np.isfinite(values)]


def _binned(column: pd.Series[Any], edges: list[float], side: Literal["left", "right"]) -> tuple[Floats, Bools]:
    values = encoded(column)
    return _with_changes(np.where(np.isnan(values), np.nan, np.searchsorted(edges, values, side)), values)


def _with_changes(new: Floats, old: Floats) -> tuple[Floats, Bools]:
    return new, (new != old) & ~np.isnan(old)


def _label_counts(column: pd.Series[Any], attribute: Attribute) -> dict[str, int]:
    """How often each label occurs, in the declared order and without those that never do."""
    codes = encoded(column, list(attribute.labels))
    counts = np.bincount(codes[~np.isnan(codes)].astype(np.int64))
    return {label: int(count) for label, count in zip(attribute.labels, counts, strict=False) if count}


def _filled(column: pd.Series[Any], label: str) -> Any:
    """The column as categories, with a label in its gaps. New rows need not have that label among theirs."""
    labels = column.astype("category")
    matches = labels.cat.categories[encoded(pd.Series(labels.cat.categories), [label]) == 0]
    if len(matches):
        return labels.fillna(matches[0]).array
    return labels.cat.add_categories([label]).fillna(label).array
