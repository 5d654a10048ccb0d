"""What every ranker starts from: checked features, encoded one at a time, with their class and weights."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Attribute, Floats, Ints, Schema, Table, as_frame
from wekabridge.data.columns import FREE_TEXT_DISTINCT_SHARE, FREE_TEXT_MIN_VALUES
from wekabridge.data.sampling import stratified_sample
from wekabridge.data.schema import encode_column
from wekabridge.errors import DataError
from wekabridge.evaluation.target import is_regression
from wekabridge.learners.inputs import any_target, numeric_target, refuse_infinity, row_weights

# Up to this many rows, a call to Weka costs more than counting a column does.
SHORT_ROWS = 2_000
BATCH_FEATURES = 100


@dataclass(frozen=True, eq=False)
class Problem:
    """`y` holds the class as Weka stores it, and `target` declares it. `notes` are for the user."""

    X: pd.DataFrame
    schema: Schema
    y: Floats
    target: Attribute
    weights: Floats
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, X: Any, y: Any, weights: Any = None, regression: bool | None = None) -> Problem:
        X = as_frame(X)
        if X.empty:
            raise DataError(f"There is nothing to rank in {len(X):,} rows of {X.shape[1]:,} features.")
        column = numeric_target(y, X) if regression else any_target(y, X)
        guessed = regression is None and column.dtype.kind == "f" and is_regression(column)
        name = str(column.name)
        target = Attribute(name, "numeric") if regression or guessed else Attribute.nominal(name, column)
        weights = row_weights(1.0 if weights is None else weights, len(X))
        notes = (f"The class {name!r} is taken as a quantity, not as labels.",) if guessed else ()
        problem = cls(X, Schema.of(X), _encode(target, column), target, weights, notes)
        distinct = len(pd.unique(problem.y[~np.isnan(problem.y) & (problem.weights > 0)]))
        if distinct < 2:
            raise DataError(f"The class {name!r} has fewer than two different values, so no feature helps.")
        if target.labels and distinct > max(FREE_TEXT_MIN_VALUES, FREE_TEXT_DISTINCT_SHARE * len(X)):
            raise DataError(
                f"The class {name!r} has {distinct:,} different labels in {len(X):,} rows. "
                "Check that it is the right column."
            )
        return problem

    def __len__(self) -> int:
        return len(self.X)

    def cells(self, attribute: Attribute) -> Floats:
        return _encode(attribute, self.X[attribute.name])

    def table(self) -> Table:
        """All features, and the class after them."""
        table = self.schema.encode(self.X)
        refuse_infinity(pd.DataFrame(table.values, columns=self.schema.names, copy=False))
        values = np.column_stack([table.values, self.y])
        return replace(table, schema=Schema((*self.schema, self.target)), values=values, weights=self.weights)

    def batches(self) -> list[Sequence[Attribute]]:
        """The features in groups for `tally`: many at once from a short table, and else one by one."""
        size = BATCH_FEATURES if len(self) <= SHORT_ROWS else 1
        return [self.schema.attributes[start : start + size] for start in range(0, len(self.schema), size)]

    def tally(self, features: Sequence[Attribute]) -> Table:
        """These features and the class. For just one, equal rows become one row with their total weight.

        To a method that only counts this is the same table, and often a thousandth of its size.
        """
        schema, columns = Schema((*features, self.target)), [*map(self.cells, features), self.y]
        if len(features) > 1:
            return Table(schema, np.column_stack(columns), weights=self.weights)
        totals = pd.Series(self.weights).groupby(columns, dropna=False).sum()
        return Table(schema, totals.index.to_frame().to_numpy(dtype=float), weights=np.asarray(totals, np.float64))

    def take(self, rows: Ints, note: str) -> Problem:
        notes = (*self.notes, note)
        return replace(self, X=self.X.iloc[rows], y=self.y[rows], weights=self.weights[rows], notes=notes)

    def labelled(self) -> Problem:
        rows = np.flatnonzero(~np.isnan(self.y))
        if len(rows) == len(self):
            return self
        return self.take(rows, f"Rows without a class were left out: {len(self) - len(rows):,}.")

    def sampled(self, size: int | None, seed: int, purpose: str) -> Problem:
        """At most about `size` rows. `purpose` begins the note that says so."""
        if size is None or size >= len(self):
            return self
        rows = stratified_sample(self.y if self.target.labels else np.zeros(len(self)), size, seed)
        kind = "stratified" if self.target.labels else "random"
        return self.take(rows, f"{purpose} a {kind} sample of {len(rows):,} of the {len(self):,} rows.")

    def require_numbers_or_labels(self) -> None:
        for attribute in self.schema:
            if attribute.kind in ("string", "relational"):
                raise DataError(
                    f"The {attribute.kind} column {attribute.name!r} can't be ranked. Drop it, or make it nominal."
                )

    def ranking(self, scores: pd.Series[Any] | Floats, name: str) -> pd.Series[Any]:
        """Scores in column order as a ranking: best first, with ties in column order."""
        features = pd.Index(self.schema.names, name="feature")
        ranking = pd.Series(np.asarray(scores), features, name=name).sort_values(ascending=False, kind="stable")
        ranking.attrs = {"notes": list(self.notes), "columns": self.schema.names}
        return ranking


def _encode(attribute: Attribute, column: pd.Series[Any]) -> Floats:
    cells = encode_column(attribute, column)
    if np.isinf(cells).any():
        refuse_infinity(pd.DataFrame({attribute.name: cells}))
    return cells
