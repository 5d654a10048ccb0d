"""The files in saved/ come from the real Explorer and Experimenter: see SaveFromWeka.java."""

import json
import re
import shutil
from pathlib import Path

import pytest

import wekabridge as wb
from tests.evaluation.oracle import weka
from wekabridge.bridge import jvm
from wekabridge.evaluation import ExperimentResult
from wekabridge.replaying import replay

SAVED = Path(__file__).parent / "saved"
QUICK = ["j48", "bayes-split", "forest-test-set", "filtered", "kmeans-classes", "cfs"]
BUFFERS = [
    pytest.param(path.stem, marks=() if path.stem in QUICK else pytest.mark.slow)
    for path in sorted(SAVED.glob("*.txt"))
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def fifths(samples):
    wb.write(wb.read(samples / "flows.arff").take(range(0, 1500, 5)), "fifths.arff")
    return "fifths.arff"


def saved(name):
    return (SAVED / name).read_text()


def run_python(outcome, capsys):
    capsys.readouterr()
    exec(outcome.python, {})
    return capsys.readouterr().out


@pytest.mark.parametrize("name", BUFFERS)
def test_a_buffer_is_reproduced_and_so_is_its_python(name, samples, fifths, capsys):
    outcome = replay(SAVED / f"{name}.txt", samples, test=fifths)
    assert outcome.matches, outcome
    assert len(outcome.figures) >= 3
    assert run_python(outcome, capsys).strip() in outcome.output


def test_every_figure_of_a_classifier_is_compared(cli, samples):
    run = cli("replay", SAVED / "j48.txt", "--data", samples / "flows.arff", "--json")
    assert run.returncode == 0
    # The model, 10 in the summary, 8 for each class and their average, and the matrix.
    assert len(json.loads(run.stdout)["figures"]) == 1 + 10 + 24 + 4


@pytest.mark.parametrize(
    ("name", "figure", "line"),
    [
        ("j48", "Kappa statistic", "Kappa statistic"),
        ("j48", "attack classified as attack", "b = attack"),
        ("j48", "Model", "Number of Leaves"),
        ("kmeans-classes", "Incorrectly clustered instances", "Incorrectly clustered"),
        ("cfs", "Merit of best subset found", "Merit of"),
    ],
)
def test_an_altered_figure_is_named_and_exits_1(name, figure, line, cli, samples, folder):
    lines = saved(f"{name}.txt").splitlines()
    at = next(at for at, text in enumerate(lines) if line in text)
    digit = max(lines[at].rfind(digit) for digit in "0123456789")
    lines[at] = f"{lines[at][:digit]}{(int(lines[at][digit]) + 1) % 10}{lines[at][digit + 1 :]}"
    (folder / "altered.txt").write_text("\n".join(lines))
    run = cli("replay", "altered.txt", "--data", samples)
    assert run.returncode == 1
    assert [text.split("  ")[0] for text in run.stdout.splitlines() if text.endswith("NO")] == [figure]


@pytest.mark.parametrize(("end", "encoding"), [("\r\n", "utf-8"), ("\r    ", "utf-8-sig")])
def test_line_ends_indents_marks_and_decimal_commas_do_not_matter(end, encoding, samples, folder):
    head, mark, details = saved("j48.txt").partition("TP Rate")
    text = head + mark + details.replace("0.", "0,")
    (folder / "pasted.txt").write_bytes(text.replace("\n", end).encode(encoding))
    shutil.copy(samples / "flows.arff", "any name.arff")
    outcome = replay("pasted.txt")
    assert (outcome.matches, len(outcome.figures)) == (True, 39)


def test_another_encoding_is_asked_for_and_then_used(samples, folder):
    for name, text in (("run.txt", saved("j48.txt")), ("flows.arff", (samples / "flows.arff").read_text())):
        (folder / name).write_bytes(text.replace("attack", "piraté").encode("cp1252"))
    with pytest.raises(wb.DataError, match="--encoding"):
        replay("run.txt")
    assert replay("run.txt", encoding="cp1252").matches


def test_the_likely_cause_is_named(samples):
    flows = wb.read(samples / "flows.arff")
    wb.write(flows.take(range(1400)), "fewer.arff")
    assert "Weka had 1,500, and the data has 1,400" in replay(SAVED / "j48.txt", "fewer.arff").causes[0]
    wb.write(flows.take([0, *range(1499)]), "other.arff")
    assert "The model differs too" in replay(SAVED / "j48.txt", "other.arff").causes[0]
    with pytest.raises(wb.DataError, match="--test"):
        replay(SAVED / "forest-test-set.txt", samples)
    with pytest.raises(wb.DataError, match="--data"):
        replay(SAVED / "ibk-seed-3.txt")


def test_filters_that_the_data_has_had_are_not_applied_again(samples):
    wb.write(wb.WekaFilter("Remove -R 2-3,6").fit_transform(wb.read(samples / "flows.arff")), "part.arff")
    assert replay(SAVED / "filtered.txt", "part.arff").matches


@pytest.mark.parametrize(
    "scheme",
    [
        "AddExpression -E a1-a5 -N my-Name",
        "MathExpression -E (A-MIN)*-2",
        "AddValues",
        "RemoveUseless -M 2",
        "PartitionMembership -W weka.classifiers.trees.J48 -- -C 0.1",
        'MultiFilter -F "weka.filters.unsupervised.attribute.Remove -R 1" '
        '-F "weka.filters.unsupervised.attribute.Center"',
    ],
)
def test_a_filter_is_read_back_from_the_relations_name(scheme):
    from wekabridge.replaying.files import filtered
    from wekabridge.replaying.script import Script

    data = wb.datasets.synthetic_flows(60)
    wanted = wb.WekaFilter(scheme).fit_transform(data)
    assert filtered(Script(), wanted.relation, data.target, data, None)[0].frame.equals(wanted.frame)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "options"), [("NumericToNominal", ("-R", "last")), ("Discretize", ("-B", "2"))])
