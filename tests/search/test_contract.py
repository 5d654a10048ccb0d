"""What every search promises."""

import dataclasses
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.search.objectives import N_FEATURES, WORTH, Recorder, assert_same_result, failing, linear
from wekabridge import SettingError
from wekabridge.selection.search import GA, GOA, SEARCHES, Limits, run_search

VARIANTS = {name: search() for name, search in SEARCHES.items()} | {
    "ga-block": GA(population=7, elite=0, crossover_kind="block"),
    "ga-one-point": GA(population=8, elite=3, crossover_kind="one-point"),
    "goa-plain": GOA(rule="threshold", mutation=0, tournament=None, local_search=0),
    "goa-s-shaped": GOA(agents=5, rule="s-shaped", local_search=1),
}
QUICK = {name: search.with_budget(200) for name, search in VARIANTS.items()}
every_search = pytest.mark.parametrize("search", QUICK.values(), ids=QUICK)


@every_search
def test_the_result_is_the_best_subset_scored_and_none_is_scored_twice(search):
    score = Recorder()
    result = run_search(search, score, N_FEATURES, seed=0)
    assert result.score == result.fitness == linear(score.masks).max() == linear(result.mask[None])[0]
    assert result.distinct == len(score.masks) == len(np.unique(score.masks, axis=0))
    assert score.masks.any(axis=1).all()
    assert result.evaluations <= search.planned_evaluations(N_FEATURES) <= 200
    assert result.stopped_by == "finished"
    assert result.history.fitness.is_monotonic_increasing
    assert result.history.iloc[-1].tolist() == [result.evaluations, result.fitness]
    sizes = score.masks.sum(axis=1)
    assert result.best_by_size["size"].tolist() == sorted(set(sizes))
    for size, best, mask in result.best_by_size.to_numpy():
        assert mask.sum() == size
        assert best == linear(score.masks[sizes == size]).max() == linear(mask[None])[0]


@every_search
def test_a_seed_repeats_also_through_pickle(search):
    first = run_search(search, linear, N_FEATURES, seed=3)
    again = run_search(pickle.loads(pickle.dumps(search)), linear, N_FEATURES, seed=3)
    assert_same_result(pickle.loads(pickle.dumps(again)), first)


@every_search
def test_a_failure_is_reported_and_never_wins(search):
    score = Recorder(failing)
    result = run_search(search, score, N_FEATURES, seed=0)
    assert result.failures == score.masks[:, WORTH.argmax()].sum() > 0
    assert result.failed_masks[:, WORTH.argmax()].all()
    assert result.score == np.nanmax(failing(score.masks))
    assert result.best_by_size.score.notna().all()


@every_search
@pytest.mark.parametrize("budget", [1, 45])
def test_a_limit_on_evaluations_is_exact(search, budget):
    result = run_search(search, linear, N_FEATURES, seed=0, limits=Limits(evaluations=budget))
    assert (result.evaluations, result.stopped_by) == (budget, "evaluations")


@every_search
@given(data=st.data())
def test_any_limits_are_respected(search, data):
    n_features = data.draw(st.integers(1, 7))
    keep = data.draw(st.lists(st.integers(0, n_features - 1), unique=True))
    smallest = data.draw(st.integers(1, n_features))
    largest = data.draw(st.integers(max(smallest, len(keep)), n_features + 1))
    evaluations, patience = (data.draw(st.none() | st.integers(1, most)) for most in (40, 2))
    limits = Limits(smallest, largest, keep, evaluations=evaluations, patience=patience)

    def score(masks):
        assert masks[:, keep].all()
        assert masks.any(axis=1).all()
        assert search.stepwise or set(masks.sum(axis=1)) <= set(range(smallest, largest + 1))
        return masks @ WORTH[:n_features]

    small = search.with_budget(data.draw(st.integers(1, 90)))
    result = run_search(small, score, n_features, seed=0, limits=limits)
    assert smallest <= result.mask.sum() <= largest
    assert result.best_by_size["size"].between(smallest, largest).all()


@every_search
def test_a_budget_only_ever_cuts(search):
    assert search.with_budget(10**6).planned_evaluations(78) == search.planned_evaluations(78)
    with pytest.raises(SettingError, match="evaluations is 0"):
        search.with_budget(0)


@every_search
@pytest.mark.parametrize("bad", [-1, float("nan"), "many"])
def test_every_setting_is_checked(search, bad):
    for field in dataclasses.fields(search):
        with pytest.raises(SettingError, match=f"{field.name} is {bad!r}"):
            dataclasses.replace(search, **{field.name: bad})
