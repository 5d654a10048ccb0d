import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from wekabridge.data import Dataset
from wekabridge.preprocessing import drop_duplicates, repeated_rows

ROWS = st.tuples(st.sampled_from([0.0, -0.0, 1.0, np.nan]), st.sampled_from(["a", "b", None]), st.booleans())


@given(st.lists(ROWS, max_size=30))
def test_repeats_are_those_that_pandas_finds(rows):
    frame = pd.DataFrame(rows, columns=["number", "label", "flag"]).astype({"label": "category"})
    assert repeated_rows(frame).tolist() == frame.duplicated().tolist()


def test_a_dataset_keeps_its_class_and_the_weights_of_the_rows_that_stay():
    frame = pd.DataFrame({"label": list("aaba"), "x": [1, 1, 1, 2]})
    unique, touched = drop_duplicates(Dataset(frame, "label", np.array([1.0, 2, 3, 4])))
    assert (unique.target, unique.weights.tolist(), touched) == ("label", [1, 3, 4], (1, 2, 4))
