"""An evaluation in Weka, exported so that plain Weka can repeat it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge.data import Dataset
from wekabridge.evaluation import Result, cross_validate, evaluate
from wekabridge.io import write
from wekabridge.learners import plain_scheme
from wekabridge.runs.folder import Folder

FOLDS, FOLD_SEED = 10, 1  # The Explorer's defaults.
CURVE_POINTS = 200
MOST_CURVES = 8


@dataclass(frozen=True)
class Evaluation:
    """A learner and its rows. Without test rows, it is cross-validated."""

    learner: Any
    train: Dataset
    test: Dataset | None = None

    @property
    def is_in_weka(self) -> bool:
        return plain_scheme(self.learner) is not None

    def run(self, n_jobs: int | None = 1) -> Result:
        if self.test is None:
            return cross_validate(self.learner, self.train.X, self.train.y, FOLDS, FOLD_SEED, n_jobs=n_jobs)
        return evaluate(self.learner, self.train.X, self.train.y, self.test.X, self.test.y)

    def export(self, name: str, result: Result, folder: Folder, prefix: str) -> dict[str, Any]:
        """Write the rows as ARFF, and give the record for result.json. Plain Weka has no scikit-learn learners."""
        record = {"name": name, "features": list(self.train.X.columns), **result.to_dict()}
        if not self.is_in_weka:
            return record
        recipe: dict[str, Any] = {"folds": FOLDS, "seed": FOLD_SEED} if self.test is None else {}
        for role, data in (("train", self.train), ("test", self.test)):
            if data is not None:
                recipe[role] = f"{prefix}{role}.arff"
                write(data, folder.place(recipe[role]))
                folder.seal(recipe[role])
        return record | {"weka": recipe}


def roc_curves(result: Result) -> list[dict[str, Any]]:
    """One curve for two classes, and else one for each of the largest classes against the rest."""
    sizes = result.confusion.sum(axis="columns")
    present = list(sizes[sizes > 0].sort_values(ascending=False, kind="stable").index)
    if len(present) < 2:
        return []
    labels = [positive_class(result.labels)] if len(result.labels) == 2 else present[:MOST_CURVES]
    return [roc_curve(result, label) for label in labels]


def roc_curve(result: Result, label: str) -> dict[str, Any]:
    points = result.roc(label)[["false_positive_rate", "true_positive_rate"]]
    # Thinning by distance along the curve keeps its corners, which thinning by position would not.
    travelled = np.floor(points.sum(axis="columns") * CURVE_POINTS / 2).to_numpy()
    kept = (np.diff(travelled, prepend=-1) > 0) | (np.diff(travelled, append=np.inf) > 0)
    return {"label": label, "auc": result.auc(label), **points[kept].round(5).to_dict("list")}


def positive_class(labels: list[str]) -> str:
    return labels[0] if labels[1].lower() in ("normal", "benign") else labels[1]
