import openpyxl
import pandas as pd
import pytest

import wekabridge as wb
from tests.csv.tables import cells

TABLE = [["depth", "soil"], [1.234, "sand"], [2, "None"]]
EXPECTED = {"depth": [1.234, 2], "soil": ["sand", "None"]}


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook(write_only=True)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_cover_sheets_titles_and_margins_are_skipped(workbook):
    path = workbook(cover=[["Read me"]], plots=[[None, "Survey"], [], *([None, *row] for row in TABLE)])
    assert cells(wb.read(path)) == EXPECTED


def test_one_of_several_tables_must_be_named(workbook):
    path = workbook(first=[["a", "b"], [1, 2]], second=TABLE)
    with pytest.raises(wb.DataError, match="'first', 'second' all hold tables"):
        wb.read(path)
    with pytest.raises(wb.DataError, match="no sheet 'third'"):
        wb.read(path, sheet="third")
    assert cells(wb.read(path, sheet="second")) == EXPECTED


def test_numbers_typed_as_text_leave_real_numbers_alone(workbook):
    path = workbook(plots=[["real", "typed"], [1.234, "1.200"], [2.345, "0,5"]])
    assert cells(wb.read(path)) == {"real": [1.234, 2.345], "typed": [1200, 0.5]}


@pytest.mark.parametrize(
    ("cell", "complaint"), [("=A2*2", "formula in A4 has no value"), ("#DIV/0!", "line 4, column 'depth'")]
)
def test_a_cell_without_a_value_is_named(workbook, cell, complaint):
    with pytest.raises(wb.DataError, match=complaint):
        wb.read(workbook(plots=[*TABLE, [cell, "clay"]]))


def test_a_damaged_workbook_is_named(workbook):
    path = workbook(plots=TABLE)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(wb.DataError, match=r"book\.xlsx can't be read"):
        wb.read(path)


@pytest.mark.parametrize("text", ["x" * 40_000, "bell\a"], ids=["long", "control"])
def test_text_that_excel_would_change_is_refused(tmp_path, text):
    with pytest.raises(wb.DataError, match="Column 'text'"):
        wb.write(pd.DataFrame({"text": [text]}), tmp_path / "book.xlsx")


def test_a_stray_cell_far_away_is_refused_quickly(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD20000"] = "x"
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(wb.DataError, match="limits for a workbook"):
        wb.read(tmp_path / "book.xlsx")
