"""The second half of the pipeline: a learner on prepared rows, tested, and exported for plain Weka to repeat."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from wekabridge.data import Dataset, Schema, label_text
from wekabridge.data.sampling import USEFUL_ROWS, stratified_sample
from wekabridge.errors import SettingError
from wekabridge.evaluation import Result, cross_validate, evaluate
from wekabridge.evaluation.metrics import positive_labels
from wekabridge.evaluation.target import Target
from wekabridge.io import write
from wekabridge.learners import plain_scheme
from wekabridge.runs import layout
from wekabridge.runs.approach import Selection, prepared
from wekabridge.runs.folder import Folder
from wekabridge.runs.prediction import Ranges, unseen_notes, within
from wekabridge.runs.record import Curve, Evaluation, Recipe
from wekabridge.runs.splits import Split
from wekabridge.runs.uncertainty import result_scores

FOLDS, FOLD_SEED = 10, 1  # The Explorer's defaults.
CURVE_POINTS = 200
MOST_CURVES = 8
# Weka's distance functions widen their scales with each row that they are asked about.
DISTANCE = re.compile(r"weka\.core\.\w+Distance")


@dataclass(frozen=True)
class Trial:
    """A learner and its rows. Without test rows, it is cross-validated."""

    learner: Any
    train: Dataset
    test: Dataset | None = None
    ranges: Ranges = field(default_factory=dict)
    is_resampled: bool = False

    @classmethod
    def of(cls, learner: Any, rows: Split) -> Self:
        """The trial as a run's model has it: one that plain Weka can repeat, with each answer on its own.

        So samplers before a Weka learner are applied here, and for a learner that measures distances, the test
        values are kept inside the training ranges.
        """
        *before, last = (step for _, step in learner.steps) if isinstance(learner, Pipeline) else [learner]
        train, scheme = rows.train, plain_scheme(last)
        if is_resampled := bool(scheme and before and all(hasattr(step, "fit_resample") for step in before)):
            learner, train = last, _resampled(train, before)
        ranges = _ranges(train) if DISTANCE.search(scheme or "") else {}
        return cls(learner, train, replace(rows.test, frame=within(rows.test.frame, ranges)), ranges, is_resampled)

    @property
    def is_in_weka(self) -> bool:
        return plain_scheme(self.learner) is not None

    def run(self, engine: Any = "auto", n_jobs: int | None = 1, *, keep_model: bool = False) -> Result:
        if self.test is None:
            return cross_validate(self.learner, self.train, folds=FOLDS, seed=FOLD_SEED, n_jobs=n_jobs, engine=engine)
        return evaluate(self.learner, self.train, self.test, engine=engine, keep_model=keep_model)

    def export(self, folder: Folder, prefix: str) -> Recipe:
        """Write the rows as ARFF."""
        recipe: dict[str, Any] = {"folds": FOLDS, "seed": FOLD_SEED} if self.test is None else {}
        for role, data in (("train", self.train), ("test", self.test)):
            if data is not None:
                recipe[role] = f"{prefix}{role}.arff"
                write(data, folder.place(recipe[role]))
                folder.seal(recipe[role])
        return Recipe(**recipe)

    def record(self, name: str, result: Result, curves: Sequence[str] = (), **more: Any) -> Evaluation:
        return evaluation_record(name, result, list(self.train.X.columns), curves, **more)


def evaluation_record(name: str, result: Result, features: list[str], curves: Sequence[str], **more: Any) -> Evaluation:
    """A result's figures, with the ROC curves of the classes in `curves`."""
    figures: dict[str, Any] = result_scores(result).by_metric | result.to_dict() | more
    return Evaluation(**figures, name=name, features=features, roc=[roc_curve(result, label) for label in curves])


