import numpy as np
import pandas as pd
import pytest

import wekabridge as wb

ROWS = 600


@pytest.fixture
def flows():
    return wb.datasets.synthetic_flows(ROWS, seed=3)


def found(*tables):
    return [(finding.kind, finding.column or finding.rows) for finding in wb.audit(*tables)]


@pytest.mark.parametrize("n_rows", [5, 25, 60, 3000])
def test_clean_data_has_no_findings(n_rows):
    for seed in range(0, 10, 2):
        assert found(*(wb.datasets.synthetic_flows(n_rows, seed + part) for part in (0, 1))) == []


def test_samples_have_no_findings(samples):
    assert [found(wb.read(path)) for path in samples.glob("*.arff")] == [[], []]


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        ("leak", lambda attack, noise: attack.astype(float)),
        ("leak", lambda attack, noise: attack + noise / 2),
        ("leak", lambda attack, noise: np.where(attack, np.where(noise > 0.5, "DoS", "Probe"), "Normal")),
        ("leak", lambda attack, noise: np.where(attack, noise, np.nan)),
        ("row_id", lambda attack, noise: np.arange(ROWS)),
        ("row_id", lambda attack, noise: noise.argsort() + 1000.0),
        ("row_id", lambda attack, noise: [f"flow-{n}" for n in noise.argsort()]),
    ],
)
def test_suspect_columns_are_named(flows, kind, make):
    flows.frame.insert(0, "suspect", make((flows.y == "attack").to_numpy(), np.random.default_rng(0).random(ROWS)))
    assert found(flows) == [(kind, "suspect")]
    assert "'suspect'" in str(wb.audit(flows)[0])


def test_a_rare_class_makes_no_column_a_leak(flows):
    flows.frame["label"] = np.where(np.arange(ROWS) < 6, "attack", "normal")
    assert found(flows) == []


def test_a_numeric_class_in_other_units_leaks():
    price = np.random.default_rng(0).random((2, 100))
    assert found(pd.DataFrame({"cents": 100 * price[0], "age": price[1], "price": price[0]})) == [("leak", "cents")]


def test_repeats_are_counted_despite_an_id(flows):
    frame = pd.concat([flows.frame, flows.frame[:7]], ignore_index=True)
    frame.insert(0, "id", range(len(frame)))
    assert found(frame) == [("row_id", "id"), ("duplicates", 7)]


def test_shared_rows_are_matched_by_name_and_value(flows):
    test = pd.concat([flows.frame[:5], wb.datasets.synthetic_flows(50, seed=4).frame])
    test = test.astype({"ttl": int, "flag": object}).iloc[:, ::-1]
    assert found(flows, test) == found(flows, test.drop(columns="label")) == [("overlap", 5)]


def test_unsws_leaks_are_found_when_they_are_kept(real_data):
    data = wb.datasets.load("unsw-nb15", "test", data_dir=real_data, keep=("id", "attack_cat"))
    repeats = int(data.frame.drop(columns="id").duplicated().sum())
    assert found(data) == [("row_id", "id"), ("leak", "attack_cat"), ("duplicates", repeats)]
