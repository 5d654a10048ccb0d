import csv
import gzip
import io
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekabridge as wb
from tests.csv.tables import cells
from wekabridge.io.delimited import rows, scan

CLEAN = "depth,count,soil\n1.5,3,sand\n0.25,1200,it's\n-2,,sand\n"
EXPECTED = {"depth": [1.5, 0.25, -2], "count": [3, 1200, None], "soil": ["sand", "it's", "sand"]}
BODY = CLEAN.partition("\n")[2]
SAME_TABLE = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "thousands spaces": CLEAN.replace("1200", "1\u202f200"),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("0.25", '"0,25"'),
    "excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n,,\n  \n"),
    "padding": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "title": "Soil survey\n\n" + CLEAN,
    "padded title": "Soil survey,,\nYear,2024,\n,,\n" + CLEAN,
    "comments": "# made by a script, a logger, a probe, and so on\n" + CLEAN,
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "trailing delimiters below the header": "depth,count,soil\n" + BODY.replace("\n", ",\n"),
    "trailing delimiter in the header": "depth,count,soil,\n" + BODY,
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "pandas' index": ",depth,count,soil\n0,1.5,3,sand\n1,0.25,1200,it's\n2,-2,,sand\n",
    "from R": '"","depth","count","soil"\n"1",1.5,3,"sand"\n"2",0.25,1200,"it\'s"\n"3",-2,NA,"sand"\n',
    "from Weka": CLEAN.replace("it's", r"'it\'s'").replace(",,", ",?,"),
    "aligned with spaces": "depth  count soil\n 1.5      3 sand\n0.25   1200 it's\n  -2     NA sand\n",
    "pasted together": CLEAN.replace("-2", "depth,count,soil\n-2"),
    "typeset minus": CLEAN.replace("-2", "\u22122"),
    "accounting": CLEAN.replace("-2", "($2.00)").replace("1.5", "$1.50"),
    "percent": CLEAN.replace("1.5", "150%").replace("0.25", "25%").replace("-2", "-200%"),
    "totals": CLEAN + "Total,1203,\n",
    "remark below": CLEAN + "\nSource: a survey,,\n",
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_ordinary_variants_give_the_clean_table(read_text, name):
    assert cells(read_text(SAME_TABLE[name])) == EXPECTED


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (CLEAN.replace("0.25", "oops"), r"table.csv, line 3, column 'depth': 'oops' is not a number"),
        ("depth,count,soil\nm,pieces,\n" + BODY, r"line 2, column 'depth': 'm' .* row of units"),
        (CLEAN.replace("1.5", "1,5"), r"line 2: .* has 4 cells, but line 1 has 3"),
        ("depth,count\n1,5,3\n2,5,4\n", r"line 2: .* has 3 cells, but line 1 has 2"),
        ("depth\n1,5\n2,5\n", r"line 2: .* has 2 cells, but line 1 has 1"),
        (CLEAN[:-7], r"line 4: .* cut short"),
        (CLEAN.replace("it's", '"open'), r'line 3: a cell starts with " but'),
        ('a,b\n"1,200",x\n3,y\n', r"line 2, column 'a': '1,200' could be 1.2 or 1200"),
        ("a;b\n1.200;x\n3;y\n", r"'1.200' could be 1.2 or 1200"),
        ("a,b\n5%,x\n3,y\n", r"line 3, column 'a': '3' is not in the same unit"),
        ("a,b\n" + "".join(f"{n} kg,x\n" for n in range(20)), r"'0 kg' is a number with a unit"),
        ("a,b\n01/02/2024,1\n03/02/2024,2\n", r"'01/02/2024' could have the day or the month first"),
        ("a,b\n2024-01-02,1\n2024-02-30,2\n", r"line 3, column 'a': '2024-02-30' is not a date"),
        ("a,b\n1,sand\n2,sand\n3,Sand\n", r"line 4, column 'b': 'Sand' is nearly the label 'sand'"),
        ('a,b\n1,"two\nlines"\n\n2,x\nthree,x\n', r"line 6, column 'a'"),
        ("", "is empty"),
        (" \n,,\n", "is empty"),
        ("a,b\n1,caf\xe9\n".encode("cp1252"), "not UTF-8"),
        (CLEAN.encode("utf-16-le"), "UTF-16"),
    ],
)
def test_doubtful_files_get_an_error_that_names_the_cause(read_text, text, complaint):
    with pytest.raises(wb.DataError, match=complaint):
        read_text(text)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a,b\n1,NA\n2,None\n3,\n4,?\n5,x\n", {}, ["NA", "None", None, None, "x"]),
        ("a,b\n1,None\n2,None\n", {}, ["None", "None"]),
        ('a,b\n1,"?"\n2,?\n3,x\n', {}, ["?", None, "x"]),
        ('a,b\n1,"x"\n2,NA\n3,"NA"\n', {}, ["x", None, "NA"]),
        ("a,b\n1,Infinity\n2,-inf\n3,NaN\n4,n/a\n5,1\n", {}, [math.inf, -math.inf, None, None, 1]),
        ("a,b\n1,2\n2,3\n3,5more\n", {}, ["2", "3", "5more"]),
        ("a,b\n1,'90s\n2,rock 'n' roll\n", {}, ["'90s", "rock 'n' roll"]),
        ("a,b\n1,'x, y'\n2,z\n", {}, ["x, y", "z"]),
        ('a,b\n1,5" disk\n2,"say ""hi"""\n', {}, ['5" disk', 'say "hi"']),
        ("a,b\n1,192.168.100.101\n2,192.168.100.102\n", {}, ["192.168.100.101", "192.168.100.102"]),
        ("a,b\n1,caf\xe9\n2,cafe\u0301\n", {}, ["caf\xe9", "caf\xe9"]),
        ("a,b\n1,true\n2,TRUE\n3,false\n", {}, ["true", "true", "false"]),
        ("a,b\n1,a\n2,A\n", {}, ["a", "A"]),
        ('a,b\n1.234,"1,2"\n2.5,"1,2,3"\n3.5,x\n', {}, ["1,2", "1,2,3", "x"]),
        ("a,b\n1,007\n2,1.50\n", {"types": {"b": "nominal"}}, ["007", "1.50"]),
        ("a,b\n1,oops\n2,0x1f\n3,4\n", {"types": {"b": "numeric"}}, [None, 31, 4]),
        ("a;b\n1;1.200\n", {"decimal": ","}, [1200]),
        ("a;b\n1;1.200\n", {"decimal": "."}, [1.2]),
        ("a:b\n1:2\n", {"delimiter": ":"}, [2]),
        ("a,b\n1,caf\xe9\n".encode("cp1252"), {"encoding": "cp1252"}, ["caf\xe9"]),
        ("a\tb\n1\tx\n".encode("utf-16"), {"encoding": "utf-16"}, ["x"]),
        ("a,b\n1,13/02/2024\n2,01/03/2024\n", {}, [pd.Timestamp(2024, 2, 13), pd.Timestamp(2024, 3, 1)]),
        (
            "a,b\n1,2/13/2024 5:30 PM\n2,3/1/2024\n",
            {},
            [pd.Timestamp(2024, 2, 13, 17, 30), pd.Timestamp(2024, 3, 1)],
        ),
        ("a,b\n1,01/02/2024\n", {"types": {"b": "date:%d/%m/%Y"}}, [pd.Timestamp(2024, 2, 1)]),
        ("a,b\n1,2024-01-02T03:00+01:00\n2,\n", {}, [pd.Timestamp("2024-01-02 02:00Z"), None]),
    ],
)
def test_cells_keep_their_meaning(read_text, text, options, expected):
    assert cells(read_text(text, **options))["b"] == expected


