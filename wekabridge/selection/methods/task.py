"""What a method selects from."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from wekabridge.checks import require_count
from wekabridge.data import Ints
from wekabridge.evaluation.examples import Examples


@dataclass(frozen=True, eq=False)
class SelectionTask:
    """One call of a method's `fit`, with its rows preprocessed.

    Attributes
    ----------
    examples : Examples
        The labelled rows, with their weights. `X` and `y` are its features and classes.
    rows : array
        Their positions in the table that `fit` was given.
    seed : int
        The source of all randomness.
    groups, validation, client, checkpoint, progress
        As given to `fit`; the groups are those of these rows.
    """

    examples: Examples
    rows: Ints
    seed: int
    groups: pd.Series[Any] | None = None
    validation: tuple[pd.DataFrame, Any] | None = None
    client: Any = None
    checkpoint: Path | str | None = None
    progress: Callable[[int, int], None] | None = None

    @property
    def X(self) -> pd.DataFrame:
        return self.examples.frame

    @property
    def y(self) -> pd.Series[Any]:
        return self.examples.y

    def at_most(self, folds: int) -> int:
        """This many `folds`, or as many as the rows or their groups can fill."""
        parts = len(self.rows) if self.groups is None else self.groups.nunique()
        return min(require_count("folds", folds, least=2), max(2, parts))

    def with_features(self, names: Collection[str]) -> SelectionTask:
        """Only the features with these `names`, in column order."""
        return replace(self, examples=self.examples.with_features(self.X.columns.isin(list(names))))

    def take(self, rows: Ints) -> SelectionTask:
        """Only the `rows` at these positions, given in rising order."""
        if len(rows) == len(self.rows):
            return self
        groups = None if self.groups is None else self.groups.iloc[rows]
        return replace(self, examples=self.examples.take(rows), rows=self.rows[rows], groups=groups)
