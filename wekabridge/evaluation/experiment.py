"""Several learners on several data sets by repeated cross-validation, as the Experimenter runs them."""

from __future__ import annotations

import contextlib
import itertools
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wekabridge.bridge.evaluation import Tested, figure_names
from wekabridge.bridge.experiment import version_id
from wekabridge.checks import require_count
from wekabridge.data import Attribute, Dataset
from wekabridge.data.dataset import as_dataset
from wekabridge.errors import DataError, SettingError, WekaError
from wekabridge.evaluation.comparison import ExperimentResult
from wekabridge.evaluation.engines import Engine, Grid, choose_engine
from wekabridge.evaluation.examples import Examples
from wekabridge.evaluation.figures import report_on
from wekabridge.evaluation.learner import describe, predicts_numbers, scheme_of
from wekabridge.evaluation.metrics import METRICS, Predictions, attack_labels
from wekabridge.evaluation.splits import Fold, ForwardInTime, cut, experimenter_split, percentage_rows, without_groups
from wekabridge.evaluation.target import as_codes
from wekabridge.evaluation.tested_fold import try_fold
from wekabridge.io import read
from wekabridge.workers import Workers


class _Cell(NamedTuple):
    """One fold of one run, for one scheme on one data set."""

    dataset: str
    scheme: str
    run: int
    fold: int
    position: int  # Among the folds of all the runs.
    positive: list[int]


_TIMES = ("Elapsed_Time_training", "Elapsed_Time_testing")
_Engines = dict[tuple[str, str], Engine]


class Experiment:
    """Every scheme on every data set, by `runs` cross-validations. Run r has the folds of seed r, as in Weka.

    Parameters
    ----------
    schemes : list or dict
        Scheme strings, our learners, Pipelines or scikit-learn's estimators. A dict gives them names.
    datasets : list or dict
        Paths, Datasets, or DataFrames with the class last. A dict gives them names.
    runs, folds, first_run : int
        How many cross-validations, of how many folds, and the number of the first.
    regression : bool, optional
        Whether scheme strings predict numbers. By default they do unless the classes look like labels.
    percent : float, optional
        In place of folds, each run is the Experimenter's stratified split, which trains on this share.
    keep_order : bool
        With `percent`: one run, which trains on the first rows.
    groups, time : str, optional
        A column, which is no feature, by whose values rows stay in one fold; or by which each fold is
        tested on later rows than it trains on, in one run.
    positive : label or list of labels, optional
        The classes that figures such as `false_positive_rate` are about. By default they are the attacks
        of intrusion data, and else the first class, as in the Experimenter.
    engine : "auto", "accelerated" or "weka"
        As for `cross_validate`. Times compare only within one engine, so give "weka" to compare them.

    Attributes
    ----------
    positive : dict
        By data set, the positive classes in use.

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
        percent: float | None = None,
        keep_order: bool = False,
        groups: str | None = None,
        time: str | None = None,
        positive: Any = None,
        engine: str = "auto",
    ) -> None:
        require_count("The number of runs", runs)
        if sum(way is not None for way in (percent, groups, time)) > 1:
            raise SettingError("Give only one of percent, groups and time.")
        if keep_order and percent is None:
            raise SettingError("keep_order applies only to a percentage split.")
        # A split without chance would only repeat itself, and the t-test would take that for evidence.
        self.runs: range = range(first_run, first_run + (1 if keep_order or time else runs))
        self.folds: int = folds if percent is None else 1
        self.percent, self.keep_order, self.groups, self.time, self.engine = percent, keep_order, groups, time, engine
        sources = _named(datasets, "data set", _dataset_name)
        self.datasets: dict[str, Dataset] = {name: _dataset(source) for name, source in sources.items()}
        self.schemes: dict[str, Any] = _named(schemes, "scheme", _scheme_name)
        kinds = {predicts_numbers(model) for model in self.schemes.values() if not isinstance(model, str)}
        if regression is not None:
            kinds.add(regression)
        if len(kinds) > 1:
            raise SettingError("An experiment is either classification or regression. Run one for each.")
        self.regression: bool = kinds.pop() if kinds else any(data.is_regression for data in self.datasets.values())
        self._rows: dict[str, Examples] = {}
        self._groups: dict[str, Any] = {}
        self.positive: dict[str, list[Any]] = {}
        for name, data in self.datasets.items():
            with _about(name):
                table, self._groups[name] = without_groups(data, groups or time)
                table = table.for_task(regression) if regression is False else table
                self._rows[name] = rows = Examples.of(table, regression=self.regression)
                if not self.regression:
                    labels = list(rows.target.require_labels())
                    named = (attack_labels(labels) or labels[:1]) if positive is None else positive
                    found = rows.target.positives(named, None) if len(labels) > 1 else [0]
                    self.positive[name] = [labels[position] for position in found]

    @property
    def metrics(self) -> list[str]:
        """The figures that the results will have, apart from a model's own, such as `measuretreesize`."""
        ours = () if self.regression else _our_metrics()
        return [name.lower() for name in (*figure_names(regression=self.regression), *ours, *_TIMES)]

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
        engines: _Engines = {}
        cells: list[_Cell] = []
        for dataset, rows in self._rows.items():
            with _about(dataset):
                grid = Grid(rows, rows, [fold for run in self.runs for fold in self._folds(dataset, run)])
            positive = list(map(rows.target.position, self.positive.get(dataset, ())))
            for scheme, model in self.schemes.items():
                with _about(f"{scheme} on {dataset}"):
                    engines[dataset, scheme] = choose_engine(model, grid, self.engine)
                for position, (run, fold) in enumerate(itertools.product(self.runs, range(1, self.folds + 1))):
                    cells.append(_Cell(dataset, scheme, run, fold, position, positive))
        # Each pair's first fold goes first, so a scheme that can't take a data set fails at once.
        order = sorted(range(len(cells)), key=lambda at: cells[at].position)
        records = {}
        for at, record in zip(
            order, Workers(engines, n_jobs, client).map(_record, map(cells.__getitem__, order)), strict=True
        ):
            records[at] = record
            if progress:
                progress(len(records), len(cells))
        return ExperimentResult(pd.DataFrame([records[at] for at in range(len(cells))]), keys, self.positive)

    def _folds(self, dataset: str, run: int) -> list[Fold]:
        rows, groups = self._rows[dataset], self._groups[dataset]
        if self.percent is None:
            return cut(rows.X, rows.y, ForwardInTime(self.folds) if self.time else None, groups, self.folds, run)
        if self.keep_order:
            return [percentage_rows(len(rows), self.percent, run, keep_order=True)]
        return [experimenter_split(rows.y, self.percent, run)]


