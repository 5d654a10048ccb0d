"""Files as other programs save them are read, or refused with a remedy that works."""

import errno
import io

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb


def kinds(data):
    return {attribute.name: attribute.kind for attribute in data.schema}


def test_a_byte_in_an_arff_comment_does_not_matter(cases, tmp_path):
    assert wb.read(cases / "arff-latin1-comment.arff").relation == "r"
    header = b"@relation r\n@attribute c string % caf\xe9\n@data\n'a%b' % \xe9\n"
    (tmp_path / "t.arff").write_bytes(header)
    assert wb.read(tmp_path / "t.arff").y.tolist() == ["a%b"]
    (tmp_path / "t.arff").write_bytes(header + b"'5% caf\xe9'\n")
    with pytest.raises(wb.DataError, match="line 5: the file is not UTF-8"):
        wb.read(tmp_path / "t.arff")


def test_no_encoding_is_passed_off_as_the_answer(cases):
    with pytest.raises(wb.DataError, match=r"that it was saved in.*cp949.*garbles"):
        wb.read(cases / "korean.csv")
    assert "서울" in wb.read(cases / "korean.csv", encoding="cp949").frame.to_string()


def test_cic_ids2017s_other_edition_is_loaded(tmp_path):
    rows = "Flow Duration,Total Fwd Packets,Init_Win_bytes_forward,Label\n1,2,3,BENIGN\n4,5,6,Web Attack \u2013 XSS\n"
    (tmp_path / "Monday-WorkingHours.pcap_ISCX.csv").write_text(rows, encoding="cp1252")
    data = wb.datasets.load("cic-ids2017", labels="family", data_dir=tmp_path, encoding="cp1252")
    assert data.y.tolist() == ["Normal", "Web Attack"]


def test_dates_that_will_not_be_used_are_not_refused(cases, cli, tmp_path):
    from wekabridge.io import read_train_and_test

    assert "Timestamp" not in wb.read(cases / "ids2018-one-day.csv").frame
    path = tmp_path / "unknown.csv"
    path.write_text((cases / "ids2018-one-day.csv").read_text().replace("Dst Port", "Port"))
    assert kinds(read_train_and_test(path, kinds=("numeric", "nominal"))[0])["Timestamp"] == "string"
    assert "Timestamp" not in read_train_and_test(path, drop=["Timestamp"])[0].frame
    assert cli("info", path).returncode == 0


def test_a_look_alike_keeps_its_own_labels(cases, tmp_path):
    from wekabridge.io import read_train_and_test

    path = cases / "cic-ddos2019.csv"
    (tmp_path / "other.csv").write_text(path.read_text().replace("SimillarHTTP", "Host"))
    dropping = read_train_and_test(tmp_path / "other.csv", drop=["Host", "Timestamp"])[0]
    for data in (wb.read(path), dropping):
        assert list(data.y.cat.categories) == ["BENIGN", "Syn", "UDPLag"]
        assert "Flow ID" not in data.frame
    assert set(wb.read(path, target="binary").y) == {"normal", "attack"}


def test_network_tools_numbers_lose_nothing(cases):
    assert wb.read(cases / "cidds.csv").frame["Bytes"][7] == 1_300_000
    assert wb.read(cases / "ports-hex.csv").frame["sport"][9] == 0x0303


@pytest.mark.parametrize(("name", "shape"), [("libsvm-no-extension.txt", 5), ("libsvm-dense.txt", 3)])
def test_libsvm_is_told_by_its_content(name, shape, cases):
    data = wb.read(cases / name)
    assert (data.X.shape[1], set(data.y)) == (shape, {-1, 1})


def test_a_column_of_times_is_not_libsvm(tmp_path):
    (tmp_path / "t.txt").write_text("2024-01-02 10:30\n2024-01-03 11:45\n")
    assert wb.read(tmp_path / "t.txt", header=False).y[1] == pd.Timestamp(2024, 1, 3, 11, 45)


def test_keel(cases, tmp_path):
    data = wb.read(cases / "keel.dat")
    assert (data.relation, data.frame.iloc[0].tolist()) == ("pots", [3.3, 4.5, "bowl"])
    assert data.schema.attributes[-1].labels == ("cup", "bowl")
    assert wb.read(cases / "keel-names-lost.dat").schema.names == ["M0", "M1", "M2", "M3", "M4", "Kind"]
    text = "@relation r\n@attribute C{a b,c}\n@attribute N integer[0,9]\n@input N\n@output C\n@data\nc,<null>\na b,1\n"
    (tmp_path / "t.dat").write_text(text)
    data = wb.read(tmp_path / "t.dat")
    assert (data.y.tolist(), data.X["N"].count()) == (["c", "a b"], 1)


@pytest.mark.parametrize("name", ["zeek-conn.log", "zeek-conn-open.log"])
def test_zeek(name, cases):
    data = wb.read(cases / name)
    assert list(kinds(data).values()) == ["date", "string", "nominal", "numeric", "numeric", "nominal"]
    assert (len(data.frame), data.target, data.frame["ts"][0]) == (30, "label", pd.Timestamp("2026", tz="UTC"))
    assert np.isnan(data.frame["duration"][2])


