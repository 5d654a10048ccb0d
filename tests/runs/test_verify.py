import contextlib
import copy
import json
import random

import pytest

import wekabridge as wb
from tests.runs.results import result_of


def rewrite(folder, result):
    (folder / "result.json").write_text(json.dumps(result))


def test_one_changed_label_fails(cli, run_copy):
    text = (run_copy / "test.arff").read_text()
    (run_copy / "test.arff").write_text(text.replace(",normal\n", ",attack\n", 1))
    done = cli("verify", run_copy, "--json")
    checks = {check["check"]: check["passed"] for check in json.loads(done.stdout)["checks"]}
    assert (done.returncode, checks) == (
        1,
        {"selected features": False, "all features": True, "names and summaries": False, "files": False},
    )


def test_a_changed_accuracy_and_a_missing_file_fail(cli, run_copy):
    result = result_of(run_copy)
    result["test"]["accuracy"] = 0.9999
    rewrite(run_copy, result)
    (run_copy / "baseline" / "train.arff").unlink()
    done = cli("verify", run_copy)
    assert (done.returncode, done.stdout.count("FAILED")) == (1, 4)


def test_a_scheme_cannot_make_weka_write_files(cli, run_copy):
    result = result_of(run_copy)
    result["scheme"] = result["test"]["scheme"] = f"{result['scheme']} -d written.model"
    rewrite(run_copy, result)
    assert cli("verify", run_copy).returncode == 1
    assert not (run_copy / "written.model").exists()


def test_predict_refuses_a_changed_model(run_copy, samples):
    with (run_copy / "model.model").open("ab") as model:
        model.write(b"more")
    with pytest.raises(wb.RunError, match="has changed"):
        wb.open_run(run_copy).predict(wb.read(samples / "flows.arff").frame)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 3}, "Upgrade"),
        ({"files": {"../outside": "0"}}, "damaged"),
        ({"selected": ["nope"]}, "damaged"),
    ],
)
def test_a_result_that_cannot_be_trusted(run_copy, change, message):
    rewrite(run_copy, result_of(run_copy) | change)
    with pytest.raises(wb.RunError, match=message):
        wb.open_run(run_copy)


def test_any_damage_gives_a_result_or_our_own_error(run_copy, samples):
    rng, whole, rows = random.Random(0), result_of(run_copy), wb.read(samples / "flows.arff").frame[:3]
    refused = 0
    for _ in range(300):
        place = result = copy.deepcopy(whole)
        key = rng.choice(list(place))
        while isinstance(place[key], dict | list) and place[key] and rng.random() < 0.7:
            place = place[key]
            key = rng.choice(list(place) if isinstance(place, dict) else range(len(place)))
        place[key] = rng.choice([None, -1, 1e999, "", "../x", [], {}, [[]], True])
        rewrite(run_copy, result)
        refused += 1
        with contextlib.suppress(wb.WekaBridgeError):
            run = wb.open_run(run_copy)
            assert len(run.predict(rows)) == 3, repr(run)
            refused -= 1
    assert 0 < refused < 300