def test_a_filter_may_have_made_the_class(name, options, samples):
    flows = wb.read(samples / "flows.arff").frame[["protocol", "duration", "failed_logins"]]
    flows.to_csv("logins.csv", index=False)
    weka(f"weka.filters.unsupervised.attribute.{name}", *options, "-i", "logins.csv", "-o", "made.arff")
    output = weka("weka.classifiers.bayes.NaiveBayes", "-t", "made.arff", "-v")
    relation = wb.read("made.arff").relation
    head = f"Scheme:weka.classifiers.bayes.NaiveBayes\nRelation: {relation}\nTest mode:10-fold cross-validation\n"
    assert replay(head + output, "logins.csv").matches


COMMANDS = [
    ("weka.classifiers.trees.J48", "-C", "0.1", "-t", "flows.arff", "-x", "3", "-s", "5", "-k"),
    ("weka.classifiers.rules.OneR", "-t", "flows.arff", "-c", "4", "-split-percentage", "70", "-preserve-order"),
    ("weka.classifiers.meta.Bagging", "-t", "flows.arff", "-T", "fifths.arff", "-I", "2", "-W",
     "weka.classifiers.trees.RandomTree", "--", "-depth", "2"),
    ("weka.classifiers.trees.DecisionStump", "-t", "flows.arff", "-c", "first", "-no-cv"),
    ("weka.classifiers.bayes.NaiveBayes", "-t", "flows.csv", "-c", "3", "-x", "2"),
    ("weka.clusterers.SimpleKMeans", "-t", "flows.arff", "-c", "last"),
    ("weka.clusterers.FarthestFirst", "-t", "flows.arff", "-T", "fifths.arff"),
    ("weka.attributeSelection.GainRatioAttributeEval", "-s", "weka.attributeSelection.Ranker -N 5", "-i", "flows.arff"),
]  # fmt: skip


@pytest.mark.parametrize(
    "words", [COMMANDS[0], *(pytest.param(words, marks=pytest.mark.slow) for words in COMMANDS[1:])], ids=lambda w: w[0]
)
def test_a_command_line_matches_plain_wekas_output(words, samples, fifths, folder):
    shutil.copy(samples / "flows.arff", folder)
    wb.read("flows.arff").frame.to_csv("flows.csv", index=False)
    line = " ".join(f'"{word}"' if " " in word else word for word in words)
    outcome = replay(f"$ java -Xmx2g -cp weka.jar \\\n  {line}\n{weka(*words)}")
    assert outcome.matches, outcome
    assert len(outcome.figures) >= 2


