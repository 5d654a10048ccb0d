"""An experiment's results: Weka's corrected paired t-test on them, and the file for the Analyse tab."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import permutations
from numbers import Real
from typing import Any

import pandas as pd

from wekabridge.bridge.analysis import analysis_text
from wekabridge.bridge.experiment import corrected_t_test
from wekabridge.data import Dataset, label_text
from wekabridge.errors import DataError, SettingError
from wekabridge.evaluation.metrics import METRICS
from wekabridge.io import read, write

_KEYS = ["dataset", "scheme", "run", "fold"]
_SCHEME_KEYS = ["Key_Scheme", "Key_Scheme_options", "Key_Scheme_version_ID"]
_SIZES = ["number_of_testing_instances", "number_of_training_instances"]
# The Experimenter's figures with these words in their names are better when lower.
_FAULTS = (
    "error", "incorrect", "unclassified", "false_", "time", "scheme_entropy", "size", "measurenum", "measureoutofbag",
)  # fmt: skip
# Figures whose names start so are about the positive class.
_OF_ONE_CLASS = (
    "true_", "false_", "num_true", "num_false", "ir_", "f_measure", "matthews", "area_under", "detection_rate",
)  # fmt: skip


class ExperimentResult:
    """What `Experiment.run` found, or what `ExperimentResult.load` read.

    Attributes
    ----------
    table : DataFrame
        One row for each `dataset`, `scheme`, `run` and `fold`, with the Experimenter's figures under its
        names in lower case, and our own metrics, such as `macro_f1`.
    positive : dict
        By data set, the classes that figures such as `false_positive_rate` are about. A file doesn't record them.
    """

    def __init__(
        self,
        records: pd.DataFrame,
        scheme_keys: Mapping[str, tuple[str, ...]],
        positives: Mapping[str, Sequence[Any]] | None = None,
    ) -> None:
        self._records = records
        self._scheme_keys = scheme_keys
        self.table = records.rename(columns=str.lower)
        self.positive = dict(positives or {})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> ExperimentResult:
        """Read the .arff or .csv file of results that the Experimenter, or `save`, wrote at `path`."""
        frame = read(path).frame
        if absent := [name for name in ("Key_Dataset", "Key_Run", *_SCHEME_KEYS) if name not in frame]:
            raise DataError(f"{path} holds no results of an experiment: it has no column {absent[0]}.")
        keys = frame.filter(regex="^Key_").astype(object).fillna("").map(lambda cell: label_text(cell).strip("'"))
        schemes = list(keys[_SCHEME_KEYS].itertuples(index=False, name=None))
        names = _short_names(list(dict.fromkeys(schemes)))
        try:
            runs, folds = (keys[name].astype(int) if name in keys else 1 for name in ("Key_Run", "Key_Fold"))
        except ValueError as error:
            raise DataError(f"{path} has a run or a fold that is not a number ({error}).") from error
        cells = pd.DataFrame(dict(zip(_KEYS, (keys["Key_Dataset"], map(names.get, schemes), runs, folds), strict=True)))
        if cells.duplicated().any() or cells.empty:
            raise DataError(f"{path} must hold each run and fold once for each scheme and data set.")
        records = pd.concat([cells, frame.drop(columns=keys.columns).select_dtypes("number")], axis="columns")
        return cls(records, {name: key for key, name in names.items()})

    @property
    def default_metric(self) -> str:
        """What the Analyse tab compares at first."""
        return "percent_correct" if "percent_correct" in self.table else "root_relative_squared_error"

    def compare(
        self, metric: str | None = None, *, baseline: str | None = None, significance: float = 0.05
    ) -> pd.DataFrame:
        """Test each scheme's `metric` against that of the `baseline`, by default the first, at this `significance`.

        The rows are data sets and schemes. The columns are the metric's `mean` and `std`, the two-sided
        `p_value`, and the `verdict`: "better", "worse", "same" (no significant difference) or "baseline".
        Lower is better for errors, false rates, times and sizes.

        `folds` counts the folds in which the metric is defined, and ``attrs["notes"]`` says where that isn't all.
        The test is of those that both schemes have; with fewer than two, the verdict is "unknown". A figure of
        one class has a column `positive`, which names it.
        """
        metric, baseline = self._checked(metric, baseline, significance)
        rows, notes = [], []
        for dataset, by_scheme in self._by_dataset(metric):
            for scheme, own in by_scheme.items():
                values, base = own[metric], by_scheme.get(baseline, own[:0])
                test = (float("nan"), "baseline") if own is base else _test(own, base, metric, significance)
                rows.append((dataset, scheme, values.mean(), values.std(), *test, values.count()))
                if values.hasnans:
                    notes.append(
                        f"{metric} is defined in only {values.count()} of {len(values)} folds for {scheme} on "
                        f"{dataset}. Its mean and its test are of those folds."
                    )
        if notes and any(word in metric for word in ("f_measure", "precision")) and "macro_f1" in self.table:
            notes.append("macro_f1 is defined in every fold.")
        table = pd.DataFrame(rows, columns=["dataset", "scheme", "mean", "std", "p_value", "verdict", "folds"])
        if self.positive and metric.startswith(_OF_ONE_CLASS):
            table["positive"] = [", ".join(map(label_text, self.positive[name])) for name in table["dataset"]]
        table = table.set_index(_KEYS[:2])
        table.attrs["notes"] = notes
        return table

    def wins(self, metric: str | None = None, *, significance: float = 0.05) -> pd.DataFrame:
        """The Analyse tab's ranking, best first: each scheme's significant `wins` and `losses`, and their `balance`.

        They are counted against every other scheme on every data set. `metric` and `significance` are as for `compare`.
        """
        metric, _ = self._checked(metric, None, significance)
        counts = pd.DataFrame(0, pd.Index(list(self._scheme_keys), name="scheme"), ["wins", "losses"])
        for _, by_scheme in self._by_dataset(metric):
            for one, other in permutations(by_scheme, 2):
                if _test(by_scheme[one], by_scheme[other], metric, significance)[1] == "better":
                    counts["wins"] += counts.index == one
                    counts["losses"] += counts.index == other
        counts["balance"] = counts["wins"] - counts["losses"]
        return counts.sort_values("balance", ascending=False, kind="stable")

    def to_text(self, metric: str | None = None, *, baseline: str | None = None, significance: float = 0.05) -> str:
        """The Analyse tab's own table, in which `v` and `*` mean significantly higher and lower than the baseline.

        `metric`, `baseline` and `significance` are as for `compare`.
        """
        metric, baseline = self._checked(metric, baseline, significance)
        column = next(name for name in self._records if str(name).lower() == metric)
        return analysis_text(self._as_weka_has_it(), str(column), list(self._scheme_keys).index(baseline), significance)

    @staticmethod
    def formatted(comparison: pd.DataFrame, metric: str) -> pd.DataFrame:
        """A `comparison` from `compare` for showing: with its keys as columns, and the `metric` in its own format."""
        table = comparison.reset_index()
        if known := METRICS.get(metric.lower()):
            table[["mean", "std"]] = table[["mean", "std"]].map(known.format, na_action="ignore")
        return table if comparison.attrs["notes"] else table.drop(columns="folds")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the results to `path` as the Experimenter does. Its Analyse tab opens an .arff file."""
        write(self._as_weka_has_it(), path)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        datasets, schemes = self.table["dataset"].nunique(), len(self._scheme_keys)
        return f"<ExperimentResult: {schemes} schemes on {datasets} data sets, {len(self.table):,} folds in all>"

    def _repr_html_(self) -> str:
        table = self.compare()
        notes = "".join(f"<p>{escape(note)}</p>" for note in table.attrs["notes"])
        means = table.to_html(float_format="{:.4f}".format, na_rep="")
        return f"<p><b>{self.default_metric}</b>, corrected t-test at 0.05</p>{means}{notes}{self.wins().to_html()}"

    def _checked(self, metric: str | None, baseline: str | None, significance: float) -> tuple[str, str]:
        metric = (metric or self.default_metric).lower()
        require_metric(metric, self.table.drop(columns=_KEYS).select_dtypes("number").columns.tolist())
        if is_time(metric) and "engine" in self.table and self.table.groupby("dataset")["engine"].nunique().max() > 1:
            raise SettingError("The schemes ran on different engines, whose times don't compare. Give engine='weka'.")
        baseline = next(iter(self._scheme_keys)) if baseline is None else baseline
        if baseline not in self._scheme_keys:
            raise SettingError(f"The baseline {baseline!r} is none of the schemes {list(self._scheme_keys)}.")
        require_significance(significance)
        if absent := [name for name in _SIZES if name not in self.table]:
            raise DataError(f"The results lack the column {absent[0]}, which the corrected t-test needs.")
        return metric, baseline

    def _by_dataset(self, metric: str) -> Iterator[tuple[Any, dict[Any, pd.DataFrame]]]:
        """Each data set's results by scheme, indexed by run and fold."""
        needed = self.table[list(dict.fromkeys([*_KEYS, *_SIZES, metric]))].set_index(["run", "fold"])
        for dataset, rows in needed.groupby("dataset", sort=False):
            yield dataset, dict(list(rows.groupby("scheme", sort=False)))

    def _as_weka_has_it(self) -> Dataset:
        records = self._records
        keys = pd.DataFrame([self._scheme_keys[name] for name in records["scheme"]], columns=_SCHEME_KEYS)
        for position, name in enumerate(("dataset", "run", "fold")):
            keys.insert(position, f"Key_{name.title()}", records[name].astype(str))
        # The Experimenter sorts by a label's position, which must not put run 10 before run 2.
        nominal = pd.DataFrame({name: pd.Categorical(cells, cells.unique()) for name, cells in keys.items()})
        frame = pd.concat([nominal, records.drop(columns=_KEYS)], axis="columns")
        return Dataset(frame, relation="InstanceResultListener")


