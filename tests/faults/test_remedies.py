"""The remedy that a message names works where the message is shown."""

import pytest
from sklearn.feature_selection import SelectKBest

import wekabridge as wb
from wekabridge.datasets import synthetic_flows


@pytest.fixture
def flows(tmp_path):
    frame = synthetic_flows(240).frame
    frame.insert(0, "Flow ID", [f"F-{row:03}" for row in range(240)])
    frame.to_csv(tmp_path / "flows.csv", index=False)
    return tmp_path / "flows.csv"


def test_an_id_of_text_is_named_in_the_notes_and_can_be_kept(flows):
    notes = wb.select(flows, SelectKBest(k=2), "NaiveBayes").notes
    assert any("'Flow ID'" in note and "keep=" in note for note in notes)
    run = wb.select(flows, SelectKBest(k=2), "NaiveBayes", test=flows, keep=["Flow ID"])
    assert "Flow ID" in run.selected
    assert len(run.predict(wb.read(flows))) == 240


def test_a_study_names_what_it_left_out(flows):
    study = wb.compare({"flows": flows}, {"all": None}, {"bayes": "NaiveBayes"}, 1)
    assert any(note.startswith("flows: Column 'Flow ID'") for note in study.notes)


def test_weka_s_refusal_names_drop_and_convert_has_it(flows, cli):
    with pytest.raises(wb.DataError, match="--drop COLUMN"):
        wb.WekaClassifier("J48").fit(wb.read(flows).X, wb.read(flows).y)
    assert cli("convert", flows, "--drop", "Flow ID").returncode == 0
    assert wb.read(flows.with_suffix(".arff")).frame.columns.tolist() == wb.read(flows).frame.columns[1:].tolist()


def test_the_class_is_not_dropped(flows):
    with pytest.raises(wb.SettingError, match="target="):
        wb.convert(flows, drop=wb.read(flows).target)


def test_a_date_is_kept_once_it_is_read_as_its_message_says(tmp_path):
    frame = synthetic_flows(120).frame
    frame.insert(0, "day", [f"2024-05-{row % 28 + 1:02}" for row in range(120)])
    frame.to_csv(file := tmp_path / "days.csv", index=False)
    with pytest.raises(wb.SettingError, match="--type COLUMN=nominal"):
        wb.select(file, SelectKBest(k=2), "NaiveBayes", keep="day")
    labels = wb.read(file, types={"day": "nominal"})
    assert "day" in wb.select(labels, SelectKBest(k=2), "NaiveBayes", keep="day").selected
