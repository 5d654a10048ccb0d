"""What every method shares: checking its input, preprocessing, and keeping each stage's result."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils import check_random_state

from wekabridge.checks import require_choice, require_count
from wekabridge.data import Dataset
from wekabridge.errors import DataError
from wekabridge.learners import WekaClassifier, inputs
from wekabridge.learners.selector import Selector
from wekabridge.preprocessing import ColumnStep, Touched, repeated_rows
from wekabridge.selection.methods.presets import budget_for

DROP_DUPLICATES = "Duplicates"  # Stands among a method's steps, though no transformer can drop rows.


@dataclass(frozen=True)
class SelectionTask:
    """One call of `fit`, with its rows preprocessed."""

    X: pd.DataFrame
    y: pd.Series[Any]
    weights: Any
    groups: Any
    before_class: frozenset[str]
    seed: int
    validation: tuple[pd.DataFrame, Any] | None
    client: Any
    checkpoint: Path | str | None
    progress: Callable[[int, int], None] | None

    def with_features(self, names: Collection[str]) -> SelectionTask:
        return replace(self, X=self.X.loc[:, self.X.columns.isin(list(names))])

    def dataset(self, rows: Any) -> Dataset:
        frame = self.X.iloc[rows].copy(deep=False)
        frame.insert(int(frame.columns.isin(self.before_class).sum()), str(self.y.name), self.y.array[rows])
        return Dataset(frame, str(self.y.name), np.empty(0) if self.weights is None else self.weights[rows])


@dataclass(kw_only=True, eq=False, repr=False)
class Method(Selector, ABC):
    """A feature-selection method, with the preprocessing and the learner that it was designed for.

    Parameters
    ----------
    learner
        A classifier or a Weka scheme, in place of the method's own.
    preset
        "paper" is the published setting. "quick" bounds a search to about a minute on two cores, with a
        stratified sample and fewer evaluations; `notes_` says what it cut.
    random_state
        The same number gives the same subset, whatever `engine` and `n_jobs` are.
    engine, n_jobs
        As for `SubsetScorer`.

    Attributes
    ----------
    selected_ : list of str
        The chosen features, in column order.
    stages_ : dict
        The features that each stage kept, by the stage's name.
    rankings_ : dict
        Each ranking that the method made, by the ranker's name.
    learner_ : classifier
        The unfitted learner, to train on ``preprocess(X)[selected_]``.
    preprocessing_, touched_
        The fitted steps, and the rows and cells that each changed.
    training_rows_ : array
        The positions of the rows that were used: those with a label, less any duplicates that were dropped.
    notes_ : list of str
        Whatever was sampled, cut short or fell back.
    """

    learner: Any = None
    preset: str = "quick"
    random_state: Any = 0
    engine: Literal["auto", "weka"] = "auto"
    n_jobs: int | None = None

    @abstractmethod
    def _default_learner(self) -> Any: ...

    @abstractmethod
    def _steps(self) -> list[ColumnStep | str]: ...

    @abstractmethod
    def _select(self, task: SelectionTask) -> Collection[str]: ...

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        groups: Any = None,
        sample_weight: Any = None,
        validation: tuple[Any, Any] | None = None,
        client: Any = None,
        checkpoint: Path | str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Self:
        """Select features from these rows.

        A search scores subsets on `validation`, ``(X, y)``, if given, and else by cross-validation; on a
        Dask `client` if given. `checkpoint` and `progress` are as for `search.run_search`.
        """
        self.__dict__.pop("support_", None)  # A fit that fails leaves the selector unfitted.
        require_choice("engine", self.engine, ("auto", "weka"))
        before_class: frozenset[str] = frozenset()
        if data := X if isinstance(X, Dataset) else None:
            before_class = frozenset(data.frame.columns[: list(data.frame.columns).index(data.target)])
            X, y, sample_weight = data.X, data.y, data.weights if sample_weight is None else sample_weight
        features = inputs.fit_features(self, X)
        before_class = before_class if data else frozenset(features.columns)
        weights = inputs.row_weights(sample_weight, len(features))
        labels = inputs.class_labels(y, features)
        if labels.nunique() < 2:
            raise DataError(f"There is only one class, {str(labels.dropna().iloc[0])!r}. Selection needs two or more.")
        self.learner_ = self._learner()
        self.budget_ = budget_for(self.learner_, self.preset)
        self.notes_: list[str] = []
        self.stages_: dict[str, list[str]] = {}
        self.rankings_: dict[str, pd.Series[Any]] = {}
        prepared = self._fit_preprocessing(features, labels)
        if validation is not None:
            validation = (self.preprocess(validation[0]), validation[1])
        rows = self.training_rows_
        task = SelectionTask(
            prepared, labels.iloc[rows], None if weights is None or (weights == 1).all() else weights[rows],
            None if groups is None else np.asarray(groups)[rows], before_class, self._seed(), validation, client,
            checkpoint, progress,
        )  # fmt: skip
        chosen = self._select(task)
        self.notes_ += dict.fromkeys(note for each in self.rankings_.values() for note in each.attrs.get("notes", ()))
        self.selected_ = [name for name in features.columns if name in chosen]
        self.support_ = features.columns.isin(self.selected_)
        return self

    def preprocess(self, X: Any) -> pd.DataFrame:
        """All the features of these rows as the method's learner sees them. `transform` leaves values as they are."""
        features = inputs.known_features(self, X.X if isinstance(X, Dataset) else X)
        for step in self.preprocessing_:
            features = step.transform(features)
        return features

    def _fit_preprocessing(self, features: pd.DataFrame, labels: pd.Series[Any]) -> pd.DataFrame:
        rows = np.flatnonzero(labels.notna())
        if len(rows) < len(labels):
            features = features.iloc[rows]
        self.preprocessing_: list[ColumnStep] = []
        self.touched_: dict[str, Touched] = {}
        for step in self._steps():
            if isinstance(step, ColumnStep):
                features = step.fit_transform(features)
                self.preprocessing_.append(step)
                self.touched_[type(step).__name__] = step.touched_
            else:
                repeated = repeated_rows(features.assign(**{str(labels.name): labels.array[rows]}))
                count = int(repeated.sum())
                self.touched_[step] = Touched(count, count * features.shape[1], len(rows))
                features, rows = features.loc[~repeated], rows[~repeated]
        self.training_rows_ = rows
        return features

    def _learner(self) -> Any:
        if self.learner is None:
            return self._default_learner()
        return WekaClassifier(self.learner) if isinstance(self.learner, str) else clone(self.learner, safe=False)

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            require_count("random_state", self.random_state, least=0)
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))
