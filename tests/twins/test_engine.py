"""When a twin serves, and that the user gets Weka's answer either way."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import wekabridge as wb
from wekabridge.evaluation.engines import Grid, Task, choose_engine
from wekabridge.evaluation.examples import Examples
from wekabridge.twins import choice
from wekabridge.twins.base import Declined
from wekabridge.twins.ibk import NearestNeighbours
from wekabridge.twins.ibk.neighbours import Neighbourhood

SCHEMES = [
    "IBk -K 3 -I",
    "MultilayerPerceptron -N 3",
    "SMO",
    "NaiveBayes",
    "J48",
    "RandomForest -I 3",
    "Bagging -W J48",
]


@pytest.fixture(scope="module")
def flows():
    return wb.datasets.synthetic_flows(300, seed=1)


@pytest.fixture
def broken(monkeypatch):
    """A twin that takes one neighbour too many."""
    monkeypatch.setattr(
        NearestNeighbours, "prepare", lambda self, split: Neighbourhood(split, replace(self, k=self.k + 1))
    )


def assert_same(first, second):
    assert_frame_equal(first.probabilities, second.probabilities, check_exact=True)
    assert first.to_text(entropy=True) == second.to_text(entropy=True)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_figure_is_wekas(scheme, flows):
    data = replace(flows, weights=np.arange(300) % 3 + 0.5)
    twin, weka = (wb.cross_validate(scheme, data, folds=3, engine=engine) for engine in ("accelerated", "weka"))
    assert (twin.engine, weka.engine) == ("accelerated", "weka")
    assert_same(twin, weka)


def test_an_experiment_has_the_same_table_on_both_engines(flows):
    plans = (wb.Experiment(SCHEMES, {"flows": flows}, runs=2, folds=2, engine=each) for each in ("accelerated", "weka"))
    twin, weka = (plan.run(n_jobs=2).table for plan in plans)
    assert (set(twin["engine"]), set(weka["engine"])) == ({"accelerated"}, {"weka"})
    kept = [name for name in twin if "time" not in name and name != "engine"]
    assert_frame_equal(twin[kept], weka[kept], check_exact=True)


def test_a_broken_twin_is_caught_and_weka_answers(flows, broken):
    result = wb.cross_validate("IBk", flows, engine="accelerated")
    assert_same(result, wb.cross_validate("IBk", flows, engine="weka"))
    scorer = wb.SubsetScorer("IBk", flows)
    assert (result.engine, scorer.engine) == ("weka", "weka")
    assert (
        result.notes == scorer.notes == ["The twin of IBk disagreed with this Weka on some rows, so Weka did the work."]
    )


def test_an_error_too_small_to_change_smos_votes_is_caught(flows, monkeypatch):
    from wekabridge.twins.smo import SMOTwin

    prepare = SMOTwin.prepare
    monkeypatch.setattr(SMOTwin, "prepare", lambda self, split: prepare(replace(self, cost=self.cost + 1e-12), split))
    assert wb.cross_validate("SMO", flows, folds=2, engine="accelerated").engine == "weka"


def test_a_worker_checks_the_twin_for_itself(flows, request):
    rows = Examples.of(flows)
    engine = choose_engine("IBk", Grid(rows, rows, [(np.arange(200), np.arange(200, 300))]), "accelerated")
    expected = engine.run(Task(0)).distributions
    request.getfixturevalue("broken")
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(engine)).run(Task(0)).distributions, expected)


def test_weka_does_what_a_twin_declines(flows, monkeypatch):
    scorer, masks = wb.SubsetScorer("IBk", flows, n_jobs=3, folds=2), np.eye(flows.X.shape[1], dtype=bool)[:2]
    expected = scorer(masks)

    def decline(self, masks):
        raise Declined

    monkeypatch.setattr(Neighbourhood, "train", decline)
    assert scorer(masks).tolist() == expected.tolist()


def test_a_small_job_never_waits_for_a_twin(flows, monkeypatch):
    monkeypatch.setattr(choice, "_loaded", set())
    monkeypatch.setattr(choice, "_forgone", {})
    assert wb.cross_validate("IBk", flows).engine == "weka"


def test_a_fitted_ibk_predicts_through_its_twin_unless_its_ranges_have_widened():
    from wekabridge.bridge import models
    from wekabridge.twins.ibk.fitted import twin_distributions

    data = wb.datasets.synthetic_flows(2000, seed=2)
    data = replace(data, frame=data.frame[[data.target, *data.X.columns]])
    wb.SubsetScorer("IBk", data)  # Loads the twin.
    model, test = wb.IBk(k=3).fit(data.take(range(1000))), Examples.of(data.take(range(1000, 2000)))
    found = twin_distributions(model._trained, test.table)
    np.testing.assert_array_equal(found, models.distributions(model._trained.java, test.instances()))
    assert twin_distributions(model._trained, test.table) is None
