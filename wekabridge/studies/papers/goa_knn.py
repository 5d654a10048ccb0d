"""Hosseiny, Isvand Rahmani, Derakhshan and Fatahizadeh (2021): grasshoppers and kNN on NSL-KDD."""

from wekabridge.data import Dataset
from wekabridge.learners import SMO, IBk, WekaClassifier
from wekabridge.preprocessing import MinMaxScaler, NominalCoder
from wekabridge.runs.approach import Selection
from wekabridge.runs.splits import Split
from wekabridge.runs.trial import Trial, with_one_header
from wekabridge.selection.methods import GOAKNN
from wekabridge.selection.search import ACO, GA, PSO
from wekabridge.studies.figures import detection
from wekabridge.studies.paper import COMPACT, DESCRIBED, HELD_OUT, Paper, PublishedTable, Reproduction, preprocessed
from wekabridge.studies.samples import draw_apart

OFFICIAL = "held out, KDDTest+"
COUNTS = {"Normal": (660, 297), "DoS": (2100, 1050), "R2L": (90, 78), "U2R": (6, 33), "Probe": (187, 42)}
NEIGHBOURS = (3, 5, 7)
LEAKS = ("difficulty", "attack_name")

SEARCHES = PublishedTable(
    "searches",
    "Each search, with kNN",
    ("features", "detection rate", "false alarm rate", "accuracy"),
    {
        "No selection": (38, 0.947, 0.053),
        "GA": (17, 0.92, 0.08),
        "PSO": (20, 0.8123, 0.1877),
        "ACO": (18, 0.98, 0.02),
        "GOA": (16, 0.995, 0.005),
    },
    "Every search gets the grasshoppers' budget of 30 subsets for 150 iterations.",
)
CLASSIFIERS = PublishedTable(
    "classifiers",
    "Each classifier, on the grasshoppers' subset",
    ("accuracy", "recall", "AUC"),
    {"SVM": (0.963, 0.9702), "Decision tree": (0.9801, 0.9965), "kNN": (0.995, 1.0)},
    "Ours are Weka's SMO, J48, NaiveBayes and IBk. We have no published figures for naive Bayes or the AUC.",
)
FAMILIES = PublishedTable(
    "families",
    "Accuracy by attack family",
    tuple(f"k = {k}" for k in NEIGHBOURS),
    {
        "R2L": (0.9987, 0.9983, 0.9962),
        "DoS": (0.9994, 0.9993, 0.9911),
        "U2R": (0.9993, 0.9994, 0.9991),
        "Probe": (0.9975, 0.9925, 0.9935),
    },
    "Ours is the accuracy on the test rows that are normal or of that family.",
)
READINGS = PublishedTable(
    "readings",
    "Other readings of the paper, with kNN on the grasshoppers' subset",
    ("accuracy",),
    note="Each differs in one thing from the held-out row GOA. The file's last two columns are attack_name and "
    "difficulty, which counts how many of 21 classifiers were right about the row.",
)


def recipe(study: Reproduction) -> tuple[Selection, Split]:
    pool, families = (study.load("nsl-kdd", "train", labels=labels) for labels in ("binary", "family"))
    official, official_families = (study.load("nsl-kdd", "test", labels=labels) for labels in ("binary", "family"))
    train_rows, test_rows = draw_apart(families.y, COUNTS, study.seed)
    train = pool.take(train_rows)
    test_rows = test_rows[~Split(train, pool.take(test_rows)).repeats()]
    test = pool.take(test_rows)
    study.notes.append(
        f"Drew {len(train_rows):,} training and {len(test_rows):,} test rows from KDDTrain+, by the paper's counts."
    )

    searches = {"GA": GA(population=30, generations=149), "PSO": PSO(), "ACO": ACO(), "GOA": None}
    for source, validation in ((DESCRIBED, test), (HELD_OUT, None)):
        fitted = {
            name: study.fit(f"{name}, {source}", GOAKNN(search=search), train, validation)
            for name, search in searches.items()
        }
        if study.has_readings and source == HELD_OUT:
            fitted[COMPACT] = study.compact(source, fitted["GOA"], train)
        _compare(study, source, fitted, Split(train, test), families.take(test_rows))
    _compare(study, OFFICIAL, fitted, Split(train, official), official_families)
    if study.has_readings:
        leaky = study.load("nsl-kdd", "train", labels="binary", keep=LEAKS)
        _vary(study, Split.of(leaky, train_rows, test_rows), fitted["GOA"].selected)
    return fitted["GOA"], Split(train, test)


def _vary(study: Reproduction, leaky: Split, subset: list[str]) -> None:
    coded = preprocessed(leaky, NominalCoder(step=0.001), MinMaxScaler())
    readings = {
        "labels not coded as numbers": preprocessed(leaky).with_features(subset),
        **{f"with {leak}": coded.with_features([*subset, leak]) for leak in LEAKS},
        "tested on its training rows": Split(coded.train, coded.train).with_features(subset),
    }
    study.fill(READINGS, HELD_OUT, {name: Trial.of(IBk(k=3), rows) for name, rows in readings.items()})


def _compare(study: Reproduction, source: str, fitted: dict[str, Selection], split: Split, families: Dataset) -> None:
    rows = with_one_header(split.train, split.test, fitted["GOA"].steps)
    subsets = {"No selection": list(split.train.X.columns)} | {name: each.selected for name, each in fitted.items()}
    by_search = {name: Trial.of(IBk(k=3), rows.with_features(subset)) for name, subset in subsets.items()}
    others = {
        "SVM": SMO(),
        "Decision tree": WekaClassifier("J48"),
        "Naive Bayes": WekaClassifier("NaiveBayes"),
    }
    learners = others | {f"k = {k}": IBk(k=k) for k in NEIGHBOURS[1:]}
    by_learner = {name: Trial.of(learner, rows.with_features(subsets["GOA"])) for name, learner in learners.items()}
    results = study.test(source, by_search | by_learner)
    results["kNN"] = results["k = 3"] = results["GOA"]

    for name in subsets:
        study.enter(SEARCHES, name, source, detection(results[name].record))
    for name in (*others, "kNN"):
        study.enter(CLASSIFIERS, name, source, detection(results[name].record))
        study.plot(name, source, results[name].result, "attack")
    for figure in FAMILIES.figures:
        predictions = results[figure].result.predictions
        is_right = (predictions["actual"] == predictions["predicted"]).to_numpy()
        for family in FAMILIES.published:
            study.enter(FAMILIES, family, source, {figure: is_right[families.y.isin(["Normal", family])].mean()})


PAPER = Paper(
    citation='S. M. Hosseiny, A. Isvand Rahmani, M. Derakhshan, R. Fatahizadeh, "An Intrusion Detection System: Using '
    "a Grasshopper Algorithm\", Ingénierie des Systèmes d'Information 26(2), 2021, doi:10.18280/isi.260204",
    datasets=(("nsl-kdd", "train"), ("nsl-kdd", "test")),
    protocols={
        DESCRIBED: "Both samples come from KDDTrain+, and the search scores its subsets on the test rows.",
        HELD_OUT: "The same samples, but the search cross-validates on the training rows.",
        OFFICIAL: "The held-out subsets and models on all of KDDTest+, which has attacks that training lacks.",
    },
    tables=(SEARCHES, CLASSIFIERS, FAMILIES, READINGS),
    recipe=recipe,
)