def require_metric(metric: str, known: list[str]) -> None:
    if metric.lower() not in known:
        near = difflib.get_close_matches(metric.lower(), known, cutoff=0.7) or known
        raise SettingError(f"There is no metric {metric!r}. Use one of {', '.join(near)}.")


def require_significance(level: float) -> None:
    if not isinstance(level, Real) or not 0 < level < 1:
        raise SettingError(f"The significance is {level!r}. Give a level between 0 and 1, such as 0.05.")


def is_time(metric: str) -> bool:
    return metric.lower().startswith("elapsed_time")


def _test(own: pd.DataFrame, base: pd.DataFrame, metric: str, significance: float) -> tuple[float, str]:
    x, y = own[metric].dropna().align(base[metric].dropna(), join="inner")
    if len(x) < 2:
        return float("nan"), "unknown"
    tested, trained = base[_SIZES].sum()
    probability, sign = corrected_t_test(x.to_numpy(float), y.to_numpy(float), tested / trained, significance)
    higher_is_better = METRICS[metric].greater_is_better if metric in METRICS else not any(w in metric for w in _FAULTS)
    return probability, {1: "better", 0: "same", -1: "worse"}[sign if higher_is_better else -sign]


def _short_names(keys: list[tuple[str, ...]]) -> dict[tuple[str, ...], str]:
    """Each scheme's class without its package, with as much more of its key as tells it from the others."""
    for length in (1, 2, 3):
        names = {key: " ".join([key[0].rpartition(".")[2], *key[1:length]]).strip() for key in keys}
        if len(set(names.values())) == len(keys):
            return names
    return {key: " ".join(key) for key in keys}
