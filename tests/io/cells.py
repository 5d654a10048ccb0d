"""Tables as plain lists, to compare what different readers see."""

import pandas as pd


def plain(cell):
    if isinstance(cell, pd.DataFrame):
        return rows_of(cell)
    if pd.isna(cell):
        return None
    return cell


def rows_of(frame):
    columns = [[plain(cell) for cell in column] for _, column in frame.items()]
    return [list(row) for row in zip(*columns, strict=True)]


def assert_same_data(found, expected):
    assert found.schema == expected.schema
    assert rows_of(found.frame) == rows_of(expected.frame)
    assert found.weights.tolist() == expected.weights.tolist()
    assert found.relation == expected.relation
