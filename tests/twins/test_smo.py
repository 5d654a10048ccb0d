"""The twin of SMO, against Weka itself."""

import math

import numba
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.twins.oracle import assert_same_as_weka, in_weka, split_of, twin_for
from tests.twins.splits import awkward_split, file_split
from tests.twins.tables import awkward_tables, random_masks
from wekabridge.bridge.backend import java_class
from wekabridge.bridge.jvm import java_call
from wekabridge.twins.base import Declined
from wekabridge.twins.smo import fdlibm, solver
from wekabridge.twins.smo.kernels import apply
from wekabridge.twins.smo.settings import RBF, TANH, Kernel

PACKAGE = "weka.classifiers.functions.supportVector"
KERNELS = {
    "linear": f"{PACKAGE}.PolyKernel",
    "affine": f"{PACKAGE}.PolyKernel -L",
    "quadratic": f"{PACKAGE}.PolyKernel -E 2",
    "rbf": f"{PACKAGE}.RBFKernel -G 0.7",
    "rbf-small-cache": f"{PACKAGE}.RBFKernel -G 2 -C 53",
    "rbf-no-cache": f"{PACKAGE}.RBFKernel -G 2 -C -1",
    "rbf-full-cache": f"{PACKAGE}.RBFKernel -G 2 -C 0",
    "tanh": "wekabridge.TanhKernel",
}
# One against the rest shows the decision values to the last bit; votes show only their signs.
REVEALING = "wekabridge.ExtendedSMO -one-vs-rest"
MATLAB = f"{REVEALING} -balance -N 1 -K wekabridge.TanhKernel"


@pytest.mark.parametrize("kernel", KERNELS)
@given(
    table=awkward_tables(max_rows=120),
    learner=st.sampled_from([REVEALING, "SMO", f"{REVEALING} -balance", "wekabridge.ExtendedSMO -balance"]),
    options=st.sampled_from(["-N 0", "-N 1", "-N 0 -C 7.5 -W 4", "-N 1 -L 0.01 -P 1e-9"]),
    seed=st.integers(0, 1000),
)
@settings(max_examples=6)
def test_awkward_tables(kernel, table, learner, options, seed):
    masks = random_masks(2, table[0].shape[1], seed)
    assert_same_as_weka(f'{learner} {options} -K "{KERNELS[kernel]}"', awkward_split(*table, seed), masks)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", ["credit-g", "labor", "glass"])
def test_each_kernel_on_real_data(real_data, name, kernel):
    split = file_split(real_data / "arff" / f"{name}.arff", 250)
    assert_same_as_weka(f'{REVEALING} -K "{KERNELS[kernel]}"', split, random_masks(1, len(split.table.features)))


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["SMO", "Bagging -I 3 -W SMO", MATLAB, f"{REVEALING} -K {PACKAGE}.RBFKernel"])
@pytest.mark.parametrize(
    "name", ["breast-cancer", "diabetes", "hypothyroid", "ionosphere", "segment-test", "soybean", "vote"]
)
def test_real_data(real_data, name, scheme):
    split = file_split(real_data / "arff" / f"{name}.arff", 400)
    assert_same_as_weka(scheme, split, random_masks(1, len(split.table.features)))


@pytest.mark.slow
def test_more_pairs_than_wekas_cache_holds(real_data):
    split = file_split(real_data / "nsl-kdd" / "KDDTrain+_20Percent.arff", 2500)
    assert_same_as_weka(f'{REVEALING} -K "{PACKAGE}.RBFKernel -G 1"', split, random_masks(1, 41))


def test_small_subsets_with_many_equal_rows(real_data):
    split = file_split(real_data / "nsl-kdd" / "KDDTrain+_20Percent.arff", 300)
    masks = np.array([np.isin(range(41), subset) for subset in ([1, 4, 5], [11, 28, 29], [22, 32, 33, 34, 37])])
    assert_same_as_weka(MATLAB, split, masks)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "tanh"])