def model_rows(selection: Selection, split: Split, seed: int, train_rows: Any = "auto") -> Split:
    """What the learner sees of the rows that the selector was fitted on, and of the test rows.

    `train_rows` caps the training rows: "auto" is the preset's cap, and None samples nothing.
    """
    train, test, groups = replace(split.train, notes=[]), replace(split.test, notes=[]), split.test_groups
    if len(selection.rows) < len(train.frame):
        train = train.take(selection.rows)
    limit = selection.budget.train_rows if train_rows == "auto" else train_rows
    train, _ = _sampled(train, limit, seed, "trained", USEFUL_ROWS)
    test, kept = _sampled(test, None if train_rows is None else selection.budget.test_rows, seed, "was tested")
    rows = with_one_header(train, test, selection.steps)
    return replace(rows, test_groups=None if groups is None else groups[kept], repeated=split.repeats()[kept])


def with_one_header(train: Dataset, test: Dataset, steps: Sequence[Any] = ()) -> Split:
    """Apply the steps, and give the test rows the training rows' labels, as plain Weka requires.

    Only classes are added to those.
    """
    raw, train, test = test.frame, prepared(train, steps), prepared(test, steps)
    classes = Target.of(train.y).including(test.y).require_labels()
    train_frame = train.frame.copy(deep=False)
    train_frame[train.target] = train.y.cat.set_categories(classes)
    frame = Schema.of(train_frame).encode(test.frame).to_frame()
    notes = unseen_notes(raw, frame)
    if unseen := int((~test.y.isin(train.y.unique())).sum()):
        notes.append(f"{unseen:,} test rows have a class that training lacks; they count as errors.")
    relation = train.relation + layout.PREPARED * bool(steps)
    test = replace(test, frame=frame, relation=relation, notes=[*test.notes, *notes])
    return Split(replace(train, frame=train_frame, relation=relation), test)


def curve_labels(result: Result) -> list[str]:
    """For two classes the positive one, and else the largest classes."""
    sizes = result.confusion.sum(axis="columns")
    present = list(sizes[sizes > 0].sort_values(ascending=False, kind="stable").index)
    if len(present) < 2:
        return []
    return list(positive_labels(result.labels))[:1] if len(result.labels) == 2 else present[:MOST_CURVES]


def roc_curve(result: Result, label: str) -> Curve:
    points = result.roc(label)[["false_positive_rate", "true_positive_rate"]]
    # Thinning by distance along the curve keeps its corners, which thinning by position would not.
    travelled = np.floor(points.sum(axis="columns") * CURVE_POINTS / 2).to_numpy()
    kept = (np.diff(travelled, prepend=-1) > 0) | (np.diff(travelled, append=np.inf) > 0)
    return Curve.model_validate(
        {"label": label_text(label), "auc": result.auc(label), **points[kept].round(5).to_dict("list")}
    )


def _sampled(data: Dataset, size: int | None, seed: int, verb: str, least: int = 1) -> tuple[Dataset, Any]:
    if size is None or size >= len(data.frame):
        return data, slice(None)
    rows = stratified_sample(data.y, size, seed, least=max(1, min(least, size // (2 * data.y.nunique()))))
    note = f"The final model {verb} on a stratified sample of {len(rows):,} of the {len(data.frame):,} rows."
    return replace(data.take(rows), notes=[note]), rows


def _ranges(train: Dataset) -> Ranges:
    numbers = train.X.select_dtypes("number")
    return {
        str(name): (float(column.min()), float(column.max())) if column.count() else (None, None)
        for name, column in numbers.items()
    }


def _resampled(train: Dataset, samplers: Sequence[Any]) -> Dataset:
    if np.ptp(train.weights):
        raise SettingError("A sampler would lose the rows' weights. Use either weights or a sampler.")
    X, y = train.X, train.y.astype(str)
    for sampler in samplers:
        X, y = clone(sampler).fit_resample(X, y)
    frame = X.assign(**{train.target: pd.Categorical(y, train.y.cat.categories)})[train.frame.columns]
    return replace(train, frame=frame.reset_index(drop=True), weights=np.empty(0))
