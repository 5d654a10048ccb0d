"""A small file can't take a large amount of memory."""

import gzip
import json
import tracemalloc

import numpy as np
import pytest
import scipy.sparse

import wekabridge as wb


def test_a_few_bytes_cannot_claim_a_million_columns(cases):
    with pytest.raises(wb.DataError, match="1,000,000 columns but only 2 values"):
        wb.read(cases / "million-columns.libsvm")


@pytest.mark.parametrize("name", ["bomb.csv.gz", "bomb.arff.gz", "bomb.libsvm.gz"])
def test_a_bomb_is_refused_before_it_is_parsed(name, tmp_path):
    header = b"@relation r\n@attribute a numeric\n@attribute b numeric\n@data\n" if "arff" in name else b""
    rows = gzip.compress(b"0,0\n" * (1 << 20))
    (tmp_path / name).write_bytes(gzip.compress(header) + rows * 100)
    tracemalloc.start()
    try:
        with pytest.raises(wb.DataError, match="unpacks to over 250 times"):
            wb.read(tmp_path / name)
        assert tracemalloc.get_traced_memory()[1] < 200 << 20
    finally:
        tracemalloc.stop()


def nested_arff(depth):
    opening = "".join(f"@attribute bag{level} relational\n" for level in range(depth))
    closing = "".join(f"@end bag{level}\n" for level in reversed(range(depth)))
    return f"@relation r\n{opening}@attribute x numeric\n{closing}@data\n?\n"


def nested_xrff(depth):
    inner = '<attribute name="x" type="numeric"/>'
    for _ in range(depth):
        inner = f'<attribute name="bag" type="relational"><attributes>{inner}</attributes></attribute>'
    header = f"<header><attributes>{inner}</attributes></header>"
    return f'<dataset name="r">{header}<body><instances></instances></body></dataset>'


@pytest.mark.parametrize(("name", "nested"), [("t.arff", nested_arff), ("t.xrff", nested_xrff)])
def test_bags_are_nested_only_so_deep(name, nested, tmp_path):
    (tmp_path / name).write_text(nested(16))
    assert wb.read(tmp_path / name).schema.attributes[0].kind == "relational"
    (tmp_path / name).write_text(nested(400))
    with pytest.raises(wb.DataError, match="nested 400 deep"):
        wb.read(tmp_path / name)


def test_info_never_fills_in_a_sparse_table(cli, tmp_path, monkeypatch):
    X = scipy.sparse.random(60, 1500, density=0.01, random_state=0).tocsr()
    rows = (" ".join(f"{at + 1}:{value}" for at, value in zip(row.indices, row.data, strict=True)) for row in X)
    (tmp_path / "t.libsvm").write_text("".join(f"{at % 2} {row}\n" for at, row in enumerate(rows)))
    monkeypatch.setattr("pandas.arrays.SparseArray.__array__", lambda *_, **__: pytest.fail("filled in"))
    columns = json.loads(cli("info", tmp_path / "t.libsvm", "--json").stdout)["columns"]
    assert np.array_equal([column["max"] for column in columns[:1000]], X.max(axis=0).toarray()[0, :1000])
    assert "more columns" in cli("info", tmp_path / "t.libsvm").stdout
