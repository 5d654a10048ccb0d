import datetime
import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse

import wekabridge as wb
from wekabridge.data import Attribute, Schema, as_frame, as_labels

DAY = datetime.datetime(1970, 1, 2)
NAN = np.nan


@pytest.mark.parametrize(
    ("cells", "dtype", "kind", "labels", "numbers"),
    [
        ([1, None], "Int64", "numeric", (), [1, NAN]),
        ([0.5, None], "Float32", "numeric", (), [0.5, NAN]),
        ([1, None], "int64[pyarrow]", "numeric", (), [1, NAN]),
        ([1, 2.5, None], object, "numeric", (), [1, 2.5, NAN]),
        ([Decimal("1.5"), None], object, "numeric", (), [1.5, NAN]),
        ([Decimal("1.5"), None], pd.ArrowDtype(pa.decimal128(4, 2)), "numeric", (), [1.5, NAN]),
        ([pd.Timedelta("1500ms"), None], "timedelta64[ns]", "numeric", (), [1.5, NAN]),
        ([True, True], bool, "nominal", ("False", "True"), [1, 1]),
        ([True, None], "boolean", "nominal", ("False", "True"), [1, NAN]),
        ([True, None], "bool[pyarrow]", "nominal", ("False", "True"), [1, NAN]),
        ([True, None], object, "nominal", ("False", "True"), [1, NAN]),
        (["nan", "?", None, "None"], object, "nominal", ("?", "None", "nan"), [2, 0, NAN, 1]),
        (["b", 1, "1"], object, "nominal", ("1", "b"), [1, 0, 0]),
        (["a", "a\0b"], object, "nominal", ("a", "a\0b"), [0, 1]),
        ([b"b", b"a"], object, "nominal", ("a", "b"), [1, 0]),
        (["b", None, "a"], pd.ArrowDtype(pa.string()), "nominal", ("a", "b"), [1, NAN, 0]),
        (
            ["b", None, "a"],
            pd.ArrowDtype(pa.dictionary(pa.int8(), pa.string())),
            "nominal",
            ("a", "b"),
            [1, NAN, 0],
        ),
        (["low", None], pd.CategoricalDtype(["low", "high"], True), "nominal", ("low", "high"), [0, NAN]),
        ([10, 9], "category", "nominal", ("9", "10"), [1, 0]),
        (["b", None, "a"], "string", "string", (), [0, NAN, 1]),
        (["b", None, "a"], "string[pyarrow]", "string", (), [0, NAN, 1]),
        ([DAY, None], "datetime64[ns]", "date", (), [864e5, NAN]),
        ([DAY, None], "datetime64[s]", "date", (), [864e5, NAN]),
        ([DAY, None], "datetime64[ns, Etc/GMT-1]", "date", (), [828e5, NAN]),
        ([DAY, None], "timestamp[us][pyarrow]", "date", (), [864e5, NAN]),
        ([DAY.date(), None], "date32[pyarrow]", "date", (), [864e5, NAN]),
        ([DAY.date(), None], object, "date", (), [864e5, NAN]),
    ],
)
def test_each_dtype_becomes_wekas_numbers(cells, dtype, kind, labels, numbers):
    table = wb.Dataset(pd.DataFrame({"column": pd.Series(cells, dtype=dtype)})).to_table()
    assert (table.schema.attributes[0].kind, table.schema.attributes[0].labels) == (kind, labels)
    np.testing.assert_array_equal(table.values[:, 0], numbers)


def test_encoding_matches_by_name_and_counts_unseen_labels():
    schema = Schema.of(pd.DataFrame({"n": [1], "c": pd.Categorical(["z"], ["z", "a"])}))
    table = schema.encode(pd.DataFrame({"c": ["a", "new", None], "other": 0, "n": [1, 2, 3]}))
    np.testing.assert_array_equal(table.values, [[1, 1], [2, NAN], [3, NAN]])
    assert table.unseen == {"c": 1}


def test_values_that_pandas_parsed_find_their_labels():
    schema = Schema((Attribute("windy", "nominal", ("TRUE", "FALSE")), Attribute("n", "nominal", ("1.50", "2.0"))))
    assert schema.encode(pd.DataFrame({"windy": [False], "n": [2]})).values.tolist() == [[1, 1]]


