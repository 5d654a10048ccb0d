"""The class is never a guess when the file points to another column."""

import pandas as pd
import pytest

import wekabridge as wb


def test_a_class_that_comes_first_is_asked_for(cases):
    data = wb.read(cases / "class-first.csv")
    for use in (lambda: data.X, lambda: data.y, lambda: wb.cross_validate(wb.WekaClassifier("J48"), data)):
        with pytest.raises(wb.DataError, match=r"'class' looks like the class.*target='class'"):
            use()
    for target in ("class", "habitat"):
        assert wb.read(cases / "class-first.csv", target=target).y.name == target
        assert data.with_target(target).y.name == target


def test_commands_ask_only_if_they_predict(cases, cli, tmp_path):
    path = cases / "class-first.csv"
    asked = cli("evaluate", path, "--scheme", "J48")
    assert asked.returncode == 2
    assert "--target" in asked.stderr
    assert "class 'class'" in cli("info", path).stdout
    assert cli("convert", path, "--out", tmp_path / "t.csv").returncode == 0
    assert (tmp_path / "t.csv").read_text().startswith("class,cap,")


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("democrat,y,n,y\nrepublican,n,n,y\ndemocrat,y,y,n\n", True),
        ("party,water,budget,exports\ndemocrat,y,n,y\nrepublican,n,n,y\ndemocrat,y,y,n\n", True),
        ("A,1,2,3\nB,4,5,6\n", True),
        ("y,n,y,democrat\nn,n,y,republican\ny,y,n,democrat\n", False),
        ("region,rooms,age,price\nnorth,1,2,3\nsouth,4,5,6\n", False),
        ("class,age,survived\nfirst,30,yes\nthird,20,no\n", False),
    ],
)
def test_only_a_plain_rival_is_asked_about(text, asks, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    assert bool(wb.read(tmp_path / "t.csv").class_question) == asks


@pytest.mark.parametrize("name", ["t.parquet", "t.mat", "t.xrff"])
def test_a_file_that_names_its_class_is_believed(name, tmp_path):
    wb.write(pd.DataFrame({"class": ["a", "b"], "soil": ["sand", "clay"]}), tmp_path / name)
    assert wb.read(tmp_path / name).class_question is None


def test_of_wekas_own_files_only_one_has_its_class_first(real_data):
    asked = [path.name for path in (real_data / "arff").iterdir() if wb.read(path).class_question]
    assert asked == ["synthetic_control.arff"]


@pytest.mark.parametrize("names", ["attack,level", "class,difficulty", "label,score", "outcome,last_flag"])
def test_nsl_kdd_is_recognised_under_any_header(names, cases, tmp_path):
    (tmp_path / "t.csv").write_text((cases / "nslkdd-with-header.csv").read_text().replace("attack,level", names))
    data = wb.read(tmp_path / "t.csv")
    assert (data.X.shape[1], list(data.y.cat.categories)) == (41, ["normal", "attack"])
    assert "DoS" in wb.read(tmp_path / "t.csv", target="family").y.tolist()


def test_mekas_labels_are_asked_for_and_kept_out(cases):
    path = cases / "meka-labels-first.arff"
    with pytest.raises(wb.DataError, match="3 label columns"):
        _ = wb.read(path).X
    data = wb.read(path, target="mood2")
    assert (list(data.X.columns), data.relation) == (["tempo", "pitch", "key"], "songs")
    assert wb.read(path, target="mood2", layout=False).X.shape[1] == 5


@pytest.mark.parametrize(("labels", "listed"), [(["sea", "hill"], True), (["sea", "hill", "town", "field"], False)])
def test_mulans_labels_are_asked_for_and_kept_out(labels, listed, tmp_path):
    flags = {label: pd.Categorical(["0", "1"]) for label in labels}
    wb.write(pd.DataFrame({"red": [0.5, 0.25], **flags}), tmp_path / "views-train.arff")
    if listed:
        (tmp_path / "views.xml").write_text('<labels><label name="sea"></label><label name="hill"/></labels>')
    with pytest.raises(wb.DataError, match="label columns"):
        _ = wb.read(tmp_path / "views-train.arff").y
    assert list(wb.read(tmp_path / "views-train.arff", target=labels[-1]).X.columns) == ["red"]


@pytest.mark.parametrize("labels", [("normal", "anomaly"), ("0", "1")])
def test_nsl_kdd_with_other_labels_keeps_them(labels, cases, tmp_path):
    frame = pd.read_csv(cases / "nslkdd-with-header.csv")
    frame["attack"] = [labels[attack != "normal"] for attack in frame["attack"]]
    frame.to_csv(tmp_path / "t.csv", index=False)
    data = wb.read(tmp_path / "t.csv")
    assert (data.X.shape[1], data.y.tolist()) == (41, frame["attack"].tolist())
