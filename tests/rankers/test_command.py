import json

import numpy as np
import pytest

import wekabridge as wb
from wekabridge.datasets.synthetic import NOISE, synthetic_flows


@pytest.fixture(scope="module")
def flows():
    return synthetic_flows(400)


@pytest.fixture
def saved(tmp_path):
    def save(data, name="flows.arff"):
        wb.write(data, tmp_path / name)
        return tmp_path / name

    return save


def test_the_default_combines_three_rankers_as_the_library_does(cli, flows, saved):
    answer = json.loads(cli("rank", saved(flows), "--json").stdout)
    rankings = {method: wb.rank(flows.X, flows.y, method) for method in ("relieff", "fcbf", "mrmr")}
    assert answer["scores"] == {method: ranking.to_dict() for method, ranking in rankings.items()}
    assert list(answer["borda"].items()) == list(wb.borda(rankings).items())
    assert not set(answer["features"][:5]) & set(NOISE)


def test_one_method_prints_scores_and_several_print_ranks(cli, flows, saved):
    best = wb.rank(flows.X, flows.y, "info-gain").head(1)
    lines = cli("rank", saved(flows), "--method", "info-gain", "--top", 1).stdout.strip().splitlines()
    assert lines[0].split() == ["rank", "feature", "info-gain"]
    assert lines[-1].split() == ["1", best.index[0], f"{best.iloc[0]:.4f}"]
    both = cli("rank", saved(flows), "--method", "info-gain", "--method", "mutual-information", "--top", 1)
    assert both.stdout.strip().splitlines()[-1].split() == ["1", best.index[0], "1", "1", "34"]


def test_untidy_columns_are_handled_and_named(cli, flows, saved):
    frame = flows.frame.assign(verdict=flows.y.cat.codes, comment=[f"flow {row}" for row in range(400)])
    frame.loc[:2, "jitter"] = np.inf
    done = cli("rank", saved(frame), "--target", "label", "--sample", 300, "--keep", "verdict", "--json")
    answer = json.loads(done.stdout)
    assert answer["features"][0] == "verdict"
    assert "comment" not in answer["features"]
    for expected in ("3 in 'jitter'", "'comment'", "'verdict'", "300 of the 400 rows"):
        assert expected in done.stderr
    assert [line for line in done.stderr.splitlines() if line.startswith("Note")] == [
        f"Note: {note}" for note in answer["notes"]
    ]


def test_a_class_of_numbers(cli, flows, saved):
    def scores(path, *options):
        return json.loads(cli("rank", path, "--json", *options).stdout)["scores"]

    coded = saved(flows.frame.assign(label=flows.y.cat.codes), "coded.csv")
    as_labels, as_quantity = scores(coded), scores(coded, "--task", "regression")
    assert as_labels["relieff"] == pytest.approx(scores(saved(flows))["relieff"])
    assert as_quantity["relieff"] != pytest.approx(as_labels["relieff"])
    assert next(iter(scores(saved(flows), "--target", "duration")["relieff"])) == "duration_ms"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--method", "relief"], "Did you mean 'relieff'"),
        (["--target", "lable"], "Did you mean 'label'"),
        (["--sample", "half"], "--sample is 'half'"),
        (["--target", "duration", "--method", "fcbf"], "need labels"),
    ],
)
def test_bad_usage_gets_one_message(cli, flows, saved, options, message):
    done = cli("rank", saved(flows), *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
