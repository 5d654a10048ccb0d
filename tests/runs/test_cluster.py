import os
import signal

import pytest

import wekabridge as wb
from tests.runs.results import SMALL, numbers, result_of
from wekabridge.datasets import synthetic_flows

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def client():
    shape = {"n_workers": 2, "threads_per_worker": 1, "processes": True}
    with (
        distributed.LocalCluster(**shape, host="127.0.0.1", dashboard_address=None) as cluster,
        cluster.get_client() as client,
    ):
        yield client


@pytest.mark.parametrize("learner", [wb.IBk(k=3), wb.WekaClassifier("NaiveBayes")], ids=["twin", "weka"])
def test_a_worker_killed_in_mid_search_changes_nothing(client, learner):
    data, killed = synthetic_flows(200, seed=1), []

    def kill_once(done, planned):
        if done > planned / 3 and not killed:
            killed.append(min(client.run(os.getpid).values()))
            os.kill(killed[0], signal.SIGKILL)

    selector = wb.WrapperSelector(wb.search.GA(population=10, generations=6), learner, folds=3)
    local = selector.fit(data.X, data.y).best_by_size_
    client.wait_for_workers(2)
    remote = selector.fit(data.X, data.y, client=client, progress=kill_once).best_by_size_
    assert killed
    assert remote.equals(local)


def test_a_comparison_on_a_cluster_has_the_same_scores(client):
    plan = ({"flows": synthetic_flows(90)}, {"all": None, "top": "top-k k=3"}, {"tree": "J48"}, 2)
    remote, local = (wb.compare(*plan, client=each).scores[["selected", "accuracy"]] for each in (client, None))
    assert (remote.equals(local), remote["accuracy"].count()) == (True, 4)


def test_select_with_repeats_on_a_scheduler(cli, client, samples, tmp_path):
    command = ("select", samples / "flows.arff", *SMALL, "--repeats", 3)
    assert cli(*command, "--out", tmp_path / "remote", "--scheduler", client.scheduler.address).returncode == 0
    cli(*command, "--out", tmp_path / "local")
    assert numbers(result_of(tmp_path / "remote")) == numbers(result_of(tmp_path / "local"))
