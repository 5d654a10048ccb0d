"""Five-fold cross-validation on the twins, beside Weka and scikit-learn's nearest learner. One thread each.

Both our side and Weka's are the whole of `str(wb.cross_validate(...))`: encoding, folds, the twin's check and every
figure. Weka runs in the same, warmed JVM. Set LEARNERS, TABLES or ROWS to lists with commas for a part of the grid.
"""

import os
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import wekabridge as wb
from benchmarks.measure import Comparison, timed_briefly
from benchmarks.tables import TITLES, random_masks, sample
from wekabridge.evaluation import cross_validation_folds


class Case(NamedTuple):
    learner: Any
    target: float
    peer: Any
    rows: tuple[int, ...] = (5_000, 50_000)  # Fewer where Weka would take many minutes.


TANH = wb.SMO(kernel="tanh", scaling="standardize", balanced=True, multiclass="one-vs-rest")
SIGMOID = make_pipeline(StandardScaler(), SVC(kernel="sigmoid", gamma=1, coef0=-1, class_weight="balanced"))
CASES = {
    "IBk": Case("IBk", 25, KNeighborsClassifier(1), (5_000, 25_000)),
    "MultilayerPerceptron": Case("MultilayerPerceptron", 15, None, (2_000,)),
    "linear SMO": Case("SMO", 10, SVC(kernel="linear"), (5_000, 15_000)),
    "bagged SMO": Case("Bagging -I 3 -W SMO", 10, BaggingClassifier(SVC(kernel="linear"), 3), (5_000,)),
    "RBF SMO": Case(wb.SMO(kernel="rbf"), 30, SVC(gamma=0.01), (5_000,)),
    "tanh SMO": Case(TANH, 30, SIGMOID, (5_000,)),
    "J48": Case("J48", 10, DecisionTreeClassifier()),
    "RandomForest": Case("RandomForest", 6, RandomForestClassifier(), (5_000, 25_000)),
    "NaiveBayes": Case("NaiveBayes", 5, GaussianNB()),
}


def chosen(variable, everything):
    return os.environ[variable].split(",") if variable in os.environ else list(everything)


def run(small=False):
    with threadpool_limits(1):
        for table in chosen("TABLES", ["unsw-nb15", "cic-ids2017"]):
            for title in chosen("LEARNERS", CASES):
                for rows in [200] if small else map(int, chosen("ROWS", CASES[title].rows)):
                    if table != "cic-ids2017" or rows < 10_000:  # We have no more of its rows.
                        yield from compared(title, table, rows)
            if "NaiveBayes" in chosen("LEARNERS", CASES):
                yield subsets(table, 200 if small else 5_000)


def validated(learner, X, y, engine):
    result = wb.cross_validate(learner, X, y, folds=5, engine=engine)
    return result.engine, str(result), result


def compared(title, table, rows):
    case, (X, y) = CASES[title], sample(table, rows)
    work = f"{title}, {rows:,} rows of {TITLES[table]}"
    for engine in ("accelerated", "weka"):  # Loads the twin's machine code, and lets Java compile its own.
        validated(case.learner, X[:300], y[:300], engine)
    ours, (engine, text, found) = timed_briefly(partial(validated, case.learner, X, y, "auto"))
    weka, (_, their_text, expected) = timed_briefly(partial(validated, case.learner, X, y, "weka"))
    same = text == their_text and found.probabilities.equals(expected.probabilities)
    work += "" if engine == "accelerated" else ", left to Weka"
    yield Comparison(work, "Weka", ours, weka, case.target, same)
    if case.peer is not None:
        values, codes = np.ascontiguousarray(X), y.cat.codes.to_numpy()
        peer, _ = timed_briefly(partial(cross_val_predict, case.peer, values, codes, cv=cross_validation_folds(y, 5)))
        yield Comparison(work, "scikit-learn", ours, peer, None if title == "NaiveBayes" else 2)


def subsets(table, rows):
    X, y = sample(table, rows)
    masks = random_masks(200, X.shape[1])

    def scores(engine):
        return wb.SubsetScorer("NaiveBayes", X, y, folds=5, engine=engine)(masks)

    (ours, found), (weka, expected) = (timed_briefly(partial(scores, engine)) for engine in ("auto", "weka"))
    work = f"NaiveBayes, 200 subsets, {rows:,} rows of {TITLES[table]}"
    return Comparison(work, "Weka", ours, weka, 200, bool((found == expected).all()))
