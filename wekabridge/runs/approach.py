"""The first half of the pipeline: any selector and any learner, fitted to training rows."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from wekabridge.data import Dataset, Ints
from wekabridge.errors import DataError, RunError, SettingError, WekaBridgeError
from wekabridge.evaluation.splits import cut
from wekabridge.learners import IBk, WekaClassifier, plain_scheme
from wekabridge.preprocessing import ColumnStep, Imputer, NominalCoder
from wekabridge.runs.splits import Design
from wekabridge.runs.workspace import Workspace
from wekabridge.selection import component
from wekabridge.selection.methods import Method
from wekabridge.selection.methods.presets import Budget

DEFAULT_METHOD = "compact"
FOLDS = 5  # scikit-learn's default.


@dataclass(frozen=True)
class Selection:
    """What a fitted selector found, in one form whoever wrote it.

    `steps` lead from raw features to the `learner`'s, and `rows` are the training rows that the selector kept.
    """

    selector: Any
    selected: list[str]
    learner: Any
    steps: list[Any]
    rows: Ints
    budget: Budget
    notes: list[str]


@dataclass(frozen=True)
class Approach:
    """An unfitted selector, and the learner that its subset is for.

    Our methods hold their own learner, so for them `learner` is None.
    """

    name: str
    selector: Any
    learner: Any = None
    keep: Sequence[str] = ()

    @classmethod
    def of(cls, selector: Any, learner: Any = None, keep: Sequence[str] = (), **settings: Any) -> Self:
        """The approach for the arguments of `select`. Whatever the user gave is left as it is."""
        name = selector.split()[0] if isinstance(selector, str) and selector.strip() else type(selector).__name__
        if isinstance(selector, str):
            is_preset = "preset=" in selector
            selector = component(selector, "method")
            if isinstance(selector, Method) and not is_preset:
                selector.set_params(preset="quick")
        if isinstance(selector, Pipeline) and is_classifier(selector):
            if learner is not None:
                raise SettingError("The Pipeline ends in a classifier, so it is the learner too. Give only one.")
            selector, learner = _taken_apart(selector)
        if not hasattr(selector, "get_params") or not hasattr(selector, "get_feature_names_out"):
            raise SettingError(
                f"The selector is {selector!r}. Give a method's name, one of our selectors, or a scikit-learn "
                "selector or Pipeline. A search goes in wb.WrapperSelector(search)."
            )
        known = selector.get_params()
        if isinstance(settings.get("search"), str):
            settings["search"] = component(settings["search"], "search")
        if keep and "keep" in known:
            settings["keep"], keep = tuple(keep), ()
        if isinstance(selector, Method) and learner is not None:
            settings["learner"], learner = learner, None
        if unknown := [key for key in settings if key.partition("__")[0] not in known]:
            raise SettingError(
                f"{name} has no setting {unknown[0]}, so --{unknown[0].replace('_', '-')} "
                f"({unknown[0]}= in Python) doesn't apply."
            )
        return cls(name, clone(selector).set_params(**settings), learner, tuple(keep))

    @property
    def kept(self) -> list[str]:
        """The features that are always selected."""
        own = getattr(self.selector, "keep", ())
        return [*self.keep, *([own] if isinstance(own, str) else own)]

    @property
    def takes_any_learner(self) -> bool:
        """Whether the selector is a general wrapper that was given no learner."""
        return getattr(self.selector, "wraps_any_learner", False) and self.selector.learner is None

    def seeded(self, seed: int, *, everywhere: bool = False) -> Self:
        """A copy with this seed for each `random_state` that was left at None or 0, or else `everywhere`."""
        selector = clone(self.selector)
        for key, value in selector.get_params().items():
            if key.endswith("random_state") and not key.startswith("learner__") and (everywhere or not value):
                selector.set_params(**{key: seed})
        if isinstance(selector, Method):
            selector.set_params(learner=seeded_learner(selector.learner, seed))
        return replace(self, selector=selector, learner=seeded_learner(self.learner, seed))

    def fit(
        self, design: Design, workspace: Workspace, archive: str, *, stage: str = "Selecting", seed: int = 0
    ) -> Selection:
        """Select on the design's table. If it has test rows, a search scores its subsets on those."""
        train, selector = design.data, clone(self.selector)
        if train.y.nunique() < 2:
            raise DataError(f"There is only one class, {str(train.y.iloc[0])!r}. Selection needs two or more.")
        advance = workspace.progress.stage(stage)
        if isinstance(selector, Method):
            steps, train = coded_for(selector.learner, train)
            design = replace(design, data=train, test=design.test and prepared(design.test, steps))
            _fit_method(selector, design, workspace, archive, advance)
            own = selector.preprocessing_
            # A step of the user's may need every column, and may give an array; the method knows how to apply it.
            steps += (
                own if all(isinstance(step, ColumnStep) for step in own) else [FunctionTransformer(selector.preprocess)]
            )
            names = list(map(str, selector.selected_))
            found = Selection(
                selector, names, selector.learner_, steps, selector.training_rows_, selector.budget_, selector.notes_
            )
        else:
            learner = as_learner(self.learner)
            names = _fit_other(selector, design, seed)
            steps, rows = coded_for(learner, train)[0], np.arange(len(train.frame))
            found = Selection(selector, names, learner, steps, rows, Budget(), [])
        chosen = {*found.selected, *self.keep}
        if not chosen:
            raise DataError(
                f"{self.name} kept no feature. Loosen its settings, or name one with --keep (keep= in Python)."
            )
        return replace(found, selected=[name for name in train.frame.columns if name in chosen])