@pytest.mark.slow
def test_a_saved_model_is_tested(samples, fifths):
    wb.WekaClassifier("J48").fit(wb.read(samples / "flows.arff")).save("tree.model")
    words = ("weka.classifiers.trees.J48", "-l", "tree.model", "-T", fifths)
    outcome = replay(f"java {' '.join(words)}\n{weka(*words)}")
    assert (outcome.matches, len(outcome.figures) > 30) == (True, True)


def test_a_command_is_only_parsed_and_writes_nothing(cli, samples, folder):
    (folder / "texts.arff").write_text(
        "@relation t\n@attribute text string\n@attribute kind {a,b}\n@data\n" + "'red sky',a\n'blue sea',b\n" * 10
    )
    (folder / "run.bat").write_text(
        r'java -cp "C:\Program Files\Weka\weka.jar" weka.Run .FilteredClassifier -t C:\data\texts.arff -d made.model ^'
        '\n -F "weka.filters.unsupervised.attribute.StringToWordVector -dictionary made.txt" -threshold-file made.csv'
        ' -classifications "weka.classifiers.evaluation.output.prediction.CSV -file made.out" 2> made.log; touch made'
    )
    run = cli("replay", "run.bat")
    assert run.returncode == 0, run.stderr
    assert "no figures" in run.stdout
    assert "Correctly Classified Instances          20" in run.stdout
    assert not list(folder.glob("made*"))
    with pytest.raises(wb.SettingError, match="any code"):
        replay("java weka.classifiers.misc.SerializedClassifier -model their.model -t texts.arff")


@pytest.mark.parametrize("name", ["split.xml", pytest.param("cross-validation.exp", marks=pytest.mark.slow)])
def test_an_experiment_gives_wekas_own_table(name, samples, capsys):
    results = (SAVED / name).with_suffix(".arff")
    before = results.read_bytes()
    outcome = replay(SAVED / name, samples)
    assert (outcome.matches, len(outcome.figures)) == (True, 24), outcome
    assert results.read_bytes() == before
    columns = wb.read(results).frame.columns.tolist()
    keys = ("-G", "4,5,6", "-F", 3) if "Key_Fold" in columns else ("-G", "3,4,5")
    theirs = weka(
        "weka.experiment.PairedCorrectedTTester", "-t", results, "-D", 1, "-R", 2, *keys, "-b", 1,
        "-c", columns.index("Percent_correct") + 1,
    )  # fmt: skip
    assert theirs[theirs.index("Dataset  ") :].strip() == outcome.output.strip()
    assert ExperimentResult.load(results).to_text() == outcome.output
    assert run_python(outcome, capsys).strip() == outcome.output.strip()


def test_a_serialised_file_is_read_through_the_allow_list(samples, folder):
    content = (SAVED / "split.exp").read_bytes()
    if jvm.versions()["java"].startswith("11."):  # Java 17 wrote the file, which holds a class of Swing's.
        with pytest.raises(wb.DataError, match="another version of Java"):
            replay(SAVED / "split.exp", samples)
    else:
        assert replay(SAVED / "split.exp", samples).matches
    (folder / "other.exp").write_bytes(content.replace(b"\x00\x10java.util.Vector", b"\x00\x12javax.swing.JLabel"))
    with pytest.raises(wb.DataError, match="can't be replayed"):
        replay("other.exp", samples)


@pytest.mark.slow
def test_wins_and_losses_are_wekas_ranking():
    results = SAVED / "cross-validation.arff"
    column = wb.read(results).frame.columns.get_loc("Percent_correct") + 1
    theirs = weka(
        "weka.experiment.PairedCorrectedTTester", "-t", results, "-D", 1, "-R", 2, "-F", 3, "-G", "4,5,6",
        "-c", column, "-r",
    )  # fmt: skip
    ranking = re.findall(r"(?m)^ *(-?\d+) +(\d+) +(\d+) \S*\.(\w+) ", theirs)
    ours = ExperimentResult.load(results).wins()
    assert len(ranking) == 3
    assert {name: [int(wins), int(losses), int(balance)] for balance, wins, losses, name in ranking} == ours.T.to_dict(
        "list"
    )
