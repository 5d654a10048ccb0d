"""Test rows and rows to predict are read as the training rows were."""

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from wekabridge import io


@pytest.fixture
def file(tmp_path):
    def save(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


def test_libsvm_files_share_a_base_and_a_width(file):
    one, zero = file("one.libsvm", "1 1:5 3:7\n0 2:6\n"), file("zero.libsvm", "1 0:4 1:5\n0 1:8\n")
    train, test = io.read_together([one, zero])
    assert train.X.to_numpy().tolist() == [[0, 5, 0, 7], [0, 0, 6, 0]]
    assert test.X.to_numpy().tolist() == [[4, 5, 0, 0], [0, 8, 0, 0]]
    assert io.read_train_and_test(one, zero)[1].X.to_numpy().tolist() == [[5, 0, 0], [8, 0, 0]]
    assert io.read_train_and_test(zero, one)[1].X.to_numpy().tolist() == [[0, 5], [0, 0]]


def test_a_test_file_that_would_fit_when_shifted_is_not_shifted(file):
    one, zero = file("one.libsvm", "1 1:5 2:7\n"), file("zero.libsvm", "1 0:4 1:5\n")
    assert io.read_train_and_test(one, zero)[1].X.to_numpy().tolist() == [[5, 0]]


def test_test_labels_that_end_in_a_full_stop_are_matched(cases):
    files = cases / "c45-dot.data", cases / "c45-dot.test"
    for train, test in (io.read_together(files), io.read_train_and_test(*files)):
        assert set(test.y) == set(train.y) == {"high", "low"}


def test_labels_that_are_all_unknown_are_shown(file):
    with pytest.raises(wb.DataError, match=r"\('n', 'y'\) is among the training labels \('no', 'yes'\)"):
        io.read_train_and_test(file("a.csv", "x,c\n1,yes\n2,no\n"), file("b.csv", "x,c\n1,y\n2,n\n"))


def test_labels_that_differ_on_purpose_stay_apart():
    from wekabridge.data import matched_labels

    assert matched_labels(["a", "A", "b."], ["a", "b"]).tolist() == ["a", "A", "b"]
    assert matched_labels(["1.0", "0.0"], [0, 1]).tolist() == [1, 0]


@pytest.mark.parametrize("text", ["x\n1\n", "x,c\n1,?\n"])
def test_an_unlabelled_test_file_points_to_predict(text, file):
    with pytest.raises(wb.DataError, match="wekabridge predict"):
        io.read_train_and_test(file("a.csv", "x,c\n1,yes\n2,no\n"), file("b.csv", text), target="c")


@pytest.mark.parametrize("text", ["p,x,n\ne,y,m\n", "x,n\ny,m\n"])
def test_the_width_of_rows_without_names_tells_whether_they_have_the_class(text, file):
    types, names = {"column2": "nominal", "column3": "nominal"}, ["column1", "column2", "column3"]
    rows = io.read_rows(file("rows.csv", text), types, columns=names, target="column1")
    assert rows.frame[list(types)].to_numpy().tolist() == [["x", "n"], ["y", "m"]]


def test_rows_of_any_other_width_are_refused(file):
    with pytest.raises(wb.DataError, match="2 cells and no names, but the training table has 4 columns"):
        io.read_rows(file("rows.csv", "1,2\n3,4\n"), {"a": "numeric"}, columns=list("abcd"), target="d")


@pytest.mark.parametrize("end", ["", ",novel,21"])
def test_kdd_rows_need_no_known_label(end, file):
    types = {"duration": "numeric", "flag": "nominal"}
    rows = io.read_rows(file("rows.txt", f"7,tcp,http,SF{',0' * 37}{end}\n" * 2), types, columns=[*types])
    assert rows.frame[["duration", "flag"]].iloc[0].tolist() == [7, "SF"]


def test_raw_unsw_rows_have_the_partitions_columns(real_data):
    train = wb.datasets.load("unsw-nb15", "test", sample=100)
    raw = real_data / "unsw-nb15" / "UNSW-NB15_1.first3000.csv"
    rows = io.read_rows(raw, train.schema.types(train.target), columns=train.schema.names, target=train.target).frame
    assert rows["smean"].equals(rows["smeansz"])
    assert np.isfinite(rows["rate"]).all()
    assert rows["rate"][0] == (rows["spkts"][0] + rows["dpkts"][0] - 1) / rows["dur"][0]


@pytest.mark.parametrize("zones", [("Asia/Tokyo", None), (None, "Asia/Tokyo")])
def test_dates_with_and_without_a_zone_are_not_mixed(zones):
    fitted, new = (pd.DataFrame({"seen": pd.date_range("2024", periods=4, tz=zone)}) for zone in zones)
    model = wb.WekaClassifier("J48").fit(fitted, list("aabb"))
    with pytest.raises(wb.DataError, match=r"time zone.*tz_localize"):
        model.predict(new)


@pytest.mark.parametrize("dtype", ["int64", "uint64", "Int64", object])
def test_integers_that_a_double_changes_are_counted(dtype):
    frame = pd.DataFrame({"id": pd.Series([2**53, 2**53 + 1, 2**60, 2**60 + 1], dtype=dtype)})
    table = wb.Schema.of(frame).encode(frame)
    assert table.rounded == {"id": 2}
    assert "in 2 of its rows" in table.rounding_notes()[0]


def test_rows_with_a_dropped_column_are_not_taken_for_rows_with_the_class(file):
    known = {"columns": ["depth", "age", "soil"], "target": "soil", "classes": ["sand", "clay"]}
    assert io.read_rows(file("a.csv", "1.5,3,sand\n2.5,4,?\n"), {"age": "numeric"}, **known).frame["age"][1] == 4
    with pytest.raises(wb.DataError, match="where the class should be they have '3', '4'"):
        io.read_rows(file("b.csv", "17,1.5,3\n18,2.5,4\n"), {"age": "numeric"}, **known)


def test_features_that_look_the_same_are_the_same(file):
    files = file("a.csv", "on,c\ntrue,x\nfalse,y\n"), file("b.csv", "on,c\nTRUE,x\nFALSE,y\n")
    assert io.read_together(files)[1].frame["on"].tolist() == ["true", "false"]
    train, test = io.read_train_and_test(*files)
    assert train.schema.encode(test.frame).unseen == {}


def test_libsvm_is_written_with_its_labels_and_its_width(file, tmp_path):
    io.convert(file("a.csv", "a,b,c\n1,0,-1\n2,0,1\n3,0,1\n4,0,1\n"), tmp_path / "a.libsvm")
    assert wb.read(tmp_path / "a.libsvm").frame.iloc[0].tolist() == [1, 0, -1]


def test_a_model_of_numbered_columns_reads_c45_rows_without_their_names(file):
    file("t.names", "a, b.\nage: continuous.\n")
    rows = io.read_rows(file("t.data", "5,a\n6,b\n"), {"column1": "numeric"}, columns=["column1", "column2"])
    assert rows.frame["column1"].tolist() == [5, 6]


@pytest.mark.parametrize("name", ["rows.csv", "rows.xlsx"])
def test_an_empty_row_to_predict_keeps_its_place(name, tmp_path):
    frame = pd.DataFrame({"a": [1, None, 3, None], "b": ["x", None, "y", None]})
    (frame.to_csv if name.endswith("csv") else frame.to_excel)(tmp_path / name, index=False)
    rows = io.read_rows(tmp_path / name, {"a": "numeric", "b": "nominal"}, columns=["a", "b", "c"], target="c")
    assert rows.frame.notna().to_numpy().tolist() == [[True, True], [False, False], [True, True]]
