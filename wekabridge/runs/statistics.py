"""Tests of significance between methods, after Demšar (2006) and Nadeau and Bengio (2003)."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from wekabridge.data import Floats

ALPHA = 0.05
FEWEST_FOR_FRIEDMAN = 5  # With fewer data sets, its chi-square approximation is poor.
FEWEST_FOR_WILCOXON = 6  # With fewer, even a win on every data set isn't significant at 5%.


class Friedman(NamedTuple):
    """Mean ranks, 1 for best. Two differ by Nemenyi's test if they are `critical_difference` apart."""

    ranks: "pd.Series[float]"
    statistic: float
    p_value: float
    critical_difference: float


def friedman(scores: pd.DataFrame) -> Friedman:
    """Friedman's test, corrected for ties, on data sets by methods, where higher is better.

    With too few data sets, the statistic and its p-value are NaN.
    """
    ranks, (sets, methods) = scores.round(12).rank(axis="columns", ascending=False), scores.shape
    centred = ranks - (methods + 1) / 2
    variation = (centred**2).to_numpy().sum()
    statistic = (methods - 1) * (centred.sum() ** 2).sum() / variation if variation else 0.0
    statistic = statistic if sets >= FEWEST_FOR_FRIEDMAN else math.nan
    reach = stats.studentized_range.ppf(1 - ALPHA, methods, np.inf) * math.sqrt(methods * (methods + 1) / (12 * sets))
    return Friedman(ranks.mean().sort_values(kind="stable"), statistic, stats.chi2.sf(statistic, methods - 1), reach)


def wilcoxon_holm(scores: pd.DataFrame) -> pd.DataFrame:
    """For each pair of methods, on how many data sets the first is higher, and the signed-rank test's p-value."""
    rows = []
    for one, other in itertools.combinations(scores.columns, 2):
        gaps = (scores[one] - scores[other]).round(12).to_numpy()
        p_value = stats.wilcoxon(gaps[gaps != 0]).pvalue if gaps.any() else 1.0
        counts = {"better": (gaps > 0).sum(), "equal": (gaps == 0).sum(), "worse": (gaps < 0).sum()}
        rows.append(
            {
                "selector": one,
                "against": other,
                **counts,
                "p": p_value if len(gaps) >= FEWEST_FOR_WILCOXON else math.nan,
            }
        )
    table = pd.DataFrame(rows)
    return table.assign(p_holm=holm(table["p"]))


def holm(p_values: Any) -> Floats:
    """P-values adjusted for their number, by Holm's steps. NaN stands for no test."""
    raw = np.asarray(p_values, dtype=float)
    order = np.argsort(raw)
    adjusted = np.empty_like(raw)
    factors = np.count_nonzero(~np.isnan(raw)) - np.arange(len(raw))
    adjusted[order] = np.minimum(np.maximum.accumulate(raw[order] * factors), 1)
    return adjusted


def corrected_t_test(differences: Any, test_to_train: float) -> tuple[float, float, float]:
    """The p-value and the 95% interval of a mean difference over resamplings, whose training rows overlap."""
    gaps = np.asarray(differences, dtype=float)
    if len(gaps) < 2:
        return math.nan, math.nan, math.nan
    mean, error = gaps.mean(), math.sqrt((1 / len(gaps) + test_to_train) * gaps.var(ddof=1))
    p_value = 2 * stats.t.sf(abs(mean) / error, len(gaps) - 1) if error else float(mean == 0)
    reach = stats.t.ppf(1 - ALPHA / 2, len(gaps) - 1) * error
    return p_value, mean - reach, mean + reach
