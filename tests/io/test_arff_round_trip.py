"""For any frame: we, Weka's own loader and liac-arff all read the cells that were written."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

import arff
import wekabridge as wb
from tests.io.cells import assert_same_data, rows_of
from wekabridge.bridge import transfer
from wekabridge.bridge.backend import java_class
from wekabridge.bridge.jvm import java_call
from wekabridge.io import arff as our_arff

AWKWARD = [
    "?",
    "",
    "NA",
    "None",
    "nan",
    "it's",
    '"',
    "a,b",
    " x ",
    "%",
    "{",
    "}",
    "\\",
    "\\n",
    "\n",
    "\r",
    "@data",
    "a\0b",
    "a\0c",
]
TEXT = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), max_size=6)
NUMBERS = st.floats() | st.decimals(-1000, 1000, places=3).map(float) | st.integers(-(2**53), 2**53).map(float)
DATES = st.integers(-2 * 10**13, 10**14).map(lambda milliseconds: np.datetime64(milliseconds, "ms"))


@st.composite
def columns(draw, n_rows, kinds):
    def cells(values):
        return draw(st.lists(st.none() | values, min_size=n_rows, max_size=n_rows))

    match draw(st.sampled_from(kinds)):
        case "numeric":
            return pd.Series(cells(NUMBERS), dtype=float)
        case "nominal":
            labels = draw(st.lists(TEXT, min_size=1, max_size=4, unique=True))
            return pd.Series(pd.Categorical(cells(st.sampled_from(labels)), labels))
        case "string":
            return pd.Series(cells(TEXT), dtype="string")
    return pd.Series(np.array(cells(DATES), dtype="datetime64[ms]"))


@st.composite
def frames(draw, names=TEXT, kinds=("numeric", "nominal", "string", "date")):
    n_rows = draw(st.integers(0, 5))
    chosen = draw(st.lists(names, min_size=1, max_size=4, unique=True))
    return pd.DataFrame({name: draw(columns(n_rows, kinds)) for name in chosen})


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trip") / "table.arff"


@java_call
def read_by_weka(path):
    return transfer.dataset_of(java_class("weka.core.Instances")(java_class("java.io.FileReader")(str(path))))


@given(frames(), TEXT, st.floats(0, 1e9))
def test_write_then_read_is_the_identity(path, frame, relation, weight):
    data = wb.Dataset(frame, relation=relation, weights=np.full(len(frame), weight))
    wb.write(data, path)
    assert_same_data(wb.read(path), data)


@given(frames())
def test_weka_reads_the_same_cells(path, frame):
    for name in frame.select_dtypes("datetime"):
        frame[name] = frame[name].mask(frame[name].dt.year < 1583)  # Weka's calendar is Julian before.
    wb.write(frame, path)
    assert_same_data(read_by_weka(path), wb.Dataset(frame))


@given(
    frames(
        names=st.text("ab %,{é'", min_size=1).filter(lambda n: n == n.strip("' ")),
        kinds=("numeric", "nominal", "string"),
    )
)
def test_liac_arff_reads_the_same_cells(path, frame):
    wb.write(frame, path)
    with path.open(encoding="utf-8") as file:
        content = arff.load(file)
    assert [name for name, _ in content["attributes"]] == list(frame.columns)
    assert content["data"] == rows_of(frame)


@given(frames())
def test_instances_hold_the_same_cells(frame):
    assert_same_data(wb.Dataset(wb.from_instances(wb.to_instances(frame))), wb.Dataset(frame))


def test_every_bit_of_a_double_survives(path):
    random = np.random.default_rng(0)
    anything = random.integers(0, 2**64, 20_000, dtype=np.uint64).view(float)
    decimals = [(random.normal(size=2000) * 10.0 ** random.integers(-3, 15, 2000)).round(n) for n in range(12)]
    values = np.concatenate([anything[~np.isnan(anything)], *decimals, [1e-8, -0.0, 5e-324, np.inf, -np.inf]])
    wb.write(values, path)
    assert wb.read(path).y.to_numpy().tobytes() == values.tobytes()


def test_blocks_join_up(path, monkeypatch):
    monkeypatch.setattr(our_arff, "BLOCK_CHARACTERS", 50)
    monkeypatch.setattr("wekabridge.data.schema.BLOCK_CELLS", 10)
    n = 5000
    frame = pd.DataFrame({"n": np.arange(n) / 4, "note": pd.array([f"n {i % 4999}" for i in range(n)], "string")})
    data = wb.Dataset(frame, weights=np.arange(n) % 3)
    wb.write(data, path)
    assert_same_data(wb.read(path), data)
    path.write_text(path.read_text() + "1,a,surplus\n")
    with pytest.raises(wb.DataError, match=f"line {n + 7}: "):
        wb.read(path)


def test_sparse_data_stays_sparse(path):
    matrix = scipy.sparse.coo_array(([1.5, np.nan, 3.0], ([0, 7, 199_999], [2, 0, 1999])), shape=(200_000, 2000))
    wb.write(matrix, path)
    assert path.read_text().split("@data\n")[1].startswith("{2 1.5}\n{}\n")
    frame = wb.read(path).frame
    assert frame.memory_usage().sum() < 10_000
    assert (frame["x2"][0], frame["x2"][1], frame["x1999"][199_999]) == (1.5, 0, 3)
    assert np.isnan(frame["x0"][7])


def test_sparse_rows_of_nothing_but_labels_stay_sparse(path):
    path.write_text("@relation r\n@attribute a {0,1}\n@attribute b {0,1}\n@data\n{1 1}\n{}\n")
    wb.write(wb.read(path), path)
    assert path.read_text().endswith("{1 1}\n{}\n")


def test_sparse_rows_keep_their_strings_labels_and_dates(path):
    frame = pd.DataFrame(
        {
            "n": pd.arrays.SparseArray([0.0, 2.0], fill_value=0),
            "gaps": pd.arrays.SparseArray([np.nan, 0.0]),
            "note": pd.array(["first", "second"], "string"),
            "day": pd.to_datetime(["1970-01-01", "2020-02-02"]),
            "soil": ["clay", "sand"],
        }
    )
    wb.write(frame, path)
    assert "{1 ?,2 first}" in path.read_text()
    assert_same_data(wb.read(path), wb.Dataset(frame))
    assert rows_of(wb.from_instances(wb.to_instances(frame))) == rows_of(frame)


def test_bags_keep_their_text_and_weights(path):
    bag = pd.DataFrame({"note": pd.array(['it\'s, "so"\n', None], "string"), "depth": [1e-9, 2]})
    bag.attrs["weights"] = (2.0, 1.0)
    frame = pd.DataFrame({"cores": np.array([bag, None, bag[:0], bag[1:]], dtype=object), "soil": list("abab")})
    wb.write(frame, path)
    for read in (wb.read(path).frame, wb.from_instances(wb.to_instances(frame))):
        assert rows_of(read) == rows_of(frame)
        assert read["cores"][0].attrs["weights"] == (2.0, 1.0)


def test_a_surplus_value_inside_a_bag_is_refused(path):
    path.write_text("@relation r\n@attribute b relational\n@attribute x numeric\n@end b\n@data\n'1\\n2,3'\n")
    with pytest.raises(wb.DataError, match=r"line 6: in the bag 'b', line 2: the row holds more"):
        wb.read(path)


def test_a_time_zone_comes_back_as_the_same_instant(path):
    frame = pd.DataFrame({"seen": pd.to_datetime(["2021-07-01 12:00"]).tz_localize("Pacific/Auckland")})
    wb.write(frame, path)
    assert wb.read(path).y[0] == frame["seen"][0]


@pytest.mark.parametrize(
    ("data", "remedy"),
    [
        (pd.DataFrame({"seen": pd.to_datetime(["2021-01-01 00:00:00.000001"])}), "dt.round"),
        (pd.DataFrame({"serial": [2**53 + 1]}), "astype"),
        (
            wb.Dataset(pd.DataFrame({"d": pd.to_datetime(["2021-01-01 10:00"])}), date_formats={"d": "yyyy"}),
            "date_formats",
        ),
    ],
)
def test_what_would_be_cut_short_is_refused_and_nothing_is_lost(data, remedy, tmp_path):
    path = tmp_path / "kept.arff"
    path.write_text("before")
    with pytest.raises(wb.DataError, match=remedy):
        wb.write(data, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["before"]


@pytest.mark.parametrize("layout", [arff.DENSE, arff.DENSE_GEN, arff.LOD, arff.COO])
@pytest.mark.parametrize("encode_nominal", [False, True])
def test_liac_arff_dicts_are_written(layout, encode_nominal, path):
    text = "@relation r\n@attribute n REAL\n@attribute soil {clay,sand}\n@data\n{0 1.5}\n{0 ?,1 sand}\n"
    wb.write(arff.loads(text, encode_nominal=encode_nominal, return_type=layout), path)
    assert rows_of(wb.read(path).frame) == [[1.5, "clay"], [None, "sand"]]


def test_a_liac_arff_dict_with_an_undeclared_label_is_refused(path):
    with pytest.raises(wb.DataError, match="'peat'"):
        wb.write({"attributes": [("soil", ["clay"])], "data": [["peat"]]}, path)
