"""What holds for every format: several files, forced types, limits and atomic writes."""

import gzip
import subprocess
import sys

import pandas as pd
import pytest

import wekabridge as wb
from tests.io.cells import rows_of
from wekabridge.io import read_together, source

HEADER = "@relation r\n@attribute n numeric\n@attribute c {{{}}}\n@data\n"


@pytest.fixture
def file(tmp_path):
    def save(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


def test_columns_and_labels_are_matched_by_name(file):
    train = file("train.arff", HEADER.format("sand,clay") + "1,clay\n")
    test = file("test.csv", "c,n\npeat,2\nsand,3\n")
    first, second = read_together([train, test])
    assert first.schema == second.schema
    assert second.schema.attributes[1].labels == ("sand", "clay", "peat")
    assert (second.target, rows_of(second.frame)) == ("c", [[2, "peat"], [3, "sand"]])


def test_several_files_are_one_table(file):
    data = wb.read([file("a.arff", HEADER.format("b") + "1,b,{3}\n"), file("b.arff", HEADER.format("a") + "2,a\n")])
    assert rows_of(data.frame) == [[1, "b"], [2, "a"]]
    assert (data.weights.tolist(), list(data.y.cat.categories)) == ([3, 1], ["a", "b"])


def test_digits_in_one_file_and_words_in_another_are_labels_in_both(file):
    train, test = read_together(
        [file("a.csv", "n,c\n1,80\n2,443\n"), file("b.csv", "n,c\n1,80\n2,ftp\n3,ssh\n4,dns\n")]
    )
    assert train.schema == test.schema
    assert train.y.tolist() == ["80", "443"]
    assert any("'c'" in note for note in train.notes)


def test_numbers_match_declared_labels_however_they_are_spelled(file):
    train, test = read_together(
        [file("a.arff", HEADER.format("1.0,0.5") + "1,0.5\n"), file("b.csv", "n,c\n1,1\n2,0.50\n")]
    )
    assert test.y.tolist() == ["1.0", "0.5"]
    assert train.schema.attributes[1].labels == ("1.0", "0.5")


def test_measurements_never_turn_into_labels(file):
    with pytest.raises(wb.DataError, match=r"'c' is numeric in .*a\.csv but nominal in .*b\.arff"):
        read_together([file("a.csv", "n,c\n1,0.25\n2,0.5\n"), file("b.arff", HEADER.format("low,high") + "1,low\n")])


def test_an_empty_column_takes_the_other_files_type(file):
    test, train = read_together([file("a.csv", "n,c\n1,\n2,\n"), file("b.csv", "n,c\n1,x\n2,y\n")])
    assert test.schema == train.schema
    assert test.y.isna().all()


def test_dates_get_one_format(tmp_path):
    paths = [tmp_path / "a.arff", tmp_path / "b.arff"]
    for path, time in zip(paths, ["2020-01-01 00:00:01", "2020-01-01 00:00:01.5"], strict=True):
        wb.write(pd.DataFrame({"seen": pd.to_datetime([time])}), path)
    first, second = read_together(paths)
    assert first.schema == second.schema
    assert second.y[0] - first.y[0] == pd.Timedelta("500ms")


def test_a_column_that_one_file_lacks_is_named(file):
    with pytest.raises(wb.DataError, match=r"In .*b\.csv: There is no column 'depth'. Did you mean 'Depth'"):
        read_together([file("a.csv", "depth,c\n1,x\n"), file("b.csv", "Depth,c\n1,x\n")])


def test_types_are_forced(file):
    path = file("a.arff", HEADER.format("10,2") + "10,2\n9,10\n")
    data = wb.read(path, types={"n": "nominal", "c": "numeric"}, target="n")
    assert list(data.y.cat.categories) == ["9", "10"]
    assert data.X["c"].tolist() == [2, 10]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"types": {"c": "numeric"}}, "row 1 holds 'x'"),
        ({"types": {"c": "date"}}, "row 1 holds 'x'"),
        ({"types": {"c": "integer"}}, "nominal, string"),
        ({"types": {"d": "nominal"}}, "no column 'd'"),
        ({"target": "d"}, "no column 'd'"),
        ({"delimiter": ";"}, "does not apply"),
        ({"encoding": "klingon"}, "no encoding"),
    ],
)
def test_a_wrong_option_is_named(file, options, cause):
    with pytest.raises(wb.WekaBridgeError, match=cause):
        wb.read(file("a.arff", HEADER.format("x") + "1,x\n"), **options)


@pytest.mark.parametrize("name", ["a.arff", "a.xrff", "a.libsvm", "a.mat", "a.parquet", "a.arff.gz"])
def test_an_absent_or_empty_file_is_named(name, file, tmp_path):
    with pytest.raises(wb.DataError, match="There is no file"):
        wb.read(tmp_path / name)
    with pytest.raises(wb.DataError, match=name):
        wb.read(file(name, ""))


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.arff").open("wb") as huge:
        huge.truncate(source.MAX_BYTES + 1)
    with pytest.raises(wb.DataError, match=r"huge\.arff holds more than 16 GiB"):
        wb.read(tmp_path / "huge.arff")


@pytest.mark.parametrize("name", ["bomb.arff.gz", "bomb.xrff.gz"])
def test_a_file_that_unpacks_too_far_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "ANY_COMPRESSION_BYTES", 1 << 20)
    (tmp_path / name).write_bytes(gzip.compress((HEADER.format("x") + "%\n" * 30_000_000).encode()))
    with pytest.raises(wb.DataError, match="unpacks to over 250 times"):
        wb.read(tmp_path / name)


def test_an_endless_line_is_refused(file, monkeypatch):
    monkeypatch.setattr(source, "MAX_LINE_CHARACTERS", 1000)
    with pytest.raises(wb.DataError, match="line 5: it is longer"):
        wb.read(file("a.arff", HEADER.format("x") + "1" * 2_000_000))


def test_replacing_a_file_keeps_its_mode_and_links(file, tmp_path):
    real = file("real.arff", "old")
    real.chmod(0o600)
    (tmp_path / "link.arff").symlink_to(real)
    wb.write(pd.DataFrame({"n": [1]}), tmp_path / "link.arff")
    assert real.read_text().startswith("@relation")
    assert real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("name", "cause"), [("a.json", "gives no format"), ("absent/a.arff", "no folder")])
def test_a_destination_that_will_not_do_is_named(name, cause, tmp_path):
    with pytest.raises(wb.WekaBridgeError, match=cause):
        wb.write(pd.DataFrame({"n": [1]}), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("name", "unwanted"), [("cidds.csv", "jpype scipy"), ("dates.arff", "scipy")])
def test_reading_a_small_file_imports_little(name, unwanted, cases):
    script = (
        "import sys, wekabridge as wb; wb.read(sys.argv[1]); sys.exit(' '.join(sys.modules.keys() & sys.argv) or 0)"
    )
    arguments = [cases / name, "sklearn", "numba", "rich", *unwanted.split()]
    assert subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True).stderr == b""
