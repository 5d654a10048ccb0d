"""A genetic algorithm with mutual information, and a tanh-kernel SVM, on UNSW-NB15 and KDD Cup 99."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from sklearn.base import clone

from wekabridge.data import Dataset
from wekabridge.learners import MultilayerPerceptron
from wekabridge.runs.approach import Selection
from wekabridge.runs.splits import Split, hold_out
from wekabridge.runs.trial import Trial, model_rows
from wekabridge.selection.methods import GAMI
from wekabridge.studies.paper import COMPACT, DESCRIBED, HELD_OUT, Paper, PublishedTable, Reproduction
from wekabridge.studies.samples import draw_apart

UNSW_COUNTS = {
    "Normal": (41, 1591), "Exploits": (73, 261), "DoS": (7, 39), "Fuzzers": (72, 313), "Backdoor": (4, 4),
    "Generic": (102, 1792), "Worms": (1, 2),
}  # fmt: skip
KDD_ROWS = (400, 4_565)
BASELINE_SIZE = 5
UNCUT = "GA+MI, uncut"  # What its search scored, before mutual information keeps five of those features.

FIGURES = ("accuracy", "sensitivity", "specificity", "precision", "seconds", "error rate", "features")
NOTE = (
    "Accuracy is over all classes; the other rates are for attack against normal. "
    "Our seconds are the search and the final training together, on this run's machine."
)
UNSW_SVM = PublishedTable(
    "unsw-svm",
    "UNSW-NB15, with the SVM",
    FIGURES,
    {
        "MI": (0.7485, 0.9284, 0.2446, 0.8652, 12.91, None, 5),
        "GA": (0.8582, 0.8575, 0.8154, 0.9868, 117.86, None, 5),
        "GA+MI": (0.9451, 0.9520, 0.7990, 0.9882, 114.5, None, 5),
        "Hybrid": (1.0, 1.0, 1.0, 1.0, 110.91, None, 3),
    },
    NOTE,
)
UNSW_NETWORK = PublishedTable(
    "unsw-network",
    "UNSW-NB15, with the network",
    FIGURES,
    {
        row: (None, None, None, None, seconds)
        for row, seconds in zip(UNSW_SVM.published, (21.52, 2813, 3313, 2907), strict=True)
    },
    NOTE,
)
KDD_SVM = PublishedTable(
    "kdd99-svm",
    "KDD Cup 99, with the SVM",
    FIGURES,
    {
        "MI": (0.9616, 0.9259, 0.9781, 0.9941),
        "GA": (0.9901, 1.0, 0.9901, 0.9904),
        "GA+MI": (0.9978, 0.9991, 0.9842, 0.9651),
        "Hybrid": (1.0, 1.0, 1.0, 1.0),
    },
    NOTE,
)
KDD_NETWORK = PublishedTable("kdd99-network", "KDD Cup 99, with the network", FIGURES, note=NOTE)
READINGS = PublishedTable(
    "readings",
    "Other readings of the paper, for Hybrid on UNSW-NB15 with the SVM",
    ("accuracy",),
    note="Each differs in one thing from the row Hybrid, and has its own search.",
)


def recipe(study: Reproduction) -> tuple[Selection, Split]:
    pool = study.load("unsw-nb15", "all", labels="family")
    pool = replace(pool, frame=pool.frame.assign(**{pool.target: pool.y.cat.set_categories(list(UNSW_COUNTS))}))
    unsw = Split.of(pool, *draw_apart(pool.y, UNSW_COUNTS, study.seed))
    study.notes.append(f"Drew {len(unsw.train.frame):,} training and {len(unsw.test.frame):,} test rows of UNSW-NB15.")
    pool = study.load("kdd99", "train", labels="family", sample=sum(KDD_ROWS))
    kdd = hold_out(pool, study.seed, KDD_ROWS[0])

    splits = {DESCRIBED: (unsw, kdd), HELD_OUT: (study.held_out(unsw), study.held_out(kdd))}
    network = MultilayerPerceptron()
    # The networks come first, since they take longest.
    tables = ((UNSW_NETWORK, 0, network), (KDD_NETWORK, 1, network), (KDD_SVM, 1, None), (UNSW_SVM, 0, None))
    *_, hybrid = study.side_by_side([
        partial(_compare, table=table, source=source, split=splits[source][data], learner=learner)
        for table, data, learner in tables for source in splits
    ])  # fmt: skip
    if study.has_readings:
        study.side_by_side([partial(_vary, source=it, split=splits[it][0], svm=hybrid.learner) for it in splits])
    return hybrid, splits[HELD_OUT][0]


def _compare(study: Reproduction, table: PublishedTable, source: str, split: Split, learner: Any) -> Selection:
    selectors = {
        "GA": GAMI(learner=learner, top=None, max_features=BASELINE_SIZE),
        "GA+MI": GAMI(learner=learner, top=None),
        "Hybrid": GAMI(learner=learner),
    }
    seconds, fitted = {"MI": 0.0}, {}
    for name, selector in selectors.items():
        started = time.perf_counter()
        fitted[name] = _fit(study, f"{table.name} {name}", source, selector, split)
        seconds[name] = time.perf_counter() - started
    hybrid = fitted["Hybrid"]
    ranked = list(hybrid.selector.rankings_["mutual-information"].index)
    subsets = {"MI": ranked[:BASELINE_SIZE]} | {name: each.selected for name, each in fitted.items()}
    subsets[UNCUT], seconds[UNCUT] = subsets["GA+MI"], seconds["GA+MI"]
    subsets["GA+MI"] = [name for name in ranked if name in subsets[UNCUT]][:BASELINE_SIZE]
    if study.has_readings and source == HELD_OUT and learner is None:
        started = time.perf_counter()
        subsets[COMPACT] = study.compact(table.name, hybrid, split.train).selected
        seconds[COMPACT] = time.perf_counter() - started

    rows = model_rows(hybrid, split, study.seed)
    trials = {name: Trial.of(hybrid.learner, rows.with_features(subset)) for name, subset in subsets.items()}
    for name, tested in study.fill(table, source, trials).items():
        study.enter(table, name, source, {"seconds": seconds[name] + tested.result.train_seconds})
    return hybrid


def _fit(study: Reproduction, name: str, source: str, selector: GAMI, split: Split) -> Selection:
    return study.fit(f"{name}, {source}", selector, split.train, split.test if source == DESCRIBED else None)


def _vary(study: Reproduction, source: str, split: Split, svm: Any) -> None:
    def as_two_classes(data: Dataset) -> Dataset:
        return replace(data, frame=data.frame.assign(**{data.target: _is_attack(data)}))

    def with_labels(data: Dataset) -> Dataset:
        return replace(data, frame=data.frame.assign(attack_cat=data.y, is_attack=_is_attack(data)))

    readings = {
        "inputs scaled to [0, 1]": (clone(svm).set_params(scaling="normalize"), split),
        "inputs not scaled": (clone(svm).set_params(scaling=None), split),
        "attack against normal": (svm, Split(as_two_classes(split.train), as_two_classes(split.test))),
        "with both label columns": (svm, Split(with_labels(split.train), with_labels(split.test))),
    }
    trials = {}
    for name, (learner, rows) in readings.items():
        found = _fit(study, name, source, GAMI(learner=learner), rows)
        trials[name] = Trial.of(learner, model_rows(found, rows, study.seed).with_features(found.selected))
    study.fill(READINGS, source, trials)


def _is_attack(data: Dataset) -> Any:
    return pd.Categorical.from_codes((data.y != "Normal").astype(int), pd.Index(["normal", "attack"]))


PAPER = Paper(
    citation='"A novel intrusion detection system for wireless mesh network with hybrid feature selection technique '
    'based on GA and MI"',
    datasets=(("unsw-nb15", "all"), ("kdd99", "train")),
    protocols={
        DESCRIBED: "The genetic algorithm scores its subsets on the test rows.",
        HELD_OUT: "The genetic algorithm cross-validates on the training rows, and no copy of those tests.",
    },
    tables=(UNSW_SVM, UNSW_NETWORK, KDD_SVM, KDD_NETWORK, READINGS),
    recipe=recipe,
)
