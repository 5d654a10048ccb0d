"""The twins of the trees, against Weka itself."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekabridge as wb
from tests.twins.oracle import assert_same_as_weka, in_weka, split_of, twin_for
from tests.twins.tables import COLUMNS, labels, random_masks
from wekabridge.bridge.backend import java_class
from wekabridge.bridge.jvm import java_call
from wekabridge.bridge.row_text import row_text
from wekabridge.bridge.transfer import to_java
from wekabridge.data import Schema
from wekabridge.twins.base import Declined
from wekabridge.twins.logarithm import log, strict_log

WEIGHTS = {
    "ones": lambda rng, rows: np.ones(rows),
    "whole": lambda rng, rows: rng.integers(1, 5, rows).astype(float),
    "fractions": lambda rng, rows: rng.choice([0.1, 0.7, 1, 2.3], rows),
    "zeros": lambda rng, rows: rng.choice([0.0, 1, 1, 1, 3], rows),
}
SCHEMES = [
    "J48",
    "J48 -C 0.05 -M 1",
    "J48 -C 0.5 -O -J -M 1",
    "J48 -S -A -M 5",
    "J48 -U -O -J -doNotMakeSplitPointActualValue",
    "J48 -B -M 1",
    "RandomTree",
    "RandomTree -K 1 -M 3 -S -5 -depth 4 -B",
    "RandomForest -I 4",
    "RandomForest -I 3 -P 70 -K 99 -S 2147483647",
    "REPTree",
    "REPTree -M 1 -N 2 -S 7 -L 3",
    "REPTree -P",
    "Bagging -I 3",
    "Bagging -I 2 -P 80 -represent-copies-using-weights -W J48 -- -M 1",
    "Bagging -I 2 -S 3 -W RandomForest -- -I 2",
]
FILES = ["breast-cancer", "credit-g", "diabetes", "glass", "hypothyroid", "ionosphere", "labor", "soybean", "vote"]


def learnable_split(seed):
    """A synthetic, awkward table whose class follows its features with noise, so that trees grow and are pruned."""
    rng = np.random.default_rng(seed)
    rows, classes = rng.choice([8, 30, 150, 500]), rng.choice([2, 3, 7])
    kinds = rng.choice(list(COLUMNS), rng.integers(1, 8))
    X = pd.DataFrame({f"{kind}{at}": COLUMNS[kind](rng, rows) for at, kind in enumerate(kinds)})
    X["many"] = labels(rng, rows, 12).rename_categories(lambda label: f"{label} é'𝜋")
    signal = sum(pd.factorize(X[name], sort=True)[0] * 3 // X[name].nunique() for name in rng.choice(X.columns, 3))
    y = pd.Series(labels(rng, rows, classes))
    y = y.where(rng.random(rows) < rng.choice([0, 0.2, 0.5]), y.cat.categories[signal % max(2, classes - 1)])
    y = y.mask(rng.random(rows) < rng.choice([0, 0, 0.1]))
    gaps = rng.random(X.shape) < rng.choice([0, 0, 0.01, 0.1, 0.5, 1], X.shape[1])
    is_test = np.arange(rows) % 4 == 3
    X = X.mask(gaps & (is_test[:, None] | (rng.random() < 0.5)))
    train = rng.choice(np.flatnonzero(~is_test), (~is_test).sum(), replace=rng.random() < 0.3)
    weights = WEIGHTS[rng.choice(["ones", *WEIGHTS])](rng, len(train))
    return split_of(X, y, train, np.arange(rows), weights, class_position=rng.integers(X.shape[1] + 1))


@pytest.mark.parametrize("scheme", SCHEMES)
@given(seed=st.integers(0, 2**32))
@settings(max_examples=7)
def test_a_twin_equals_weka_on_awkward_tables(scheme, seed):
    split = learnable_split(seed)
    masks = random_masks(2, len(split.table.features), seed)
    try:
        assert_same_as_weka(scheme, split, masks)
    except Declined:
        with pytest.raises(wb.WekaError):
            [in_weka(scheme, split, mask) for mask in masks]


@pytest.mark.parametrize("name", FILES)
def test_the_twins_equal_weka_on_its_sample_files(real_data, name):
    data = wb.read(real_data / "arff" / f"{name}.arff")
    rows = np.random.default_rng(0).permutation(len(data.y))
    split = split_of(data.X, data.y, rows[len(rows) // 4 :], rows)
    for scheme in ["J48", "RandomForest -I 2", "Bagging -I 2"]:
        assert_same_as_weka(scheme, split, random_masks(2, data.X.shape[1]))


@pytest.mark.parametrize("scheme", ["J48 -J", "RandomTree", "REPTree -P"])
@pytest.mark.parametrize("weight", [1, 0.9])
def test_a_twin_equals_weka_on_a_tree_that_is_one_long_chain(scheme, weight):
    rows = np.arange(3000)
    X, y = pd.DataFrame({"x": rows / 2}), pd.Series(rows // 30 % 2).astype(str)
    split = split_of(X.assign(twice=X.x * 2), y, rows, rows, np.full(len(rows), float(weight)))
    assert_same_as_weka(scheme, split, np.ones((1, 2), dtype=bool))


def test_bagging_takes_any_twin_as_its_member():
    split = learnable_split(4)
    assert_same_as_weka("Bagging -I 3 -W NaiveBayes", split, random_masks(3, len(split.table.features)))


@pytest.mark.parametrize(
    "scheme",
    ["J48 -R", "J48 -C 0.6", "RandomTree -N 3", "RandomForest -O", "REPTree -I 1", "Bagging -O", "Bagging -W JRip"],
)
def test_other_options_are_left_to_weka(scheme):
    assert twin_for(scheme) is None


def test_values_whose_sum_could_overflow_are_left_to_weka():
    split = split_of(pd.DataFrame({"x": [1e308, 1.5e308] * 4}), pd.Series(["a", "b"] * 4), np.arange(8), np.arange(8))
    with pytest.raises(Declined):
        twin_for("J48").prepare(split)


def test_a_rows_text_is_wekas():
    rng = np.random.default_rng(0)
    numbers = [0.0, -0.0, np.nan, -1e-9, 5e-7, 0.0078125, 0.9999995, 1e23, 2.0**62, 1e9 + 0.1]
    numbers += [round(rng.normal() * 10.0**size, places) for size in range(-7, 18) for places in (0, 3, 7, 7, 7, 20)]
    X = pd.DataFrame([numbers]).rename(columns=str).assign(label=pd.Categorical(["it's 5%"]))

    @java_call
    def in_java():
        return str(to_java(Schema.of(X).encode(X)).instance(0).toStringNoWeight())

    assert row_text([*numbers, "it's 5%"]) == in_java()


def test_the_logarithms_are_those_of_java():
    rng = np.random.default_rng(0)
    # With glibc on x86-64, the logarithms of the first three round the other way.
    numbers = [9170.0, 136837.0, 141614.0, *rng.uniform(0.9, 1.1, 5000), *np.exp(rng.normal(0, 9, 2000))]

    @java_call
    def in_java(name):
        method = java_class(name).log
        return [method(float(number)) for number in numbers]

    assert [log(number) for number in numbers] == in_java("java.lang.Math")
    assert [strict_log(number) for number in numbers] == in_java("java.lang.StrictMath")
