"""Predicting a whole table at once, and what fitting through an estimator costs over bare Weka."""

import numpy as np

import wekabridge as wb
from benchmarks.measure import Comparison, timed
from wekabridge.bridge.instances import wrapper_module
from wekabridge.bridge.options import CommandLine

PEER = "python-weka-wrapper3"


def run(small=False):
    yield prediction(2_000 if small else 25_000)
    yield fitting(1_000 if small else 12_000)


def prediction(n_rows):
    data = wb.datasets.synthetic_flows(n_rows, seed=0)
    X = data.X
    tree = wb.WekaClassifier("J48").fit(X, data.y)
    instances, theirs = wb.to_instances(data), tree.to_weka()

    # Our time includes copying the frame to Java; the peer's rows are there already.
    our_seconds, ours = timed(lambda: tree.predict_proba(X), repeats=5)
    peer_seconds, rows = timed(lambda: np.array([theirs.distribution_for_instance(row) for row in instances]))
    order = [list(tree.labels_).index(label) for label in tree.classes_]
    return Comparison(
        f"J48 predict_proba, {n_rows:,} synthetic rows",
        f"{PEER}, row by row",
        our_seconds,
        peer_seconds,
        target=10,
        same_answers=np.array_equal(ours, rows[:, order]),
    )


def fitting(n_rows):
    data = wb.datasets.synthetic_flows(n_rows, seed=0)
    X = data.X
    instances = wb.to_instances(data)
    network = wb.MultilayerPerceptron(hidden_layers=16, epochs=20)
    options = CommandLine.parse(network.to_scheme())

    def bare():
        model = wrapper_module("weka.classifiers").Classifier(options.name, options=options.words)
        model.build_classifier(instances)
        return model

    # Taking turns gives both sides the same share of the JVM's warming up and of any noise.
    turns = [(timed(lambda: network.fit(X, data.y), repeats=1), timed(bare, repeats=1)) for _ in range(5)]
    return Comparison(
        f"MultilayerPerceptron fit, {n_rows:,} synthetic rows",
        "bare Weka, rows already in Java",
        min(ours[0] for ours, _ in turns),
        min(theirs[0] for _, theirs in turns),
        target=1 / 1.05,
        same_answers=network.model_text() == str(turns[-1][1][1]),
    )
