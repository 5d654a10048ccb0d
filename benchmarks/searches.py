"""Whole searches beside what users run today, and on two threads beside one."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn_genetic import GAFeatureSelectionCV
from threadpoolctl import threadpool_limits

import wekabridge as wb
from benchmarks.measure import Comparison, timed
from benchmarks.tables import sample

FOLDS = 5


def run(small=False):
    scale = 10 if small else 1
    with threadpool_limits(1):
        yield genetic_neighbours(*sample("unsw-nb15", 3000 // scale), generations=20 // scale)
        yield genetic_smo(*sample("nsl-kdd", 1000 // scale), generations=20 // scale)
        network = wb.MultilayerPerceptron(hidden_layers=(64, 32), epochs=50)
        yield two_threads("GOA with IBk", wb.search.GOA(iterations=40 // scale), wb.IBk(k=3), 5000 // scale)
        yield two_threads("PSO with the MLP", wb.search.PSO(iterations=3), network, 300 // scale)
        yield two_threads("GA with SMO", wb.search.GA(population=20, generations=10 // scale), wb.SMO(), 1000 // scale)


def fitted(search, learner, X, y, n_jobs=1):
    return wb.WrapperSelector(search, learner, folds=FOLDS, n_jobs=n_jobs).fit(X, y)


class CountedNeighbours(KNeighborsClassifier):
    fits = 0

    def fit(self, X, y):
        CountedNeighbours.fits += 1
        return super().fit(X, y)


def genetic_neighbours(X, y, generations):
    """Both sides skip subsets that they have seen, so ours runs until it has really scored as many."""
    peer = GAFeatureSelectionCV(
        CountedNeighbours(3),
        cv=FOLDS,
        scoring="accuracy",
        population_size=20,
        generations=generations,
        n_jobs=1,
        verbose=False,
    )
    theirs, _ = timed(lambda: peer.fit(X.to_numpy(), y.cat.codes.to_numpy()), repeats=1)
    scored = CountedNeighbours.fits // FOLDS
    while (
        fitted(
            search := wb.search.GA(population=20, generations=generations), wb.IBk(k=3), X, y
        ).search_result_.distinct
        < scored
    ):
        generations += 5
    ours, _ = timed(partial(fitted, search, wb.IBk(k=3), X, y))
    return Comparison(
        f"A GA with kNN, {scored} subsets, {len(X):,} rows of UNSW-NB15",
        "sklearn-genetic-opt",
        ours,
        theirs,
        5,
    )


@dataclass(frozen=True)
class RecordedGA(wb.search.GA):
    told: list = field(default_factory=list, repr=False)

    def propose(self, space, rng):
        proposals, answer = super().propose(space, rng), None
        try:
            while True:
                answer = yield proposals.send(answer)
                self.told.extend(zip(*answer, strict=True))
        except StopIteration:
            return


def genetic_smo(X, y, generations):
    """The peer scores the very subsets that our GA proposed, one after another, and pays for no GA of its own."""
    # Lets the JVM finish compiling SMO, or the side that goes first would pay for that.
    fitted(wb.search.Random(10 * generations), wb.SMO(), X, y, 2)
    ours, selector = timed(
        partial(fitted, RecordedGA(population=20, generations=generations), wb.SMO(), X, y, 2), repeats=1
    )
    instances = wb.to_instances(X.assign(label=y))
    instances.class_is_last()

    from weka.classifiers import Classifier, Evaluation
    from weka.core.classes import Random
    from weka.filters import Filter

    def accuracy(mask):
        columns = ",".join(map(str, np.flatnonzero(mask) + 1))
        remove = Filter("weka.filters.unsupervised.attribute.Remove", options=["-V", "-R", f"{columns},last"])
        remove.inputformat(instances)
        subset = remove.filter(instances)
        evaluation = Evaluation(subset)
        evaluation.crossvalidate_model(Classifier("weka.classifiers.functions.SMO"), subset, FOLDS, Random(0))
        return evaluation.percent_correct / 100

    masks, scores = zip(*selector.search_.told, strict=True)
    theirs, expected = timed(lambda: list(map(accuracy, masks)), repeats=1)
    work = f"A GA with SMO, {len(masks)} subsets, {len(X):,} rows of NSL-KDD, two threads"
    return Comparison(
        work,
        "a python-weka-wrapper3 loop, one thread",
        ours,
        theirs,
        2,
        np.allclose(scores, expected, rtol=1e-12),
    )


def two_threads(title, search, learner, rows):
    X, y = sample("unsw-nb15", rows)
    (two, parallel), (one, serial) = (
        timed(partial(fitted, search, learner, X, y, n_jobs), repeats=2) for n_jobs in (2, 1)
    )
    same = parallel.best_by_size_.equals(serial.best_by_size_)
    return Comparison(f"{title}, {rows:,} rows of UNSW-NB15, two threads", "itself on one", two, one, 1.8, same)
