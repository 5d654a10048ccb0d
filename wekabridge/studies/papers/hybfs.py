"""Rathinam and Pichandi (2026): three rankers, Borda's count and a genetic algorithm on CIC-IDS2017."""

from typing import Any

from wekabridge.data import Dataset
from wekabridge.preprocessing import Imputer, IQRCapper, MinMaxScaler
from wekabridge.runs.approach import Selection, prepared
from wekabridge.runs.splits import Split, hold_out, with_features
from wekabridge.runs.trial import Trial, model_rows
from wekabridge.selection.methods import HybFS, WrapperSelector
from wekabridge.selection.methods.hybfs import FITNESS, listed_network
from wekabridge.selection.rankers import rank
from wekabridge.selection.search import PSO, Forward
from wekabridge.studies.figures import overall
from wekabridge.studies.paper import COMPACT, DESCRIBED, HELD_OUT, Paper, PublishedTable, Reproduction, preprocessed

# Ten folds of Weka's network for five subsets take most of a quick run, so it samples the data too.
QUICK_ROWS = 1_200  # Or twice the rows that the searches are to see, if that is more.
QUICK_SEARCH = {"search_rows": 300, "max_evaluations": 400}
QUICK_FORWARD_EVALUATIONS = 1_000  # Its first step alone tries all 78 features.

STEPS = {"Imputer": "Imputed", "Duplicates": "Duplicates removed", "IQRCapper": "Outliers capped"}
PREPROCESSING = PublishedTable(
    "preprocessing",
    "What each preprocessing step touched",
    ("share of rows", "share of cells"),
    {"Imputed": (0.0173,), "Duplicates removed": (0.011,), "Outliers capped": (0.0329,)},
)
FIGURES = (
    "features",
    "accuracy",
    "precision",
    "recall",
    "F1",
    "MCC",
    "training time saved",
    "training seconds",
)
PUBLISHED = {"HybFS": (18, 0.9068, 0.9174, 0.9064, 0.9119, 0.9148, 0.415), "All features": (78,)}
WEKA_NETWORK = PublishedTable(
    "weka-network",
    "With Weka's MultilayerPerceptron (-H 64,32 -N 50)",
    FIGURES,
    PUBLISHED,
    "Information gain keeps as many features as HybFS did. We have no published figures for the three baselines.",
)
LISTED_NETWORK = PublishedTable(
    "listed-network",
    "With the network whose settings the paper lists (ReLU, Adam; scikit-learn's)",
    FIGURES,
    PUBLISHED,
    "The subsets are those found with Weka's network. The paper has one set of figures, shown in both tables.",
)
READINGS = PublishedTable(
    "readings",
    "Other readings of the paper, with Weka's network on HybFS's subset",
    ("features", "accuracy"),
    note="Each differs in one thing from the held-out row HybFS. Capping makes a column constant if its quartiles are "
    "equal, which is the same as leaving it out.",
)


def recipe(study: Reproduction) -> tuple[Selection, Split]:
    size = max(QUICK_ROWS, 2 * (study.settings.get("search_rows") or 0)) if study.is_quick else None
    data = study.load("cic-ids2017", "all", labels="fine", sample=size)

    selection, subsets = _select(study, DESCRIBED, data)
    everything = prepared(data.take(selection.rows), selection.steps)
    _compare(study, DESCRIBED, selection, subsets, everything)

    split = study.held_out(hold_out(data, study.seed))
    selection, subsets = _select(study, HELD_OUT, split.train)
    if study.has_readings:
        subsets[COMPACT] = study.compact(HELD_OUT, selection, split.train).selected
        _vary(study, selection, Split(split.train.take(selection.rows), split.test).with_features(selection.selected))
    rows = model_rows(selection, split, study.seed)
    _compare(study, HELD_OUT, selection, subsets, rows.train, rows.test)
    return selection, split


def _select(study: Reproduction, source: str, data: Dataset) -> tuple[Selection, dict[str, list[str]]]:
    """The method's subset, and the baselines' under the same preprocessing, network and fitness."""
    bounds: dict[str, Any] = QUICK_SEARCH if study.is_quick else {}
    selection = study.fit(f"HybFS, {source}", HybFS(**bounds), data)
    selector = selection.selector
    for step, row in STEPS.items():
        touched = selector.touched_[step]
        cells = touched.cells / (touched.total_rows * data.X.shape[1])
        study.enter(PREPROCESSING, row, source, {"share of rows": touched.share, "share of cells": cells})

    rows = prepared(data.take(selection.rows), selection.steps)
    alike = {"learner": selector.learner_, "metric": FITNESS, "folds": selector.folds, **bounds}
    forward = WrapperSelector(Forward(), max_features=selector.top, **alike)
    if study.is_quick:
        forward.set_params(max_evaluations=QUICK_FORWARD_EVALUATIONS)
    swarm = WrapperSelector(PSO(particles=50, iterations=100), **alike)
    return selection, {
        "All features": list(data.X.columns),
        "HybFS": selector.selected_,
        "Information gain": list(rank(rows.X, rows.y, "info-gain").index[: len(selector.selected_)]),
        "SFS": study.fit(f"SFS, {source}", forward, rows).selected,
        "PSO": study.fit(f"PSO, {source}", swarm, rows).selected,
    }


def _compare(
    study: Reproduction,
    source: str,
    selection: Selection,
    subsets: dict[str, list[str]],
    train: Dataset,
    test: Dataset | None = None,
) -> None:
    for table, network in ((WEKA_NETWORK, selection.learner), (LISTED_NETWORK, listed_network())):
        trials = {
            name: Trial(network, with_features(train, subset), test and with_features(test, subset))
            for name, subset in subsets.items()
        }
        tested = study.fill(table, source, trials, overall)
        for name, (result, _) in tested.items():
            saved = 1 - result.train_seconds / tested["All features"].result.train_seconds
            study.enter(table, name, source, {"training seconds": result.train_seconds, "training time saved": saved})


def _vary(study: Reproduction, selection: Selection, split: Split) -> None:
    low, high = Imputer().fit_transform(split.train.X).quantile([0.25, 0.75]).to_numpy()
    capped = preprocessed(split, Imputer(), IQRCapper(), MinMaxScaler())
    readings = {
        "no capping": preprocessed(split, Imputer(), MinMaxScaler()),
        "fences at 3 IQR": preprocessed(split, Imputer(), IQRCapper(3), MinMaxScaler()),
        "columns with equal quartiles capped too": capped.with_features(split.train.X.columns[low < high]),
    }
    study.fill(
        READINGS, HELD_OUT, {name: Trial.of(selection.learner, rows) for name, rows in readings.items()}, overall
    )


PAPER = Paper(
    citation='J. Rathinam, A. S. Pichandi, "Hybrid feature selection strategies for strong network intrusion '
    'detection", IJ-AI 15(5), 2026, doi:10.11591/ijai.v15.i5.pp4366-4380',
    datasets=(("cic-ids2017", "all"),),
    protocols={
        DESCRIBED: "Preprocessing and selection see all rows, which are then cross-validated in ten folds.",
        HELD_OUT: "Preprocessing, selection and training see 67% of the rows; the rest test, less any copies of those.",
    },
    tables=(PREPROCESSING, WEKA_NETWORK, LISTED_NETWORK, READINGS),
    recipe=recipe,
)
