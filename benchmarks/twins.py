"""The accelerated twins beside Weka and the Python peers, on one thread. Our times include all set-up."""

from functools import partial

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from skrebate import ReliefF
from threadpoolctl import threadpool_limits

import wekabridge as wb
from benchmarks.measure import Comparison, timed
from benchmarks.tables import TITLES, random_masks, sample


def run(small=False):
    scale = 20 if small else 1
    with threadpool_limits(1):
        # Lets the JVM compile IBk before it is timed.
        predictions(wb.IBk(k=3), *sample("nsl-kdd", 2000 // scale), random_masks(5, 41), "weka")
        for name in TITLES:
            yield from neighbours(name, 3043 // scale, 1500 // scale)
        wide = wb.MultilayerPerceptron(hidden_layers=(64, 32), epochs=50)
        yield perceptron("MLP `-H 64,32 -N 50`", wide, "cic-ids2017", 600 // scale, share=0.25, target=30)
        yield perceptron(
            "MLP, Weka's defaults", wb.MultilayerPerceptron(), "unsw-nb15", 400 // scale, share=0.5, target=15
        )
        yield from relieff("unsw-nb15", 5_000 // scale, with_skrebate=True)
        yield from relieff("noise", 5_000 // scale)
        yield from relieff("nsl-kdd", 20_000 // scale)


def predictions(learner, X, y, masks, engine, **settings):
    return wb.SubsetScorer(learner, X, y, engine=engine, **settings).predict(masks)


def neighbours(name, n_train, n_test):
    X, y = sample(name, n_train + n_test)
    masks, work = (
        random_masks(30, X.shape[1]),
        f"IBk k=3, 30 subsets, {n_train:,} by {n_test:,} rows of {TITLES[name]}",
    )
    predict = partial(predictions, wb.IBk(k=3), X[:n_train], y[:n_train], masks, test=(X[n_train:], y[n_train:]))
    ours, found = timed(partial(predict, "auto"), repeats=7)
    weka, expected = timed(partial(predict, "weka"), repeats=1)
    yield Comparison(work, "Weka", ours, weka, 50, bool((found == expected).all()))

    values, codes = X.to_numpy(), y.cat.codes.to_numpy()

    def scikit_learn(algorithm):
        model = KNeighborsClassifier(3, algorithm=algorithm)
        return [model.fit(values[:n_train, mask], codes[:n_train]).predict(values[n_train:, mask]) for mask in masks]

    fastest = min(timed(partial(scikit_learn, "brute"))[0], timed(partial(scikit_learn, "kd_tree"), repeats=1)[0])
    yield Comparison(work, "scikit-learn's kNN, the faster of brute force and k-d tree", ours, fastest, 3)


def perceptron(title, learner, name, rows, share, target):
    X, y = sample(name, rows)
    predict = partial(predictions, learner, X, y, random_masks(4, X.shape[1], share), folds=10)
    ours, found = timed(partial(predict, "auto"))
    weka, expected = timed(partial(predict, "weka"), repeats=1)
    work = f"{title}, 4 subsets, 10 folds, {rows:,} rows of {TITLES[name]}"
    return Comparison(work, "Weka", ours, weka, target, bool((found == expected).all()))


def relieff(name, rows, with_skrebate=False):
    X, y = sample(name, rows)
    work = f"ReliefF, {rows:,} rows of {TITLES[name]}"
    ours, found = timed(lambda: wb.rank(X, y, "relieff"))
    weka, expected = timed(lambda: wb.rank(X, y, "relieff", engine="weka"), repeats=1)
    yield Comparison(work, "Weka", ours, weka, 40, bool(np.abs(found - expected).max() < 1e-12))
    if with_skrebate:
        peer, _ = timed(lambda: ReliefF(n_neighbors=10, n_jobs=1).fit(X.to_numpy(), y.cat.codes.to_numpy()), repeats=1)
        yield Comparison(work, "skrebate", ours, peer, 20)
