"""Hilool, Hashem and Jafer (2021): chi-square, correlation and bagged SVMs on UNSW-NB15."""

import numpy as np

from wekabridge.data import Dataset
from wekabridge.data.sampling import stratified_sample
from wekabridge.learners import Bagging
from wekabridge.preprocessing import Discretizer, Imputer, MinMaxScaler, SupervisedDiscretizer
from wekabridge.runs.approach import Selection
from wekabridge.runs.splits import Split, hold_out, with_features
from wekabridge.runs.trial import Trial, with_one_header
from wekabridge.selection.methods import Chi2Corr
from wekabridge.studies.figures import two_class_figures
from wekabridge.studies.paper import COMPACT, DESCRIBED, HELD_OUT, Paper, PublishedTable, Reproduction, preprocessed

ROWS, WORMS = 5_000, 154
FAMILY, ROW_NUMBER = LEAKS = ("attack_cat", "id")
BASES = {"svm": "SMO", "tree": "J48"}
FIGURES = (
    "features", "TP", "TN", "FP", "FN", "accuracy", "detection rate", "false alarm rate", "precision",
    "F-measure", "specificity", "false discovery rate",
)  # fmt: skip
NOTE = (
    "CFS is the paper's name for the correlation step. The published rates after accuracy are worked out from its "
    "counts. It counts 44 features where the file has 42."
)


def _published(features: int, tp: int, tn: int, fp: int, fn: int, accuracy: float) -> tuple[float, ...]:
    figures = two_class_figures(np.array([[tn, fp], [fn, tp]])) | {"features": features, "accuracy": accuracy}
    return tuple(round(figures[name], 4) for name in FIGURES)


SVMS = PublishedTable(
    "svm",
    "Three bagged SVMs",
    FIGURES,
    {
        "All": _published(44, 902, 721, 15, 12, 0.983),
        "CFS": _published(33, 917, 715, 10, 8, 0.989),
        "Chi2": _published(33, 913, 725, 6, 6, 0.992),
        "Chi2-Corr": _published(27, 938, 710, 0, 2, 0.998),
    },
    NOTE,
)
TREES = PublishedTable(
    "tree",
    "Three bagged decision trees",
    FIGURES,
    {
        "All": _published(44, 899, 683, 40, 28, 0.958),
        "CFS": _published(33, 900, 701, 25, 24, 0.97),
        "Chi2": _published(33, 930, 698, 17, 5, 0.986),
        "Chi2-Corr": _published(27, 920, 713, 10, 7, 0.989),
    },
    NOTE,
)
READINGS = PublishedTable(
    "readings",
    "Other readings of the paper, without selection",
    ("features", "accuracy"),
    note=f"Each differs in one thing from the held-out row All. {FAMILY} names the attack, and {ROW_NUMBER} is the "
    "row's place in the file.",
)


def recipe(study: Reproduction) -> tuple[Selection, Split]:
    pool = study.load("unsw-nb15", "all", keep=LEAKS)
    is_worm = (pool.frame[FAMILY] == "Worms").to_numpy()
    worms = np.random.default_rng(study.seed).permutation(np.flatnonzero(is_worm))[:WORMS]
    others = np.flatnonzero(~is_worm)[stratified_sample(pool.frame[FAMILY][~is_worm], ROWS - len(worms), study.seed)]
    data = pool.take(np.sort(np.append(worms, others)))
    study.notes.append(f"Drew {len(data.frame):,} rows, with {len(worms)} worms where the paper has {WORMS}.")
    features = list(data.X.columns.drop(list(LEAKS)))
    leaky = hold_out(data, study.seed)
    split = leaky.with_features(features)
    honest = study.held_out(split)

    _compare(study, DESCRIBED, with_features(data, features), split)
    selection = _compare(study, HELD_OUT, honest.train, honest)
    if study.has_readings:
        _vary(study, Split(leaky.train, leaky.test.take(np.flatnonzero(~split.repeats()))), features)
    return selection, honest


def _compare(study: Reproduction, source: str, seen: Dataset, split: Split) -> Selection:
    selection = study.fit(f"Chi2-Corr, {source}", Chi2Corr(), seen)
    rows = with_one_header(split.train, split.test, selection.steps)
    for table in (SVMS, TREES):
        learner = _bagged(BASES[table.name])
        subsets = {
            "All": list(seen.X.columns),
            "CFS": selection.selector.stages_["correlation"],
            "Chi2": selection.selector.stages_["chi-square"],
            "Chi2-Corr": selection.selected,
        }
        if study.has_readings and source == HELD_OUT:
            subsets[COMPACT] = study.compact(table.name, selection, seen, learner).selected
        study.fill(table, source, {row: Trial.of(learner, rows.with_features(kept)) for row, kept in subsets.items()})
    return selection


def _vary(study: Reproduction, leaky: Split, features: list[str]) -> None:
    """Test the other readings on the held-out rows, which here still have their label columns."""
    equal, supervised = (
        preprocessed(leaky, Imputer(), bins, MinMaxScaler()) for bins in (Discretizer(10), SupervisedDiscretizer())
    )
    readings = {"ten equal-width bins": equal.with_features(features)}
    readings |= {f"with {leak}": supervised.with_features([*features, leak]) for leak in LEAKS}
    trials = {
        f"{base}, {name}": Trial.of(_bagged(base), rows) for base in BASES.values() for name, rows in readings.items()
    }
    study.fill(READINGS, HELD_OUT, trials)


def _bagged(base: str) -> Bagging:
    return Bagging(base, n_estimators=3)


PAPER = Paper(
    citation='A. K. Hilool, S. H. Hashem, S. H. Jafer, "Intrusion detection system based on bagging with support '
    'vector machine", IJEECS 24(2), 2021, doi:10.11591/ijeecs.v24.i2.pp1100-1106',
    datasets=(("unsw-nb15", "all"),),
    protocols={
        DESCRIBED: "Discretising and selection see all rows before the split.",
        HELD_OUT: "Discretising and selection see the 67% of rows that train, and no copy of those tests.",
    },
    tables=(SVMS, TREES, READINGS),
    recipe=recipe,
)
