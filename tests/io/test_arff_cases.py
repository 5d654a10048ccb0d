"""Awkward ARFF files. Beside each is what Weka reads from it, or the error that it deserves."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

import wekabridge as wb
from tests.io.cells import assert_same_data, rows_of

CASES = sorted((Path(__file__).parent / "arff_cases").glob("*.arff"))
EXPECTED = {case: json.loads(case.with_suffix(".json").read_text(encoding="utf-8")) for case in CASES}
GOOD = [case for case in CASES if "error" not in EXPECTED[case]]
BAD = [case for case in CASES if "error" in EXPECTED[case]]


def declaration(attribute):
    extra = {
        "nominal": lambda: {"labels": list(attribute.labels)},
        "date": lambda: {"format": attribute.date_format},
        "relational": lambda: {"attributes": list(map(declaration, attribute.inner))},
    }.get(attribute.kind, dict)
    return {"name": attribute.name, "type": attribute.kind, "weight": attribute.weight, **extra()}


def expected_cell(cell, attribute):
    if cell is not None and attribute["type"] in ("date", "numeric"):
        return pd.Timestamp(cell) if attribute["type"] == "date" else float(cell)
    return cell


@pytest.mark.parametrize("case", GOOD, ids=lambda case: case.stem)
def test_reads_what_weka_reads_and_writes_it_back(case, tmp_path):
    expected, data = EXPECTED[case], wb.read(case)
    assert data.relation == expected["relation"]
    assert list(map(declaration, data.schema)) == expected["attributes"]
    assert rows_of(data.frame) == [list(map(expected_cell, row, expected["attributes"])) for row in expected["rows"]]
    assert data.weights.tolist() == expected["weights"]
    wb.write(data, tmp_path / "again.arff")
    assert_same_data(wb.read(tmp_path / "again.arff"), data)


@pytest.mark.parametrize("case", BAD, ids=lambda case: case.stem)
def test_refuses_with_the_file_and_the_cause(case):
    with pytest.raises(wb.DataError) as raised:
        wb.read(case)
    message, expected = str(raised.value), EXPECTED[case]["error"]
    assert case.name in message
    if "more values" in expected or case.stem.startswith("row_long"):
        assert re.search(r"line \d: the row holds more values", message)
    elif "UTF-8" in expected:
        assert "not UTF-8" in message
        assert "--encoding" in message
    else:
        assert expected.partition(", read Token")[0].strip() in message


def test_an_error_at_the_end_of_a_line_names_that_line():
    with pytest.raises(wb.DataError, match="line 3: } expected"):
        wb.read(CASES[0].with_name("label_list_two_lines.arff"))


def test_another_encoding_can_be_named():
    data = wb.read(CASES[0].with_name("latin1_bytes.arff"), encoding="latin-1")
    assert "löss" in data.schema.attributes[-1].labels


def test_every_real_arff_file_survives_a_round_trip(real_data, tmp_path):
    paths = sorted((real_data / "arff").glob("*.arff"))
    assert paths
    for path in paths:
        data = wb.read(path)
        wb.write(data, tmp_path / path.name)
        assert_same_data(wb.read(tmp_path / path.name), data)
