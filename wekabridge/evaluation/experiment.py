"""Several learners on several data sets by repeated cross-validation, as the Experimenter runs them."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from wekabridge.bridge.evaluation import assess, figure_names
from wekabridge.bridge.experiment import version_id
from wekabridge.checks import require_count
from wekabridge.data import Attribute, Dataset
from wekabridge.data.dataset import as_dataset
from wekabridge.errors import DataError, SettingError, WekaError
from wekabridge.evaluation.comparison import ExperimentResult
from wekabridge.evaluation.folds import cross_validation_folds
from wekabridge.evaluation.protocols import describe, predicts_numbers
from wekabridge.evaluation.rows import Rows
from wekabridge.evaluation.target import Target, is_regression
from wekabridge.evaluation.trial import Fold, Trial, fold_runner
from wekabridge.io import read
from wekabridge.learners import WekaClassifier, WekaRegressor, plain_scheme
from wekabridge.workers import Workers


class _Key(NamedTuple):
    dataset: str
    scheme: str
    run: int
    fold: int


_TIMES = ("Elapsed_Time_training", "Elapsed_Time_testing")
_Runners = dict[tuple[str, str], tuple[Callable[[Fold], Trial], Attribute]]


class Experiment:
    """Every scheme on every data set, by `runs` cross-validations. Run r has the folds of seed r, as in Weka.

    Parameters
    ----------
    schemes : list or dict
        Scheme strings, our learners, Pipelines or scikit-learn's estimators. A dict gives them names.
    datasets : list or dict
        Paths, Datasets, or DataFrames with the class last. A dict gives them names.
    regression : bool, optional
        Whether scheme strings predict numbers. By default they do unless the classes look like labels.

    Examples
    --------
    >>> data = pd.DataFrame({"size": range(40), "kind": ["small"] * 20 + ["large"] * 20})
    >>> results = Experiment(["ZeroR", "J48"], {"sizes": data}, runs=2, folds=5).run()
    >>> results.compare()[["mean", "verdict"]]  # doctest: +NORMALIZE_WHITESPACE
                    mean   verdict
    dataset scheme
    sizes   ZeroR   50.0  baseline
            J48     97.5    better
    """

    def __init__(
        self,
        schemes: Iterable[Any] | Mapping[str, Any],
        datasets: Iterable[Any] | Mapping[str, Any],
        *,
        runs: int = 10,
        folds: int = 10,
        first_run: int = 1,
        regression: bool | None = None,
    ) -> None:
        require_count("The number of runs", runs)
        self.runs: range = range(first_run, first_run + runs)
        self.folds: int = folds
        sources = _named(datasets, "data set", _dataset_name)
        self.datasets: dict[str, Dataset] = {name: _dataset(source) for name, source in sources.items()}
        learners = _named(schemes, "scheme", _scheme_name)
        kinds = {predicts_numbers(model) for model in learners.values() if not isinstance(model, str)}
        if regression is not None:
            kinds.add(regression)
        if len(kinds) > 1:
            raise SettingError("An experiment is either classification or regression. Run one for each.")
        self.regression: bool = kinds.pop() if kinds else self._has_numeric_classes(sources)
        learner = WekaRegressor if self.regression else WekaClassifier
        self.schemes: dict[str, Any] = {name: learner(m) if isinstance(m, str) else m for name, m in learners.items()}

    @property
    def metrics(self) -> list[str]:
        """The figures that the results will have, apart from a model's own, such as `measuretreesize`."""
        return [name.lower() for name in (*figure_names(regression=self.regression), *_TIMES)]

    def run(
        self,
        *,
        n_jobs: int | None = 1,
        client: Any = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> ExperimentResult:
        """Run every fold, on `n_jobs` threads or on a Dask `client`; only the times depend on which.

        `progress` is called with the number of folds done and the number in all.
        """
        keys = _scheme_keys(self.schemes)
        runners: _Runners = {}
        tasks: list[tuple[_Key, Fold]] = []
        for dataset, data in self.datasets.items():
            try:
                rows = Rows.of(data, None, None, regression=self.regression)
                for scheme, model in self.schemes.items():
                    runners[dataset, scheme] = fold_runner(model, rows), Target.of(rows.y).attribute
                for run in self.runs:
                    cuts = cross_validation_folds(rows.y, self.folds, run, stratified=not self.regression)
                    for fold, cut in enumerate(cuts, 1):
                        tasks += [(_Key(dataset, scheme, run, fold), cut) for scheme in self.schemes]
            except DataError as error:
                raise DataError(f"{dataset}: {error}") from error
        # Each pair's first fold goes first, so a scheme that can't take a data set fails at once.
        tasks.sort(key=lambda task: (task[0].run, task[0].fold))
        records = {}
        for (key, _), record in zip(tasks, Workers(runners, n_jobs, client).map(_record, tasks), strict=True):
            records[key] = key._asdict() | record
            if progress:
                progress(len(records), len(tasks))
        pairs = {pair: position for position, pair in enumerate(runners)}
        order = sorted(records, key=lambda key: pairs[key.dataset, key.scheme])
        return ExperimentResult(pd.DataFrame([records[key] for key in order]), keys)

    def _has_numeric_classes(self, sources: Mapping[str, Any]) -> bool:
        return any(
            is_regression(self.datasets[name].y, [source] if _is_path(source) else [])
            for name, source in sources.items()
        )


def _record(runners: _Runners, task: tuple[_Key, Fold]) -> dict[str, float]:
    """One fold's figures, under the Experimenter's names."""
    key, cut = task
    run_fold, target = runners[key.dataset, key.scheme]
    try:
        trial = run_fold(cut)
    except (DataError, SettingError, WekaError) as error:
        raise type(error)(f"{key.scheme} on {key.dataset}: {error}") from error
    report = assess(target, [trial.tested])
    return {
        "Date_time": float(f"{datetime.now():%Y%m%d.%H%M}"),
        "Number_of_training_instances": len(cut[0]),
        **report.figures,
        # The Experimenter gives the figures of one class for the first.
        **{name: by_class[0] for name, by_class in report.per_class.items()},
        **dict(zip(_TIMES, (trial.train_seconds, trial.test_seconds), strict=True)),
        **trial.measures,
    }


def _scheme_keys(models: Mapping[str, Any]) -> dict[str, tuple[str, str, str]]:
    """The class, options and version by which the Experimenter knows each scheme."""
    keys: dict[str, tuple[str, str, str]] = {}
    for name, model in models.items():
        if scheme := plain_scheme(model):
            java_class, _, options = scheme.partition(" ")
            key = java_class, options, version_id(scheme)
        else:
            key = name, describe(model), "python"
        if key in keys.values():
            raise SettingError(f"{name!r} repeats an earlier scheme, {describe(model)}. Give each once.")
        keys[name] = key
    return keys


def _named(items: Any, what: str, name_of: Callable[[Any], str]) -> dict[str, Any]:
    if not isinstance(items, Mapping):
        single = not isinstance(items, Iterable) or isinstance(items, str | pd.DataFrame)
        listed: Sequence[Any] = [items] if single else list(items)
        items, seen = {}, Counter[str]()
        for item in listed:
            name = name_of(item)
            seen[name] += 1
            items[name if seen[name] == 1 else f"{name} ({seen[name]})"] = item
    if not items:
        raise SettingError(f"An experiment needs at least one {what}.")
    return {str(name): item for name, item in items.items()}


def _scheme_name(model: Any) -> str:
    """A string as it was typed, without its packages; an estimator as Python shows it."""
    if not isinstance(model, str):
        return " ".join(repr(model).split())
    java_class, space, options = model.strip().partition(" ")
    return java_class.rpartition(".")[2] + space + options


def _dataset_name(source: Any) -> str:
    return Path(Path(source).name.removesuffix(".gz")).stem if _is_path(source) else _dataset(source).relation


def _dataset(source: Any) -> Dataset:
    return read(source) if _is_path(source) else as_dataset(source)


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)