def test_unscaled_inputs(kernel):
    """The RBF kernel's values here run from 1 down through the subnormal doubles."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(0, 15, (90, 2)))
    split = split_of(X.add_prefix("x"), X[0] + rng.normal(0, 5, 90) > 0, np.arange(60), np.arange(90))
    assert_same_as_weka(f'{REVEALING} -N 2 -C 0.1 -K "{KERNELS[kernel]}"', split, random_masks(2, 2))


def test_one_class_with_rows():
    y = pd.Series(pd.Categorical(["b"] * 4, ["a", "b", "c"]))
    split = split_of(pd.DataFrame({"x": [1.0, 2, 3, 4]}), y, np.arange(4), np.arange(4))
    for scheme in ("SMO", "wekabridge.ExtendedSMO", MATLAB):
        assert_same_as_weka(scheme, split, random_masks(1, 1))


def test_the_order_of_a_pair_in_wekas_cache_changes_its_answers(samples):
    """Which is why the twin follows that cache."""
    split = file_split(samples / "breast-cancer.arff", 200)
    mask = np.ones(len(split.table.features), dtype=bool)
    found = [in_weka(f'{REVEALING} -N 1 -K "{PACKAGE}.RBFKernel -C {size}"', split, mask)[0] for size in (53, 250007)]
    assert not np.array_equal(*found)


def test_training_comes_back_to_python_and_carries_on(monkeypatch):
    returns = []
    monkeypatch.setattr(solver, "stop_if_cancelled", lambda: returns.append(None))
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((700, 400))).add_prefix("x")
    split = split_of(X, pd.Series(rng.random(700) < 0.5), np.arange(690), np.arange(680, 700))
    assert_same_as_weka(f'{REVEALING} -K "{PACKAGE}.RBFKernel -G 0.01"', split, random_masks(1, 400))
    assert returns


@pytest.mark.parametrize(
    "options",
    [
        "-M",
        "-no-checks",
        "-L 0",
        f'-K "{PACKAGE}.PolyKernel -E 3"',
        f'-K "{PACKAGE}.NormalizedPolyKernel -E 2"',
        f"-K {PACKAGE}.Puk",
    ],
)
def test_other_options_have_no_twin(options):
    assert twin_for(f"SMO {options}") is None


@pytest.mark.parametrize(("values", "weights"), [([1e200, 2, 3, 4], [1, 1, 1, 1]), ([1, 2, 3, 4], [0, 0, 0, 0])])
def test_overflow_and_no_weight_are_left_to_weka(values, weights):
    X, rows = pd.DataFrame({"x": np.array(values, float)}), np.arange(4)
    split = split_of(X, pd.Series(list("abab")), rows, rows, np.array(weights, float))
    with pytest.raises(Declined):
        twin_for("SMO -N 2").prepare(split).train(random_masks(1, 1))


@java_call
def in_java(class_name, function, values):
    return [getattr(java_class(class_name), function)(float(value)) for value in values]


def spread_over(*edges):
    """Points on both sides of each edge, at distances from its last bits to its size."""
    rng = np.random.default_rng(0)
    offsets = rng.uniform(-1, 1, (len(edges), 400)) * 2.0 ** -rng.integers(0, 54, (len(edges), 400))
    return (np.array(edges)[:, None] * (1 + offsets)).ravel()


def test_tanh_is_javas():
    ln2 = math.log(2)
    values = spread_over(1e-300, 2.0**-55, ln2 / 4, fdlibm.HALF_LN2 / 2, 0.75 * ln2, 1, -1, 3, 9.75 * ln2, 19.5, -22)
    expected = in_java("java.lang.StrictMath", "tanh", values)
    found = values.copy()
    compiled_apply(Kernel(TANH, 1.0, 0.0, 0), found)
    np.testing.assert_array_equal(found, expected)


def test_the_exponentials_are_javas():
    values = spread_over(1e-20, 2.0**-28, fdlibm.HALF_LN2, 1.04, 100, 708.4, 720, 745.13, 1e9)
    np.testing.assert_array_equal(fdlibm.exp(-values), in_java("java.lang.StrictMath", "exp", -values))
    found = values.copy()
    compiled_apply(Kernel(RBF, 1.0, 0.0, 0), found)
    np.testing.assert_array_equal(found, in_java("java.lang.Math", "exp", -values))


@numba.njit
def compiled_apply(function, values):
    apply(function, values, 0, len(values))