@pytest.mark.parametrize(
    ("text", "options", "names", "n_rows"),
    [
        ("5.1,3.5,setosa\n4.9,3,setosa\n", {}, ["column1", "column2", "column3"], 2),
        ("1,2,3,4\n5,6,7,8\n", {}, ["column1", "column2", "column3", "column4"], 2),
        ("y,n,red\nn,n,red\ny,y,blue\n", {}, ["column1", "column2", "column3"], 3),
        ("?,?,rare\n1,2,x\n3,4,x\n", {}, ["column1", "column2", "column3"], 3),
        ("0,1,2\n0.5,0.1,7\n0.2,0.3,1\n", {}, ["0", "1", "2"], 2),
        ("country,2019,2020\nPeru,5,3\nChad,4,8\n", {}, ["country", "2019", "2020"], 2),
        ("7,3\n1,2\n", {"header": True}, ["7", "3"], 1),
        ("red,big\nblue,small\n", {"header": False}, ["column1", "column2"], 2),
        (" a, a,a.1,,b\n1,2,3,4,5\n", {}, ["a", "a.2", "a.1", "column4", "b"], 1),
        ("a,b\n", {}, ["a", "b"], 0),
        ("city name\nNew York\nLa Paz\n", {}, ["city name"], 2),
    ],
)
def test_names_are_told_from_data(read_text, text, options, names, n_rows):
    frame = read_text(text, **options).frame
    assert (list(frame.columns), len(frame)) == (names, n_rows)


