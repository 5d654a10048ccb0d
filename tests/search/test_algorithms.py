"""What is particular to each search."""

import math

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

from benchmarks.search_quality import PROBLEMS, best_scores, ibk
from tests.search.objectives import N_FEATURES, WORTH, Recorder, linear
from wekabridge.selection.search import (
    ACO,
    GA,
    GOA,
    GWO,
    NSGA2,
    PSO,
    WOA,
    Backward,
    Floating,
    Forward,
    Limits,
    Random,
    Space,
    run_search,
)


@pytest.mark.parametrize("problem", [problem for problem in PROBLEMS if problem is not ibk])
def test_the_defaults_clearly_beat_random_search(problem):
    by_chance = best_scores(Random(), problem, seeds=5)
    for search in (GA(), GOA(), PSO(), ACO()):
        scores = best_scores(search, problem, seeds=5)
        assert (scores > by_chance).all(), search
        assert (scores - by_chance).mean() > 0.04, search


@pytest.mark.parametrize(("search", "direction"), [(Forward(), "forward"), (Backward(), "backward")])
def test_sequential_searches_agree_with_scikit_learn(search, direction):
    X, y = load_wine(return_X_y=True)
    X, folds = X[:, :7], [(np.arange(0, len(y), 2), np.arange(1, len(y), 2))]

    def score(masks):
        return [cross_val_score(LinearRegression(), X[:, mask], y, cv=folds).mean() for mask in masks]

    ours = run_search(search, score, 7, seed=0, limits=Limits(3, 3))
    theirs = SequentialFeatureSelector(LinearRegression(), n_features_to_select=3, direction=direction, cv=folds)
    np.testing.assert_array_equal(ours.mask, theirs.fit(X, y).get_support())


@pytest.mark.parametrize("search", [Forward(), Backward()])
def test_patience_makes_a_sequential_search_stop_at_its_first_loss(search):
    result = run_search(search, linear, N_FEATURES, seed=0, limits=Limits(patience=1))
    np.testing.assert_array_equal(result.mask, WORTH > 0)
    assert result.stopped_by == "patience"


@pytest.mark.parametrize("search", [Forward(), Backward()])
def test_a_sequential_search_reaches_the_allowed_sizes_however_tight_the_limits(search):
    limits = Limits(6, 6, evaluations=3, patience=1, seconds=1e-12)
    result = run_search(search, linear, N_FEATURES, seed=0, limits=limits)
    assert set(np.flatnonzero(result.mask)) == set(WORTH.argsort()[-6:])


@pytest.mark.parametrize("search", [Forward(), Backward()])
def test_sequential_ties_favour_early_columns(search):
    result = run_search(search, lambda masks: np.zeros(len(masks)), 5, seed=0, limits=Limits(2))
    assert result.mask.tolist() == [True, True, False, False, False]


def test_forward_tries_the_kept_features_alone():
    result = run_search(Forward(), lambda masks: -masks.sum(axis=1), 5, seed=0, limits=Limits(keep=[3]))
    assert np.flatnonzero(result.mask).tolist() == [3]


def test_backward_on_a_budget_still_reaches_small_subsets():
    worth = np.where(np.arange(78) % 20, -0.01, 1.0)
    result = run_search(Backward().with_budget(400), lambda masks: masks @ worth, 78, seed=0)
    assert result.evaluations <= 400
    np.testing.assert_array_equal(result.mask, worth > 0)


def test_a_grasshoppers_step_follows_the_published_formula():
    positions = np.random.default_rng(0).random((5, 40))
    positions[4] = positions[0]
    c, expected = 0.7, np.zeros_like(positions)
    for i, own in enumerate(positions):
        for other in positions:
            if distance := math.dist(own, other):
                r = 2 + distance % 2
                expected[i] += c * c / 2 * (0.5 * math.exp(-r / 1.5) - math.exp(-r)) * (other - own) / distance
    np.testing.assert_allclose(GOA().steps(positions, c), expected, atol=1e-15)


def test_a_budget_shortens_the_grasshoppers_schedule_without_cutting_it_off(monkeypatch):
    schedule = []
    monkeypatch.setattr(GOA, "steps", lambda self, positions, c: schedule.append(c) or 0 * positions)
    run_search(GOA(agents=4).with_budget(20), linear, N_FEATURES, seed=0)
    assert schedule == pytest.approx([0.75, 0.5, 0.25, 0], abs=2e-5)


def test_local_search_stays_beside_the_best_subset():
    score = Recorder()
    run_search(GOA(iterations=2, local_search=1), score, N_FEATURES, seed=0)
    start, neighbours = score.batches
    assert set((neighbours ^ start[linear(start).argmax()]).sum(axis=1)) == {1, 2}


@pytest.mark.parametrize(("kind", "most_cuts"), [("one-point", 1), ("block", 2)])
def test_crossover_exchanges_one_run_of_features(kind, most_cuts):
    search = GA(population=200, tournament=1, crossover=1, mutation=0, elite=0, crossover_kind=kind)
    proposals = search.propose(Space(20, 0, 20), np.random.default_rng(0))
    next(proposals)
    all_or_none = np.repeat(np.arange(200)[:, None] % 2 == 0, 20, axis=1)
    children = proposals.send((all_or_none, np.zeros(200)))
    assert np.diff(children, axis=1).sum(axis=1).max() == most_cuts


@pytest.mark.parametrize("search", [GWO(), WOA(), NSGA2()], ids=repr)
def test_the_further_swarms_beat_random_search(search):
    assert (best_scores(search, PROBLEMS[0], seeds=3) > best_scores(Random(), PROBLEMS[0], seeds=3) + 0.1).all()


def test_floating_drops_a_feature_that_forward_selection_is_stuck_with():
    def score(masks):  # The first is the best alone, but the second and third together make it useless.
        return np.maximum(0.6 * masks[:, 0], masks[:, 1] & masks[:, 2]) + 0.01 * masks[:, 1]

    pairs = [run_search(search, score, 5, seed=0).best_by_size["mask"][1] for search in (Forward(), Floating())]
    assert [np.flatnonzero(mask).tolist() for mask in pairs] == [[0, 1], [1, 2]]


def test_nsga2_finds_the_whole_front():
    front = run_search(NSGA2(population=20, iterations=40), linear, N_FEATURES, seed=0).best_by_size
    best = np.sort(WORTH[WORTH > 0])[::-1].cumsum()
    np.testing.assert_allclose(front["score"][: len(best)], best)
