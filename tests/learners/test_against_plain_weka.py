"""Clusters, filters, selection in folds and rules: each figure is that of Weka's own command line."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from tests.learners.tables import mixed, plain_weka
from wekabridge.learners import WekaAssociator

X, y = mixed()
DATA = wb.Dataset(X.assign(label=y)[["size", "label", "rate", "port"]], "label", relation="flows")


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    wb.write(DATA, path := tmp_path_factory.mktemp("data") / "flows.arff")
    return path


def numbers(pattern, text):
    return [float(number) for number in re.findall(pattern, text, re.MULTILINE)]


def test_classes_to_clusters(file):
    printed = plain_weka("weka.clusterers.EM", "-N", 4, "-t", file, "-c", 2)
    model = wb.WekaClusterer("EM -N 4").fit(DATA)
    result = model.evaluate(DATA)
    assert str(result).strip() in printed
    assert [result.incorrect] == numbers(r"Incorrectly clustered instances :\s+(\S+)", printed)
    assert [round(result.percent_incorrect, 4)] == numbers(r"instances :\s+\S+\s+(\S+) +%", printed)
    assert [round(model.score(X), 5)] == [round(result.log_likelihood, 5)] == numbers(r"Log likelihood: (\S+)", printed)
    assert result.classes_to_clusters.values.ravel().tolist() == [
        int(count) for row in re.findall(r"^([\d ]+) \| ", printed, re.MULTILINE) for count in row.split()
    ]
    assert [label or "No class" for label in result.cluster_classes.values()] == re.findall(r"\d <-- (.*)", printed)
    assert model.memberships(X).argmax(axis=1).tolist() == result.assignments.tolist()
    means = [list(map(float, row.split())) for row in re.findall(r"^  mean (.*)", printed, re.MULTILINE)]
    np.testing.assert_allclose(model.cluster_centers_[["size", "rate"]].T, means, atol=5e-5)


def test_a_clusterer_that_saw_the_class_is_not_matched_with_it():
    model = wb.WekaClusterer().fit(DATA.frame)
    assert model.evaluate(DATA).incorrect is None
    with pytest.raises(wb.DataError, match="gives the answer away"):
        model.evaluate(DATA.frame, DATA.y)


def test_centres_are_the_means_and_modes_of_their_rows():
    model = wb.WekaClusterer("SimpleKMeans -N 3").fit(X)
    groups = X.groupby(model.labels_)
    np.testing.assert_allclose(model.cluster_centers_[["size", "rate"]], groups[["size", "rate"]].mean())
    assert model.cluster_centers_["port"].tolist() == [rows.mode()[0] for _, rows in groups["port"]]
    assert not hasattr(model, "score")
    assert not hasattr(wb.WekaClusterer("Cobweb").fit(X), "cluster_centers_")


def test_the_cluster_command(file, cli, tmp_path):
    printed = plain_weka("weka.clusterers.EM", "-N", 2, "-t", file, "-x", 3, "-s", 5)
    ours = cli("cluster", file, "--scheme", "EM -N 2", "--folds", 3, "--seed", 5).stdout
    for pattern in (r"CV Log Likelihood: (\S+)", r"Log likelihood: (\S+)", r"^\d +(\d+) \("):
        assert numbers(pattern, ours) == numbers(pattern, printed) != []
    done = cli(
        "cluster", file, "--target", "label", "--drop", "port", "--test", file, "-o", tmp_path / "o.csv", "--json"
    )
    expected = wb.WekaClusterer().fit(X[["size", "rate"]]).evaluate(X, y)
    assert json.loads(done.stdout)["incorrect"] == expected.incorrect
    assert pd.read_csv(tmp_path / "o.csv")["cluster"].tolist() == expected.assignments.tolist()


@pytest.mark.parametrize(
    ("scheme", "class_options"),
    [("supervised.attribute.Discretize", ["-c", 2]), ("unsupervised.attribute.NominalToBinary", [])],
)
def test_the_filter_command_is_wekas_batch_mode(scheme, class_options, file, cli, tmp_path):
    wb.write(DATA.take(range(9)), test := tmp_path / "test.arff")
    names = [tmp_path / f"{name}.arff" for name in ("theirs", "their-test", "ours", "our-test")]
    plain_weka(f"weka.filters.{scheme}", "-b", "-i", file, "-o", names[0], "-r", test, "-s", names[1], *class_options)
    chosen = ["--target", "label"] if class_options else ["--no-class"]
    done = cli("filter", file, "--scheme", scheme, "-o", names[2], "--test", test, "--test-out", names[3], *chosen)
    assert done.returncode == 0, done.stderr
    for theirs, ours in zip(map(wb.read, names[:2]), map(wb.read, names[2:]), strict=True):
        pd.testing.assert_frame_equal(ours.frame, theirs.frame, atol=1e-6)
        assert ours.relation == theirs.relation
    assert cli("filter", file, "--scheme", scheme, "-o", file, "--force").returncode == 2


def test_a_filter_gives_a_dataset_its_weights():
    balanced = wb.WekaFilter("ClassBalancer").fit_transform(DATA.take(range(4)))
    np.testing.assert_allclose(balanced.weights, [2 / 3, 4 / 3, 4 / 3, 2 / 3])
    assert (balanced.target, balanced.relation.partition("-")[0]) == ("label", "flows")


@pytest.mark.parametrize(
    ("evaluator", "column", "pattern"),
    [("CfsSubsetEval", "folds", r"^ +(\d+)\("), ("InfoGainAttributeEval", "merit", r"^ (\S+) +\+-")],
)
def test_selection_in_folds(evaluator, column, pattern, file):
    search = ["-s", "weka.attributeSelection.BestFirst"] if column == "folds" else []
    printed = plain_weka(f"weka.attributeSelection.{evaluator}", *search, "-i", file, "-c", 2, "-x", 5, "-n", 3)
    folds = wb.WekaSelector(evaluator).cross_validate(DATA, folds=5, seed=3)
    assert str(folds).strip() in printed
    assert folds.table[column].round(3).tolist() == numbers(pattern, printed)
    assert search or folds.table["merit_deviation"].round(3).tolist() == numbers(r"^ \S+ +\+- +(\S+)", printed)


@pytest.mark.parametrize("options", [[], ["-A"]])
def test_aprioris_text_item_sets_and_rules(options, tmp_path):
    data = wb.WekaFilter("unsupervised.attribute.Discretize -B 2").fit_transform(DATA)
    wb.write(data, file := tmp_path / "bins.arff")
    printed = plain_weka("weka.associations.Apriori", "-t", file, "-I", "-C", 0.6, *options, *["-c", 2] * len(options))
    model = WekaAssociator(" ".join(["Apriori -I -C 0.6", *options])).fit(data)
    assert model.model_text().strip() in printed

    def matching(items):
        return data.frame[list(items)].astype(str).eq(pd.Series(items)).all(axis=1).sum()

    assert len(model.item_sets_) == sum(numbers(r"Size of set of large itemsets L\(\d\): (\d+)", printed))
    assert model.item_sets_["count"].tolist() == list(map(matching, model.item_sets_["items"]))
    rules = model.rules_
    assert rules["premise_count"].tolist() == numbers(r" (\d+) ==>", printed) == list(map(matching, rules["premise"]))
    assert rules["count"].tolist() == numbers(r"==>.* (\d+) +<?conf", printed)
    assert not options or all(list(side) == ["label"] for side in rules["consequence"])