def test_only_decisions_are_noted(read_text):
    assert read_text(CLEAN).notes == []
    for text, remark in [
        ("a,a\n1,2\n", "its repeat is called 'a.1'"),
        ("a,b\n1,x\n2,y\n3,7\n", "both numbers, such as '7', and words"),
        ("a,b\n007,x\n", "007 is 7"),
        ("a,b\n9007199254740993,x\n", "is 9007199254740992"),
        (SAME_TABLE["title"], "'Soil survey'"),
        (SAME_TABLE["totals"], "'Total' is not data"),
    ]:
        assert remark in " ".join(read_text(text).notes)


def test_text_that_hardly_repeats_is_a_string(read_text):
    data = read_text("text,kind\n" + "".join(f"remark {n},k{n % 2}\n" for n in range(30)))
    assert [attribute.kind for attribute in data.schema] == ["string", "nominal"]


@pytest.mark.parametrize("options", [{"decimal": "x"}, {"delimiter": "ab"}, {"delimiter": '"'}, {"header": 0}])
def test_bad_options_are_refused(read_text, options):
    with pytest.raises(wb.SettingError):
        read_text(CLEAN, **options)


def test_numbers_are_the_nearest_doubles(read_text):
    random = np.random.default_rng(0)
    values = np.concatenate([np.frombuffer(random.bytes(8 * 4000)), random.random(4000) * 1e3])
    texts = [
        form % value for value in values[np.isfinite(values)].tolist() for form in ("%r", "%.18e", "%.30g", "%.9g")
    ]
    # Exactly between two doubles, and a hair to either side.
    texts += [f"{2**53 + odd}{tail}" for odd in (1, 3, 5) for tail in ("", ".0000000000000001", ".0")]
    texts += ["9007199254740992.9999999", "5e-324", "1e-400", "1e400", "-0.0", "1e23", ".5", "5.", "+0001.50"]
    read = read_text("x\n" + "\n".join(texts)).y.to_numpy()
    assert read.tobytes() == np.array(list(map(float, texts))).tobytes()


@pytest.mark.parametrize("size", [1, 7, 50])
def test_rows_may_cross_blocks(read_text, monkeypatch, size):
    monkeypatch.setattr(scan, "MAX_BLOCK_CHARACTERS", size)
    text = "a,b\n" + "".join(f'{n},"line\n\nand, {n % 3}"\n' for n in range(20))
    assert cells(read_text(text)) == {"a": list(range(20)), "b": [f"line\n\nand, {n % 3}" for n in range(20)]}
    with pytest.raises(wb.DataError, match="line 62, column 'a'"):
        read_text(text + "oops,x\n")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("size", [1, 2, 5, 1000])