@pytest.mark.parametrize(
    ("column", "cause"),
    [(["1", "two"], "row 2 holds 'two'"), ([1j], "real numbers"), ([DAY], "real numbers")],
)
def test_a_cell_that_is_no_number_is_named(column, cause):
    with pytest.raises(wb.DataError, match=cause):
        Schema((Attribute("n", "numeric"),)).encode(pd.DataFrame({"n": column}))


def test_any_column_names_become_text_and_must_differ():
    assert wb.Dataset(pd.DataFrame([[1, 2, 3]], columns=[0, ("a", 1), 2.5]), target=0).X.columns.tolist() == [
        "('a', 1)",
        "2.5",
    ]
    with pytest.raises(wb.DataError, match="2 columns are named '1'"):
        wb.Dataset(pd.DataFrame([[1, 2]], columns=[1, "1"]))


def test_arrays_lists_and_sparse_matrices_become_frames():
    assert [a.kind for a in Schema.of(as_frame([[1.5, "a"], [2, "b"]]))] == ["numeric", "nominal"]
    assert as_frame(scipy.sparse.eye(2)).to_numpy().tolist() == [[1, 0], [0, 1]]
    assert as_frame(np.zeros(1, dtype=[("n", float), ("c", "S3")])).columns.tolist() == ["n", "c"]


def test_bags_are_no_labels():
    with pytest.raises(wb.DataError, match="'cores' holds containers"):
        as_labels(pd.Series([pd.DataFrame({"n": [1]}), None], name="cores", dtype=object))


def test_a_schema_survives_json():
    inner = Schema((Attribute("d", "date", date_format="yyyy"), Attribute("c", "nominal", ("b", "a"), weight=2)))
    schema = Schema((Attribute("bag", "relational", inner=inner), Attribute("s", "string")))
    assert Schema.from_dict(json.loads(json.dumps(schema.to_dict()))) == schema


@pytest.mark.parametrize("weights", [[1], [1, -1], [1, NAN]])
def test_weights_must_fit_the_rows(weights):
    with pytest.raises(wb.DataError, match="weight"):
        wb.Dataset(pd.DataFrame({"n": [1, 2]}), weights=weights)


def test_an_absent_column_is_matched_with_its_name_in_capitals():
    with pytest.raises(wb.DataError, match=r"no column 'depth'\. Did you mean 'DEPTH'"):
        wb.Dataset(pd.DataFrame({"DEPTH": [1.5], "soil": ["sand"]}), "depth")


def test_a_notebook_shows_a_table_with_its_text_escaped():
    frame = pd.DataFrame({"<i>": ["<script>"] * 500, **{f"x{at}": range(500) for at in range(60)}})
    page = wb.Dataset(frame, relation="<u>", notes=["<s>"])._repr_html_()
    assert all(part in page for part in ("<table", "500 rows", "&lt;script&gt;", "<td>499</td>", "x59", "&lt;s&gt;"))
    assert not any(tag in page for tag in ("<i>", "<script>", "<u>", "<s>"))


def test_the_schema_is_inferred_again_only_after_a_change():
    data = wb.Dataset(pd.DataFrame({"depth": [1.5, 2], "soil": pd.Categorical(["sand", "clay"])}))
    assert data.schema is data.schema
    data.frame["soil"] = data.y.cat.reorder_categories(["sand", "clay"])
    assert data.schema.attributes[1].labels == ("sand", "clay")
    data.frame["remark"] = pd.Series(["a", "b"], dtype=object)
    assert data.schema.attributes[2].labels == ("a", "b")
    data.frame.loc[0, "remark"] = "c"
    assert data.schema.attributes[2].labels == ("b", "c")


def test_a_frame_remembers_its_dataset_and_weights_follow_their_rows():
    from wekabridge.data.dataset import as_dataset

    plots = pd.DataFrame({"soil": pd.Categorical(["sand", "clay", "sand"]), "depth": [3.0, 1, 2]})
    frame = wb.Dataset(plots, "soil", weights=[1, 2, 3], relation="plots").to_frame()
    back = as_dataset(frame.sort_values("depth").head(2))
    assert (back.target, back.relation, back.weights.tolist()) == ("soil", "plots", [2, 3])
    with pytest.raises(wb.DataError, match="can't be matched"):
        as_dataset(frame.sort_values("depth", ignore_index=True))