def as_learner(learner: Any) -> Any:
    if learner is None:
        return IBk(k=3)
    learner = WekaClassifier(learner) if isinstance(learner, str) else learner
    if not hasattr(learner, "get_params") or not is_classifier(learner):
        raise SettingError(f"The learner is {learner!r}. Give a Weka scheme, or any scikit-learn classifier.")
    plain_scheme(learner)  # Refuses a scheme that Weka doesn't have, before any work.
    return learner


def seeded_learner(learner: Any, seed: int) -> Any:
    """Weka's learners have a fixed seed of their own; scikit-learn's would differ from run to run."""
    if not hasattr(learner, "get_params") or plain_scheme(learner):
        return learner
    unset = [key for key, value in learner.get_params().items() if key.endswith("random_state") and value is None]
    return clone(learner).set_params(**dict.fromkeys(unset, seed))


def prepared(data: Dataset, steps: Sequence[Any]) -> Dataset:
    """The table after these steps, each of which keeps the columns' names."""
    if not steps:
        return data
    features = transformed(data.X, steps)
    frame = pd.concat([features, data.y], axis="columns")
    return replace(data, frame=frame[[name for name in data.frame.columns if name in frame]])


def transformed(features: pd.DataFrame, steps: Sequence[Any]) -> pd.DataFrame:
    for step in steps:
        features = step.transform(features)
    return features


def coded_for(estimator: Any, data: Dataset) -> tuple[list[Any], Dataset]:
    """The fitted steps that turn labels and gaps into numbers, for an estimator that needs it; and their result."""
    first = estimator
    while isinstance(first, Pipeline):
        first = first[0]
    if not hasattr(first, "__sklearn_tags__") or isinstance(first, ColumnTransformer):
        return [], data
    takes, features = get_tags(first).input_tags, data.X
    if takes.categorical and (takes.string or first is not estimator):
        return [], data
    steps: list[Any] = [NominalCoder(step=1)] if len(features.select_dtypes("category").columns) else []
    # Even where training has no gaps, new rows may; and an unseen label becomes one.
    steps += [] if takes.allow_nan and first is estimator else [Imputer()]
    for step in steps:
        features = step.fit_transform(features)
    return steps, prepared(data, steps)


def _taken_apart(pipeline: Pipeline) -> tuple[Pipeline, Any]:
    """The steps up to the last selector; and the learner, which is every step but the selectors."""
    places = [at for at, (_, step) in enumerate(pipeline.steps) if hasattr(step, "get_support")]
    if not places:
        raise SettingError("The Pipeline has no step that selects features. Give it as the learner.")
    others = [step for at, step in enumerate(pipeline.steps) if at not in places]
    selector = pipeline[: places[-1] + 1]
    return selector[0] if len(selector) == 1 else selector, type(pipeline)(others) if len(others) > 1 else others[0][1]


def _fit_method(
    method: Method, design: Design, workspace: Workspace, archive: str, advance: Callable[[int, int], None]
) -> None:
    method.set_params(engine=workspace.engine, n_jobs=workspace.n_jobs)
    if getattr(method, "cv", False) is None or (hasattr(method, "cv") and design.cv is not None):
        method.set_params(cv=design.search_cv(method.folds))
    folder, test = workspace.folder, design.test
    arguments: Mapping[str, Any] = {
        "groups": design.groups, "validation": test and (test.X, test.y), "client": workspace.client,
        "checkpoint": folder and folder.archive(archive), "progress": advance,
    }  # fmt: skip
    try:
        method.fit(design.data, **arguments)
    except RunError:
        if not (folder and folder.has_format_1_request):
            raise
        folder.set_aside(archive)
        method.fit(design.data, **arguments)
        method.notes_.append(
            "The saved scores were for an earlier release's splits or budget, so the search began again."
        )


def _fit_other(selector: Any, design: Design, seed: int) -> list[str]:
    """Fit a selector of scikit-learn's kind, with the design's folds wherever it cross-validates."""
    data, name = coded_for(selector, design.data)[1], type(selector).__name__
    for key, cv in selector.get_params().items():
        if key.rpartition("__")[2] == "cv" and (design.groups is not None or design.cv is not None):
            count = cv if isinstance(cv, int) else FOLDS
            chosen = design.search_cv(count) or cv
            selector.set_params(**{key: cut(data.X, data.y, chosen, design.groups, count, seed)})
    weights = {"sample_weight": data.weights} if np.ptp(data.weights) else {}
    if weights and not has_fit_parameter(selector, "sample_weight"):
        raise SettingError(f"{name} would ignore the rows' weights. Leave them out, or use one of our selectors.")
    try:
        names = list(selector.fit(data.X, data.y.astype(str), **weights).get_feature_names_out())
    except WekaBridgeError:
        raise
    except (AttributeError, TypeError, ValueError) as error:
        raise DataError(f"{name} failed on these rows: {error}") from error
    if made := [each for each in names if each not in data.frame.columns]:
        raise SettingError(
            f"{name} makes new features, such as {made[0]!r}, where a selector keeps some of those it is given. "
            "Put the steps that make features in the learner's Pipeline."
        )
    return names
