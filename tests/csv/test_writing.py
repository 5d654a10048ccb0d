import csv
import math

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekabridge as wb
from tests.csv.tables import cells

FORMULAS = ["=1+1", "+a", "-a", "@SUM(A1)", " =1", "\t=1", "'=1", "''=1", "a;=1"]
AWKWARD = [
    *FORMULAS,
    "?",
    "",
    "'",
    "NA",
    "None",
    "-",
    "007",
    "it's",
    "'a'",
    'a"b',
    "a,b",
    "a\nb",
    "#a",
    "Total",
]


def written_and_read(frame, path):
    wb.write(frame, path)
    return wb.read(path)


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.csv.gz", "t.xlsx"])
def test_every_kind_of_column_comes_back(tmp_path, name):
    frame = pd.DataFrame(
        {
            "number": [0.1 + 0.2, 1e-8, math.inf, None, 1.234],
            "whole": pd.array([1, None, -3, None, 2**53], dtype="Int64"),
            "day": pd.to_datetime(["2024-01-02 03:04:05.678", None, "1850-01-01", None, None], format="ISO8601"),
            "=name": ["=1+1", "", "'=x", None, "None"],
        }
    )
    assert cells(written_and_read(frame, tmp_path / name)) == cells(frame)


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(st.floats(), st.none() | st.sampled_from(AWKWARD) | st.text(" aA1'\"=-,;\n\\\xe9", max_size=4)),
        min_size=1,
        max_size=12,
    )
)
def test_numbers_and_labels_come_back(tmp_path_factory, rows):
    frame = pd.DataFrame([(1.5, "word"), *rows], columns=["x", "label"])
    read = written_and_read(frame, tmp_path_factory.getbasetemp() / "labels.csv")
    assert cells(read) == cells(frame)
    assert (np.signbit(read.frame["x"]) == np.signbit(frame["x"]))[frame["x"].notna()].all()


@pytest.mark.parametrize("names", [["0", "1"], ["a b", "c;d"], ["?", "NA"], ["# of items", " padded "], ["-x", "'y'"]])
def test_names_come_back(tmp_path, names):
    frame = pd.DataFrame([[3.5, 1.0], [2.0, 7.0]], columns=names)
    assert cells(written_and_read(frame, tmp_path / "t.csv")) == cells(frame)


def test_labels_that_are_digits_stay_labels(tmp_path):
    frame = pd.DataFrame({"x": [1.5, 2.5], "label": pd.Categorical(["0", "1"])})
    assert written_and_read(frame, tmp_path / "t.csv").y.tolist() == ["0", "1"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_csv_has_no_formulas(tmp_path, delimiter):
    wb.write(pd.DataFrame({"=name": FORMULAS}), tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(newline="") as file:
        found = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
    assert len(found) == len(FORMULAS) + 1
    assert not [cell for cell in found if cell.lstrip()[0] in "=+-@"]


def test_workbook_has_no_formulas(tmp_path):
    wb.write(pd.DataFrame({"=name": FORMULAS}), tmp_path / "t.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert {cell.data_type for (cell,) in sheet.iter_rows()} == {"s"}
    assert sheet["A2"].value == "=1+1"


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_what_a_grid_would_lose_is_refused(tmp_path, name):
    with pytest.raises(wb.DataError, match="weights"):
        wb.write(wb.Dataset(pd.DataFrame({"x": [1.0]}), weights=[2]), tmp_path / name)
    bags = pd.Series([None], dtype=object)
    bags[0] = pd.DataFrame({"x": [1.0]})
    with pytest.raises(wb.DataError, match="holds tables"):
        wb.write(bags.to_frame("bag"), tmp_path / name)
    assert not list(tmp_path.iterdir())
