"""What plots and tables need, taken from a run, a run folder, a fitted selector or an evaluation's result."""

import os
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from wekabridge.errors import RunError, SettingError
from wekabridge.runs import Record, Study
from wekabridge.runs.record import Evaluation, Search
from wekabridge.runs.run import Recorded
from wekabridge.runs.study import open_any
from wekabridge.selection.aggregation import borda_table

RunOrPath: TypeAlias = Recorded[Any] | Record | str | os.PathLike[str]


def opened(run: RunOrPath) -> Recorded[Any]:
    if isinstance(run, Record):
        return Recorded(run)
    if not _is_run(run):
        raise SettingError(f"This needs a run or its folder, and was given a {type(run).__name__}.")
    return open_any(run)


def record_of(run: RunOrPath) -> Record:
    if not isinstance(record := opened(run).record, Record):
        raise RunError("There is nothing to plot: this is for one run, and was given a comparison.")
    return record


def study_of(run: RunOrPath) -> Study:
    if not isinstance(found := opened(run), Study):
        raise RunError("There is nothing to plot: this is for a comparison, and was given one run.")
    return found


def selected(source: Any) -> list[str]:
    return record_of(source).selected if _is_run(source) else list(source.get_feature_names_out())


def search(source: Any) -> Search:
    from wekabridge.runs.description import search_of

    if (found := record_of(source).search if _is_run(source) else search_of(source)) is None:
        raise RunError(f"There is nothing to plot: {_name(source)} has made no search.")
    return found


def ranks(source: Any) -> pd.DataFrame:
    """Each feature's rank in each ranking, and its `borda` points; best first."""
    from wekabridge.runs.description import rankings_of

    if _is_run(source):
        found, columns = (record := record_of(source)).rankings, list(record.features)
    else:
        found, columns = rankings_of(source), list(getattr(source, "feature_names_in_", ()))
    if not found:
        raise RunError(f"There is nothing to plot: {_name(source)} has ranked no features.")
    rankings = {}
    for name, scores in found.items():
        # Only the order counts, and an infinite score was saved as null.
        rankings[name] = pd.Series(-np.arange(len(scores)), index=list(scores))
        rankings[name].attrs["columns"] = [feature for feature in columns if feature in scores]
    return borda_table(rankings)


def frequencies(record: Record) -> pd.DataFrame:
    """The share of repeats and of outer folds that chose each feature; most chosen first."""
    shares = pd.DataFrame({name: spread.frequency for name, spread in record.spreads.items()})
    order = shares.sum(axis="columns").sort_values(ascending=False, kind="stable").index
    return shares.loc[order].rename_axis("feature")


def evaluations(source: Any) -> list[Evaluation]:
    """A run's with the selected and with all features, or the one of a result."""
    if not hasattr(source, "confusion"):
        return [(record := record_of(source)).test, record.baseline]
    from wekabridge.runs.trial import curve_labels, evaluation_record

    return [evaluation_record("", source, [], curve_labels(source))]


def _is_run(source: Any) -> bool:
    return isinstance(source, Recorded | Record | str | os.PathLike)


def _name(source: Any) -> str:
    return record_of(source).settings.method if _is_run(source) else f"this {type(source).__name__}"
