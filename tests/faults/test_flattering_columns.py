"""Ids, dates and second labels are left out or asked about, whatever they are called; honest features stay."""

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb

FAMILIES = np.array(["Benign", "DoS", "Probe", "Worm", "Bot"])


def outcome(frame, **options):
    from wekabridge.evaluation.findings import screen

    try:
        screened, findings = screen(frame, **options)
    except wb.DataError as error:
        assert "--keep" in str(error)  # noqa: PT017
        return "asks"
    left_out = {finding.column: finding.kind for finding in findings if finding.left_out}
    assert list(screened.frame) == [name for name in frame if name not in left_out]
    return left_out


def among_noise(columns, y, seed=0):
    rng, n = np.random.default_rng(seed), len(y)
    before = {"size": rng.normal(size=n), "port": rng.integers(1024, 65536, n)}
    after = {"colour": rng.choice(["red", "green", "blue"], n), "count": rng.poisson(4, n)}
    return pd.DataFrame(before | columns | after | {"fate": y})


def slipped(values, share, rng):
    return np.where(rng.random(len(values)) < share, rng.permutation(values), values)


def days(offsets):
    return pd.Timestamp("2020-01-01") + pd.to_timedelta(offsets, unit="D")


ROW_IDS = {
    "counting": lambda n, rng: np.arange(n),
    "shuffled": lambda n, rng: rng.permutation(n) + 5000,
    "with gaps": lambda n, rng: np.cumsum(rng.integers(1, 90, n)),
    "of joined files": lambda n, rng: np.arange(n) % (n // 2),
    "codes": lambda n, rng: [f"{number:x}-a1" for number in rng.permutation(n)],
    "names": lambda n, rng: ["".join(letters) for letters in rng.choice(list("abcdefgh"), (n, 9))],
}


@pytest.mark.parametrize("n_rows", [60, 9000])
@pytest.mark.parametrize("make", ROW_IDS.values(), ids=ROW_IDS)
def test_a_row_id_is_left_out(make, n_rows):
    rng = np.random.default_rng(1)
    assert outcome(among_noise({"v": make(n_rows, rng)}, np.sort(rng.choice(["a", "b"], n_rows)))) == {"v": "row_id"}


GROUP_IDS = {
    "numbers": lambda groups: groups + 100,
    "hashes": lambda groups: groups * 7919 % 100_003,
    "codes": lambda groups: [f"P{group:05}" for group in groups],
}


@pytest.mark.parametrize("n_groups", [30, 3000])
@pytest.mark.parametrize("name", ["patient_id", "v"])
@pytest.mark.parametrize("make", GROUP_IDS.values(), ids=GROUP_IDS)
def test_a_group_id_is_left_out_and_grouped_splits_are_offered(make, name, n_groups):
    rng = np.random.default_rng(2)
    groups = rng.permutation(np.repeat(np.arange(n_groups), 4))
    frame = among_noise({name: make(groups)}, rng.choice(["ill", "well"], n_groups)[groups])
    assert f"--groups '{name}'" in str(wb.audit(frame)[0])
    assert outcome(frame) == {name: "group_id"}


def test_groups_of_any_size_and_with_mixed_classes_are_found():
    rng = np.random.default_rng(3)
    groups = np.repeat(np.arange(150), rng.integers(1, 9, 150))
    y = slipped(rng.choice(["ill", "well"], 150)[groups], 0.1, rng)
    assert outcome(among_noise({"v": groups}, y)) == {"v": "group_id"}
    assert outcome(among_noise({"v": groups}, groups < 70)) == "asks"


DATES = {
    "typed": lambda late, rng: days(late * 300 + rng.integers(0, 300, len(late))),
    "text": lambda late, rng: days(late * 300 + rng.integers(0, 300, len(late))).strftime("%d %b %Y"),
    "seconds": lambda late, rng: 1.6e9 + late * 1e6 + rng.random(len(late)) * 1e6,
    "a day for each": lambda late, rng: days(late * 1).strftime("%d/%m/%Y"),
    "for some of one class": lambda late, rng: days(rng.integers(0, 900, len(late))).where(
        late & (rng.random(len(late)) < 0.4)
    ),
}


@pytest.mark.parametrize("make", DATES.values(), ids=DATES)
def test_a_date_that_tells_the_class_is_left_out(make):
    rng = np.random.default_rng(4)
    late = rng.random(300) < 0.4
    frame = among_noise({"v": make(late, rng)}, late)
    assert [finding.kind for finding in wb.audit(frame)] == ["date"]
    assert outcome(frame) == {"v": "date"}
    assert outcome(frame.assign(fate=rng.permutation(late))) == {}


@pytest.mark.parametrize("form", ["10.0.{}.{}", "fe80::{:x}:{:x}", "00:1b:44:11:{:02x}:{:02x}", "u{}@site{}.example"])
@pytest.mark.parametrize("n_values", [2, 200])
def test_addresses_are_left_out(form, n_values):
    rng = np.random.default_rng(5)
    cells = [form.format(*pair) for pair in rng.integers(0, n_values, (200, 2))]
    assert outcome(among_noise({"v": cells}, rng.choice(["a", "b"], 200))) == {"v": "address"}


def test_thousands_of_host_names_are_left_out():
    rng = np.random.default_rng(5)
    hosts = [f"host-{number}.example" for number in np.append(rng.zipf(1.5, 24_000) % 6000, np.arange(6000))]
    assert outcome(among_noise({"v": hosts}, rng.choice(["a", "b"], 30_000))) == {"v": "group_id"}


@pytest.mark.parametrize("n_rows", [80, 9000])
def test_second_labels_are_left_out_or_asked_about(n_rows):
    rng = np.random.default_rng(6)
    codes = rng.choice(5, n_rows, p=[0.4, 0.2, 0.2, 0.1, 0.1])
    family, attacked = FAMILIES[codes], (codes > 0).astype(int)
    for name, cells, y in [
        ("v", attacked, family),
        ("v", codes * 3 + 1, family),
        ("v", np.char.add(family, rng.choice(["-fast", "-slow"], n_rows)), family),
        ("is_dos", codes == 1, family),
        ("Label", slipped(attacked, 0.03, rng), codes),
        ("attack_type", family, attacked),
        ("sub_category", codes, attacked),
        ("fate_code", attacked, np.where(attacked, "yes", "no")),
    ]:
        assert outcome(among_noise({name: cells}, y)) == {name: "leak"}
    for cells, y in [(codes, attacked), (attacked, codes), (codes // 2, codes), (1 - attacked, attacked)]:
        frame = among_noise({"v": cells}, y)
        assert outcome(frame) == "asks"
        assert outcome(frame, keep=["v"]) == outcome(frame.drop(columns="v")) == {}
    gappy = np.where(rng.random(n_rows) < 0.1, np.nan, attacked)
    assert outcome(among_noise({"v": gappy}, attacked)) == "asks"
    assert outcome(among_noise({"v": attacked, "w": codes // 2}, codes)) == "asks"
    one_hot = {f"out{code}": codes == code for code in range(5)}
    assert outcome(among_noise(one_hot, codes)) == "asks"


def test_a_coarser_label_beside_the_class_is_found(cases):
    data = wb.read(cases / "second-label-column.csv")
    assert [finding.column for finding in wb.audit(data)] == ["Label"]
    assert outcome(data.frame) == {"Label": "leak"}


@pytest.mark.parametrize("target", ["attack", "category", "subcategory"])
def test_the_other_labels_are_left_out_whichever_is_the_class(target, cases):
    frame = pd.read_csv(cases / "ports-hex.csv").drop(columns=["pkSeqID", "sport"])
    frame[target] = frame.pop(target)
    assert outcome(frame) == dict.fromkeys({"attack", "category", "subcategory"} - {target}, "leak")


def test_a_mushrooms_odour_stays():
    rng = np.random.default_rng(7)
    odour = rng.choice(["none", "foul", "almond", "anise", "spicy"], 4000, p=[0.45, 0.3, 0.05, 0.05, 0.15])
    poisonous = np.isin(odour, ["foul", "spicy"]) | ((odour == "none") & (rng.random(4000) < 0.034))
    assert outcome(among_noise({"odour": odour}, np.where(poisonous, "poisonous", "edible"))) == {}


def test_giving_milk_stays():
    rng = np.random.default_rng(8)
    kind = rng.choice(["mammal", "bird", "fish", "insect"], 100)
    traits = {"milk": kind == "mammal", "eggs": slipped(kind != "mammal", 0.1, rng), "feathers": kind == "bird"}
    assert outcome(among_noise(traits, kind)) == {}


@pytest.mark.parametrize("n_rows", [40, 600, 9000])
def test_a_measurement_that_decides_the_class_stays(n_rows):
    rng = np.random.default_rng(9)
    for name, cells in [
        ("dose", rng.random(n_rows)),
        ("length", rng.integers(10, 50, n_rows) / 10),
        ("age", rng.integers(18, 60, n_rows)),
        ("wait", pd.to_timedelta(rng.random(n_rows), unit="s").to_series(index=range(n_rows))),
    ]:
        assert outcome(among_noise({name: cells}, cells > pd.Series(cells).median())) == {}


@pytest.mark.parametrize("shape", [(24, 1500), (3000, 12)])
def test_noise_loses_no_column_even_when_rows_repeat(shape):
    rng = np.random.default_rng(10)
    frame = pd.DataFrame(rng.integers(0, rng.choice([2, 5, 40, 300, 10**6], shape[1]), shape)).add_prefix("x")
    frame["fate"] = rng.choice(["a", "b"], shape[0])
    assert outcome(frame) == outcome(pd.concat([frame] * 3)) == {}


@pytest.mark.slow
def test_public_data_loses_no_column(real_data):
    files = [*(real_data / "arff").glob("*.arff"), *(real_data / "cic-ids2017").iterdir()]
    for path in [*files, real_data / "nsl-kdd/KDDTest+.txt", *(real_data / "unsw-nb15").iterdir()]:
        assert outcome(wb.read(path).frame) == {}, path
