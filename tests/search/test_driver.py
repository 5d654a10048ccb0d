from dataclasses import dataclass

import numpy as np
import pytest

from tests.search.objectives import N_FEATURES, Recorder, linear
from wekabridge import DataError, SettingError
from wekabridge.selection.search import GA, Limits, Random, Search, run_search


@dataclass(frozen=True)
class Scripted(Search):
    """Proposes the given batches, each written like "110 011"."""

    batches: tuple

    def propose(self, space, rng):
        for batch in self.batches:
            yield np.array([[bit == "1" for bit in mask] for mask in batch.split()])

    def planned_evaluations(self, n_features):
        return sum(len(batch.split()) for batch in self.batches)

    def with_budget(self, evaluations):
        return self


def constant(masks):
    return np.full(len(masks), 0.8)


def test_ties_go_to_the_smaller_subset_then_the_earlier():
    result = run_search(Scripted(("1110 0110", "1100 0011")), constant, 4, seed=0)
    assert result.mask.tolist() == [False, True, True, False]


def test_the_size_penalty_counts_kept_features_and_leaves_the_score_alone():
    def score(masks):
        return 0.7 + 0.01 * masks.sum(axis=1)

    result = run_search(Scripted(("111 100",)), score, 4, seed=0, limits=Limits(keep=[1]), size_penalty=0.1)
    assert result.mask.tolist() == [True, True, False, False]
    assert (result.score, result.fitness) == pytest.approx((0.72, 0.9 * 0.72 + 0.1 * 0.5))


def test_an_empty_mask_is_repaired():
    assert run_search(Scripted(("0000",)), constant, 4, seed=0).mask.sum() == 1


def test_repeats_count_as_evaluations_but_are_not_scored():
    score, shown = Recorder(constant), []
    search = Scripted(("10 10 01", "01 10", "11 10"))
    result = run_search(search, score, 2, seed=0, progress=lambda *counts: shown.append(counts))
    assert [len(batch) for batch in score.batches] == [2, 1]
    assert (result.evaluations, result.distinct) == (7, 3)
    assert shown == [(3, 7), (5, 7), (7, 7)]


def test_patience_restarts_with_each_better_subset():
    search = Scripted(("111", "111", "110", "011", "101", "100"))
    result = run_search(search, constant, 3, seed=0, limits=Limits(patience=2))
    assert (result.evaluations, result.stopped_by) == (5, "patience")


def test_time_stops_a_search_after_a_whole_batch():
    result = run_search(GA(population=10), linear, N_FEATURES, seed=0, limits=Limits(seconds=1e-12))
    assert (result.evaluations, result.stopped_by) == (10, "seconds")


def test_seeds_differ():
    first, second = Recorder(), Recorder()
    for seed, score in enumerate([first, second]):
        run_search(Random(10), score, N_FEATURES, seed=seed)
    assert not np.array_equal(first.masks, second.masks)


@pytest.mark.parametrize("failure", [np.nan, np.inf, -np.inf])
def test_it_is_an_error_if_every_subset_fails(failure):
    with pytest.raises(DataError, match="failed on all"):
        run_search(GA(4, 2), lambda masks: np.full(len(masks), failure), 5, seed=0)


def test_a_score_function_must_answer_for_each_mask():
    with pytest.raises(SettingError, match="one number for each mask"):
        run_search(GA(), lambda masks: 0.5, 5, seed=0)


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"min_features": 0}, "min_features is 0"),
        ({"min_features": 6}, "only 5 features"),
        ({"min_features": 3, "max_features": 2}, "Raise max_features"),
        ({"keep": [0, 1], "max_features": 1}, "2 features are always kept"),
        ({"keep": [5]}, "from 0 to 4"),
        ({"keep": [-1]}, "position in keep is -1"),
        ({"keep": [True, False]}, "position in keep is True"),
        ({"keep": ["duration"]}, "position in keep is 'duration'"),
        ({"seconds": 0}, "seconds is 0"),
        ({"evaluations": 2.5}, "evaluations is 2.5"),
    ],
)
def test_impossible_limits_are_refused(limits, message):
    with pytest.raises(SettingError, match=message):
        run_search(GA(), constant, 5, seed=0, limits=Limits(**limits))


def test_a_class_in_place_of_a_search_is_refused():
    with pytest.raises(SettingError, match="search object"):
        run_search(GA, constant, 5, seed=0)
