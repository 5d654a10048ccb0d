import json
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

import wekabridge as wb


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.csv").write_text("label,size,colour\n" + "0,1.5,red\n10,9,blue\n2,5,red\n" * 4)
    Path("test.csv").write_text("colour;size;label\ngreen;1,25;0\nblue;8;10\n")
    return tmp_path


def test_files_converted_together_share_a_header_with_the_class_last(cli, files):
    done = cli("convert", "train.csv", "test.csv", "--target", "label", "--out", "weka")
    assert done.returncode == 0
    assert "made nominal" in done.stderr
    train, test = wb.read("weka/train.arff"), wb.read("weka/test.arff")
    assert train.schema == test.schema
    assert [(a.name, a.labels) for a in test.schema] == [
        ("size", ()),
        ("colour", ("blue", "green", "red")),
        ("label", ("0", "2", "10")),
    ]
    assert test.frame.to_numpy().tolist() == [[1.25, "green", "0"], [8, "blue", "10"]]


@pytest.mark.skipif(not shutil.which("java"), reason="needs java on the PATH")
def test_plain_weka_accepts_files_converted_together(cli, files):
    assert cli("convert", "train.csv", "test.csv", "--target", "label").returncode == 0
    jar = Path(find_spec("weka").origin).parent / "lib" / "weka.jar"
    scheme = ["weka.classifiers.trees.J48", "-t", "train.arff", "-T", "test.arff", "-v", "-o"]
    done = subprocess.run(["java", f"-DWEKA_HOME={files}", "-cp", jar, *scheme], capture_output=True, text=True)
    assert "Correctly Classified Instances 2 100" in " ".join(done.stdout.split())


def test_one_output_file_joins_the_inputs(cli, files):
    done = cli("convert", "train.csv", "test.csv", "-o", "all.csv.gz", "--type", "size=nominal", "--json")
    assert json.loads(done.stdout)["files"] == [{"path": "all.csv.gz", "rows": 14, "columns": 3}]
    assert wb.read("all.csv.gz", types={"size": "string"}).frame["size"].tolist()[-2:] == ["1,25", "8"]


def test_a_class_forced_numeric_stays_so(cli, files):
    cli("convert", "train.csv", "--target", "label", "--type", "label=numeric")
    assert wb.read("train.arff").y.dtype == float


def test_nothing_is_replaced_unasked(cli, files):
    Path("test.arff").write_text("mine")
    assert cli("convert", "train.csv", "test.csv").returncode == 2
    assert Path("test.arff").read_text() == "mine"
    assert not Path("train.arff").exists()
    assert cli("convert", "train.csv", "test.csv", "--force").returncode == 0
    assert len(wb.read("test.arff").frame) == 2


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--to", "csv", "--force"], "is an input"),
        (["--to", "doc"], "gives no format"),
        (["--out", "x.doc"], "gives no format"),
        (["--out", "x.arff", "--to", "csv"], "different formats"),
        (["--out", "test.csv/inner"], "test.csv"),
        (["--type", "size"], "COLUMN=TYPE"),
        (["--type", "size=big"], "'big'"),
        (["--type", "sise=nominal"], "Did you mean 'size'"),
        (["--target", "class"], "no column 'class'"),
        (["absent.csv"], "no file absent.csv"),
        (["train.csv"], "would both become"),
    ],
)
def test_bad_usage_writes_nothing(cli, files, arguments, complaint):
    done = cli("convert", "train.csv", *arguments)
    assert done.returncode == 2
    assert complaint in done.stderr
    assert sorted(path.name for path in files.iterdir()) == ["test.csv", "train.csv"]


def test_info_counts_cells_and_classes(cli, files):
    Path("odd.csv").write_text("rate,day,label\nInfinity,2024-01-02,a\n,,b\n2,2024-01-03,a\n2,2024-01-03,a\n")
    result = json.loads(cli("info", "odd.csv", "--json").stdout)
    assert result["columns"][0] == {
        "name": "rate",
        "type": "numeric",
        "missing": 1,
        "infinite": 1,
        "min": 2,
        "max": 2,
    }
    assert result["classes"] == {"a": 3, "b": 1}
    assert [(finding["kind"], finding["rows"]) for finding in result["findings"]] == [("duplicates", 1)]
    text = cli("info", "odd.csv", "--test", "odd.csv").stdout
    assert "75.0%" in text
    assert "4 of 4 (100.0%) test rows are also training rows" in text


def test_info_opens_wekas_own_files_and_finds_no_leaks(cli, real_data):
    for path in sorted((real_data / "arff").glob("*.arff")):
        findings = json.loads(cli("info", path, "--json").stdout)["findings"]
        leaks = [finding["column"] for finding in findings if finding["kind"] == "leak"]
        assert not leaks or path.name == "FilterTest.arff", path.name
