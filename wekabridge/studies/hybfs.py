"""Rathinam and Pichandi (2026): three rankers, Borda's count and a genetic algorithm on CIC-IDS2017."""

from typing import Any

from wekabridge.data import Dataset
from wekabridge.runs.preparing import final_rows, hold_out, preprocessed, with_features
from wekabridge.runs.trials import Evaluation
from wekabridge.selection.methods import HybFS, WrapperSelector
from wekabridge.selection.methods.hybfs import FITNESS, listed_network
from wekabridge.selection.rankers import rank
from wekabridge.selection.search import PSO, Forward
from wekabridge.studies.figures import overall
from wekabridge.studies.lab import Lab
from wekabridge.studies.study import DESCRIBED, HELD_OUT, Study, Table

# Ten folds of Weka's network for five subsets take most of a quick run, so it samples the data too.
QUICK_ROWS = 1_200
QUICK_SEARCH = {"search_rows": 300, "max_evaluations": 400}
QUICK_FORWARD_EVALUATIONS = 1_000  # Its first step alone tries all 78 features.

STEPS = {"Imputer": "Imputed", "Duplicates": "Duplicates removed", "IQRCapper": "Outliers capped"}
PREPROCESSING = Table(
    "preprocessing",
    "Rows that each preprocessing step touched",
    ("share of rows",),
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
WEKA_NETWORK = Table(
    "weka-network",
    "With Weka's MultilayerPerceptron (-H 64,32 -N 50)",
    FIGURES,
    PUBLISHED,
    "Information gain keeps as many features as HybFS did. We have no published figures for the three baselines.",
)
LISTED_NETWORK = Table(
    "listed-network",
    "With the network whose settings the paper lists (ReLU, Adam; scikit-learn's)",
    FIGURES,
    PUBLISHED,
    "The subsets are those found with Weka's network. The paper has one set of figures, shown in both tables.",
)


def recipe(lab: Lab) -> None:
    data = lab.load("cic-ids2017", "all", labels="fine", sample=QUICK_ROWS if lab.is_quick else None)

    selector, subsets = _select(lab, DESCRIBED, data)
    everything = preprocessed(selector, data.take(selector.training_rows_))
    _compare(
        lab,
        DESCRIBED,
        selector,
        {name: [with_features(everything, subset)] for name, subset in subsets.items()},
    )

    split = hold_out(data, lab.seed)
    selector, subsets = _select(lab, HELD_OUT, split.train)
    rows = final_rows(selector, split, lab.seed)
    _compare(lab, HELD_OUT, selector, {name: list(rows.with_features(subset)) for name, subset in subsets.items()})
    lab.conclude(selector, split)


def _select(lab: Lab, source: str, data: Dataset) -> tuple[HybFS, dict[str, list[str]]]:
    """The method's subset, and the baselines' under the same preprocessing, network and fitness."""
    bounds: dict[str, Any] = QUICK_SEARCH if lab.is_quick else {}
    selector = lab.fit(f"HybFS, {source}", HybFS(**bounds), data)
    for step, row in STEPS.items():
        lab.enter(PREPROCESSING, row, source, {"share of rows": selector.touched_[step].share})

    prepared = preprocessed(selector, data.take(selector.training_rows_))
    alike = {"learner": selector.learner_, "metric": FITNESS, "folds": selector.folds, **bounds}
    forward = WrapperSelector(Forward(), max_features=selector.top, **alike)
    if lab.is_quick:
        forward.set_params(max_evaluations=QUICK_FORWARD_EVALUATIONS)
    swarm = WrapperSelector(PSO(particles=50, iterations=100), **alike)
    return selector, {
        "All features": list(data.X.columns),
        "HybFS": selector.selected_,
        "Information gain": list(rank(prepared.X, prepared.y, "info-gain").index[: len(selector.selected_)]),
        "SFS": lab.fit(f"SFS, {source}", forward, prepared).selected_,
        "PSO": lab.fit(f"PSO, {source}", swarm, prepared).selected_,
    }


def _compare(lab: Lab, source: str, selector: HybFS, rows: dict[str, list[Dataset]]) -> None:
    for table, network in ((WEKA_NETWORK, selector.learner_), (LISTED_NETWORK, listed_network())):
        results = lab.test(
            f"{table.name}, {source}", {name: Evaluation(network, *parts) for name, parts in rows.items()}
        )
        for name, result in results.items():
            saved = 1 - result.train_seconds / results["All features"].train_seconds
            extras = {"features": rows[name][0].X.shape[1], "training time saved": saved}
            lab.enter(table, name, source, overall(result) | extras)


STUDY = Study(
    citation='J. Rathinam, A. S. Pichandi, "Hybrid feature selection strategies for strong network intrusion '
    'detection", IJ-AI 15(5), 2026, doi:10.11591/ijai.v15.i5.pp4366-4380',
    datasets=(("cic-ids2017", "all"),),
    protocols={
        DESCRIBED: "Preprocessing and selection see all rows, which are then cross-validated in ten folds.",
        HELD_OUT: "Preprocessing, selection and training see 67% of the rows; the rest test.",
    },
    tables=(PREPROCESSING, WEKA_NETWORK, LISTED_NETWORK),
    recipe=recipe,
)
