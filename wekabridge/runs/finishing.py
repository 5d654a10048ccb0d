"""A fitted method's final model: trained and tested in Weka, and handed over to Weka and MATLAB."""

import importlib.resources
import shlex
from typing import Any

from wekabridge.bridge.plain import command_line
from wekabridge.data import Schema
from wekabridge.evaluation import Result
from wekabridge.io import write
from wekabridge.preprocessing import to_json
from wekabridge.runs import layout
from wekabridge.runs.folder import Folder
from wekabridge.runs.preparing import Split, final_rows
from wekabridge.runs.recording import method_record
from wekabridge.runs.trials import Evaluation, roc_curves
from wekabridge.selection.methods import GAMI, GOAKNN, Method
from wekabridge.workers import Workers

MATLAB_CELLS = 100_000_000  # A .mat variable holds 2 GiB at most, and larger tables are slow to pack.


def finish(
    selector: Method,
    split: Split,
    folder: Folder,
    *,
    seed: int,
    n_jobs: int | None,
    train_rows: int | None = None,
) -> dict[str, Any]:
    """Test the subset against all features, write the run's files, and give their part of result.json."""
    rows = final_rows(selector, split, seed, train_rows)
    subset = rows.with_features(selector.selected_)
    tasks = [
        ("all features", "baseline/", Evaluation(selector.learner_, *rows)),
        ("selected features", "", Evaluation(selector.learner_, *subset)),
    ]
    (_, baseline), (result, test) = Workers(folder, n_jobs).map(_evaluate_and_export, tasks)
    result.model.save(folder.place(layout.MODEL))
    folder.write_text(layout.PREPROCESSING, to_json(selector.preprocessing_))
    folder.seal(layout.MODEL)
    folder.seal(layout.PREPROCESSING)
    folder.write_text("weka.txt", _instructions(result.scheme))
    return {
        "target": split.train.target,
        "features": {attribute.name: attribute.kind for attribute in Schema.of(split.train.X)},
        "rows": {"train": len(rows.train.frame), "test": len(rows.test.frame)},
        "scheme": result.scheme,
        "test": test,
        "baseline": baseline,
        **method_record(selector),
        "notes": [
            *selector.notes_,
            *rows.train.notes,
            *rows.test.notes,
            *_hand_to_matlab(selector, subset, folder),
        ],
    }


def _evaluate_and_export(folder: Folder, task: tuple[str, str, Evaluation]) -> tuple[Result, dict[str, Any]]:
    name, prefix, evaluation = task
    result = evaluation.run()
    return result, evaluation.export(name, result, folder, prefix) | {"roc": roc_curves(result)}


def _instructions(scheme: str) -> str:
    command = ["java", *command_line(scheme, ["-t", "train.arff", "-T", "test.arff"])]
    return (
        "In the Explorer (`wekabridge gui` on this folder), give test.arff as the supplied test set, right-click\n"
        f"the classifier, choose 'Enter configuration', and paste:\n\n{scheme}\n\n"
        f"Or, in a POSIX shell in this folder:\n\n{shlex.join(command)}\n"
    )


def _hand_to_matlab(selector: Method, rows: Split, folder: Folder) -> list[str]:
    """Write the same rows as .mat and, if the paper used MATLAB, a script for its learner. Returns notes."""
    if max(rows.train.frame.size, rows.test.frame.size) > MATLAB_CELLS:
        return [f"There are no .mat files, since a table has more than {MATLAB_CELLS:,} cells."]
    write(rows.train, folder.place("matlab/train.mat"))
    write(rows.test, folder.place("matlab/test.mat"))
    scripts = importlib.resources.files("wekabridge.selection.methods") / "matlab"
    if isinstance(selector, GOAKNN) and selector.learner is None:
        text = (scripts / "goa_knn.m").read_text(encoding="utf-8")
        folder.write_text("matlab/goa_knn.m", text.replace("k = 3;", f"k = {selector.k:d};"))
    if isinstance(selector, GAMI) and selector.learner is None:
        for name in ("ga_mi.m", "tanh_kernel.m"):
            folder.write_text(f"matlab/{name}", (scripts / name).read_text(encoding="utf-8"))
    return []