@contextlib.contextmanager
def _about(subject: str) -> Iterator[None]:
    try:
        yield
    except (DataError, SettingError, WekaError) as error:
        raise type(error)(f"{subject}: {error}") from error


def _our_metrics() -> list[str]:
    return [name for name in METRICS if name != "cost"]


def _record(engines: _Engines, cell: _Cell) -> dict[str, Any]:
    """One fold's figures, under the Experimenter's names, and our own metrics."""
    engine = engines[cell.dataset, cell.scheme]
    with _about(f"{cell.scheme} on {cell.dataset}"):
        fold = try_fold(engine, cell.position)
    target, tested = engine.grid.target.attribute, fold.tested
    report = report_on(target, [tested])
    by_class, ours = report.per_class, {}
    if target.labels:
        predictions = Predictions(
            target.labels, as_codes(tested.actual), tested.weights, as_codes(tested.predicted)[None],
            tested.distributions[None], cell.positive,
        )  # fmt: skip
        ours = {name: float(METRICS[name].compute(predictions)[0]) for name in _our_metrics()}
    if len(cell.positive) > 1:
        by_class = report_on(
            Attribute(target.name, "nominal", ("yes", "no")), [_as_two(tested, cell.positive)]
        ).per_class
    return {
        **{key: getattr(cell, key) for key in ("dataset", "scheme", "run", "fold")},
        "Date_time": float(f"{datetime.now():%Y%m%d.%H%M}"),
        "Number_of_training_instances": len(engine.grid.folds[cell.position][0]),
        **report.figures,
        **{name: values[cell.positive[0] if len(cell.positive) == 1 else 0] for name, values in by_class.items()},
        **ours,
        **dict(zip(_TIMES, (fold.train_seconds, fold.test_seconds), strict=True)),
        **fold.measures,
        "Engine": engine.name,
    }


def _as_two(tested: Tested, positive: list[int]) -> Tested:
    """The positive classes as the first of two, so that one attack taken for another counts as detected."""
    is_positive = np.isin(np.arange(tested.distributions.shape[1]), positive)
    shares = np.column_stack([tested.distributions[:, side].sum(axis=1) for side in (is_positive, ~is_positive)])
    sides = np.append(~is_positive, np.nan)
    actual, predicted = (sides[as_codes(classes)] for classes in (tested.actual, tested.predicted))
    return replace(tested, prior=None, actual=actual, predicted=predicted, distributions=shares)


def _scheme_keys(models: Mapping[str, Any]) -> dict[str, tuple[str, str, str]]:
    """The class, options and version by which the Experimenter knows each scheme."""
    keys: dict[str, tuple[str, str, str]] = {}
    for name, model in models.items():
        if scheme := scheme_of(model):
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
    if not _is_path(source):
        return as_dataset(source)
    from wekabridge.preprocessing import without_infinity

    return without_infinity(read(source))  # As the commands take a file.


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)
