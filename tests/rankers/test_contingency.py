"""Our rankers, against examples worked without them, SciPy, scikit-learn and Weka."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import mutual_info_score

from wekabridge.selection.aggregation import borda
from wekabridge.selection.rankers import Contingency, chi_square, contingency, correlation_filter, rank, rank_several

OURS = ["fcbf", "mrmr", "mutual-information", "chi-square"]


def spelt(**columns):
    return pd.DataFrame({name: list(cells) for name, cells in columns.items()})


# The class is two independent bits, `high` and `low`, so it has 2 bits of entropy. `copy` repeats
# `high`. `third` is a third independent bit. `mixed` is `low` and `third` together.
BITS = spelt(third="01010101", flat="00000000", high="00001111", copy="11110000", mixed="01230123", low="00110011")
BITS_CLASS = list("aabbccdd")


def test_mutual_information_of_independent_bits():
    ranking = rank(BITS, BITS_CLASS, "mutual-information")
    assert list(ranking.items()) == [
        ("high", 1),
        ("copy", 1),
        ("mixed", 1),
        ("low", 1),
        ("third", 0),
        ("flat", 0),
    ]


def test_fcbf_of_independent_bits():
    # SU with the class is 2*1/(1+2) for high, copy and low, and 2*1/(2+2) for mixed. high removes copy
    # (SU 1) and the useless; low removes mixed (SU 2/3 >= 1/2).
    counts = Contingency(BITS, BITS_CLASS)
    assert counts.fcbf().redundant_with.dropna().to_dict() == {
        "third": "high", "flat": "high", "copy": "high", "mixed": "low",
    }  # fmt: skip
    ranking = counts.rank("fcbf")
    assert list(ranking.index) == ["high", "low", "copy", "mixed", "third", "flat"]
    assert ranking.tolist() == pytest.approx([2 / 3, 2 / 3, 2 / 3 - 1, 1 / 2 - 1, -1, -1])


def test_mrmr_of_independent_bits():
    # high (1); mixed (1 - 0); copy (1 - 1/2), tied with low but earlier; low (1 - 1/3); third (0 - 1/4).
    # flat's 0 - 0 would beat that, but a constant goes last.
    counts = Contingency(BITS, BITS_CLASS)
    table = counts.mrmr().sort_values("place")
    assert list(table.index) == list(counts.rank("mrmr").index) == ["high", "mixed", "copy", "low", "third", "flat"]
    assert table.redundancy.tolist() == pytest.approx([0, 0, 1 / 2, 1 / 3, 1 / 4, 0])
    assert counts.rank("mrmr").tolist() == [6, 5, 4, 3, 2, 1]


def test_chi_square_of_a_two_by_two_table():
    # n (ad - bc)^2 / (product of the margins), without Yates' correction.
    X = spelt(flag="y" * 30 + "n" * 70, flat="x" * 100)
    y = ["attack"] * 20 + ["normal"] * 10 + ["attack"] * 20 + ["normal"] * 50
    statistic = 100 * (20 * 50 - 10 * 20) ** 2 / (30 * 70 * 40 * 60)
    tests = chi_square(X, y)
    assert tests.loc["flag"].tolist() == pytest.approx([statistic, 1, math.erfc(math.sqrt(statistic / 2))])
    assert tests.loc["flat"].tolist() == [0, 0, 1]


def information(first, second):
    return mutual_info_score(first, second) / math.log(2)


def uncertainty(first, second):
    return 2 * information(first, second) / (information(first, first) + information(second, second))


@given(st.integers(0, 10**6))
def test_random_tables_agree_with_scipy_and_with_the_definitions(seed):
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=150)
    codes = {
        name: np.where(rng.random(150) < rng.random(), y, rng.integers(rng.integers(2, 9), size=150)) for name in "abc"
    }
    codes["d"] = np.where(rng.random(150) < 0.7, codes["a"], rng.integers(3, size=150))
    # One label stands for missing, and another is declared but never used.
    X = pd.DataFrame(codes).apply(lambda column: pd.Categorical(column.where(column > 0), range(1, 12)))
    counts = Contingency(X, y)
    relevance = {name: information(cells, y) for name, cells in codes.items()}
    assert counts.mutual_information().to_dict() == pytest.approx(relevance, abs=1e-12)

    test = chi2_contingency(pd.crosstab(codes["d"], y), correction=False)
    assert counts.chi_square().loc["d"].tolist() == pytest.approx([test.statistic, test.dof, test.pvalue])

    order = list(counts.rank("mrmr").index)
    for place in range(1, 3):
        merit = [
            relevance[name] - np.mean([information(codes[name], codes[taken]) for taken in order[:place]])
            for name in order[place:]
        ]
        assert merit[0] == pytest.approx(max(merit), abs=1e-12)

    with_class, survivors = {name: uncertainty(cells, y) for name, cells in codes.items()}, []
    for name in sorted(codes, key=with_class.get, reverse=True):
        if all(uncertainty(codes[name], codes[kept]) < with_class[name] - 1e-8 for kept in survivors):
            survivors.append(name)
    assert list(counts.rank("fcbf").loc[lambda scores: scores > 0].index) == survivors


def test_the_discretisation_is_that_of_wekas_own_evaluators():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.05)
    counts = Contingency(X, y, n_jobs=2)
    # -M makes missing a value of its own, as it is for us.
    for ours, scheme in [
        (counts.mutual_information(), "info-gain"),
        (counts.fcbf().uncertainty, "symmetrical-uncertainty"),
    ]:
        theirs = rank(X, y, f"{scheme} -M", engine="weka")
        np.testing.assert_allclose(ours, theirs[X.columns], atol=1e-12)


def test_equal_width_bins():
    X = pd.DataFrame({"bytes": [0, 1, 2, 4, 6, 9, 10, np.nan]})
    assert chi_square(X, list("aaabbbba"), bins=2).loc["bytes"].tolist()[:2] == pytest.approx([5, 2])


@pytest.mark.parametrize("method", OURS)
def test_a_weight_is_that_many_copies(method):
    X, y = load_breast_cancer(return_X_y=True)
    X, weights = X[:, :6], np.random.default_rng(0).integers(1, 4, len(y))
    copies = rank(X.repeat(weights, axis=0), y.repeat(weights), method)
    pd.testing.assert_series_equal(rank(X, y, method, weights=weights), copies)


def test_rows_without_a_class_are_left_out_and_counted():
    padded = pd.concat([BITS, BITS.head(3)])
    ranking = rank(padded, [*BITS_CLASS, None, None, None], "chi-square")
    pd.testing.assert_series_equal(ranking, rank(BITS, BITS_CLASS, "chi-square"))
    assert ranking.attrs["notes"] == ["Rows without a class were left out: 3."]


def test_columns_with_very_many_labels_need_no_table_of_all_pairs():
    hosts = np.arange(200_000) // 20
    X = pd.DataFrame({"source": hosts, "destination": hosts // 2}).astype("category")
    assert Contingency(X, hosts % 2).mrmr().redundancy.tolist() == pytest.approx([0, math.log2(5_000)])


def test_cut_points_of_a_large_table_come_from_a_sample_but_all_rows_are_counted(monkeypatch):
    monkeypatch.setattr(contingency, "CUT_POINT_ROWS", 100)
    y = np.arange(1000) % 2
    ranking = rank(y[:, None] * 5.0, y, "chi-square", keep=["x0"])
    assert ranking["x0"] == 1000
    assert ranking.attrs["notes"] == ["Cut points were learned from a stratified sample of 100 of the 1,000 rows."]
    assert rank(y[:, None] * 5.0, y, "chi-square", keep=["x0"], sample=None).attrs["notes"] == []
    assert rank(y[:, None] * 5.0, y, "chi-square", keep=["x0"], sample=50)["x0"] == 50


def test_borda_ties_go_to_column_order():
    X = spelt(narrow="00001111", wide="01234567")
    rankings = rank_several(X, list("aaaabbbc"), ["chi-square", "fcbf"])
    assert [ranking.index[0] for ranking in rankings.values()] == ["wide", "narrow"]
    assert list(borda(rankings).items()) == [("narrow", 1), ("wide", 1)]


def test_in_the_correlation_filter_too_a_weight_is_that_many_copies():
    rng = np.random.default_rng(0)
    y, weights = rng.integers(3, size=90), rng.integers(0, 4, 90)
    X = pd.DataFrame({"size": y + rng.normal(size=90), "kind": pd.Categorical((y + rng.integers(2, size=90)) % 4)})
    copies = correlation_filter(X.loc[X.index.repeat(weights)], y.repeat(weights), redundancy=0.2)
    pd.testing.assert_frame_equal(correlation_filter(X, y, redundancy=0.2, weights=weights), copies)


def test_a_p_value_allows_for_the_choice_of_a_supervised_cut():
    X, y = pd.DataFrame({"bytes": np.arange(40.0)}), np.arange(40) >= 20
    assert chi_square(X, y).p_value["bytes"] == pytest.approx(
        39 * chi_square(X, y, bins=2).p_value["bytes"], rel=1e-9, abs=0
    )
