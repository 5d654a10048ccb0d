import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

import wekabridge as wb
from tests.io.cells import assert_same_data, rows_of

needs_octave = pytest.mark.skipif(not shutil.which("octave"), reason="needs GNU Octave")


@pytest.fixture
def data():
    frame = pd.DataFrame(
        {
            "depth & <width>": [1e-300, 0.1 + 0.2, np.nan, -np.inf],
            "soil": pd.Categorical(["sand", None, "?", "löss 粘土"], ["sand", "unused", "löss 粘土", "?"]),
            "note": pd.array(['it\'s <&> "so"', "", None, "two\nlines 🌱"], "string"),
            "seen": pd.to_datetime(["2021-03-04 05:06:07.250", None, "1965-12-31 00:00:00.000", None]),
        }
    )
    return wb.Dataset(frame, "soil", [1, 1 / 3, 0, 2], "my plots", attribute_weights={"note": 0.5})


@pytest.mark.parametrize("name", ["t.xrff", "t.mat", "t.parquet", "T.XRFF.GZ", "t.mat.gz", "t.parquet.gz"])
def test_nothing_is_lost(data, name, tmp_path):
    wb.write(data, tmp_path / name)
    read = wb.read(tmp_path / name)
    assert_same_data(read, data)
    assert read.target == "soil"


@pytest.mark.parametrize("rows", [0, 500, 1001])
def test_xrff_is_whole_across_its_blocks(data, rows, tmp_path):
    long = data.take(np.arange(rows) % 3)
    wb.write(long, tmp_path / "t.xrff")
    assert_same_data(wb.read(tmp_path / "t.xrff"), long)


@pytest.mark.parametrize("extension", ["xrff", "mat", "parquet"])
def test_sparse_cells_are_kept(extension, tmp_path):
    frame = pd.DataFrame({"n": pd.arrays.SparseArray([0.0, 1e-9, np.nan], fill_value=0), "c": ["a", "b", None]})
    wb.write(frame, tmp_path / f"t.{extension}")
    read = wb.read(tmp_path / f"t.{extension}").frame
    assert rows_of(read) == rows_of(frame)
    assert isinstance(read["n"].dtype, pd.SparseDtype) == (extension != "parquet")


@pytest.mark.parametrize("extension", ["xrff", "mat", "parquet", "arff.gz"])
def test_a_truncated_file_is_named(data, extension, tmp_path):
    path = tmp_path / f"cut.{extension}"
    wb.write(data, path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(wb.DataError, match=r"cut\..*damaged"):
        wb.read(path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<value>sand</value>", "<value>peat</value>", "instance 1: its value of 'soil'"),
        ("<value>sand</value>", "", "instance 1: "),
        ("<!DOCTYPE dataset\n[", '<!DOCTYPE dataset\n[<!ENTITY e "text">', "entities"),
        ("<!DOCTYPE dataset\n[", '<!DOCTYPE dataset SYSTEM "absent.dtd" [', "external DTD"),
    ],
)
def test_doubtful_xrff_is_refused(data, old, new, cause, tmp_path):
    path = tmp_path / "t.xrff"
    wb.write(data, path)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(wb.DataError, match=cause):
        wb.read(path)


def test_xrff_refuses_text_that_it_would_trim(tmp_path):
    with pytest.raises(wb.DataError, match="Use ARFF"):
        wb.write(pd.DataFrame({"soil": [" clay"]}), tmp_path / "t.xrff")


def test_libsvm_keeps_numbers_and_codes_the_class(tmp_path):
    frame = pd.DataFrame({"soil": ["sand", "clay"], "a": [1e-12, 0], "b": [np.nan, 1 / 3]})
    wb.write(wb.Dataset(frame, "soil"), tmp_path / "t.libsvm")
    assert rows_of(wb.read(tmp_path / "t.libsvm").frame) == [[1e-12, None, 1], [0, 1 / 3, 0]]


@pytest.mark.parametrize("text", ["+1 1:2 3:4\n-1 2:5\n", "# scikit-learn\r\n1 0:2\t2:4 # note\r\n\r\n-1 1:5 "])
def test_libsvm_as_tools_write_it(text, tmp_path):
    (tmp_path / "t.libsvm").write_text(text)
    assert rows_of(wb.read(tmp_path / "t.libsvm").frame) == [[2, 0, 4, 1], [0, 5, 0, -1]]


@pytest.mark.parametrize(
    ("text", "cause"), [("1 1:2\n1 2:", "line 2"), ("1 1:2 1:3", "line 1"), ("1 999999999:1", "limit")]
)
def test_doubtful_libsvm_is_refused(text, cause, tmp_path):
    (tmp_path / "t.libsvm").write_text(text)
    with pytest.raises(wb.DataError, match=cause):
        wb.read(tmp_path / "t.libsvm")


def test_parquet_from_pandas(tmp_path):
    pd.DataFrame({"id": [7, 8], "n": [1, 2], "soil": ["sand", "clay"]}).set_index("id").to_parquet(
        tmp_path / "t.parquet"
    )
    data = wb.read(tmp_path / "t.parquet")
    assert rows_of(data.frame) == [[7, 1, "sand"], [8, 2, "clay"]]
    assert list(data.y.cat.categories) == ["clay", "sand"]


def test_mat_files_from_elsewhere(tmp_path):
    path, matrix = tmp_path / "t.mat", np.array([[1, 0], [3, 4]], dtype=np.uint8)
    scipy.io.savemat(path, {"fea": scipy.sparse.csc_array(matrix * 1.0), "gnd": [[1, 2]]})
    assert rows_of(wb.read(path).frame) == [[1, 0, 1], [3, 4, 2]]
    scipy.io.savemat(path, {"anything": matrix})
    assert rows_of(wb.read(path).frame) == [[1, 0], [3, 4]]
    scipy.io.savemat(path, {"a": matrix, "b": np.array(["wet", "dryer"])})
    with pytest.raises(wb.DataError, match=r"a \(2 by 2\)"):
        wb.read(path)
    assert wb.read(path, variables=("a", "b")).y.tolist() == ["wet", "dryer"]


def octave(script, folder):
    command = ["octave", "--no-gui", "--no-init-file", "--no-history", "--quiet", "--eval", script]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True, encoding="utf-8").stdout


@needs_octave
def test_octave_loads_the_same_values_and_saves_them_back(data, tmp_path):
    wb.write(data, tmp_path / "t.mat")
    script = r"""
        load t.mat; printf('%.17g|', X(:, 1), y);
        printf('%s|', names{:}, labels{end}{y(4)}, labels{2}{X(4, 2)});
        labels{2}{end} = 'changed'; save -v7 back.mat
    """
    printed = octave(script, tmp_path).split("|")
    np.testing.assert_array_equal(list(map(float, printed[:8])), [*data.frame.iloc[:, 0], 1, np.nan, 4, 3])
    assert printed[8:] == ["depth & <width>", "note", "seen", "soil", "löss 粘土", "two\nlines 🌱", ""]
    data.frame.loc[3, "note"] = "changed"
    assert_same_data(wb.read(tmp_path / "back.mat"), data)


def test_a_mat_code_without_a_label_is_refused(data, tmp_path):
    wb.write(data, tmp_path / "t.mat")
    variables = {name: value for name, value in scipy.io.loadmat(tmp_path / "t.mat").items() if name[0] != "_"}
    variables["y"][0] = 0
    scipy.io.savemat(tmp_path / "t.mat", variables)
    with pytest.raises(wb.DataError, match="codes run from 1 to 4"):
        wb.read(tmp_path / "t.mat")
