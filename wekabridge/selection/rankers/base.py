"""What a ranker is, and what it is given."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from wekabridge.checks import require_choice, require_count
from wekabridge.data import Attribute, Dataset, Floats, Ints, as_frame, as_labels, holds_quantities
from wekabridge.data.columns import FREE_TEXT_DISTINCT_SHARE, FREE_TEXT_MIN_VALUES
from wekabridge.data.sampling import stratified_sample
from wekabridge.data.schema import encode_column
from wekabridge.errors import DataError, SettingError
from wekabridge.evaluation.examples import Examples
from wekabridge.learners import inputs
from wekabridge.preprocessing.infinity import finite_frame

Sample: TypeAlias = int | Literal["auto"] | None


class Ranker(BaseEstimator, ABC):
    """The base class of rankers. A new one needs only `scores`; for many, a plain score function will do.

    Examples
    --------
    >>> import wekabridge as wb
    >>> class Variety(Ranker):
    ...     def scores(self, task):
    ...         return task.examples.frame.nunique()
    >>> wb.rank([[0, 5], [0, 6], [1, 7]], list("aab"), Variety()).to_dict()
    {'x1': 3.0, 'x0': 2.0}
    """

    @abstractmethod
    def scores(self, task: RankingTask) -> ArrayLike:
        """One score for each feature of the `task`, in column order and higher for better. NaN ranks last."""

    def takes_weights(self) -> bool:
        """Whether `scores` heeds the rows' weights. If not, weighted rows are refused."""
        return False


@dataclass(frozen=True, eq=False)
class RankingTask:
    """The rows to rank, and how the user wants that done.

    Attributes
    ----------
    examples : Examples
        The features (`frame`), their class (`y`, categorical unless it is a quantity) and `weights`.
    engine, n_jobs, seed, sample, bins
        As given to `rank`.
    notes : list of str
        Sentences for the user, to which a ranker may add.
    shared : dict
        Where the rankers of one call keep work that they have in common.
    """

    examples: Examples
    engine: str = "auto"
    n_jobs: int | None = 1
    seed: int = 0
    sample: Sample = "auto"
    bins: int | None = None
    notes: list[str] = field(default_factory=list)
    shared: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_choice("engine", self.engine, ("auto", "weka"))
        require_count("random_state", self.seed, least=0)
        if self.sample not in ("auto", None):
            require_count("sample", self.sample, least=2)
        if self.bins is not None:
            require_count("bins", self.bins, least=2)

    @classmethod
    def of(cls, X: Any, y: Any, weights: Any = None, regression: bool | None = None, **options: Any) -> RankingTask:
        """From whatever `rank` takes: its `weights`, its `regression` and its other `options`."""
        if isinstance(X, Examples):
            return cls(X, **options)
        y, weights = inputs.target_and_weights(X, y, weights)
        data = X if isinstance(X, Dataset) else None
        frame, notes = finite_frame(data.X if data else as_frame(X))
        if frame.empty:
            raise DataError(f"There is nothing to rank in {len(frame):,} rows of {frame.shape[1]:,} features.")
        y = inputs.numeric_target(y, frame) if regression else inputs.any_target(y, frame)
        if regression is None and y.dtype.kind == "f" and (data.is_regression if data else holds_quantities(y)):
            notes.append(f"The class {y.name!r} is taken as a quantity, not as labels.")
        elif not regression:
            y = as_labels(y)
        counted = inputs.row_weights(1.0 if weights is None else weights, len(frame))
        assert counted is not None
        if (distinct := y[counted > 0].nunique()) < 2:
            raise DataError(f"The class {y.name!r} has fewer than two different values, so no feature helps.")
        if y.dtype.kind != "f" and distinct > max(FREE_TEXT_MIN_VALUES, FREE_TEXT_DISTINCT_SHARE * len(frame)):
            raise DataError(
                f"The class {y.name!r} has {distinct:,} different labels in {len(frame):,} rows. "
                "Check that it is the right column."
            )
        position = list(data.frame.columns).index(data.target) if data else None
        return cls(Examples(frame, y, counted, position), notes=notes, **options)

    @property
    def has_labels(self) -> bool:
        return self.examples.target.labels is not None

    def cells(self, feature: Attribute) -> Floats:
        """One `feature` as Weka stores it. A long table is encoded one column at a time, to spare memory."""
        return encode_column(feature, self.examples.frame[feature.name])

    def labelled(self) -> RankingTask:
        """Without the rows that have no class, and with a note that counts them."""
        if not (missing := self.examples.y.isna()).any():
            return self
        return self._taken(np.flatnonzero(~missing), f"Rows without a class were left out: {missing.sum():,}.")

    def sampled(self, size: int | None, purpose: str) -> RankingTask:
        """At most about `size` rows. `purpose` begins the note that says so."""
        count = len(self.examples)
        if size is None or size >= count:
            return self
        rows = stratified_sample(self.examples.classes if self.has_labels else np.zeros(count), size, self.seed)
        kind = "stratified" if self.has_labels else "random"
        return self._taken(rows, f"{purpose} a {kind} sample of {len(rows):,} of the {count:,} rows.")

    def require_numbers_or_labels(self) -> None:
        for attribute in self.examples.schema:
            if attribute.kind in ("string", "relational"):
                raise DataError(
                    f"The {attribute.kind} column {attribute.name!r} can't be ranked. Drop it, or make it nominal."
                )

    def ranking(self, ranker: Ranker, name: str) -> pd.Series[Any]:
        """The scores of a `ranker` by feature, under this `name`: best first, with ties in column order."""
        if self.examples.is_weighted and not ranker.takes_weights():
            raise DataError(
                f"The rows have weights, which {name} doesn't take. "
                "Rank without them, or by fcbf, mrmr, mutual-information or chi-square."
            )
        own, names = replace(self, notes=list(self.notes)), self.examples.schema.names
        given = ranker.scores(own)
        if isinstance(given, pd.Series) and set(given.index) == set(names):
            given = given[names]
        if (scores := np.array(given, dtype=float)).shape != (len(names),):
            raise SettingError(f"{name} gave shape {scores.shape} for {len(names)} features. Give one score for each.")
        if (undefined := np.isnan(scores)).any():
            own.notes.append(f"{name} has no score for {undefined.sum():,} of the features, which rank last.")
            scores[undefined] = np.nanmin(scores, initial=1) - 1
        ranking = pd.Series(scores, pd.Index(names, name="feature"), name=name)
        ranking = ranking.sort_values(ascending=False, kind="stable")
        ranking.attrs = {"notes": own.notes, "columns": names}
        return ranking

    def _taken(self, rows: Ints, note: str) -> RankingTask:
        self.notes.append(note)
        return replace(self, examples=self.examples.take(rows))
