import numpy as np
import pandas as pd
import pytest

from wekabridge import DataError, SettingError
from wekabridge.selection.aggregation import borda, borda_table, consensus, intersection, stability


def ranking(order, name=None):
    return pd.Series(np.linspace(1, 0, len(order)), index=list(order), name=name)


THREE = {"x": ranking("abcde"), "y": ranking("cbeda"), "z": ranking("bdcae")}


def test_borda_matches_the_tennessee_capital_election():
    # The textbook example of Memphis, Nashville, Chattanooga and Knoxville, with 100 voters.
    ballots = {"MNCK": 42, "NCKM": 26, "CKNM": 15, "KCNM": 17}
    result = borda([ranking(order) for order, voters in ballots.items() for _ in range(voters)])
    assert list(result.items()) == [("N", 194), ("C", 173), ("M", 126), ("K", 107)]


def test_the_table_shows_ranks_and_points():
    table = borda_table(THREE)
    assert list(table.columns) == ["x", "y", "z", "borda"]
    assert list(table.itertuples(name=None)) == [
        ("b", 2, 2, 1, 10),
        ("c", 3, 1, 3, 8),
        ("a", 1, 5, 4, 5),
        ("d", 4, 4, 2, 5),
        ("e", 5, 3, 5, 2),
    ]


def test_rankings_with_one_name_each_get_a_vote():
    assert borda([ranking("ab", "r"), ranking("ba", "r"), ranking("ba", "borda")]).to_dict() == {
        "b": 2,
        "a": 1,
    }


@pytest.mark.parametrize(("votes", "expected"), [(1, "bcad"), (2, "b"), (None, "b"), (3, "b")])
def test_consensus_counts_votes(votes, expected):
    assert consensus(THREE, top=2, votes=votes) == list(expected)


def test_consensus_may_be_empty_or_everything():
    assert consensus(THREE, top=1) == []
    assert len(consensus(THREE, top=30)) == 5
    with pytest.raises(SettingError, match="only 3 rankings"):
        consensus(THREE, top=2, votes=4)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (ranking("ab"), "ranks 'c'"),
        (ranking("abcd"), "ranks 'd'"),
        (ranking("abca"), "'a' twice"),
        (ranking("abc")[::-1], "don't fall"),
        (pd.Series({"a": 1, "b": np.nan, "c": 0}), "missing"),
    ],
)
def test_doubtful_rankings_are_refused(other, message):
    with pytest.raises(DataError, match=message):
        borda([ranking("abc"), other])


@pytest.mark.parametrize("rankings", [[], ranking("abc"), [["a", "b"]]])
def test_only_a_collection_of_rankings_is_accepted(rankings):
    with pytest.raises(SettingError, match="list or dict"):
        borda(rankings)


def test_intersection_takes_names_rankings_and_named_masks():
    flags = pd.Series({"a": False, "b": True, "c": True, "d": True})
    assert intersection(ranking("dcab").head(3), np.array(list("abcd")), flags) == ["d", "c"]


@pytest.mark.parametrize("subsets", [([["a"], ["a"]],), ("ab", "bc"), ([True, False], [False, True])])
def test_intersection_refuses_what_is_not_names(subsets):
    with pytest.raises(SettingError, match="list of feature names"):
        intersection(*subsets)


def test_stability_equals_kunchevas_index_for_subsets_of_one_size():
    # Nogueira et al. prove this equality. Kuncheva's is the mean over pairs of (r d - k^2) / (k (d - k)).
    d, k = 20, 6
    masks = (np.random.default_rng(0).random((8, d)) + np.arange(d) / d).argsort().argsort() < k
    shared = (masks.astype(int) @ masks.T)[np.triu_indices(8, 1)]
    assert stability(masks) == pytest.approx(np.mean((shared * d - k * k) / (k * (d - k))))


def test_stability_at_its_extremes():
    assert stability([[1, 0, 1]] * 3) == stability([[1, 1]] * 2) == 1
    assert stability([[1, 0], [0, 1]]) == -1


@pytest.mark.parametrize("masks", [[[1, 0]], [1, 0], [[0, 2], [1, 3]]])
def test_stability_needs_several_masks(masks):
    with pytest.raises(DataError, match="two or more runs"):
        stability(masks)
