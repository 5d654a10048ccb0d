import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wekabridge as wb
from tests.twins.oracle import assert_same_as_weka, split_of
from tests.twins.tables import awkward_tables, random_masks

PACKAGE = "weka.classifiers.functions.supportVector"
KERNELS = {
    "linear": f"{PACKAGE}.PolyKernel",
    "affine": f"{PACKAGE}.PolyKernel -L",
    "quadratic": f"{PACKAGE}.PolyKernel -E 2",
    "rbf": f"{PACKAGE}.RBFKernel -G 0.7",
    "rbf, small cache": f"{PACKAGE}.RBFKernel -G 2 -C 53",
    "rbf, no cache": f"{PACKAGE}.RBFKernel -G 2 -C -1",
    "rbf, full cache": f"{PACKAGE}.RBFKernel -G 2 -C 0",
    "tanh": "wekabridge.TanhKernel",
}
# One against the rest gives the decision values away, to the last bit; votes show only their signs.
REVEALING = "wekabridge.ExtendedSMO -one-vs-rest"


@given(
    awkward_tables(max_rows=120),
    st.sampled_from(["SMO", "wekabridge.ExtendedSMO -balance", REVEALING, f"{REVEALING} -balance"]),
    st.sampled_from(list(KERNELS.values())),
    st.sampled_from(["-N 0", "-N 1", "-N 0 -C 7.5 -W 4", "-N 1 -L 0.01 -P 1e-9"]),
    st.integers(0, 1000),
)
def test_awkward_tables(table, learner, kernel, options, seed):
    X, y = table
    rng = np.random.default_rng(seed)
    train = np.append(0, rng.integers(0, len(y), len(y))) if seed % 2 else np.arange(len(y) * 3 // 4)
    weights = np.append(1.0, rng.choice([0, 0.1, 0.3, 1, 2.5], len(train) - 1)) if seed % 3 else None
    split = split_of(X, y, train, np.arange(len(y)), weights, seed % (X.shape[1] + 1))
    assert_same_as_weka(f'{learner} {options} -K "{kernel}"', split, random_masks(2, X.shape[1], seed))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", ["credit-g", "labor", "glass"])
def test_real_data(real_data, name, kernel):
    data = wb.read(real_data / "arff" / f"{name}.arff")
    rows = np.random.default_rng(0).permutation(len(data.y))
    split = split_of(data.X, data.y, rows[20:400], rows[:20])
    assert_same_as_weka(f'{REVEALING} -K "{KERNELS[kernel]}"', split, random_masks(1, data.X.shape[1]))
