import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from wekabridge.errors import DataError, SettingError
from wekabridge.preprocessing import (
    Discretizer,
    Imputer,
    IQRCapper,
    MinMaxScaler,
    NominalCoder,
    from_json,
    to_json,
)


def rows(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.standard_cauchy((60, 3)) * [1e-9, 1, 1e12], columns=["a", "é", '"'])
    frame["label"] = random.choice(["?", "", "NA", "it's"], 60)
    return frame.mask(random.random(frame.shape) < 0.1)


@pytest.mark.parametrize("last", [MinMaxScaler(), Discretizer(np.int64(4))], ids=repr)
def test_stored_steps_give_the_very_same_cells_on_some_columns(last):
    steps = [Imputer(), IQRCapper(), NominalCoder(), last]
    expected = make_pipeline(*steps).fit(rows(0)).transform(rows(1))
    text = to_json(steps)
    restored = from_json(text)
    some = ["label", "a"]
    assert_frame_equal(make_pipeline(*restored).transform(rows(1)[some]), expected[some], check_exact=True)
    assert to_json(restored) == text
    assert [step.touched_ for step in restored] == [step.touched_ for step in steps]


@pytest.mark.parametrize(
    ("old", "new"), [("MinMaxScaler", "os.system"), ('"range"', '"width"'), ("]", ""), ('"touched"', '"x"')]
)
def test_damage_is_found_on_reading(old, new):
    with pytest.raises(DataError, match="damaged"):
        from_json(to_json([MinMaxScaler().fit(rows(0))]).replace(old, new))


def test_a_foreign_step_is_refused():
    with pytest.raises(SettingError, match="StandardScaler"):
        to_json([StandardScaler()])
