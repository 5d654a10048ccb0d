"""An experiment's results: Weka's corrected paired t-test on them, and the file for the Analyse tab."""

from __future__ import annotations

import difflib
import os
from collections.abc import Mapping
from numbers import Real
from typing import Any

import pandas as pd

from wekabridge.bridge.experiment import corrected_t_test
from wekabridge.data import Dataset
from wekabridge.errors import SettingError
from wekabridge.io import write

_KEYS = ["dataset", "scheme", "run", "fold"]
# Figures with these words in their names are better when lower.
_FAULTS = ("error", "incorrect", "unclassified", "false_", "time", "scheme_entropy", "size", "measurenum")


class ExperimentResult:
    """What `Experiment.run` found.

    Attributes
    ----------
    table : DataFrame
        One row for each `dataset`, `scheme`, `run` and `fold`, with the Experimenter's figures under its
        names in lower case. Those of a single class, such as `area_under_roc`, are for the first.
    """

    def __init__(self, records: pd.DataFrame, scheme_keys: Mapping[str, tuple[str, str, str]]) -> None:
        self._records = records
        self._scheme_keys = scheme_keys
        self.table = records.rename(columns=str.lower)

    @property
    def default_metric(self) -> str:
        """What the Analyse tab compares at first."""
        return "percent_correct" if "percent_correct" in self.table else "root_relative_squared_error"

    def compare(
        self, metric: str | None = None, *, baseline: str | None = None, significance: float = 0.05
    ) -> pd.DataFrame:
        """Test each scheme against the `baseline`, by default the first, on each data set.

        The rows are data sets and schemes. The columns are the metric's `mean` and `std` over all folds,
        the two-sided `p_value`, and the `verdict`: "better", "worse", "same" (no significant difference)
        or "baseline". Lower is better for errors, false rates, times and sizes. Where the metric is
        undefined in all folds or all but one, the verdict is "unknown".
        """
        metric = (metric or self.default_metric).lower()
        require_metric(metric, self.table.columns.drop(_KEYS).tolist())
        baseline = next(iter(self._scheme_keys)) if baseline is None else baseline
        if baseline not in self._scheme_keys:
            raise SettingError(f"The baseline {baseline!r} is none of the schemes {list(self._scheme_keys)}.")
        require_significance(significance)
        groups: dict[Any, pd.DataFrame] = dict(list(self.table.groupby(["dataset", "scheme"], sort=False)))
        rows = []
        for (dataset, scheme), own in groups.items():
            base = groups[dataset, baseline]
            test = (float("nan"), "baseline") if own is base else _test(own, base, metric, significance)
            rows.append((dataset, scheme, own[metric].mean(), own[metric].std(), *test))
        columns = ["dataset", "scheme", "mean", "std", "p_value", "verdict"]
        return pd.DataFrame(rows, columns=columns).set_index(columns[:2])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the results as the Experimenter does. Its Analyse tab opens an .arff file."""
        records = self._records
        schemes = [self._scheme_keys[name] for name in records["scheme"]]
        keys = pd.DataFrame(schemes, columns=["Key_Scheme", "Key_Scheme_options", "Key_Scheme_version_ID"])
        for position, name in enumerate(("dataset", "run", "fold")):
            keys.insert(position, f"Key_{name.title()}", records[name].astype(str))
        # The Experimenter sorts by a label's position, which must not put run 10 before run 2.
        nominal = pd.DataFrame({name: pd.Categorical(cells, cells.unique()) for name, cells in keys.items()})
        frame = pd.concat([nominal, records.drop(columns=_KEYS)], axis="columns")
        write(Dataset(frame, relation="InstanceResultListener"), path)


def require_metric(metric: str, known: list[str]) -> None:
    if metric.lower() not in known:
        near = difflib.get_close_matches(metric.lower(), known, cutoff=0.7) or known
        raise SettingError(f"There is no metric {metric!r}. Use one of {', '.join(near)}.")


def require_significance(level: float) -> None:
    if not isinstance(level, Real) or not 0 < level < 1:
        raise SettingError(f"The significance is {level!r}. Give a level between 0 and 1, such as 0.05.")


def _test(own: pd.DataFrame, base: pd.DataFrame, metric: str, significance: float) -> tuple[float, str]:
    paired = own[metric].notna().to_numpy() & base[metric].notna().to_numpy()
    if paired.sum() < 2:
        return float("nan"), "unknown"
    ratio = base["number_of_testing_instances"].sum() / base["number_of_training_instances"].sum()
    x, y = (rows[metric].to_numpy(dtype=float)[paired] for rows in (own, base))
    probability, sign = corrected_t_test(x, y, ratio, significance)
    lower_is_better = any(word in metric for word in _FAULTS)
    return probability, {1: "better", 0: "same", -1: "worse"}[-sign if lower_is_better else sign]
