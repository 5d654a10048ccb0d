import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn import preprocessing
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from wekabridge.data import Dataset
from wekabridge.errors import DataError, SettingError
from wekabridge.preprocessing import (
    Discretizer,
    Imputer,
    IQRCapper,
    MinMaxScaler,
    NominalCoder,
    without_infinity,
)

STEPS = [Imputer(), IQRCapper(), MinMaxScaler(), Discretizer(), NominalCoder()]
each_step = pytest.mark.parametrize("step", STEPS, ids=repr)


@pytest.fixture
def frame():
    columns = {
        "bytes": [1.0, 2.0, 3.0, np.nan, 4.0, 900.0],
        "rate": [np.inf, 2.0, -np.inf, 4.0, 2.0, 4.0],
        "count": pd.array([1, 2, None, 3, 2, 2], dtype="Int64"),
        "protocol": pd.Categorical(["udp", None, "tcp", "tcp", "udp", "tcp"], ["udp", "icmp", "tcp"]),
        "text": pd.array(list("abcdef"), dtype="string"),
        "when": pd.date_range("2020", periods=6, tz="UTC"),
    }
    return pd.DataFrame(columns).set_axis([9, 9, 7, 6, 5, 4])


@each_step
def test_names_index_and_other_columns_are_kept_and_the_input_is_not_changed(step, frame):
    before = frame.copy()
    step = clone(step)
    changed = step.fit_transform(frame)
    assert_frame_equal(frame, before)
    assert_frame_equal(changed[["text", "when"]], frame[["text", "when"]])
    assert list(changed) == list(step.get_feature_names_out()) == list(frame)
    assert_frame_equal(changed, clone(step).fit(frame).transform(frame))


@each_step
def test_any_fitted_columns_in_any_order_give_the_same_cells(step, frame):
    step = clone(step).fit(frame)
    some = ["protocol", "bytes"]
    assert_frame_equal(step.transform(frame[some]), step.transform(frame)[some])
    with pytest.raises(DataError, match=r"'byte'.*Did you mean 'bytes'"):
        step.transform(frame.rename(columns={"bytes": "byte"}))


@each_step
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks(step):
    check_estimator(step)


@each_step
def test_misuse_is_named(step, frame):
    with pytest.raises(NotFittedError):
        clone(step).transform(frame)
    with pytest.raises(DataError, match="no rows"):
        clone(step).fit(frame.head(0))
    with pytest.raises(DataError, match="'bytes'"):
        clone(step).fit(frame[["bytes", "bytes"]])
    with pytest.raises(DataError, match="expecting 6 features"):
        clone(step).fit(frame).transform(np.zeros((2, 3)))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (Imputer(), SimpleImputer()),
        (MinMaxScaler(), preprocessing.MinMaxScaler()),
        (Discretizer(7), preprocessing.KBinsDiscretizer(7, encode="ordinal", strategy="uniform")),
    ],
    ids=repr,
)
def test_numbers_are_scikit_learns(ours, theirs):
    train, test = np.random.default_rng(0).normal(size=(2, 50, 4))
    if isinstance(ours, Imputer):
        train[::7, 1] = test[::5, 1] = np.nan
    np.testing.assert_allclose(ours.fit(train).transform(test), theirs.fit(train).transform(test), atol=1e-15)


def test_imputer_fills_missing_and_infinite_cells(frame):
    imputer = Imputer()
    filled = imputer.fit_transform(frame)
    assert filled["rate"].tolist() == [3, 2, 3, 4, 2, 4]
    assert filled["count"].tolist() == [1, 2, 2, 3, 2, 2]
    assert filled["protocol"].tolist() == ["udp", "tcp", "tcp", "tcp", "udp", "tcp"]
    assert filled["protocol"].dtype == frame["protocol"].dtype
    assert imputer.touched_ == (4, 5, 6)


def test_empty_columns_survive_every_step():
    empty = pd.DataFrame({"number": [np.nan, np.inf], "label": pd.Categorical([None, None], ["a"])})
    assert Imputer().fit_transform(empty)["number"].tolist() == [0, 0]
    for step in STEPS:
        assert clone(step).fit_transform(empty)["label"].isna().all()


@pytest.mark.parametrize("labels", [["b", "b", "a"], [True, True, False], pd.Categorical([2, 2, 1])])
def test_the_mode_fills_new_rows_that_lack_that_label(labels):
    train = pd.DataFrame({"x": labels})
    steps = make_pipeline(Imputer(), NominalCoder(step=1)).fit(train)
    assert steps.transform(pd.DataFrame({"x": [labels[2], None]}))["x"].tolist() == [1, 2]
    assert steps.transform(pd.DataFrame({"x": [np.nan]}))["x"].tolist() == [2]


def test_capper_counts_what_it_caps_and_spares_a_column_with_equal_quartiles():
    capper = IQRCapper()
    capped = capper.fit_transform(pd.DataFrame({"wide": [-50, 2, 3, 4, 900], "rare": [0, 0, 0, 0, 1]}))
    assert capped.to_dict("list") == {"wide": [-1, 2, 3, 4, 7], "rare": [0, 0, 0, 0, 1]}
    assert (capper.touched_.cells, capper.touched_.share) == (2, 0.4)


def test_scaler_reaches_exactly_0_and_1():
    scaled = MinMaxScaler().fit_transform(np.random.default_rng(0).normal(size=(20, 50)))
    assert (scaled.min() == 0).all()
    assert (scaled.max() == 1).all()


@pytest.mark.parametrize("step", [MinMaxScaler(), Discretizer()], ids=repr)
def test_a_constant_becomes_0_and_missing_stays_missing(step):
    np.testing.assert_array_equal(step.fit_transform(pd.DataFrame({"x": [5, np.nan, 5]}))["x"], [0, np.nan, 0])
    assert step.touched_.cells == 2


def test_coder_numbers_the_labels_that_training_rows_have_first(frame):
    coder = NominalCoder().fit(frame)
    new = pd.DataFrame({"protocol": ["tcp", "icmp", None, "udp"]})
    np.testing.assert_array_equal(coder.transform(new)["protocol"], [0.002, 0.003, np.nan, 0.001])
    assert NominalCoder().fit_transform(pd.DataFrame({"x": list("abcdefghi")}))["x"].iloc[-1] == 0.009


def test_a_word_in_a_number_column_is_named(frame):
    with pytest.raises(DataError, match="bytes"):
        MinMaxScaler().fit(frame).transform(pd.DataFrame({"bytes": ["many"]}))


@pytest.mark.parametrize("step", [IQRCapper(-1), Discretizer(1), Discretizer(2.5), NominalCoder(0)], ids=repr)
def test_bad_parameters_are_refused(step, frame):
    with pytest.raises(SettingError, match="Give"):
        step.fit(frame)


def test_infinite_cells_become_missing_with_a_note(frame):
    data = without_infinity(Dataset(frame))
    assert data.frame["rate"].isna().tolist() == [True, False, True, False, False, False]
    assert data.notes == ["Infinite cells are treated as missing: 2 in 'rate'."]
    assert np.isinf(frame["rate"]).sum() == 2
