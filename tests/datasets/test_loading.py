import json

import pytest

import wekabridge as wb
from tests.datasets.made_up import kdd_rows


def counts(data):
    return data.y.value_counts(sort=False).to_dict()


def test_three_labellings(folder):
    binary, family, fine = (
        wb.datasets.load("nsl-kdd", labels=kind, data_dir=folder) for kind in ("binary", "family", "fine")
    )
    assert list(counts(binary).items()) == [("normal", 60), ("attack", 40)]
    assert counts(family) == {"Normal": 60, "DoS": 30, "Probe": 9, "U2R": 1}
    assert counts(fine) == {"normal": 60, "smurf": 30, "satan": 9, "perl": 1}
    assert list(binary.frame.columns[-2:]) == ["dst_host_srv_rerror_rate", "class"]
    assert "125,973 rows, so these are not the same" in " ".join(binary.notes)


def test_read_recognises_the_layout(folder):
    (path,) = wb.datasets.files("nsl-kdd", "train", folder)
    assert wb.read(path).frame.equals(wb.datasets.load("nsl-kdd", data_dir=folder).frame)
    assert "Recognised NSL-KDD" in wb.read(path).notes[0]
    assert counts(wb.read(path, target="family"))["DoS"] == 30
    assert wb.read(path, target="service").target == "service"
    assert "difficulty" in wb.read(path, keep=["difficulty"]).X
    assert list(wb.read(path, layout=False).frame.columns[-2:]) == ["attack_name", "difficulty"]


def test_an_unknown_attack_is_an_error(tmp_path):
    (tmp_path / "new.txt").write_text(kdd_rows(normal=2, novel=1))
    with pytest.raises(wb.DataError, match="'novel' is not one of NSL-KDD's attacks"):
        wb.read(tmp_path / "new.txt")
    assert counts(wb.read(tmp_path / "new.txt", target="fine")) == {"normal": 2, "novel": 1}


def test_a_sample_by_total_is_stratified_and_seeded(folder):
    first, again, other = (
        wb.datasets.load("nsl-kdd", labels="family", data_dir=folder, sample=20, seed=seed) for seed in (1, 1, 2)
    )
    assert counts(first) == {"Normal": 11, "DoS": 6, "Probe": 2, "U2R": 1}
    assert first.frame.index.tolist() == first.frame["duration"].tolist() == again.frame.index.tolist()
    assert first.frame.index.tolist() != other.frame.index.tolist()


def test_a_sample_by_class_takes_all_of_a_small_one(folder):
    data = wb.datasets.load("nsl-kdd", data_dir=folder, sample={"normal": 5, "DoS": 4, "U2R": 3})
    assert counts(data) == {"normal": 5, "attack": 5}
    assert "Asked for 3 rows of U2R, but there are 1; took all." in data.notes


@pytest.mark.parametrize(
    "options",
    [
        {"name": "nsl"},
        {"split": "dev"},
        {"labels": "coarse"},
        {"keep": ["nothing"]},
        {"sample": 0},
        {"sample": 0.5},
        {"sample": {"Worms": 1}},
        {"sample": {"DoS": -1}},
        {"sample": {"DoS": 1, "attack": 1}},
        {"name": "cic-ids2017", "split": "test"},
    ],
    ids=str,
)
def test_bad_settings_are_refused(folder, options):
    with pytest.raises(wb.WekaBridgeError):
        wb.datasets.load(**{"name": "nsl-kdd", **options}, data_dir=folder)


def test_a_missing_file_is_named_with_its_place(folder, monkeypatch):
    monkeypatch.setenv("WEKABRIDGE_DATA", str(folder))
    with pytest.raises(wb.DataError, match=r"Put KDDTest\+\.txt .* in .*NSL_KDD"):
        wb.datasets.load("nsl-kdd", "test")
    assert "Not at hand: KDDTest+.txt." in " ".join(wb.datasets.load("nsl-kdd", "all").notes)


def test_the_command_lists_and_exports(cli, folder):
    listed = json.loads(cli("datasets", "--data-dir", folder, "--json").stdout)["datasets"]
    assert [len(entry["files"]) for entry in listed] == [1, 0, 0, 0]
    assert "KDDTrain+.txt" in cli("datasets", "--data-dir", folder).stdout
    export = (
        "datasets",
        "nsl-kdd",
        "--data-dir",
        folder,
        "--sample",
        "Normal=3,DoS=2",
        "--out",
        folder / "few.csv",
    )
    assert json.loads(cli(*export, "--json").stdout)["classes"] == {"normal": 3, "attack": 2}
    assert wb.read(folder / "few.csv").frame.shape == (5, 42)
    assert cli(*export).returncode == 2
    assert "60.0%" in cli(*export, "--force").stdout


@pytest.mark.parametrize(
    ("name", "split", "n_columns", "expected"),
    [
        ("nsl-kdd", "train", 42, {"Normal": 67_343, "DoS": 45_927, "Probe": 11_656, "R2L": 995, "U2R": 52}),
        ("nsl-kdd", "test", 42, {"Normal": 9_711, "DoS": 7_458, "Probe": 2_421, "R2L": 2_887, "U2R": 67}),
        ("kdd99", "train", 42, {"Normal": 97_278, "U2R": 52}),
        ("kdd99", "test", 42, {"Normal": 60_593}),
        ("unsw-nb15", "test", 43, {"Normal": 37_000, "Worms": 44}),
    ],
)
def test_published_files_have_their_published_counts(real_data, name, split, n_columns, expected):
    data = wb.datasets.load(name, split, labels="family", data_dir=real_data)
    assert counts(data).items() >= expected.items()
    assert data.frame.shape[1] == n_columns
    assert len(data.notes) == 2


def test_swapped_names_are_seen_through(real_data, tmp_path):
    (path,) = wb.datasets.files("unsw-nb15", "test", real_data)
    (tmp_path / path.name.replace("testing", "training")).symlink_to(path)
    assert wb.datasets.files("unsw-nb15", "train", tmp_path) == []
    assert len(wb.datasets.files("unsw-nb15", "test", tmp_path)) == 1


def test_cic_files_read_as_one_table_and_export_without_change(real_data, tmp_path):
    paths = sorted((real_data / "cic-ids2017").glob("*.csv*"))
    fine = wb.read(paths, target="fine")
    assert "Web Attack - XSS" in counts(fine)
    assert fine.X.shape[1] == len(fine.X.select_dtypes(float).columns) == 78
    binary = wb.datasets.load("cic-ids2017", data_dir=real_data, sample=300)
    wb.write(binary, tmp_path / "few.csv")
    assert wb.read(tmp_path / "few.csv").frame.astype(str).equals(binary.frame.reset_index(drop=True).astype(str))


def test_unsws_raw_file_gets_names_and_a_class(real_data):
    data = wb.read(real_data / "unsw-nb15" / "UNSW-NB15_1.first3000.csv", target="attack_cat")
    assert counts(data)["Normal"] == 2902
    assert not {"srcip", "stime", "label"} & set(data.frame)
