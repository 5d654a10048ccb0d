"""Hilool, Hashem and Jafer (2021): chi-square, correlation and bagged SVMs on UNSW-NB15."""

import numpy as np

from wekabridge.data.sampling import stratified_sample
from wekabridge.learners import SMO, Bagging
from wekabridge.runs.approach import Selection
from wekabridge.runs.splits import Split, hold_out
from wekabridge.runs.trial import Trial, with_one_header
from wekabridge.selection.methods import Chi2Corr
from wekabridge.studies.figures import detection
from wekabridge.studies.paper import DESCRIBED, HELD_OUT, Paper, PublishedTable, Reproduction

ROWS, WORMS = 5_000, 154
LEAK = "attack_cat"
FIGURES = (
    "features", "TP", "TN", "FP", "FN", "accuracy", "detection rate", "false alarm rate", "precision",
    "F-measure", "specificity", "false discovery rate",
)  # fmt: skip
NOTE = (
    "The paper counts 44 features, the class among them. CFS is its name for the correlation step. "
    "Of its figures we have the counts and the accuracy."
)
SVMS = PublishedTable(
    "svm",
    "Three bagged SVMs",
    FIGURES,
    {
        "All": (44, 902, 721, 15, 12, 0.983),
        "CFS": (33, 917, 715, 10, 8, 0.989),
        "Chi2": (33, 913, 725, 6, 6, 0.992),
        "Chi2-Corr": (27, 938, 710, 0, 2, 0.998),
    },
    NOTE,
)
TREES = PublishedTable(
    "tree",
    "Three bagged decision trees",
    FIGURES,
    {
        "All": (44, 899, 683, 40, 28, 0.958),
        "CFS": (33, 900, 701, 25, 24, 0.97),
        "Chi2": (33, 930, 698, 17, 5, 0.986),
        "Chi2-Corr": (27, 920, 713, 10, 7, 0.989),
    },
    NOTE,
)
CAUSE = PublishedTable(
    "leak",
    f"What {LEAK} is worth to the SVMs",
    ("features", "accuracy"),
    note=f"{LEAK} names the attack, and so gives the class away. The two rows differ in nothing else.",
)


def recipe(study: Reproduction) -> tuple[Selection, Split]:
    pool = study.load("unsw-nb15", "all", keep=(LEAK,))
    is_worm = (pool.frame[LEAK] == "Worms").to_numpy()
    worms = np.random.default_rng(study.seed).permutation(np.flatnonzero(is_worm))[:WORMS]
    others = np.flatnonzero(~is_worm)[stratified_sample(pool.frame[LEAK][~is_worm], ROWS - len(worms), study.seed)]
    data = pool.take(np.sort(np.append(worms, others)))
    study.notes.append(f"Drew {len(data.frame):,} rows, with {len(worms)} worms where the paper has {WORMS}.")
    leaky = hold_out(data, study.seed)
    honest = study.held_out(leaky.with_features(data.X.columns.drop(LEAK)))

    for source, seen, split in ((DESCRIBED, data, leaky), (HELD_OUT, honest.train, honest)):
        selection = study.fit(f"Chi2-Corr, {source}", Chi2Corr(), seen)
        rows = with_one_header(split.train, split.test, selection.steps)
        subsets = {
            "All": list(seen.X.columns),
            "CFS": selection.selector.stages_["correlation"],
            "Chi2": selection.selector.stages_["chi-square"],
            "Chi2-Corr": selection.selected,
        }
        if source == DESCRIBED:
            subsets["Chi2-Corr less the leak"] = [name for name in selection.selected if name != LEAK]
        for table, base in ((SVMS, SMO()), (TREES, "J48")):
            bagged = Bagging(base, n_estimators=3)
            planned = {name: Trial.of(bagged, rows.with_features(subset)) for name, subset in subsets.items()}
            for name, tested in study.test(f"{table.name}, {source}", planned).items():
                figures = detection(tested.record)
                if name in table.published:
                    study.enter(table, name, source, figures)
                if table is SVMS and source == DESCRIBED and name.startswith("Chi2-Corr"):
                    study.enter(CAUSE, name, source, figures)
    return selection, honest


PAPER = Paper(
    citation='A. K. Hilool, S. H. Hashem, S. H. Jafer, "Intrusion detection system based on bagging with support '
    'vector machine", IJEECS 24(2), 2021, doi:10.11591/ijeecs.v24.i2.pp1100-1106',
    datasets=(("unsw-nb15", "all"),),
    protocols={
        DESCRIBED: f"{LEAK} is a feature, and discretising and selection see all rows before the split.",
        HELD_OUT: "The 42 real features; discretising and selection see the 67% of rows that train, "
        "and no copy of those tests.",
    },
    tables=(SVMS, TREES, CAUSE),
    recipe=recipe,
)