def test_a_zeek_time_out_of_all_range_is_named(cases, tmp_path):
    (tmp_path / "far.log").write_text((cases / "zeek-conn.log").read_text().replace("1767225601", "9" * 30))
    with pytest.raises(wb.DataError, match="'ts' is declared as a time"):
        wb.read(tmp_path / "far.log")


@pytest.mark.parametrize("name", ["t.names", "t.data", "t.test"])
def test_c45(name, tmp_path):
    names = "| wages\n>50K, <=50K.\n\nage: continuous.\nid: ignore.\njob: smith,\n  clerk, cook. | trades\n"
    (tmp_path / "t.names").write_text(names)
    (tmp_path / "t.data").write_text("50.5, 7, cook, >50K\n36, 8, ?, <=50K\n")
    (tmp_path / "t.test").write_text("|a comment\n50.5, 7, cook, >50K.\n36, 8, ?, <=50K.\n")
    data = wb.read(tmp_path / name)
    assert data.frame.iloc[0].to_dict() == {"age": 50.5, "job": "cook", "Class": ">50K"}
    assert [attribute.labels for attribute in data.schema] == [(), ("smith", "clerk", "cook"), (">50K", "<=50K")]


def test_a_names_file_in_prose_is_not_a_declaration(tmp_path):
    (tmp_path / "t.names").write_text("1. Title: Plots\n\n2. Source: a survey.\n   It has two rows\n")
    (tmp_path / "t.data").write_text("1,2,a\n3,4,b\n")
    assert wb.read(tmp_path / "t.data").frame.shape == (2, 3)
    with pytest.raises(wb.DataError, match=r"read t\.data"):
        wb.read(tmp_path / "t.names")


@pytest.mark.parametrize(("saver", "name"), [("JSONSaver", "t.json"), ("SerializedInstancesSaver", "t.bsi")])
def test_what_wekas_own_savers_write(saver, name, tmp_path):
    from wekabridge.bridge.instances import wrapper_module

    frame = pd.DataFrame({"depth": [1.5, None, 3], "Class": pd.Categorical(["b", "a", "b"], ["b", "a"])})
    instances = wb.to_instances(frame)
    wrapper_module("weka.core.converters").Saver(f"weka.core.converters.{saver}").save_file(
        instances, str(tmp_path / name)
    )
    pd.testing.assert_frame_equal(wb.read(tmp_path / name).frame, frame)


def test_matlabs_own_objects(real_data):
    assert wb.read(real_data / "matlab" / "string_beside_xy.mat").frame.shape == (6, 3)
    with pytest.raises(wb.DataError, match="writetable"):
        wb.read(real_data / "matlab" / "table.mat")


@pytest.mark.parametrize("source", [io.StringIO("a,b\n1,2\n"), io.BytesIO(b"a"), pd.DataFrame({"a": [1]}), None, 3])
def test_only_paths_are_read(source):
    with pytest.raises(wb.DataError, match="Give a path"):
        wb.read(source)


def test_opensmiles_unknown_type_has_a_remedy(cases, tmp_path):
    with pytest.raises(wb.DataError, match=r"line 4.*type to numeric, string"):
        wb.read(cases / "opensmile.arff")
    (tmp_path / "t.arff").write_text((cases / "opensmile.arff").read_text().replace("unknown", "string"))
    assert wb.read(tmp_path / "t.arff").frame.shape == (1, 3)


def test_the_wrappers_instances_are_written_as_a_table(tmp_path):
    data = wb.Dataset(pd.DataFrame({"depth": [1.5, 2], "soil": ["sand", "clay"]}), weights=[1, 3], relation="plots")
    wb.write(wb.to_instances(data), tmp_path / "t.arff")
    back = wb.read(tmp_path / "t.arff")
    assert (back.schema, back.weights.tolist(), back.relation) == (data.schema, [1, 3], "plots")


@pytest.mark.parametrize("thing", ["text", object(), range(3), {1, 2}, [object()], [[print, print]], None])
def test_what_is_not_a_table_is_not_written(thing, tmp_path):
    with pytest.raises(wb.DataError):
        wb.write(thing, tmp_path / "t.arff")


def test_a_full_disk_names_the_file(tmp_path):
    from wekabridge.io.atomic import replacing

    with pytest.raises(OSError, match=r"No space left.*out\.csv"), replacing(tmp_path / "out.csv"):
        raise OSError(errno.ENOSPC, "No space left on device")


def test_an_exported_set_has_no_infinity(cli, tmp_path):
    rows = "Flow Duration,Total Fwd Packets,Init_Win_bytes_forward,Label\nInfinity,2,3,BENIGN\n4,5,6,Bot\n"
    (tmp_path / "Monday-WorkingHours.pcap_ISCX.csv").write_text(rows)
    done = cli("datasets", "cic-ids2017", "--data-dir", tmp_path, "--out", tmp_path / "t.arff")
    assert "treated as missing: 1 in 'Flow Duration'" in done.stderr
    assert np.isnan(wb.read(tmp_path / "t.arff").frame["Flow Duration"][0])
