"""What every method shares: checking its input, preprocessing, and keeping each stage's result."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from importlib import resources
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils import check_random_state

from wekabridge.checks import refusal, require_choice, require_count
from wekabridge.data import Dataset, as_frame, matched_labels
from wekabridge.errors import DataError, SettingError
from wekabridge.evaluation.examples import Examples
from wekabridge.learners import IBk, WekaClassifier, inputs
from wekabridge.learners.selector import Selector
from wekabridge.preprocessing import ColumnStep, Touched, repeated_rows
from wekabridge.preprocessing.infinity import finite_frame
from wekabridge.selection.methods.presets import budget_for
from wekabridge.selection.methods.task import SelectionTask
from wekabridge.selection.rankers import RankingTask
from wekabridge.selection.rankers.ranking import RankersLike, named_rankers

DROP_DUPLICATES = "Duplicates"  # Stands among a method's steps, though no transformer can drop rows.


@dataclass(kw_only=True, eq=False, repr=False)
class Method(Selector, ABC):
    """The base class of feature-selection methods, each with the preprocessing and learner that it was designed for.

    A new method needs only `_select`. It may also define `_default_learner` and `_steps`; its own parameters are
    the fields of a ``@dataclass(kw_only=True, eq=False, repr=False)``.

    Parameters
    ----------
    learner
        A classifier or a Weka scheme, in place of the method's own.
    preset
        "paper" is the published setting. "quick" bounds a search by its learner's cost, with a
        sample of the rows and fewer evaluations; `notes_` says what it cut.
    random_state
        The same number gives the same subset, whatever `engine` and `n_jobs` are.
    engine
        "weka" turns the accelerated twins off.
    n_jobs
        The number of threads; -1 is one for each core.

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
        The fitted steps, and the rows and cells that each of ours changed.
    training_rows_ : array
        The positions of the rows that were used: those with a label and some weight, less dropped duplicates.
    budget_ : Budget
        The preset's caps for this learner.
    notes_ : list of str
        Whatever was sampled, cut short or fell back.

    Examples
    --------
    >>> class Varied(Method):
    ...     def _select(self, task):
    ...         return task.X.columns[task.X.nunique() > 2]
    >>> Varied().fit([[0, 5], [0, 6], [1, 7]], list("aab")).selected_
    ['x1']
    """

    #: Whether the method is meant for any learner, and not for its paper's.
    wraps_any_learner: ClassVar[bool] = False

    learner: Any = None
    preset: str = "quick"
    random_state: Any = 0
    engine: Literal["auto", "weka"] = "auto"
    n_jobs: int | None = None

    @abstractmethod
    def _select(self, task: SelectionTask) -> Collection[str]:
        """The names of the features to keep. It may add to `stages_` and `notes_`."""

    def _default_learner(self) -> Any:
        return IBk(k=3)

    def _steps(self) -> list[Any]:
        """New transformers, ours or any that keep the columns' names, and perhaps DROP_DUPLICATES among them."""
        return []

    def matlab_scripts(self) -> dict[str, str]:
        """By file name, scripts that train this method's learner in MATLAB, if its paper used that."""
        return {}

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        groups: Any = None,
        sample_weight: Any = None,
        validation: Dataset | tuple[Any, Any] | None = None,
        client: Any = None,
        checkpoint: Path | str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Self:
        """Select features from these rows. A frame's infinite cells are missing.

        Parameters
        ----------
        X, y
            Features and class labels, or a Dataset alone, whose class keeps its place and whose weights count.
        groups
            Each row's group, or its time, for `cv`. Without `cv`, a search's folds keep groups whole.
        sample_weight
            Each row's weight, in training and in scoring.
        validation
            A Dataset or ``(X, y)`` on which a search scores its subsets, in place of cross-validation.
        client
            A Dask client on which it scores them.
        checkpoint, progress
            As for `search.run_search`.
        """
        self.__dict__.pop("support_", None)  # A fit that fails leaves the selector unfitted.
        require_choice("engine", self.engine, ("auto", "weka"))
        self.notes_: list[str] = []
        self.stages_: dict[str, list[str]] = {}
        self.rankings_: dict[str, pd.Series[Any]] = {}
        task = self._prepared(self._task(X, y, groups, sample_weight))
        self.learner_ = self._learner()
        self.budget_ = budget_for(self.learner_, self.preset)
        if validation is not None:
            rows, labels = (validation.X, validation.y) if isinstance(validation, Dataset) else validation
            known = task.y.cat.remove_unused_categories().cat.categories
            validation = (self.preprocess(rows), matched_labels(pd.Series(labels), known))
        chosen = self._select(
            replace(task, validation=validation, client=client, checkpoint=checkpoint, progress=progress)
        )
        self.notes_ += dict.fromkeys(note for each in self.rankings_.values() for note in each.attrs.get("notes", ()))
        names = pd.Index(self._input_names)
        if not len(chosen) or not pd.Index(chosen).isin(names).all():
            raise refusal(f"The subset of {type(self).__name__}", list(chosen), "one or more of the features' names")
        self.support_ = names.isin(list(chosen))
        self.selected_ = list(names[self.support_])
        return self

    def preprocess(self, X: Any) -> pd.DataFrame:
        """All the features of these rows as the method's learner sees them. `transform` leaves values as they are."""
        features, _ = finite_frame(inputs.matched_features(self, X))
        for step in self.preprocessing_:
            features = _with_names(step, step.transform(features), features)
        return features

    def _rank(self, task: SelectionTask, rankers: RankersLike, **options: Any) -> dict[str, pd.Series[Any]]:
        """Rank the task's features, and add that to `rankings_`."""
        weighted = RankingTask(task.examples, self.engine, self.n_jobs, task.seed, **options)
        for name, ranker in named_rankers(rankers).items():
            ranking = weighted
            if task.examples.is_weighted and not ranker.takes_weights():
                alike = replace(task.examples, weights=np.ones(len(task.y)))
                ranking = replace(
                    weighted, examples=alike, notes=[f"{name} takes no weights, so all rows counted alike."]
                )
            self.rankings_[name] = ranking.ranking(ranker, name)
        return self.rankings_

    def _task(self, X: Any, y: Any, groups: Any, sample_weight: Any) -> SelectionTask:
        """The labelled rows, checked."""
        inputs.refuse_numeric_class(X)
        y, sample_weight = inputs.target_and_weights(X, y, sample_weight)
        given = X.X if isinstance(X, Dataset) else X
        if isinstance(given, pd.DataFrame):
            given, self.notes_ = finite_frame(given)
        features = inputs.fit_features(self, given)
        labels = inputs.class_labels(y, features)
        if groups is not None and np.shape(groups) != labels.shape:
            raise DataError(f"groups has shape {np.shape(groups)}. Give one for each of the {len(labels):,} rows.")
        weights = inputs.row_weights(1.0 if sample_weight is None else sample_weight, len(labels))
        assert weights is not None
        if (counted := labels[weights > 0].dropna()).nunique() < 2:
            only = ", ".join(repr(str(label)) for label in counted[:1])
            raise DataError(f"There is only one class, {only}. Selection needs two or more.")
        position = list(X.frame.columns).index(X.target) if isinstance(X, Dataset) else None
        task = SelectionTask(
            Examples(features, labels, weights, position),
            np.arange(len(labels)),
            self._seed(),
            None if groups is None else pd.Series(groups),
        )
        return task.take(np.flatnonzero(labels.notna() & (weights > 0)))

    def _prepared(self, task: SelectionTask) -> SelectionTask:
        self.preprocessing_: list[Any] = []
        self.touched_: dict[str, Touched] = {}
        for step in self._steps():
            if step == DROP_DUPLICATES:
                repeated = repeated_rows(pd.concat([task.X, task.y], axis="columns"))
                count = int(repeated.sum())
                self.touched_[step] = Touched(count, count * task.X.shape[1], len(repeated))
                task = task.take(np.flatnonzero(~repeated))
                continue
            if not hasattr(step, "transform"):
                raise SettingError(f"The step {step!r} is no transformer. A sampler belongs in the learner's Pipeline.")
            features = _with_names(step, step.fit_transform(task.X, task.y), task.X)
            task = task.with_features(features.columns)
            task = replace(task, examples=replace(task.examples, X=features, declared=None))
            self.preprocessing_.append(step)
            if isinstance(step, ColumnStep):
                self.touched_[type(step).__name__] = step.touched_
        self.training_rows_ = task.rows
        return task

    def _learner(self) -> Any:
        learner = self._default_learner() if self.learner is None else self.learner
        return WekaClassifier(learner) if isinstance(learner, str) else clone(learner, safe=False)

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return require_count("random_state", self.random_state, least=0)
        return int(check_random_state(self.random_state).randint(2**31 - 1))


def matlab_script(name: str) -> str:
    return (resources.files(__package__) / "matlab" / name).read_text(encoding="utf-8")


def _with_names(step: Any, output: Any, given: pd.DataFrame) -> pd.DataFrame:
    """A step's output under the features' names, by which a method selects."""
    if isinstance(step, ColumnStep):
        return as_frame(output)
    frame = as_frame(output)
    if not isinstance(output, pd.DataFrame):
        names = step.get_feature_names_out() if hasattr(step, "get_feature_names_out") else given.columns
        frame = frame.set_axis(names, axis="columns") if len(names) == frame.shape[1] else frame.add_prefix("new ")
    if len(frame) != len(given) or not frame.columns.isin(given.columns).all():
        raise SettingError(
            f"The step {type(step).__name__} makes new columns or rows, but a method selects among the table's own. "
            "Put that step before the selector in a Pipeline."
        )
    return frame[given.columns[given.columns.isin(frame.columns)]].set_axis(given.index)
