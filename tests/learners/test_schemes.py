import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekabridge as wb
from wekabridge.bridge import schemes


def full(scheme):
    return wb.WekaClassifier(scheme).to_scheme()


@pytest.mark.parametrize(
    "scheme",
    ["J48 -C 0.1", "trees.J48 -C .1", ".J48 -M 2 -C 1e-1", "  weka.classifiers.trees.J48\t-C 0.1 -M 2\r\n"],
)
def test_spellings_of_one_scheme(scheme):
    assert full(scheme) == "weka.classifiers.trees.J48 -C 0.1 -M 2"


def test_a_configuration_from_the_explorer_comes_back_unchanged():
    pasted = (
        'weka.classifiers.lazy.IBk -K 3 -W 0 -A "weka.core.neighboursearch.LinearNNSearch '
        '-A \\"weka.core.ManhattanDistance -R first-last\\""'
    )
    assert full(pasted) == pasted


@pytest.mark.parametrize(
    ("scheme", "inside"),
    [
        ("Bagging -W Logistic -- -R 0.5", "-W weka.classifiers.functions.Logistic -- -R 0.5"),
        ("Bagging -- -M 7", "-W weka.classifiers.trees.REPTree -- -M 7"),
        ('SMO -K "RBFKernel -G 2"', "weka.classifiers.functions.supportVector.RBFKernel"),
        ('Vote -B "J48 -U" -B NaiveBayes', '-B "weka.classifiers.trees.J48 -U -M 2"'),
        ('IBk -A "LinearNNSearch -A ManhattanDistance"', "weka.core.ManhattanDistance"),
        ("FilteredClassifier -F Standardize -W J48", "weka.filters.unsupervised.attribute.Standardize"),
    ],
)
def test_short_names_work_inside_other_schemes(scheme, inside):
    assert inside in full(scheme)


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        ("MultilayerPerceptron -L 5", "ignores -L 5 and uses -L 0.3"),
        ("MultilayerPerceptron -N 0", "ignores -N 0"),
        ("MultilayerPerceptron -H wide", "MultilayerPerceptron"),
        ("Bagging -W MultilayerPerceptron -- -M 2", "ignores -M 2"),
        ('Vote -B "MultilayerPerceptron -L 5"', "ignores -L 5"),
        ("IBk -I -F", "-F"),
        ("KStar -M z", "ignores -M z"),
        ("J48 -Z 1", "-Z 1"),
        ("J48 -C 0.1 -C 0.2", "-C 0.2"),
        ("J48 0.1", "0.1"),
        ("J48 -- -M 5", "-M 5"),
        ("Bagging -W J48 -C 0.1", "-C 0.1"),
        ('SMO -K "RBFKernel -E 2"', "-E 2"),
        ("J48 -C", "No value given"),
        ("J48 -C 0,1", "0,1"),
        ('SMO -K "RBFKernel', "quotes"),
        ('IBk -A "LinearNNSearch -A "ManhattanDistance -D""', "raw string"),
        ("J48 \N{EN DASH}C 0.1", "typographic"),
        ("SMO -K 'RBFKernel -G 2'", "double quotes"),
        ("", "empty"),
        ("Bagging -W " + "Bagging -- -W " * 500 + "J48", "nests more than"),
    ],
    ids=lambda text: text[:40],
)
def test_an_option_that_would_have_no_effect_is_an_error(scheme, message):
    with pytest.raises(wb.SettingError, match=message):
        full(scheme)


def test_defaults_that_weka_does_not_report_are_accepted():
    assert full("J48 -batch-size 100 -num-decimal-places 2").startswith("weka.classifiers.trees.J48")


def test_an_option_that_weka_applies_but_does_not_report_is_kept():
    assert "-S 2" in wb.WekaSelector(search="BestFirst -S 2").to_scheme()


@pytest.mark.parametrize(
    ("name", "role", "message"),
    [
        ("RandomForrest", "classifier", "Did you mean weka.classifiers.trees.RandomForest"),
        ("j48", "classifier", "Did you mean weka.classifiers.trees.J48"),
        ("LibSVM", "classifier", "package LibSVM"),
        ("Bagging -W weka.classifiers.trees.ADTree", "classifier", "package alternatingDecisionTrees"),
        ("ChiSquaredAttributeEval", "evaluator", "package chiSquaredAttributeEval"),
        ("SimpleKMeans", "classifier", "role 'clusterer'"),
        ("Discretize", "filter", "supervised.attribute.Discretize or weka.filters.unsupervised"),
        ("java.lang.Thread", "classifier", "no classifier"),
    ],
)
def test_a_missing_class_gets_a_remedy(name, role, message):
    with pytest.raises(wb.SettingError, match=message):
        schemes.create(name, role)


def test_the_role_settles_a_shared_name():
    assert schemes.canonical("AttributeSelection", "filter").startswith("weka.filters.supervised")


def test_options_replace_add_and_remove_flags():
    model = wb.WekaClassifier("J48 -B -M 5", {"-M": 9, "B": False, "A": True})
    assert model.to_scheme() == "weka.classifiers.trees.J48 -A -C 0.25 -M 9"


WORDS = st.sampled_from([
    "-W", "-K", "-C", "-B", "-F", "-A", "-H", "--", "-", "J48", "SMO", "Bagging", "RBFKernel",
    "weka.core.Utils", "weka.classifiers.trees.J48", "1", "-1", "0.5", "1e999", "NaN", "99999999999",
    '"', '""', "\\", '"J48 -U"',
])  # fmt: skip
NAMES = st.sampled_from(["J48", "SMO", "Bagging", "Vote", "IBk", "FilteredClassifier", "MultilayerPerceptron"])
ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=4)


@settings(max_examples=150)
@given(NAMES | ANY_TEXT, st.lists(WORDS | WORDS | ANY_TEXT, max_size=6))
def test_any_text_gives_a_scheme_or_a_setting_error(name, words):
    try:
        scheme = full(" ".join([name, *words]))
    except wb.SettingError:
        return
    assert full(scheme) == scheme


def test_the_command_lists_schemes(cli):
    listed = json.loads(cli("schemes", "--role", "kernel", "--json").stdout)
    assert ("kernel", "TanhKernel", "wekabridge.TanhKernel") in [(e["role"], e["name"], e["class"]) for e in listed]
    assert "weka.clusterers.EM" in cli("schemes").stdout


def test_the_command_explains_a_scheme(cli):
    text = cli("schemes", "J48 -C 0.1").stdout
    assert text.startswith("weka.classifiers.trees.J48 -C 0.1 -M 2\n")
    assert "-C <pruning confidence>\n    Set confidence threshold" in text
    assert json.loads(cli("schemes", "Apriori", "--json").stdout)["role"] == "associator"


@pytest.mark.parametrize("arguments", [["J49"], ["--role", "tree"], ["J48", "--role", "filter"]])
def test_the_command_refuses_what_weka_lacks(cli, arguments):
    result = cli("schemes", *arguments)
    assert (result.returncode, result.stdout) == (2, "")


@pytest.mark.parametrize("heading", ["Scheme:", "Scheme:       "])
def test_the_scheme_line_of_the_explorers_output_can_be_pasted(heading):
    assert full(f"{heading}weka.classifiers.trees.J48 -C 0.1 -M 2\n") == "weka.classifiers.trees.J48 -C 0.1 -M 2"