def test_line_ends_and_letters_may_cross_blocks(read_text, monkeypatch, size, end):
    monkeypatch.setattr(scan, "MAX_BLOCK_CHARACTERS", size)
    text = f"a,b{end}" + f"1,caf\xe9{end}{end}" * 9
    assert cells(read_text(text)) == {"a": [1] * 9, "b": ["caf\xe9"] * 9}
    with pytest.raises(wb.DataError, match="line 20, column 'a'"):
        read_text(text + "oops,x")


@pytest.mark.parametrize("row", [b"1,caf\xe9", b"1\xe9,x"])
def test_a_wrong_byte_far_below_the_first_rows_is_found(read_text, row):
    with pytest.raises(wb.DataError, match="line 20002: the file is not UTF-8"):
        read_text(b"a,b\n" + b"1,x\n" * 20_000 + row)


def test_a_column_may_change_far_below_the_first_rows(read_text):
    data = read_text("a;b\n" + "1;007\n" * 300 + "2,5;x\n" * 400, types={"b": "nominal"})
    assert data.frame.iloc[[0, -1]].to_numpy().tolist() == [[1, "007"], [2.5, "x"]]


def test_an_endless_row_is_refused(read_text, monkeypatch):
    monkeypatch.setattr(scan, "MAX_BLOCK_CHARACTERS", 100)
    monkeypatch.setattr(rows, "MAX_LINE_CHARACTERS", 1000)
    for text in ("a,b\n1," + "x" * 5000, 'a,b\n1,"' + "x\n" * 5000):
        with pytest.raises(wb.DataError, match="longer than the limit"):
            read_text(text)


def test_gzip_whole_and_cut_short(read_text):
    packed = gzip.compress(CLEAN.encode())
    assert cells(read_text(packed, "table.csv.gz")) == EXPECTED
    with pytest.raises(wb.DataError, match="cut short"):
        read_text(packed[:-12], "table.csv.gz")


@given(
    st.lists(st.text('ab ,;"\n\xe9', min_size=1).map("<{}>".format), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_quoting_agrees_with_the_standard_library(tmp_path_factory, texts, delimiter):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows([("n", "text"), *enumerate(texts)])
    path = tmp_path_factory.getbasetemp() / "quoting.csv"
    path.write_bytes(content.getvalue().encode())
    assert wb.read(path).y.tolist() == texts


PIECES = [
    *',,,;\t\n\n\n""\' .-%\\#\r',
    "1",
    "23",
    "4.5",
    "1,234",
    "a",
    "b",
    "NA",
    "?",
    "1e5",
    "2024-01-02",
    "1/2/2024",
    "Total",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_a_table_or_our_error(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.encode())
    try:
        assert wb.read(path).frame.columns.is_unique
    except wb.DataError as error:
        assert "any.csv" in str(error)  # noqa: PT017


@pytest.mark.parametrize("delimiter", ";\t|")
@pytest.mark.parametrize("name", ["depth", "depth, m"])
def test_decimal_commas_in_a_long_wide_table_are_not_its_delimiter(read_text, delimiter, name):
    names = [name, *"abcdefgh"]
    lines = [names, *([f"{row},5", *[str(row % 7)] * 8] for row in range(150))]
    frame = read_text("".join(delimiter.join(line) + "\n" for line in lines)).frame
    assert list(frame.columns) == names
    assert frame[name].tolist() == [row + 0.5 for row in range(150)]


def test_files_need_not_agree_on_a_column_that_is_not_needed(tmp_path):
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    paths[0].write_text("price,depth\n1.5,1\n2.5,2\n")
    paths[1].write_text("price,depth\n$3.5,3\nfree,4\n")
    assert wb.read(paths, needed=lambda name: name == "depth").y.tolist() == [1, 2, 3, 4]
